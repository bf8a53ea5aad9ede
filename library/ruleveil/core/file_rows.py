"""Transactions together with the other columns of the rows behind them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from ruleveil._utils.arrays import Ints, pack, positions, unpack
from ruleveil.core.transactions import Transactions


@dataclass(frozen=True, eq=False)
class Column:
    """Entry `k` has the trimmed text `values[codes[k]]`. A blank cell has the value `""`."""

    codes: Ints
    values: Sequence[str]
    per_line: bool = False
    """Whether it describes the line, as a quantity does, and not its transaction, as a customer does."""


@dataclass(frozen=True, eq=False)
class FileRows:
    """Entry `k` of every column describes a row of the file that mentions the cell `cells[k]`.

    With no columns there are no entries.
    """

    transactions: Transactions
    cells: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    columns: dict[str, Column] = field(default_factory=dict)

    @property
    def entry_rows(self) -> Ints:
        return self.transactions.cell_rows[self.cells]

    @property
    def entry_items(self) -> Ints:
        return self.transactions.items[self.cells]

    def edited(self, after: Transactions) -> Self:
        """`after` has the same labels and row numbers."""
        if after is self.transactions:
            return self
        if not self.columns:
            return type(self)(after)
        return self._moved(after, after.find(self.entry_rows, self.entry_items))

    def take(self, rows: Ints) -> Self:
        """Only these rows, which are ascending."""
        return self._moved(
            self.transactions.take(rows), positions(self.transactions.cells_of(rows), self.cells)
        )

    def followed_by(self, other: "FileRows") -> Self:
        """With these rows' columns, blank where the others lack them."""
        transactions = self.transactions.followed_by(other.transactions)
        if not self.columns:
            return type(self)(transactions)
        blank = Column(np.zeros(len(other.cells), np.int32), [""])
        columns = {
            name: _joined(column, other.columns.get(name, blank)) for name, column in self.columns.items()
        }
        cells = np.concatenate([self.cells, other.cells + len(self.transactions.items)])
        return type(self)(transactions, cells, columns)

    def commonest_values(self, name: str) -> dict[str, str]:
        """For each item, the value that most of its rows hold in a column."""
        column = self.columns[name]
        pairs, counts = np.unique(pack(self.entry_items, column.codes), return_counts=True)
        items, codes = unpack(pairs[np.argsort(counts, kind="stable")])
        rising = zip(items.tolist(), codes.tolist(), strict=True)
        return {self.transactions.labels[item]: column.values[code] for item, code in rising}

    def _moved(self, transactions: Transactions, cells: Ints) -> Self:
        kept = cells >= 0
        columns = {name: Column(column.codes[kept], column.values) for name, column in self.columns.items()}
        return type(self)(transactions, cells[kept], columns)


def _joined(first: Column, second: Column) -> Column:
    codes = {value: code for code, value in enumerate(dict.fromkeys([*first.values, *second.values]))}
    parts = [
        np.array([codes[value] for value in part.values], np.int32)[part.codes] for part in (first, second)
    ]
    return Column(np.concatenate(parts), list(codes))
