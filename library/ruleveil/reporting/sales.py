"""The cost in the owner's terms: lines, units and money that were moved or removed."""

import numpy as np

from ruleveil._utils.arrays import Floats
from ruleveil.edits import Edits
from ruleveil.preparation.job import PreparedJob
from ruleveil.schemas.links import Amounts, ProductChange, SalesCost

_LISTED = 200


def sales_cost(job: PreparedJob, edits: Edits) -> SalesCost:
    data, roles, moves = job.data, job.columns.roles, edits.moves
    cells = roles.rows.cells if roles.rows.columns else np.arange(len(data.items))
    local = moves.sources >= 0
    removed, moved = np.zeros((2, len(data.items)), np.bool_)
    moved[data.find(moves.sources[local], moves.items[local])] = True
    removed[data.find(*edits.removed.T)] = True
    parts = np.ones(len(cells), np.bool_), moved[cells], (removed & ~moved)[cells]

    def by_item(values: Floats | None) -> Floats | None:
        """A row for each item: its total, and what of that was moved and removed."""
        if values is None:
            return None
        return np.column_stack(
            [np.bincount(data.items[cells], values * part, len(data.labels)) for part in parts]
        )

    lines, units, money = by_item(np.ones(len(cells))), by_item(roles.quantity), by_item(roles.money)
    assert lines is not None
    changed = np.lexsort([-lines[:, 1], -lines[:, 2]])[:_LISTED]
    return SalesCost(
        lines=_amounts(lines.sum(axis=0)),
        units=None if units is None else _amounts(units.sum(axis=0)),
        money=None if money is None else _amounts(money.sum(axis=0)),
        totals_by=job.columns.totals_by,
        products=[
            ProductChange(
                item=data.labels[item],
                lines=_amounts(lines[item]),
                units=None if units is None else _amounts(units[item]),
                money=None if money is None else _amounts(money[item]),
            )
            for item in changed[lines[changed, 1:].any(axis=1)].tolist()
        ],
    )


def _amounts(figures: Floats) -> Amounts:
    total, moved, removed = figures.round(4).tolist()
    return Amounts(total=total, moved=moved, removed=removed)
