"""Tells the owner which rules could not be hidden, and what stood in the way."""

from collections.abc import Iterator, Sequence

import numpy as np

from ruleveil._utils.arrays import Bools, Ints
from ruleveil.core.conditions import Target
from ruleveil.core.sensitive_rule import spell
from ruleveil.edits import Edits
from ruleveil.hiding.problem import Problem

MAX_NOTES = 10


def explain_failure(problem: Problem, edits: Edits) -> list[str]:
    """A sentence for each target that is still visible after the edits."""
    notes = []
    for rule, place, cells in _visible(problem, edits):
        causes = " and ".join(_causes(problem, edits, cells)) or "none of the edits allowed would do it"
        notes.append(f"{rule} cannot be hidden{place}: {causes}.")
    if len(notes) > MAX_NOTES + 1:
        notes[MAX_NOTES:] = [f"{len(notes) - MAX_NOTES} more rules cannot be hidden."]
    return notes


def _visible(problem: Problem, edits: Edits) -> Iterator[tuple[str, str, Ints]]:
    """Each visible rule, where it shows, and the cells that still support it."""
    data, after = problem.data, edits.apply(problem.data)
    kept: Bools = np.ones(len(data.items), np.bool_)
    kept[data.find(*edits.removed.T)] = False
    for target in problem.targets:
        if target.visible(after):
            cells = data.cells_of(after.supporters(target.items))
            yield _spell(target, data.labels), "", cells[np.isin(data.items[cells], target.items)]
    for view in problem.views:
        seen = view.transactions(kept)
        for target in view.targets:
            if target.visible(seen):
                supporting = np.isin(view.groups, seen.supporters(target.items))
                cells = view.cells[supporting & np.isin(view.items, target.items) & kept[view.cells]]
                yield _spell(target, view.labels), f" in the view {view.name}", cells


def _causes(problem: Problem, edits: Edits, cells: Ints) -> Iterator[str]:
    """Each limit is blamed for the cells that no limit before it keeps already."""
    data = problem.data
    if problem.whole_rows:
        cells = data.cells_of(np.unique(data.cell_rows[cells]))
    for limit in problem.limits:
        rows, items = data.cell_rows[cells], data.items[cells]
        blocked = limit.blocks(edits, rows, items)
        if blocked.any():
            yield limit.explain(data.names(np.unique(items[blocked])))
        cells = cells[~(np.isin(rows, rows[blocked]) if problem.whole_rows else blocked)]


def _spell(target: Target, labels: Sequence[str]) -> str:
    return spell(*([labels[item] for item in side] for side in (target.antecedent, target.consequent)))
