"""Finds, before any search, the targets that the limits on edits make impossible to hide.

Each target is judged alone, and in the best case for it. So one that is counted here is certainly blocked,
but a search may still fail where none is.
"""

import numpy as np

from ruleveil._utils.arrays import Bools, distinct
from ruleveil.core.conditions import Target
from ruleveil.hiding.limits import FREE
from ruleveil.hiding.problem import Problem
from ruleveil.views.projection import EARLIER


def count_blocked(problem: Problem, may_add: bool) -> int:
    """The blocked targets of the data, plus those of each view."""
    if not problem.limits:
        return 0
    locked = _locked_cells(problem, may_add)
    blocked = sum(_is_blocked(problem, target, locked, may_add) for target in problem.targets)
    for view in () if may_add else problem.views:
        whole = view.transactions()
        least = view.with_entries(locked[view.cells] | (view.cells == EARLIER)).transactions()
        blocked += sum(
            target.thresholds.visible(least.count(target.items), whole.count(target.antecedent), whole.n)
            for target in view.targets
        )
    return blocked


def _locked_cells(problem: Problem, may_add: bool) -> Bools:
    """By cell of the data: whether no edit may remove it."""
    data = problem.data
    locked: Bools = problem.protected[data.items] | problem.frozen[data.cell_rows]
    if problem.whole_rows and not may_add:  # Only `replace` can edit a row that must stay.
        return np.isin(data.cell_rows, data.cell_rows[locked])
    return locked


def _is_blocked(problem: Problem, target: Target, locked: Bools, may_add: bool) -> bool:
    """Whether it stays visible at its lowest possible count, and its antecedent's highest."""
    data = problem.data
    supporters = data.supporters(target.items)
    cells = data.cells_of(supporters)
    cells = cells[np.isin(data.items[cells], target.items) & ~locked[cells]]
    removable = len(distinct(data.cell_rows[cells]))
    for budget in problem.budgets:
        accounts = distinct(budget.accounts(data.items[cells], removing=True))
        if FREE not in accounts:
            removable = min(removable, int(budget.allowance[accounts].sum()))
    antecedent_count = data.count(target.antecedent)
    if may_add and not problem.protected[list(target.antecedent)].all():
        antecedent_count += int(np.count_nonzero(~problem.frozen))
    return bool(target.thresholds.visible(len(supporters) - removable, antecedent_count, data.n))
