"""Tells the owner which rules could not be hidden, and what stood in the way."""

from collections.abc import Iterator, Sequence

import numpy as np

from ruleveil._utils.arrays import Bools, Ints
from ruleveil.core.conditions import Target
from ruleveil.edits import Edits
from ruleveil.hiding.problem import Problem
from ruleveil.schemas.marks import spell

MAX_NOTES = 10


def obstacles(problem: Problem, edits: Edits) -> list[str]:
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
    data = problem.data
    frozen = problem.frozen[data.cell_rows[cells]]
    if frozen.any():
        yield "rows of the earlier release show it"
    cells = cells[~frozen]
    if problem.whole_rows:
        cells = data.cells_of(np.unique(data.cell_rows[cells]))
    items = np.unique(data.items[cells])
    guarded, free = items[problem.protected[items]], items[~problem.protected[items]]
    if len(guarded):
        yield f"`protect` keeps {_some(data.names(guarded))}"
    if problem.max_removals is not None:
        left = problem.max_removals - np.bincount(edits.removed[:, 1], minlength=len(data.labels))
        if len(spent := free[left[free] <= 0]):
            yield f"`max_item_loss` allows no further loss of {_some(data.names(spent))}"
        free = free[left[free] > 0] if not (problem.whole_rows and len(spent)) else free[:0]
    if problem.max_edits is not None and len(free):
        yield "`max_edits` allows too few edits"


def _spell(target: Target, labels: Sequence[str]) -> str:
    return spell(*([labels[item] for item in side] for side in (target.antecedent, target.consequent)))


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "")
