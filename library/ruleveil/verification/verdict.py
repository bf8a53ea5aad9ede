"""The one decision on whether a file may be released."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from ruleveil._utils.threads import in_threads
from ruleveil.core.column_values import underlying
from ruleveil.core.conditions import BelowThresholds, HidingCondition, NoStandIn, RuleCondition
from ruleveil.core.file_rows import FileRows
from ruleveil.core.measures import RuleCounts
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.schemas.links import StandIn
from ruleveil.schemas.report import ViewVerdict, Visibility
from ruleveil.schemas.spec import MineSpec
from ruleveil.verification.checks import CheckedView, failing_slices, slices_shown_before, strength
from ruleveil.verification.recount import CountedRows
from ruleveil.views.requirements import Requirement, Requirements, Scope

_LISTED_SLICES = 20


@dataclass(frozen=True)
class Breach:
    """A condition that does not hold in a view."""

    requirement: Requirement
    condition: HidingCondition
    slices: list[str]
    shown_before: bool
    """The rows of earlier releases are to blame, and nothing that is sent now can take that back."""
    stand_ins: Sequence[StandIn] = ()
    """For `NoStandIn`, those that were found."""

    @property
    def waived(self) -> bool:
        return self.shown_before and (
            not isinstance(self.condition, BelowThresholds) or self.condition.waivable
        )

    @property
    def stops_release(self) -> bool:
        return not (self.waived or self.requirement.accepted)


@dataclass(frozen=True)
class RuleVerdict:
    rule: SensitiveRule
    counts: RuleCounts[int]
    """In the plain view."""
    visible: bool
    """In the plain view, with no margin."""
    reverse_visible: bool
    views: list[ViewVerdict] = field(default_factory=list)
    is_predicted: bool = False
    """Whether it has stand-ins that should have been cut."""

    @property
    def hidden(self) -> bool:
        shows = any(view.required and view.verdict in ("visible", "linked") for view in self.views)
        return not (shows or self.is_predicted)


@dataclass(frozen=True)
class Verdict:
    breaches: list[Breach]
    rules: list[RuleVerdict]
    checked_views: list[str]
    checked_columns: list[str]
    faults: Mapping[str, str] = field(default_factory=dict)
    """The released columns that could show the edits, each with the reason."""
    accepted: Collection[str] = ()
    """The columns that the owner releases all the same."""

    @property
    def stopping_faults(self) -> dict[str, str]:
        return {name: fault for name, fault in self.faults.items() if name not in self.accepted}

    @property
    def stopping(self) -> list[Breach]:
        return [breach for breach in self.breaches if breach.stops_release]

    @property
    def passed(self) -> bool:
        return not (self.stopping or self.stopping_faults)

    @property
    def predicted_rules(self) -> list[SensitiveRule]:
        """Those whose stand-ins stop the release."""
        conditions = (breach.condition for breach in self.stopping)
        return [condition.rule for condition in conditions if isinstance(condition, NoStandIn)]

    @property
    def exposing_columns(self) -> list[str]:
        """Those through which a secret shows in a view that was not declared, or the edits could."""
        views = (
            breach.requirement.view for breach in self.breaches if not (breach.waived or breach.stand_ins)
        )
        viewed = [name for view in views if not view.declared for name in view.columns]
        return underlying([*viewed, *self.faults], [*self.checked_columns, *self.faults])


@dataclass(frozen=True, eq=False)
class JudgedFile:
    rows: FileRows
    earlier: FileRows | None = None
    """The rows that only earlier releases hold."""
    possible: FileRows | None = None
    """The same file with its unknown cells taken as present."""

    def seen_by(self, requirement: Requirement, requirements: Requirements, spec: MineSpec) -> CheckedView:
        has_unknowns = self.possible and requirement.scope == Scope() and not requirement.view.spec
        possible = CountedRows(self.possible) if self.possible and has_unknowns else None
        file = self._with_earlier if requirement.scope.with_earlier else self._alone
        return CheckedView(file, requirement, requirements, spec, possible)

    @cached_property
    def _alone(self) -> CountedRows:
        return CountedRows(self.rows)

    @cached_property
    def _with_earlier(self) -> CountedRows:
        return CountedRows(self.rows.followed_by(self.earlier)) if self.earlier else self._alone


class _Findings(NamedTuple):
    """What one requirement's view shows."""

    breaches: list[Breach]
    views: dict[SensitiveRule, ViewVerdict]
    plain: list[RuleVerdict]


