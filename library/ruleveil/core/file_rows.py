"""Transactions together with the other columns of the rows behind them."""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, gathered, pack, run_starts, unpack
from ruleveil.core.column_values import split_period
from ruleveil.core.dates import DateOrder, periods
from ruleveil.core.moves import Moves
from ruleveil.core.row_classes import RowClasses
from ruleveil.core.transactions import Transactions


@dataclass(frozen=True, eq=False)
class Column:
    """Entry `k` has the trimmed text `values[codes[k]]`. A blank cell has the value `""`."""

    codes: Ints
    values: Sequence[str]
    per_line: bool = False
    """Whether it describes the line, as a quantity does, and not its transaction, as a customer does."""
    date_order: DateOrder | None = None

    def passes(self, test: Callable[[Sequence[str]], Bools]) -> Bools:
        """For each entry, what `test` says of its value."""
        return gathered(test(self.values), self.codes)

    @property
    def filled(self) -> Bools:
        if "" not in self.values:
            return np.ones(len(self.codes), np.bool_)
        return gathered(np.fromiter(map(bool, self.values), np.bool_, len(self.values)), self.codes)

    def in_periods(self, period: str | None) -> "Column":
        """With the day, week, month or year of each date, or as it is if there is no period."""
        if period is None:
            return self
        if period not in self._periods:
            names = periods(self.values, period, self.date_order)
            places = {name: place for place, name in enumerate(sorted(set(names)))}
            self._periods[period] = np.fromiter(map(places.__getitem__, names), np.int32), list(places)
        codes, values = self._periods[period]
        return Column(gathered(codes, self.codes), values)

    def with_codes(self, codes: Ints) -> "Column":
        """Other entries with the same values. Unlike `replace`, it does not read their dates again."""
        column = replace(self, codes=codes)
        vars(column)["_periods"] = self._periods
        return column

    @cached_property
    def _periods(self) -> dict[str, tuple[Ints, list[str]]]:
        return {}


@dataclass(frozen=True, eq=False)
class Units:
    """What a view sorts into its transactions: whole rows where it can, and otherwise entries."""

    rows: Ints
    """The row of each unit."""
    columns: dict[str, Column]
    are_rows: bool


