"""A plain recount of items in a file. Sharing no code with the miner or the hiders, it shares no bug."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, gathered, numbered, run_starts
from ruleveil.core.file_rows import FileRows, Units
from ruleveil.views.definition import View


class Mentions:
    """Which *units* mention each item. A unit is a whole row or, where a view can split a row, an entry."""

    def __init__(self, units: Ints, items: Ints, numbers: Mapping[str, int]) -> None:
        """`numbers` gives each name's item."""
        self.units, self.items, self.numbers = units, items, numbers

    def units_with(self, name: str) -> Ints:
        """Ascending."""
        units, starts = self._by_item
        number = self.numbers.get(name)
        return units[:0] if number is None else units[starts[number] : starts[number + 1]]

    @cached_property
    def _by_item(self) -> tuple[Ints, Ints]:
        keys = np.left_shift(self.items, 32, dtype=np.int64)
        keys |= self.units
        keys.sort()
        return keys.astype(np.int32), np.searchsorted(keys, np.arange(len(self.numbers) + 1) << 32)


class CountedRows:
    """A file's rows, with the mentions that its views share."""

    def __init__(self, rows: FileRows) -> None:
        self.rows = rows
        data = rows.transactions
        self.lengths = np.diff(data.indptr)
        self._of_rows = Mentions(
            np.repeat(np.arange(len(data), dtype=np.int32), self.lengths), data.items, data.ids
        )

    def mentions(self, view: View, units: Units) -> Mentions:
        if view.spec and view.spec.item:
            column = units.columns[view.spec.item]
            return _renamed(self._of_entries.units, column.codes, column.values)
        own = self._of_rows if units.are_rows else self._of_entries
        if not view.names:
            return own
        return _renamed(
            own.units, own.items, [view.names.get(label, label) for label in self.rows.transactions.labels]
        )

    def sizes_without(self, names: frozenset[str]) -> Ints:
        """By row, how many other items it holds."""
        sizes = self.lengths.copy()
        for name in names:
            sizes[self._of_rows.units_with(name)] -= 1
        return sizes

    @cached_property
    def _of_entries(self) -> Mentions:
        data, cells = self.rows.transactions, self.rows.cells
        return Mentions(np.arange(len(cells), dtype=np.int32), data.items[cells], data.ids)


def _renamed(units: Ints, codes: Ints, names: Sequence[str]) -> Mentions:
    numbers = {name: number for number, name in enumerate(dict.fromkeys(names))}
    return Mentions(units, np.array([numbers[name] for name in names], np.int32)[codes], numbers)


