"""The lines that the figures are worked out from: those of the file, and those that edits take and bring."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ruleveil._utils.arrays import Bools, Floats, Ints, gathered, pack, positions
from ruleveil.core.column_values import numbers
from ruleveil.edits import Edits
from ruleveil.preparation.line_amounts import LineAmounts, Sales
from ruleveil.schemas.figures import SalesUnit

_BLOCK = 1 << 16
"""Lines to work out at a time, so that they stay in the cache."""


@dataclass(frozen=True, eq=False)
class SoldLines:
    orders: Ints
    items: Ints
    sales: Floats

    def __len__(self) -> int:
        return len(self.items)

    def take(self, chosen: Bools | Ints) -> Self:
        return type(self)(self.orders[chosen], self.items[chosen], self.sales[chosen])

    def of_items(self, is_wanted: Bools) -> Self:
        return self.take(gathered(is_wanted, self.items))

    def followed_by(self, other: "SoldLines") -> Self:
        return type(self)(
            np.append(self.orders, other.orders),
            np.append(self.items, other.items),
            np.append(self.sales, other.sales),
        )


class FileLines:
    """All the original's lines, with their sales in the best unit that the release holds."""

    def __init__(self, sales: Sales, released: Sequence[str]) -> None:
        rows = sales.rows
        has_entries = bool(len(rows.cells))
        self.orders = rows.entry_rows if has_entries else rows.transactions.cell_rows
        self.items = rows.entry_items if has_entries else rows.transactions.items
        self.unit: SalesUnit = "lines"
        self._amounts: LineAmounts | None = None
        self._factors: list[str] = []
        if sales.money and set(sales.money_columns).issubset(released):
            self.unit = "money"
            self._amounts = sales.money
            self._factors = sales.money_columns
        elif sales.quantity and set(sales.quantity_columns).issubset(released):
            self.unit = "units"
            self._amounts = sales.quantity
            self._factors = sales.quantity_columns

    def of_items(self, is_wanted: Bools) -> SoldLines:
        entries = np.flatnonzero(gathered(is_wanted, self.items))
        return SoldLines(
            gathered(self.orders, entries), gathered(self.items, entries), self.sales_at(entries)
        )

    def sales_at(self, entries: Ints) -> Floats:
        sales = np.ones(len(entries))
        if self._amounts:
            for start in range(0, len(entries), _BLOCK):
                sales[start : start + _BLOCK] = self._amounts[entries[start : start + _BLOCK]]
        return sales

    def entries_in(self, is_wanted: Bools) -> Ints:
        """Those of the wanted orders."""
        return np.flatnonzero(gathered(is_wanted, self.orders))

    def sales_in(self, texts: Sequence[Mapping[str, str]]) -> Floats:
        """The sales of lines that are known only by the text in their columns."""
        sales = np.ones(len(texts))
        for name in self._factors:
            sales *= np.nan_to_num(numbers([line.get(name, "") for line in texts]))
        return sales


def are_removed(lines: SoldLines, edits: Edits) -> Bools:
    """For each line, whether it leaves its order."""
    return positions(np.sort(pack(*edits.removed.T)), pack(lines.orders, lines.items)) >= 0


def arriving_lines(file: FileLines, removed: SoldLines, edits: Edits) -> SoldLines:
    """The lines that moves bring, on their new orders."""
    return _moved_lines(removed, edits).followed_by(_earlier_lines(file, edits))


def _moved_lines(removed: SoldLines, edits: Edits) -> SoldLines:
    moves = edits.moves.take(edits.moves.sources >= 0)
    sources = pack(moves.sources, moves.items)
    by_source = np.argsort(sources)
    places = positions(sources[by_source], pack(removed.orders, removed.items))
    moved = removed.take(places >= 0)
    return SoldLines(moves.destinations[by_source[places[places >= 0]]], moved.items, moved.sales)


def _earlier_lines(file: FileLines, edits: Edits) -> SoldLines:
    """Those that an earlier release moved here from an order that this file lacks."""
    moves = edits.moves
    found = [
        (move, line)
        for move in np.flatnonzero(moves.sources < 0).tolist()
        for line in moves.earlier_lines.get(move) or [{}]
    ]
    chosen = np.array([move for move, _ in found], np.int64)
    sales = file.sales_in([line for _, line in found])
    return SoldLines(moves.destinations[chosen], moves.items[chosen], sales)


def invented_lines(edits: Edits) -> SoldLines:
    """The added lines that no move accounts for. Each counts as 1, as only the writer knows its amounts."""
    arrivals = np.sort(pack(edits.moves.destinations, edits.moves.items))
    orders, items = edits.added[positions(arrivals, pack(*edits.added.T)) < 0].T
    return SoldLines(orders, items, np.ones(len(orders)))
