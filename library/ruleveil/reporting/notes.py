"""What the owner is told in words: why a job failed, and what to know before releasing its output."""

from collections.abc import Iterator, Sequence

from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.errors import ExposingColumn, NotHidden
from ruleveil.operations.prepare import Plan
from ruleveil.schemas.marks import Pattern, RuleByItems
from ruleveil.schemas.report import Audit, Report
from ruleveil.verification.recount import Recount

_NAMED = 3


def notes(plan: Plan, audit: Audit, counted: bool) -> Iterator[str]:
    if not audit.rules:
        yield "No rule matches the spec's marks at these thresholds, so nothing was hidden."
    if plan.history:
        yield (
            f"{plan.history.frozen.sum():,} of {plan.data.n:,} transactions were released before "
            "and are sent the same again. The rules hidden then stay hidden."
        )
    if not counted:
        yield "There are too many rules at these thresholds to count the lost and ghost ones."
    named = {
        SensitiveRule.of(m.antecedent, m.consequent)
        for m in plan.spec.sensitive
        if isinstance(m, RuleByItems)
    }
    if absent := sorted(secret for secret in named if not plan.is_visible(secret)):
        yield f"Not visible in the original at the spec's own thresholds: {_some(absent)}."
    if reversible := [rule for rule in audit.rules if rule.reverse_visible]:
        yield f"The reverse can still be mined of {_some(reversible)}. Mark with both_ways to hide it too."
    if plan.spec.views and any(isinstance(mark, Pattern) for mark in plan.spec.sensitive):
        yield "The views hide the rules listed here. Others that match a pattern may still show in a view."
    if accepted := [name for name in audit.exposing_columns if name in plan.spec.accept_exposure]:
        yield f"As the spec accepts, a sensitive rule can be mined through {', '.join(accepted)}."


def already_shown(plan: Plan, secrets: Sequence[SensitiveRule]) -> Iterator[str]:
    """Nothing that is sent now can take back what an earlier release shows."""
    if plan.history is None:
        return
    sent = plan.history.ledger.sent
    for lens in plan.lenses(secrets):
        if not set(lens.columns) <= set(sent.columns):
            continue
        recount = Recount(sent, lens)
        shown = [s for s in secrets if any(t.shows(plan.spec, plan.margin(s)) for t in recount.tallies(s))]
        if shown:
            yield f"The earlier release already shows {_some(shown)} ({lens})."
        secrets = [secret for secret in secrets if secret not in shown]


def failure(report: Report, accepted: Sequence[str], reasons: Sequence[str]) -> NotHidden:
    if visible := [rule for rule in report.audit.rules if not rule.hidden]:
        where = next(view for view in visible[0].views if view.required and view.verdict == "visible")
        place = "" if where is visible[0].views[0] else f" ({where.view})"
        return NotHidden(" ".join([f"Could not hide {_some(visible)}{place}.", *reasons[:_NAMED]]), report)
    columns = [name for name in report.audit.exposing_columns if name not in accepted]
    views = dict.fromkeys(
        view.view
        for rule in report.audit.rules
        for view in rule.views
        if view.verdict == "visible" and set(view.columns) & set(columns)
    )
    return ExposingColumn(
        f"A sensitive rule can be mined through {', '.join(map(repr, columns))} ({'; '.join(views)}). "
        "Declare that view in views, leave the column out of keep_columns, or list it in accept_exposure.",
        report,
    )


def _some(rules: Sequence[object]) -> str:
    more = f" and {len(rules) - _NAMED:,} more" if len(rules) > _NAMED else ""
    return "; ".join(f"'{rule}'" for rule in rules[:_NAMED]) + more