class Recount:
    """Some rows as one view sees them. A *basket* is one of its transactions, numbered slice by slice.

    It has only the slices that are large enough to check. A view that does not slice has one, named `""`.
    """

    def __init__(
        self, file: CountedRows, view: View, chosen: Bools, slices: Sequence[str] | None = None
    ) -> None:
        """`chosen` is by row. If `slices` are given, it has those, whatever their size."""
        self.file, self.view, self.chosen = file, view, chosen & (file.lengths > 0)
        units = view.units(file.rows)
        self.unit_rows, self.mentions = units.rows, file.mentions(view, units)
        self.is_by_row = units.are_rows
        included = np.flatnonzero(view.includes(units) & self.chosen[units.rows])
        self.slices, unit_slices = self._slices(units, included, slices)
        included = included[unit_slices >= 0]
        unit_slices = unit_slices[unit_slices >= 0]
        baskets = numbered(unit_slices, *self._keys(units, included))
        self.unit_baskets = np.full(len(units.rows), -1, np.int32)
        self.unit_baskets[included] = baskets
        self.slice_of = np.zeros(int(baskets.max(initial=-1)) + 1, np.int64)
        """By basket."""
        self.slice_of[baskets] = unit_slices
        self._slice_starts = np.searchsorted(self.slice_of, np.arange(len(self.slices) + 1))
        self._known_holders: dict[str, Ints] = {}

    def _keys(self, units: Units, included: Ints) -> list[Ints]:
        """What the units of one basket have in common, within their slice."""
        names = self.view.spec.group_by if self.view.spec else []
        return [units.columns[name].codes[included] for name in names] or [units.rows[included]]

    def _slices(
        self, units: Units, included: Ints, given: Sequence[str] | None
    ) -> tuple[Sequence[str], Ints]:
        """Their names, and the place among them of each included unit's, or -1."""
        spec = self.view.spec
        if not (spec and spec.slice_by):
            return [""] if len(included) or given else [], np.zeros(len(included), np.int32)
        column = units.columns[spec.slice_by]
        codes = column.codes[included]
        if given is None:
            sizes = np.bincount(codes, minlength=len(column.values))
            if spec.group_by or not units.are_rows:
                baskets = numbered(codes, *self._keys(units, included))
                sizes = np.bincount(
                    without_repeats(baskets << 32 | codes).astype(np.int32), minlength=len(sizes)
                )
            large = np.flatnonzero(sizes >= spec.min_transactions).tolist()
            given = sorted(column.values[code] for code in large)
        places = {name: place for place, name in enumerate(given)}
        if not places:
            return given, np.full(len(included), -1, np.int32)
        return given, np.array([places.get(name, -1) for name in column.values], np.int32)[codes]

    def baskets_with(self, names: Sequence[str], rows: Bools | None = None) -> Ints:
        """The baskets that hold all these items, ascending, perhaps through certain rows only."""
        if not names:
            return np.arange(len(self.slice_of))
        found, *others = sorted((self._holders(name, rows) for name in names), key=len)
        for other in others:
            found = found[other[np.searchsorted(other[:-1], found)] == found]
        return found

    def units_with(self, name: str, rows: Bools | None = None) -> Ints:
        """Those in the view that mention an item, perhaps on certain rows only."""
        units = self.mentions.units_with(name)
        units = units[self.unit_baskets[units] >= 0]
        return units if rows is None else units[rows[self.unit_rows[units]]]

    def _holders(self, name: str, rows: Bools | None) -> Ints:
        if rows is None and name in self._known_holders:
            return self._known_holders[name]
        baskets = without_repeats(self.unit_baskets[self.units_with(name, rows)])
        if rows is None:
            self._known_holders[name] = baskets
        return baskets

    def per_slice(self, baskets: Ints) -> Ints:
        """For ascending baskets."""
        return np.diff(np.searchsorted(baskets, self._slice_starts))

    @property
    def slice_sizes(self) -> Ints:
        return np.diff(self._slice_starts)

    @cached_property
    def basket_rows(self) -> tuple[Ints, Ints, Ints]:
        """Each basket and row that have a unit in common; and for each unit, which such pair it is of."""
        units = np.flatnonzero(self.unit_baskets >= 0)
        numbers = (
            np.arange(len(units))
            if self.is_by_row
            else numbered(self.unit_rows[units], self.unit_baskets[units])
        )
        baskets, rows = np.zeros((2, int(numbers.max(initial=-1)) + 1), np.int32)
        baskets[numbers], rows[numbers] = self.unit_baskets[units], self.unit_rows[units]
        pairs = np.full(len(self.unit_baskets), -1, np.int32)
        pairs[units] = numbers
        return baskets, rows, pairs

    @property
    def joins_rows(self) -> bool:
        return len(self.basket_rows[0]) > len(self.slice_of)

    @property
    def keeps_rows(self) -> bool:
        """Whether each basket is one whole row, with its items under their own names."""
        return self.is_by_row and not self.joins_rows and not self.view.names

    def contents(self) -> Ints:
        """Each item in each basket, as basket * 2^32 + item, ascending."""
        keys = gathered(np.left_shift(self.unit_baskets, 32, dtype=np.int64), self.mentions.units)
        keys |= self.mentions.items
        keys.sort()
        keys = keys[np.searchsorted(keys, 0) :]
        return keys if self.keeps_rows else keys[run_starts(keys)]

    @cached_property
    def sizes(self) -> Ints:
        """By basket, how many different items it holds."""
        if not self.keeps_rows:
            return np.diff(np.searchsorted(self.contents(), np.arange(len(self.slice_of) + 1) << 32))
        baskets, rows, _ = self.basket_rows
        sizes = np.zeros(len(self.slice_of), np.int64)
        sizes[baskets] = self.file.lengths[rows]
        return sizes

    def strata(self, by_row: Ints) -> Ints:
        """By basket, 1 more than the stratum of its rows. If those differ, as a customer's may, it is 0."""
        baskets, rows, _ = self.basket_rows
        own = by_row[rows] + 1
        strata = np.zeros(len(self.slice_of), np.int64)
        strata[baskets] = own
        strata[baskets[strata[baskets] != own]] = 0
        return strata


def without_repeats(values: Ints) -> Ints:
    """Ascending."""
    values = np.sort(values)
    return values[run_starts(values)]


def size_class(sizes: Ints) -> Ints:
    return np.floor(2 * np.log2(np.arange(sizes.max(initial=0) + 1) + 1)).astype(np.int64)[sizes]
