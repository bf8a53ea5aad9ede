"""The cost in the owner's terms: lines, units and money that were moved or removed."""

from collections.abc import Sequence

import numpy as np

from ruleveil._utils.arrays import Floats
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.formats.roles import Roles
from ruleveil.schemas.links import Amounts, ProductChange, SalesCost

_LISTED = 200


def sales_sums(data: Transactions, roles: Roles, edits: Edits) -> Floats:
    """For lines, units and money, by item: its total, and what of that was moved and removed.

    NaN where the file has no such column.
    """
    moves = edits.moves
    cells = roles.rows.cells if roles.rows.columns else np.arange(len(data.items))
    local = moves.sources >= 0
    removed, moved = np.zeros((2, len(data.items)), np.bool_)
    moved[data.find(moves.sources[local], moves.items[local])] = True
    removed[data.find(*edits.removed.T)] = True
    items, sums = data.items[cells], np.full((3, len(data.labels), 3), np.nan)
    chosen = slice(None), np.flatnonzero(moved[cells]), np.flatnonzero((removed & ~moved)[cells])
    for measure, values in enumerate((np.ones(len(cells)), roles.quantity, roles.money)):
        if values is not None:
            by_kind = [np.bincount(items[lines], values[lines], len(data.labels)) for lines in chosen]
            sums[measure] = np.column_stack(by_kind)
    return sums


def changed_lines(sums: Floats, item: int) -> int:
    """The item's lines that were moved or removed."""
    return int(sums[0, item, 1:].sum())


def sales_cost(sums: Floats, labels: Sequence[str], totals_by: list[str]) -> SalesCost:
    lines = sums[0]
    units, money = (None if np.isnan(each).any() else each for each in sums[1:])
    changed = np.lexsort([-lines[:, 1], -lines[:, 2]])[:_LISTED]
    return SalesCost(
        lines=_amounts(lines.sum(axis=0)),
        units=None if units is None else _amounts(units.sum(axis=0)),
        money=None if money is None else _amounts(money.sum(axis=0)),
        totals_by=totals_by,
        products=[
            ProductChange(
                item=labels[item],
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
