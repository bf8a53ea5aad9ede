"""The cost in the owner's terms: lines, units and money that were moved or removed."""

from collections.abc import Sequence

import numpy as np

from ruleveil._utils.arrays import Floats, counts_of, gathered, sums_by
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.preparation.columns import JobColumns
from ruleveil.preparation.line_amounts import Sales
from ruleveil.schemas.links import Amounts, ProductChange, SalesCost
from ruleveil.verification.totals import Recounted

_LISTED = 200
_TOTAL, _MOVED, _REMOVED, _ADDED, _LEFT_OUT = range(5)


def sales_sums(data: Transactions, sales: Sales, edits: Edits) -> Floats:
    """For lines, units and money, by item: its total, and what of that was moved and removed.

    NaN where the file has no such column.
    """
    moves, count = edits.moves, len(data.labels)
    local = moves.sources >= 0
    fates = np.zeros(len(data.items), np.int8)
    fates[data.find(*edits.removed.T)] = _REMOVED
    fates[data.find(moves.sources[local], moves.items[local])] = _MOVED
    items = data.items
    if len(sales.rows.cells):
        items, fates = sales.rows.entry_items, gathered(fates, sales.rows.cells)
    edited = np.flatnonzero(fates)
    keys = items[edited] * 3 + fates[edited]
    sums = np.full((3, count, 3), np.nan)
    sums[0] = sums_by(keys, None, 3 * count).reshape(count, 3)
    sums[0, :, 0] = counts_of(items, count)
    for measure, amounts in ((1, sales.quantity), (2, sales.money)):
        if amounts is not None:
            sums[measure] = sums_by(keys, amounts[edited], 3 * count).reshape(count, 3)
            sums[measure, :, 0] = sum(
                sums_by(items[lines], values, count) for lines, values in amounts.blocks()
            )
    return sums


def changed_lines(sums: Floats, item: int) -> int:
    """The item's lines that were moved or removed."""
    return int(sums[0, item, 1:].sum())


def sales_cost(sums: Floats, labels: Sequence[str], columns: JobColumns, recounted: Recounted) -> SalesCost:
    """It speaks of units and money only as far as the release holds them."""
    sums = _as_recounted(sums, recounted)
    lines = sums[0]
    sales = columns.sales
    held = set(recounted.columns).intersection(columns.untreated)
    units = sums[1] if sales.quantity and held.issuperset(sales.quantity_columns) else None
    money = sums[2] if sales.money and held.issuperset(sales.money_columns) else None
    changed = np.lexsort([-lines[:, _MOVED], -lines[:, _ADDED], -lines[:, _REMOVED]])
    has_changed = np.nansum(np.abs(sums[:, :, _MOVED:_LEFT_OUT]), axis=(0, 2)) > 0
    return SalesCost(
        lines=_amounts(lines.sum(axis=0)),
        units=None if units is None else _amounts(units.sum(axis=0)),
        money=None if money is None else _amounts(money.sum(axis=0)),
        totals_by=recounted.totals_by,
        recounted=recounted.columns,
        exact=recounted.exact,
        transactions_left_out=recounted.transactions_left_out,
        from_outside=recounted.from_outside,
        held_back=recounted.held_back,
        products=[
            ProductChange(
                item=labels[item],
                lines=_amounts(lines[item]),
                units=None if units is None else _amounts(units[item]),
                money=None if money is None else _amounts(money[item]),
            )
            for item in changed[has_changed[changed]][:_LISTED].tolist()
        ],
    )


def _as_recounted(sums: Floats, recounted: Recounted) -> Floats:
    """With what was added and left out. Lines that came from outside the file make up for those that went."""
    sums = np.concatenate([sums, np.zeros((*sums.shape[:2], 2))], axis=2)
    totals = sums[:, :, _TOTAL]
    hidden = totals - sums[:, :, _REMOVED]
    if recounted.hidden is not None:
        hidden = recounted.hidden
        short = (totals - hidden).round(6)
        # A return that is removed raises the units, so the lines say which way a product has changed.
        has_grown = (short[0] < 0) | ((short[0] == 0) & (short < 0))
        sums[:, :, _REMOVED] = np.where(has_grown, 0, short)
        sums[:, :, _ADDED] = np.where(has_grown, -short, 0)
    if recounted.sent is not None:
        sums[:, :, _LEFT_OUT] = hidden - recounted.sent
    return sums


def _amounts(figures: Floats) -> Amounts:
    total, moved, removed, added, left_out = (figures.round(4) + 0).tolist()
    return Amounts(total=total, moved=moved, removed=removed, added=added, left_out=left_out)
