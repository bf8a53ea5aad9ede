"""The preview's grid: how many rules there are at several thresholds."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ruleveil.core.thresholds import Thresholds, exact
from ruleveil.errors import BudgetExceeded
from ruleveil.mining import MinedData
from ruleveil.mining.limits import Effort, Limits
from ruleveil.schemas.preview import GridCell
from ruleveil.schemas.spec import PreviewSpec, RuleLimits

_SUPPORTS = (0.9, 0.8, 0.6, 0.4, 0.2, 0.1, 0.05, 0.02, 0.01, 0.005, 0.002, 0.001, 0.0005, 0.0002, 0.0001)
_FINER_SUPPORTS = (
    *(1.0, 0.98, 0.95, 0.85, 0.7, 0.5, 0.3, 0.25, 0.15, 0.07, 0.04, 0.03, 0.025, 0.015),
    *(0.007, 0.003, 0.0015, 0.0007, 0.0003, 0.00005, 0.00002, 0.00001),
)
_CONFIDENCES = (0.1, 0.2, 0.5, 0.8, 0.95)
_LOW_CONFIDENCES = (0.005, 0.01, 0.02, 0.05, 0.1)
_ROWS = 7
_ENOUGH_ROWS = 5
_BUDGET = 1_000_000

_Row = list[GridCell]


def rule_grid(mined: MinedData, spec: PreviewSpec) -> list[GridCell]:
    """The lowest supports whose rules can be counted quickly or, if the spec has one, those around it."""
    if any(getattr(spec, name) for name in RuleLimits.model_fields):
        mined = MinedData(mined.data, spec, limits=Limits.of(spec, mined.data.labels))
    rows = _Grid(mined, spec, _CONFIDENCES).rows()
    if not any(map(_has_rules, rows)):
        lower = _Grid(mined, spec, _LOW_CONFIDENCES).rows()
        rows = lower if any(map(_has_rules, lower)) else rows
    return [cell for row in rows for cell in row]


def _has_rules(row: _Row) -> bool:
    return any(cell.rules for cell in row)


def _has_too_many(row: _Row) -> bool:
    return all(cell.rules is None for cell in row)


@dataclass
class _Grid:
    mined: MinedData
    spec: PreviewSpec
    confidences: Sequence[float]
    counted: dict[float, _Row] = field(default_factory=dict)

    def rows(self) -> list[_Row]:
        """By falling support. Only the last can have too many rules."""
        n, own = self.mined.data.n, self._own
        usual, finer = (
            [support for support in each if support * n > 1] for each in (_SUPPORTS, _FINER_SUPPORTS)
        )
        if own:
            lower = [support for support in usual if support < own][: _ROWS // 2]
            usual = [*(support for support in usual if support > own), own, *lower]
            finer = [support for support in finer if support > usual[-1]]
        rows = self._down_to_too_many(usual or [1.0])
        if sum(map(_has_rules, rows)) < _ENOUGH_ROWS:
            rows = self._down_to_too_many(sorted({*usual, *finer}, reverse=True) or [1.0])
        empty = [row for row in rows if all(cell.rules == 0 for cell in row)]
        # With nothing else to show, the lowest empty row tells where there are no rules.
        needless = empty if any(map(_has_rules, rows)) else empty[:-1]
        rows = [row for row in rows if row not in needless or row[0].min_support == own]
        own_place = next((place for place, row in enumerate(rows) if row[0].min_support == own), len(rows))
        return rows[max(0, min(len(rows) - _ROWS, own_place)) :][:_ROWS]

    @property
    def _own(self) -> float | None:
        count = self.spec.min_count
        return min(1.0, count / self.mined.data.n) if count else self.spec.min_support

    def _down_to_too_many(self, supports: Sequence[float]) -> list[_Row]:
        # If the lowest support is over the budget, the rows find out from the top how far they can go.
        self.mined.prefetch(Thresholds(exact(supports[-1])), _BUDGET)
        rows, effort = [], Effort.for_data(self.mined.data, 3)
        for support in supports:
            if support not in self.counted:
                confidences = sorted({*self.confidences, self.spec.min_confidence})
                self.counted[support] = [self._cell(support, each, effort) for each in confidences]
            rows.append(self.counted[support])
            if _has_too_many(rows[-1]):
                break
        return rows

    def _cell(self, support: float, confidence: float, effort: Effort) -> GridCell:
        own_count = self.spec.min_count if support == self._own else None
        count = own_count or Thresholds(exact(support)).min_count(self.mined.data.n)
        thresholds = Thresholds(exact(count), exact(confidence), absolute=True)
        try:
            rules = len(self.mined.rules(thresholds, _BUDGET, _BUDGET, effort))
        except BudgetExceeded:
            rules = None
        return GridCell(min_support=support, min_count=count, min_confidence=confidence, rules=rules)
