"""A job may tighten its policy and never loosen it. This says which is which.

A field must stay as the policy has it, unless it is free or has a direction here.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ruleveil.schemas.columns import TIME_STEPS, ColumnSpec
from ruleveil.schemas.spec import SanitizeSpec
from ruleveil.schemas.views import Conditions, as_tests


class Direction(NamedTuple):
    allows: Callable[[Any, Any], bool]
    """Takes the policy's value, and then the job's."""
    demand: str
    """A template of the field's `name` and the policy's value, `bound`. It must not show a secret."""


def loosenings(policy: SanitizeSpec, job: SanitizeSpec) -> Iterator[str]:
    """Each way in which the job falls short of the policy, in words that name no secret."""
    for name in type(policy).model_fields:
        if name in FREE:
            continue
        bound = _meaning(policy, name)
        direction = DIRECTIONS.get(name, _UNCHANGED)
        if not direction.allows(bound, _meaning(job, name)):
            yield direction.demand.format(name=name, bound=bound)
    allowed = policy.edit_kinds | ({"move"} if job.unlinks else set())
    if not policy.edit_kinds & {"move"} <= job.edit_kinds <= allowed:
        yield f"the edits must be of the policy's kinds: {', '.join(sorted(policy.edit_kinds))}"


def _meaning(spec: SanitizeSpec, name: str) -> Any:
    """The field's value. The secrecy is often left to follow from the hider and the margin."""
    return spec.unlinks if name == "secrecy" else getattr(spec, name)


def _has_all(some: list[Any], others: list[Any]) -> bool:
    return all(entry in some for entry in others)


def _keeps_no_more(bound: list[str] | str, asked: list[str] | str) -> bool:
    return bound == "all" or (asked != "all" and {*asked} <= {*bound})


def _has_all_tests(bound: Conditions, asked: Conditions) -> bool:
    tests = as_tests(asked)
    return all(tests.get(column) == test for column, test in as_tests(bound).items())


def _vouches_for_no_more(bound: dict[str, ColumnSpec], asked: dict[str, ColumnSpec]) -> bool:
    """A role can send a column that would be left out, so a job may give none but `unknown`."""
    for name in {*bound, *asked}:
        was = bound.get(name, ColumnSpec())
        now = asked.get(name, ColumnSpec())
        if now.role not in (was.role, "unknown") or was.date_order not in (None, now.date_order):
            return False
        if not _sends_no_more(was, now):
            return False
    return True


def _sends_no_more(was: ColumnSpec, now: ColumnSpec) -> bool:
    """`as_is` ends a treatment of earlier releases, and `refers_to` lets two columns be joined."""
    if now.refers_to not in (was.refers_to, None):
        return False
    if now.send == "blank" and not (now.for_ or now.except_):
        return True
    if was.treatment is None:
        return now.send != "as_is" or was.send == "as_is"
    if was.send in TIME_STEPS and now.send in TIME_STEPS:
        return TIME_STEPS.index(now.send) >= TIME_STEPS.index(was.send)
    return (now.send, now.for_, now.except_, now.refers_to) == (
        was.send,
        was.for_,
        was.except_,
        was.refers_to,
    )


_UNCHANGED = Direction(lambda bound, asked: asked == bound, "{name} may not change")
_UP = Direction(lambda bound, asked: asked >= bound, "{name} may only go up from {bound:g}")
_DOWN = Direction(
    lambda bound, asked: bound is None or (asked is not None and asked <= bound),
    "{name} may only go down from {bound:g}",
)
_MORE = Direction(lambda bound, asked: _has_all(asked, bound), "`{name}` must hold all the policy's entries")

FREE = frozenset({"miner", "hider", "options", "based_on"})
"""All miners agree, the kinds of edit bind the hider and its options, and the gate judges the base."""

DIRECTIONS = {
    "sensitive": _MORE,
    "protect": _MORE,
    "views": _MORE,
    "secrecy": Direction(
        lambda bound, asked: asked or not bound,
        "{name} must stay `unlinked`, which needs a margin above 0 and a hider that can unlink",
    ),
    "stand_ins": Direction(lambda bound, asked: asked in (bound, "cut"), "{name} must stay `cut`"),
    # A share cannot stand for a count: in a slice, or merged with other months, one of them is higher.
    "min_support": _DOWN,
    "min_count": _DOWN,
    "min_confidence": _DOWN,
    "max_edits": _DOWN,
    "max_item_loss": _DOWN,
    "margin": _UP,
    # With a smaller budget, a pattern could be left unchecked in a view.
    "max_itemsets": _UP,
    "max_rules": _UP,
    "keep_columns": Direction(_keeps_no_more, "{name} may only lose columns"),
    "accept_exposure": Direction(_has_all, "{name} may only lose columns"),
    "columns": Direction(
        _vouches_for_no_more,
        "{name} must keep the policy's roles and treatments. A job may only add a `date_order`, the role "
        "`unknown` or a treatment, send a time more coarsely, or blank a whole column",
    ),
    "rows": Direction(
        _has_all_tests, "{name} must hold all the policy's tests, and may add some on other columns"
    ),
    "orders_with": Direction(lambda bound, asked: bound in (None, asked), "{name} may not change"),
    "disclose_secrets": Direction(lambda bound, asked: bound or not asked, "{name} must stay off"),
    "seed": Direction(lambda bound, asked: bound in (None, asked), "{name} may not change"),
}
