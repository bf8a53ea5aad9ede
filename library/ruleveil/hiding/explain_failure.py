"""Tells the owner which rules could not be hidden, and what stood in the way."""

from collections.abc import Iterable, Iterator

import numpy as np

from ruleveil._utils.arrays import Ints
from ruleveil.core.conditions import (
    BelowThresholds,
    HidingCondition,
    RuleCondition,
    UnlinkedRule,
)
from ruleveil.edits import Edits
from ruleveil.hiding.limits import ReleasedRows
from ruleveil.hiding.problem import Problem
from ruleveil.views.projection import EARLIER

MAX_NOTES = 10

Failure = tuple[HidingCondition, str, Ints]
"""A condition that fails, where it does, and the cells that still support it."""


def explain_failure(problem: Problem, edits: Edits) -> list[str]:
    """A sentence for each rule that is still visible after the edits."""
    problem = problem.after(edits)
    return _explain(problem, _failing(problem, BelowThresholds))


def explain_links(problem: Problem) -> list[str]:
    """A sentence for each secret that is still linked."""
    return _explain(problem, [*_failing(problem, UnlinkedRule), *_failing_products(problem)])


def _explain(problem: Problem, failures: Iterable[Failure]) -> list[str]:
    notes = []
    for condition, place, cells in failures:
        causes = " and ".join(_causes(problem, cells)) or "none of the edits allowed would do it"
        subject = (
            condition.rule if isinstance(condition, RuleCondition) else f"What goes with {condition.items[0]}"
        )
        notes.append(f"{subject} cannot be hidden{place}: {causes}.")
    notes = list(dict.fromkeys(notes))
    if len(notes) > MAX_NOTES + 1:
        notes[MAX_NOTES:] = [f"{len(notes) - MAX_NOTES} more rules cannot be hidden."]
    return notes


def _failing(problem: Problem, kind: type) -> Iterator[Failure]:
    data = problem.data
    for own in problem.conditions if kind is BelowThresholds else ():
        if own.least_removals(data):
            items = [data.ids[name] for name in own.items]
            cells = data.cells_of(data.supporters(items))
            yield own, "", cells[np.isin(data.items[cells], items)]
    for seen in problem.seen_views:
        view = seen.view
        for condition in view.conditions:
            if isinstance(condition, kind) and not seen.holds(condition):
                items = [seen.data.ids[name] for name in condition.items]
                supporting = np.isin(view.groups, seen.data.supporters(items)) & np.isin(view.items, items)
                is_whole = view.is_plain and not problem.release
                yield condition, "" if is_whole else f" in the view {view.name}", view.cells[supporting]


def _failing_products(problem: Problem) -> Iterator[Failure]:
    for seen in problem.seen_products:
        view = seen.view
        for condition in view.conditions:
            for failing in seen.failing_slices(condition).tolist():
                holding = view.shares_with(condition.product)
                rows = view.shares.rows[holding[view.shares.slices[view.shares.groups[holding]] == failing]]
                items = np.full(len(rows), problem.data.ids[condition.product])
                is_whole = view.is_plain and not problem.release
                place = "" if is_whole else f" in the view {view.slice_names[failing]}"
                yield condition, place, problem.data.find(rows, items)  # An earlier row gives `EARLIER`.


def _causes(problem: Problem, cells: Ints) -> Iterator[str]:
    """Each limit is blamed for the cells that no limit before it keeps already."""
    data, elsewhere, cells = problem.data, (cells == EARLIER).any(), cells[cells != EARLIER]
    if problem.whole_rows:
        cells = data.cells_of(np.unique(data.cell_rows[cells]))
    for limit in problem.limits:
        rows, items = data.cell_rows[cells], data.items[cells]
        blocked = limit.blocks(rows, items)
        if blocked.any() or (elsewhere and isinstance(limit, ReleasedRows)):
            yield limit.explain(data.names(np.unique(items[blocked])))
        cells = cells[~(np.isin(rows, rows[blocked]) if problem.whole_rows else blocked)]
