"""The one decision on whether a file may be released."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ruleveil.core.conditions import HidingCondition
from ruleveil.core.file_rows import FileRows
from ruleveil.core.measures import RuleCounts
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.schemas.report import ViewVerdict, Visibility
from ruleveil.schemas.spec import HidingSpec
from ruleveil.verification.checks import failing_slices, strength, support_threshold
from ruleveil.verification.read_back import WrittenFile, read_back
from ruleveil.verification.recount import Recount
from ruleveil.views.definition import View

_BEYOND_CHANCE = 5
_LARGE_GROUP = 10
_LISTED_SLICES = 20


@dataclass(frozen=True, eq=False)
class Requirements:
    """All that a file must meet."""

    spec: HidingSpec
    conditions: tuple[HidingCondition, ...]
    views: tuple[View, ...]
    """The conditions must hold in each, margin included. The plain view comes first."""
    candidate_views: tuple[View, ...]
    """Views that were not declared. No sensitive rule may plainly show in one, unless the spec accepts it."""
    sent_before: FileRows | None
    """All that earlier releases hold."""
    only_sent_before: FileRows | None
    """Those of their rows that this file lacks, and that a recipient can add to it."""


@dataclass(frozen=True)
class RuleVerdict:
    rule: SensitiveRule
    counts: RuleCounts[int]
    """In the plain view."""
    visible: bool
    """In the plain view, at the spec's own thresholds."""
    reverse_visible: bool
    views: list[ViewVerdict]
    shown_before_in: str | None
    """The first view in which earlier releases show it already. Nothing sent now can take that back."""

    @property
    def hidden(self) -> bool:
        return not any(view.required and view.verdict == "visible" for view in self.views)


@dataclass(frozen=True)
class Verdict:
    passed: bool
    rules: list[RuleVerdict]
    exposing_columns: list[str]
    checked_columns: set[str]


@dataclass(frozen=True)
class _CheckedView:
    name: str
    required: bool
    recount: Recount


def verify(written: WrittenFile, requirements: Requirements) -> Verdict:
    views = (*requirements.views, *requirements.candidate_views)
    rows, possible = read_back(written, list(dict.fromkeys(name for view in views for name in view.columns)))
    return judge(rows, requirements, possible)


def judge(rows: FileRows, requirements: Requirements, possible: FileRows | None = None) -> Verdict:
    """`possible` is the same file with its unknown cells taken as present."""
    views = list(_checked_views(rows, requirements, possible))
    sent = requirements.sent_before
    earlier = [
        Recount(sent, view) for view in requirements.views if sent and set(view.columns) <= set(sent.columns)
    ]
    by_rule = defaultdict(list)
    for condition in requirements.conditions:
        by_rule[condition.rule].append(condition)
    rules = [_judge_rule(conditions, views, earlier, requirements.spec) for conditions in by_rule.values()]
    leaks = (view for rule in rules for view in rule.views if view.verdict == "visible" and not view.required)
    exposing = list(dict.fromkeys(column for view in leaks for column in view.columns))
    return Verdict(
        passed=all(rule.hidden for rule in rules) and set(exposing) <= set(requirements.spec.accept_exposure),
        rules=rules,
        exposing_columns=exposing,
        checked_columns={column for view in views for column in view.recount.view.columns},
    )


def _checked_views(
    rows: FileRows, requirements: Requirements, possible: FileRows | None
) -> Iterator[_CheckedView]:
    files = [("", rows, possible)]
    if requirements.only_sent_before:
        files.append((", with earlier releases", rows.followed_by(requirements.only_sent_before), None))
    for suffix, file, possibly in files:
        for view in requirements.views:
            recount = Recount(file, view, Recount(possibly, view) if possibly else None)
            yield _CheckedView(f"{view}{suffix}", True, recount)
        for view in requirements.candidate_views:
            yield _CheckedView(f"{view}{suffix}", False, Recount(file, view))


def _judge_rule(
    conditions: Sequence[HidingCondition],
    views: Sequence[_CheckedView],
    earlier: Sequence[Recount],
    spec: HidingSpec,
) -> RuleVerdict:
    rule, plain = conditions[0].rule, views[0].recount
    counts, reverse = plain.counts(rule)[""], rule.reversed()
    shown_before = (
        str(recount.view)
        for recount in earlier
        if any(failing_slices(condition, recount, spec, margin=True) for condition in conditions)
    )
    return RuleVerdict(
        rule=rule,
        counts=counts,
        visible=strength(rule, counts, spec) >= 1,
        reverse_visible=bool(rule.antecedent) and strength(reverse, plain.counts(reverse)[""], spec) >= 1,
        views=[_judge_view(conditions, view, spec, counts.n) for view in views],
        shown_before_in=next(shown_before, None),
    )


def _judge_view(
    conditions: Sequence[HidingCondition], view: _CheckedView, spec: HidingSpec, n: int
) -> ViewVerdict:
    rule, recount = conditions[0].rule, view.recount
    by_slice = recount.counts(rule)
    failing = {
        name for each in conditions for name in failing_slices(each, recount, spec, margin=view.required)
    }
    showing = [
        name for name in failing if view.required or _stands_out(by_slice[name], recount.view, spec, n)
    ]
    visibility: Visibility = (
        "visible" if showing else "by_chance" if failing else "hidden" if by_slice else "not_applicable"
    )
    strongest = max(by_slice.values(), key=lambda counts: strength(rule, counts, spec), default=None)
    return ViewVerdict(
        view=view.name,
        columns=recount.view.columns,
        required=view.required,
        verdict=visibility,
        count=strongest.count if strongest else 0,
        transactions=strongest.n if strongest else 0,
        confidence=strongest.confidence if strongest and strongest.count else 0,
        visible_in=sorted(filter(None, showing))[:_LISTED_SLICES],
    )


def _stands_out(counts: RuleCounts[int], view: View, spec: HidingSpec, n: int) -> bool:
    """More than coincidence, and more than a consequent that large groups all hold anyway."""
    is_grouped = view.spec is not None and bool(view.spec.group_by)
    says_nothing = is_grouped and counts.consequent == counts.n <= n / _LARGE_GROUP
    return not says_nothing and (counts.count >= _BEYOND_CHANCE or counts.count >= support_threshold(spec, n))
