"""A file of any layout as order lines, with its columns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ruleveil._utils.arrays import Bools, Floats, Ints, counts_of, gathered, offsets, sorted_order
from ruleveil.formats import words
from ruleveil.formats.amounts import Notation
from ruleveil.formats.texts import Texts

OWN_AMOUNT = "(amount)"
"""Names a number that is written with the item itself, as in `2 x tea` or in a onehot cell."""

_MOSTLY_NUMBERS = 0.9
_USUAL = 0.3


@dataclass(frozen=True, eq=False)
class Cells:
    """One column. Entry `k` has the trimmed text `values[codes[k]]`, and the values are distinct."""

    codes: Ints
    values: Texts
    decimal_comma: bool = False

    def __len__(self) -> int:
        return len(self.codes)

    def take(self, entries: Ints) -> "Cells":
        """These entries, with only the values that they have."""
        used, codes = np.unique(self.codes[entries], return_inverse=True)
        return Cells(codes, self.values.take(used), self.decimal_comma)

    @cached_property
    def texts(self) -> list[str]:
        """By entry."""
        values = list(self.values)
        return [values[code] for code in self.codes.tolist()]

    @cached_property
    def filled(self) -> Bools:
        return gathered(~words.among(self.values, words.MISSING), self.codes)

    @cached_property
    def notation(self) -> Notation:
        return Notation.of(self.values, decimal_comma=self.decimal_comma)

    @cached_property
    def numbers_by_code(self) -> Floats:
        return self.notation.read(self.values)

    @property
    def numbers(self) -> Floats:
        """NaN for what is not a number."""
        return gathered(self.numbers_by_code, self.codes)

    @cached_property
    def holds_numbers(self) -> bool:
        stated = np.count_nonzero(self.filled)
        return bool(stated and np.count_nonzero(np.isfinite(self.numbers)) >= _MOSTLY_NUMBERS * stated)

    @cached_property
    def holds_whole_numbers(self) -> bool:
        return self.holds_numbers and not (np.nan_to_num(self.numbers_by_code) % 1).any()

    @cached_property
    def counts(self) -> Ints:
        """By code."""
        return counts_of(self.codes, len(self.values))

    @property
    def is_constant(self) -> bool:
        return int(np.count_nonzero(self.counts)) < 2

    @cached_property
    def telling(self) -> Bools:
        """The entries that have a value, other than one that a great many have, such as 0."""
        return self.filled & gathered(self.counts < _USUAL * len(self), self.codes)


class Lines:
    """A line is a row of `long`, and otherwise a mention of an item. Its order's columns are its own too.

    `items` is -1 where a line has no mined item. `read` gives a column for some lines, or for all.
    """

    def __init__(
        self,
        orders: Ints,
        items: Ints,
        count: int,
        labels: Sequence[str],
        read: Callable[[str, Ints | None], Cells],
    ) -> None:
        self.orders = orders
        self.items = items
        self.count = count
        """Of the orders."""
        self.labels = labels
        self._read = read
        self._columns: dict[str, Cells] = {}
        self._stated: dict[str, Cells] = {}

    def __len__(self) -> int:
        return len(self.orders)

    def __getitem__(self, name: str) -> Cells:
        if name not in self._columns:
            self._columns[name] = self._read(name, None)
        return self._columns[name]

    def stated(self, name: str) -> Cells:
        """By order, its first value in a column."""
        if name not in self._stated:
            cells = self[name]
            codes = np.zeros(self.count, cells.codes.dtype)
            codes[self.orders[::-1]] = cells.codes[::-1]  # The last write stands.
            if not cells.filled.all():
                codes[self.orders[cells.filled][::-1]] = cells.codes[cells.filled][::-1]
            self._stated[name] = Cells(codes, cells.values, cells.decimal_comma)
        return self._stated[name]

    @cached_property
    def sizes(self) -> Ints:
        """By order, its number of lines."""
        return counts_of(self.orders, self.count)

    def lines_of(self, orders: Ints) -> tuple[Ints, Ints]:
        """The lines of these distinct orders, one order after another, and the place of each one's order."""
        places = np.full(self.count, -1, np.int32)
        places[orders] = np.arange(len(orders))
        lines = np.flatnonzero(gathered(places >= 0, self.orders))
        lines = lines[sorted_order(places[self.orders[lines]])]
        return lines, places[self.orders[lines]]

    def of_orders(self, orders: Ints) -> "Sample":
        """Only these distinct orders, numbered as they are given."""
        lines, owners = self.lines_of(orders)

        def read(name: str, some: Ints | None) -> Cells:
            return self._read(name, lines if some is None else lines[some])

        return Sample(owners, self.items[lines], len(orders), self.labels, read)


class Sample(Lines):
    """Some whole orders, one after another."""

    @cached_property
    def starts(self) -> Ints:
        """Where each order's lines begin, and where the last ones end."""
        return offsets(self.sizes)

    @cached_property
    def followed(self) -> Ints:
        """The lines that another of the same order follows."""
        return np.flatnonzero(np.diff(self.orders) == 0)

    def disagreements(self, name: str) -> int:
        """How many lines have another value than the next line of their order."""
        codes = self[name].codes
        return int(np.count_nonzero(codes[self.followed] != codes[self.followed + 1]))