@dataclass(frozen=True, eq=False)
class FileRows:
    """Entry `k` of every column describes a row of the file that mentions the cell `cells[k]`.

    With no columns there are no entries.
    """

    transactions: Transactions
    cells: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    columns: dict[str, Column] = field(default_factory=dict)
    known_classes: RowClasses | None = None

    @cached_property
    def classes(self) -> RowClasses:
        """All transactions are alike, unless a job has found otherwise."""
        return self.known_classes or RowClasses.uniform(len(self.transactions))

    def with_classes(self, classes: RowClasses) -> Self:
        return self._with(known_classes=classes, classes=classes)

    def with_columns(self, columns: dict[str, Column]) -> Self:
        """Other columns of the same file."""
        return self._with(columns=columns, entry_rows=self.entry_rows, _by_row=self._by_row)

    def _with(self, **changes: object) -> Self:
        """Unlike `replace`, it keeps what has been worked out about the entries."""
        rows = copy(self)
        vars(rows).update(changes)
        return rows

    def column(self, name: str) -> Column:
        """A column by its name, or a period of a date column, such as `Date:month`."""
        title, period = split_period(name, list(self.columns))
        return self.columns[title].in_periods(period)

    def by_row(self, name: str) -> Column | None:
        """The column with an entry for each transaction, unless the lines of one differ in it."""
        title, period = split_period(name, list(self.columns))
        if title not in self._by_row:
            column = self.columns[title]
            codes = column.codes[self._some_entries] if len(self.cells) else np.zeros(0, np.int32)
            agrees = self._has_entries and np.array_equal(gathered(codes, self.entry_rows), column.codes)
            self._by_row[title] = column.with_codes(codes) if agrees else None
        found = self._by_row[title]
        return found and found.in_periods(period)

    def seen_through(self, names: Iterable[str]) -> "Units":
        """The transactions with their values in these columns or, if that cannot be, the entries."""
        by_row = {name: self.by_row(name) for name in names}
        columns = {name: column for name, column in by_row.items() if column}
        if len(columns) == len(by_row):
            return Units(np.arange(len(self.transactions), dtype=np.int32), columns, are_rows=True)
        return self.entries_with(by_row)

    def entries_with(self, names: Iterable[str]) -> "Units":
        return Units(self.entry_rows, {name: self.column(name) for name in names}, are_rows=False)

    @cached_property
    def _by_row(self) -> dict[str, Column | None]:
        return {}

    @cached_property
    def _some_entries(self) -> Ints:
        """By row, one of its entries, or -1."""
        starts = np.flatnonzero(run_starts(self.entry_rows))
        entries = np.full(len(self.transactions), -1)
        entries[self.entry_rows[starts]] = starts
        return entries

    @cached_property
    def _has_entries(self) -> bool:
        """Whether every transaction has some. Those of an earlier release may have been sent with none."""
        return bool(len(self.cells) and (self._some_entries >= 0)[self.transactions.lengths > 0].all())

    @cached_property
    def entry_rows(self) -> Ints:
        return gathered(self.transactions.cell_rows, self.cells)

    @cached_property
    def entry_items(self) -> Ints:
        return gathered(self.transactions.items, self.cells)

    def edited(self, after: Transactions, moves: Moves | None = None) -> Self:
        """`after` has the same labels and row numbers. An added item has entries only if it was moved."""
        if after is self.transactions:
            return self
        if made_up := len(after) - len(self.transactions):
            self = replace(self, known_classes=self.classes.followed_by(RowClasses.uniform(made_up)))
        if not self.columns:
            return replace(self, transactions=after)
        stayed = self._renumbered(after, self.transactions.cells_in(after)[self.cells])
        if not moves:
            return stayed
        move_of_line, lines = self._lines_of(moves)
        destinations = moves.destinations[move_of_line]
        first_entries = np.zeros(len(self.transactions), np.int64)
        first_entries[self.entry_rows[::-1]] = np.arange(len(self.cells))[::-1]
        columns = {
            name: _joined(
                stayed.columns[name],
                lines[name]
                if column.per_line
                else column.with_codes(column.codes[first_entries[destinations]]),
            )
            for name, column in self.columns.items()
        }
        cells = np.append(stayed.cells, after.find(destinations, moves.items[move_of_line]))
        return replace(stayed, cells=cells, columns=columns)

    def _lines_of(self, moves: Moves) -> tuple[Ints, dict[str, Column]]:
        """For each line that moves, its move, and what it holds in each column."""
        local = np.flatnonzero(moves.sources >= 0)
        move_of_cell = np.full(len(self.transactions.items), -1)
        move_of_cell[self.transactions.find(moves.sources[local], moves.items[local])] = local
        entries = np.flatnonzero(move_of_cell[self.cells] >= 0)
        earlier = [(move, line) for move, lines in moves.earlier_lines.items() for line in lines]
        columns = {
            name: _joined(
                column.with_codes(column.codes[entries]),
                Column(np.arange(len(earlier)), [line.get(name, "") for _, line in earlier]),
            )
            for name, column in self.columns.items()
        }
        earlier_moves = np.array([move for move, _ in earlier], np.int64)
        return np.append(move_of_cell[self.cells[entries]], earlier_moves), columns

    def take(self, rows: Ints) -> Self:
        """Only these rows, which are ascending."""
        if len(rows) == len(self.transactions):
            return self
        cells = self.cells
        if len(cells):
            taken, new_cells = self.transactions.cells_of(rows), np.full(len(self.transactions.items), -1)
            new_cells[taken] = np.arange(len(taken))
            cells = new_cells[cells]
        return replace(
            self._renumbered(self.transactions.take(rows), cells), known_classes=self.classes.take(rows)
        )

    def followed_by(self, other: "FileRows") -> Self:
        """With these rows' columns, blank where the others lack them."""
        transactions = self.transactions.followed_by(other.transactions)
        classes = self.classes.followed_by(other.classes)
        if not self.columns:
            return type(self)(transactions, known_classes=classes)
        blank = Column(np.zeros(len(other.cells), np.int32), [""])
        columns = {
            name: _joined(column, other.columns.get(name, blank)) for name, column in self.columns.items()
        }
        cells = np.concatenate([self.cells, other.cells + len(self.transactions.items)])
        return type(self)(transactions, cells, columns, classes)

    def commonest_values(self, name: str) -> dict[str, str]:
        """For each item, the value that most of its rows hold in a column."""
        column = self.column(name)
        pairs, counts = np.unique(pack(self.entry_items, column.codes), return_counts=True)
        items, codes = unpack(pairs)
        best = np.zeros(len(self.transactions.labels), np.int64)
        np.maximum.at(best, items, pack(counts, codes))  # Of values that tie, the one with the last code.
        held = np.flatnonzero(best)
        found = zip(held.tolist(), unpack(best[held])[1].tolist(), strict=True)
        return {self.transactions.labels[item]: column.values[code] for item, code in found}

    def _renumbered(self, transactions: Transactions, cells: Ints) -> Self:
        kept = cells >= 0
        columns = {name: column.with_codes(column.codes[kept]) for name, column in self.columns.items()}
        return replace(self, transactions=transactions, cells=cells[kept], columns=columns)


def _joined(first: Column, second: Column) -> Column:
    if first.values is second.values or not len(second.codes):
        return first.with_codes(np.append(first.codes, second.codes).astype(np.int32, copy=False))
    codes = {value: code for code, value in enumerate(dict.fromkeys([*first.values, *second.values]))}
    parts = [
        np.array([codes[value] for value in part.values], np.int32)[part.codes] for part in (first, second)
    ]
    return Column(np.concatenate(parts), list(codes), first.per_line, first.date_order)
