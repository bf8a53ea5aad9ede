"""A first estimate of where and how much to edit, which sizes the model and the search."""

from dataclasses import dataclass

import numpy as np

from ruleveil._utils.arrays import Bools, Floats, Ints
from ruleveil.core.conditions import Target
from ruleveil.core.transactions import Transactions
from ruleveil.hiding.problem import Problem
from ruleveil.views.projection import EARLIER

MAX_OTHER_ROWS = 60_000
"""The most rows to consider that support no target. Editing them can only repair a rule."""


@dataclass(frozen=True, eq=False)
class EditEstimate:
    items: Bools
    """By item id: whether it is part of a target, in the data or in a view."""
    rows: Ints
    """The rows that support a target, alone or as part of a view's group."""
    by_target: Floats
    """The edits that each target would need alone: the data's own, then each view's."""
    by_item: Floats
    """The same, summed over the targets that name each item."""
    drops: int
    """A generous estimate of how many rows will be dropped."""

    @property
    def total(self) -> float:
        return float(self.by_target.sum())

    @property
    def typical(self) -> float:
        return float(self.by_target[self.by_target > 0].mean())

    @property
    def max_candidate_rows(self) -> int:
        return len(self.rows) + MAX_OTHER_ROWS


def estimate_edits(problem: Problem) -> EditEstimate:
    data = problem.data
    items = np.zeros(len(data.labels), np.bool_)
    rows = np.zeros(len(data), np.bool_)
    by_item = np.zeros(len(data.labels))
    by_target = [excess(target, data, problem.whole_rows) for target in problem.targets]
    for target, need in zip(problem.targets, by_target, strict=True):
        items[list(target.items)] = True
        by_item[list(target.items)] += need
        rows[data.supporters(target.items)] = True
    for view in problem.views:
        seen = view.transactions()
        named = np.flatnonzero(
            np.isin(view.items, [item for target in view.targets for item in target.items])
        )
        for target in view.targets:
            supporters = seen.supporters(target.items)
            chosen = named[np.isin(view.items[named], target.items) & np.isin(view.groups[named], supporters)]
            cells = view.cells[chosen][view.cells[chosen] != EARLIER]
            cells_each = len(cells) / max(1, len(supporters) * len(target.items))
            need = excess(target, seen, problem.whole_rows) * cells_each
            items[data.items[cells]] = True
            by_item[data.items[cells]] += need
            rows[data.cell_rows[cells]] = True
            by_target.append(need)
    drops = min(int(1.5 * sum(by_target)) + 20, data.n // 2) if problem.whole_rows else 0
    return EditEstimate(items, np.flatnonzero(rows), np.array(by_target, np.float64), by_item, drops)


def excess(target: Target, data: Transactions, whole_rows: bool = False) -> float:
    """About how many supporters must go before the target is hidden."""
    if not target.visible(data):
        return 0
    count, thresholds = data.count(target.items), target.thresholds
    by_support = float(count - thresholds.min_count(data.n) + 1)
    by_confidence = float(count - thresholds.confidence * data.count(target.antecedent) + 1)
    if whole_rows:  # Each dropped row lowers the thresholds too.
        by_support /= 1 if thresholds.absolute else max(float(1 - thresholds.support), 1e-9)
        by_confidence /= max(float(1 - thresholds.confidence), 1e-9)
    return min(by_support, by_confidence, count)
