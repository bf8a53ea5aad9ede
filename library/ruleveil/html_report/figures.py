"""What the pictures of rules and views show. Places and lengths are percentages of a picture's width."""

from collections import Counter
from dataclasses import dataclass, field
from math import log
from typing import NamedTuple

from ruleveil.schemas.figures import Figure, ProductGroup
from ruleveil.schemas.report import Report, Return, RuleAudit, SensitiveResult, Visibility

PICTURED_RULES = 200


class Track(NamedTuple):
    before: float
    after: float
    margin: float
    threshold: float


class Scale(NamedTuple):
    """Logarithmic, so that the margin stays readable beside a rule many times over its threshold."""

    threshold: float
    highest: float

    def track(self, before: float, after: float, margin: float) -> Track | None:
        if not self.threshold:
            return None
        return Track(*map(self._place, (before, after, self.threshold * (1 - margin), self.threshold)))

    def _place(self, value: float) -> float:
        lowest = min(self.threshold / 2, self.highest / 4)
        return round(100 * log(max(value, lowest) / lowest) / log(self.highest / lowest), 2)


class RuleRow(NamedTuple):
    result: SensitiveResult
    audit: RuleAudit
    support: Track | None
    confidence: Track | None

    @property
    def shown_in(self) -> list[str]:
        return [view.view for view in self.audit.views if view.verdict == "visible"]


def has_thresholds(report: Report) -> bool:
    """Whether the owner gave any. Those that the report picked to count the cost promise nothing."""
    return report.cost_thresholds is None or report.cost_thresholds.given


def rule_rows(report: Report) -> list[RuleRow]:
    """Rules that can still be found come first, so that none is lost past the last one pictured."""
    if not has_thresholds(report):
        return []
    by_count = "min_count" in report.spec
    frequency = "count" if by_count else "support"
    support = _scale(report, "min_count" if by_count else "min_support", frequency)
    confidence = _scale(report, "min_confidence", "confidence")
    rows = [
        RuleRow(
            rule,
            audit,
            support.track(getattr(rule.before, frequency), getattr(rule.after, frequency), rule.margin),
            confidence.track(rule.before.confidence, rule.after.confidence, rule.margin)
            if rule.antecedent
            else None,
        )
        for rule, audit in zip(report.sensitive, report.audit.rules, strict=True)
    ]
    rows.sort(key=lambda row: (row.result.hidden, not row.shown_in, -row.result.before.count))
    return rows[:PICTURED_RULES]


def _scale(report: Report, setting: str, measure: str) -> Scale:
    threshold = report.spec[setting]
    assert isinstance(threshold, int | float)
    values = (getattr(side, measure) for rule in report.sensitive for side in (rule.before, rule.after))
    return Scale(threshold, max([1.5 * threshold, *values]))


def hidden_everywhere(report: Report) -> int:
    """The rules that no view shows, whether or not the spec requires it."""
    return sum(all(view.verdict != "visible" for view in rule.views) for rule in report.audit.rules)


class Fates(NamedTuple):
    """What became of the rules that are not secret."""

    kept: int
    unavoidable: int
    avoidable: int
    invented: int


def fates(report: Report) -> Fates | None:
    counts = report.counts
    if counts.rules is None or counts.lost is None or counts.unavoidable is None or counts.ghost is None:
        return None
    secret = sum(rule.visible_before for rule in report.sensitive if rule.antecedent)
    kept = counts.rules - secret - counts.lost
    return Fates(kept, counts.unavoidable, counts.lost - counts.unavoidable, counts.ghost)


@dataclass
class ViewRow:
    name: str
    required: bool
    verdicts: Counter[Visibility] = field(default_factory=Counter)
    slices: set[str] = field(default_factory=set)


def view_rows(report: Report) -> list[ViewRow]:
    rows: dict[str, ViewRow] = {}
    for view in (view for rule in report.audit.rules for view in rule.views):
        row = rows.setdefault(view.view, ViewRow(view.view, view.required))
        row.verdicts[view.verdict] += 1
        row.slices.update(view.visible_in)
    return list(rows.values())


def first_return(report: Report) -> Return | None:
    """Of the rules that are out of sight, where the first comes back as the thresholds fall."""
    returns = (rule.returns for rule in report.audit.rules if rule.returns and not rule.visible)
    return min(returns, key=lambda found: found.lowered_by, default=None)


def by_group(report: Report) -> dict[ProductGroup, list[Figure]]:
    """The usual figures of each group of products. The group with the worst one comes first."""
    groups: dict[ProductGroup, list[Figure]] = {}
    for figure in report.figures:
        groups.setdefault(figure.products, []).append(figure)
    return groups