def judge(
    file: JudgedFile, rules: Sequence[SensitiveRule], requirements: Requirements, spec: MineSpec
) -> Verdict:
    """`spec` gives the thresholds at which a rule is visible."""
    wanted = dict.fromkeys(rules)

    def findings_in(requirement: Requirement) -> _Findings:
        view = file.seen_by(requirement, requirements, spec)
        if requirement in requirements.checks:
            return _Findings(list(_stand_in_breaches(requirement, view)), {}, [])
        plain = [_plain_verdict(rule, view) for rule in wanted] if requirement is requirements.each[0] else []
        return _findings(requirement, view, wanted)._replace(plain=plain)

    findings = list(in_threads(findings_in, (*requirements.each, *requirements.checks)))
    breaches = [breach for each in findings for breach in each.breaches]
    names = [requirement.name for requirement in requirements.each if requirement.conditions]
    viewed = [name for requirement in requirements.each for name in requirement.view.columns]
    verdict = Verdict(breaches, [], names, underlying(viewed, list(file.rows.columns)))
    predicted = set(verdict.predicted_rules)
    judged = [
        replace(
            plain,
            views=[each.views[plain.rule] for each in findings if plain.rule in each.views],
            is_predicted=plain.rule.undirected in predicted,
        )
        for plain in findings[0].plain
    ]
    return replace(verdict, rules=judged)


def _findings(requirement: Requirement, view: CheckedView, rules: Collection[SensitiveRule]) -> _Findings:
    by_subject: dict[object, list[HidingCondition]] = defaultdict(list)
    for condition in requirement.conditions:
        by_subject[condition.rule if isinstance(condition, RuleCondition) else condition].append(condition)
    findings = _Findings([], {}, [])
    for subject, conditions in by_subject.items():
        found = [breach for condition in conditions for breach in _breaches(requirement, condition, view)]
        findings.breaches.extend(found)
        if isinstance(subject, SensitiveRule) and subject in rules:
            findings.views[subject] = _view_verdict(subject, requirement, found, view)
    return findings


def _breaches(requirement: Requirement, condition: HidingCondition, view: CheckedView) -> list[Breach]:
    failing = failing_slices(condition, view)
    shown = set(slices_shown_before(condition, view)) if failing and view.may_blame_earlier else set()
    parts = {
        was_shown: [name for name in failing if (name in shown) == was_shown] for was_shown in (False, True)
    }
    return [
        Breach(requirement, condition, slices, was_shown) for was_shown, slices in parts.items() if slices
    ]


def _stand_in_breaches(check: Requirement, view: CheckedView) -> Iterator[Breach]:
    for condition in check.conditions:
        assert isinstance(condition, NoStandIn)
        if found := view.stand_ins.find(condition):
            yield Breach(check, condition, [""], check.scope.before is not None, found)


def _plain_verdict(rule: SensitiveRule, plain: CheckedView) -> RuleVerdict:
    reverse, spec = rule.reversed(), plain.spec
    counts, reverse_counts = (plain.counts(each).get("", RuleCounts(0, 0, 0, 0)) for each in (rule, reverse))
    reverse_visible = bool(rule.antecedent) and strength(reverse, reverse_counts, spec) >= 1
    return RuleVerdict(rule, counts, strength(rule, counts, spec) >= 1, reverse_visible)


def _view_verdict(
    rule: SensitiveRule, requirement: Requirement, breaches: Sequence[Breach], view: CheckedView
) -> ViewVerdict:
    by_slice = view.counts(rule)
    strongest = max(by_slice.values(), key=lambda counts: strength(rule, counts, view.spec), default=None)
    has_thresholds = any(isinstance(condition, BelowThresholds) for condition in requirement.conditions[:1])
    visibility: Visibility = "hidden" if strongest else "not_applicable"
    if breaches:
        visibility = "visible" if isinstance(breaches[0].condition, BelowThresholds) else "linked"
    elif has_thresholds and strongest and strength(rule, strongest, view.spec) >= 1:
        visibility = "by_chance"
    return ViewVerdict(
        view=requirement.name,
        columns=requirement.view.columns,
        required=requirement.view.declared and not (breaches and all(breach.waived for breach in breaches)),
        verdict=visibility,
        count=strongest.count if strongest else 0,
        transactions=strongest.n if strongest else 0,
        confidence=strongest.confidence if strongest and strongest.count else 0,
        visible_in=sorted({name for breach in breaches for name in breach.slices if name})[:_LISTED_SLICES],
    )
