"""The cost in the owner's terms: lines, units and money that were moved or removed."""

from collections.abc import Sequence

import numpy as np

from ruleveil._utils.arrays import Floats, counts_of, gathered, sums_by
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.formats.roles import Roles
from ruleveil.schemas.links import Amounts, ProductChange, SalesCost

_LISTED = 200
_MOVED, _REMOVED = 1, 2


def sales_sums(data: Transactions, roles: Roles, edits: Edits) -> Floats:
    """For lines, units and money, by item: its total, and what of that was moved and removed.

    NaN where the file has no such column.
    """
    moves, count = edits.moves, len(data.labels)
    local = moves.sources >= 0
    fates = np.zeros(len(data.items), np.int8)
    fates[data.find(*edits.removed.T)] = _REMOVED
    fates[data.find(moves.sources[local], moves.items[local])] = _MOVED
    items = data.items
    if len(roles.rows.cells):
        items, fates = roles.rows.entry_items, gathered(fates, roles.rows.cells)
    edited = np.flatnonzero(fates)
    keys = items[edited] * 3 + fates[edited]
    sums = np.full((3, count, 3), np.nan)
    sums[0] = sums_by(keys, None, 3 * count).reshape(count, 3)
    sums[0, :, 0] = counts_of(items, count)
    for measure, amounts in ((1, roles.quantity), (2, roles.money)):
        if amounts is not None:
            sums[measure] = sums_by(keys, amounts[edited], 3 * count).reshape(count, 3)
            sums[measure, :, 0] = sum(
                sums_by(items[lines], values, count) for lines, values in amounts.blocks()
            )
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
