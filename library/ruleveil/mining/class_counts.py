"""How often each item occurs in each class of like transactions."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from ruleveil._utils.arrays import Bools, Floats, Ints, counted, members, sorted_order
from ruleveil._utils.jit import kernel, kernel_part
from ruleveil.core.conditions import LEAST_EXCESS
from ruleveil.core.transactions import Transactions
from ruleveil.mining.patterns import patterns_of


class ClassCounts(NamedTuple):
    """Class `c` has `sizes[c]` rows, which hold each of `items[starts[c]:starts[c + 1]]` so many times."""

    sizes: Ints
    starts: Ints
    items: Ints
    counts: Ints

    @staticmethod
    def of(data: Transactions, classes: Ints, n_classes: int) -> "ClassCounts":
        """`classes` is by row."""
        rows, firsts = members(classes, n_classes)
        items, counts = np.empty((2, min(len(data.items), n_classes * len(data.labels))), np.int32)
        counted = ClassCounts(np.diff(firsts), np.zeros(n_classes + 1, np.int64), items, counts)
        _count_cells(
            *patterns_of(data, rows)[:2], rows, firsts, np.zeros(len(data.labels), np.int32), counted
        )
        return counted


class _Shifted(NamedTuple):
    """`rows[starts[k]:ends[k]]` enter, or leave, the `k`th of some classes."""

    rows: Ints
    starts: Ints
    ends: Ints

    @staticmethod
    def of(rows: Ints, own_classes: Ints, classes: Ints) -> "_Shifted":
        order = sorted_order(own_classes)
        ordered = own_classes[order]
        return _Shifted(
            rows[order], np.searchsorted(ordered, classes), np.searchsorted(ordered, classes, "right")
        )


@dataclass(frozen=True, eq=False)
class Meetings:
    """Of a product with each item."""

    holders: int
    met: Ints
    expected: Floats
    variance: Floats

    @classmethod
    def of(
        cls, data: Transactions, everyone: ClassCounts, holders: Ints, usual: Ints, compared: Ints
    ) -> Self:
        """The rows that hold the product leave their `usual` classes, and count in the `compared` ones."""
        classes, holding = counted(compared)
        shifted = np.flatnonzero(usual != compared)
        entering, leaving = (
            _Shifted.of(holders[shifted], each[shifted], classes) for each in (compared, usual)
        )
        sizes = everyone.sizes[classes] + (entering.ends - entering.starts) - (leaving.ends - leaving.starts)
        indptr, items, _ = patterns_of(data, holders)
        terms = np.zeros((2, len(data.labels)))
        tally = np.zeros(len(data.labels), np.int32)
        _add_chance(indptr, items, everyone, classes, holding, sizes, entering, leaving, tally, terms)
        met = np.bincount(data.items[data.cells_of(holders)], minlength=len(data.labels))
        return cls(len(holders), met, *terms)

    def above(self, bound: float) -> Bools:
        """By item, whether its link is above the bound, once the skew of small counts is allowed for."""
        skew = (bound * bound - 1) / 6
        return self.met - self.expected > np.maximum(bound * np.sqrt(self.variance) + skew, LEAST_EXCESS)


@kernel
def _count_cells(
    indptr: Ints, items: Ints, rows: Ints, firsts: Ints, tally: Ints, found: ClassCounts
) -> None:
    """The rows of class `c` are `rows[firsts[c]:firsts[c + 1]]`. `tally` is scratch space, by item."""
    _, starts, held, counts = found
    size = 0
    for c in range(len(firsts) - 1):
        for place in range(firsts[c], firsts[c + 1]):
            for cell in range(indptr[rows[place]], indptr[rows[place] + 1]):
                if not tally[items[cell]]:
                    held[size] = items[cell]
                    size += 1
                tally[items[cell]] += 1
        for entry in range(starts[c], size):
            counts[entry] = tally[held[entry]]
            tally[held[entry]] = 0
        starts[c + 1] = size


@kernel
def _add_chance(
    indptr: Ints,
    items: Ints,
    everyone: ClassCounts,
    classes: Ints,
    holding: Ints,
    sizes: Ints,
    entering: _Shifted,
    leaving: _Shifted,
    tally: Ints,
    terms: Floats,
) -> None:
    """Add up each item's expectation and variance over the classes, after some rows have changed class."""
    _, starts, held, counts = everyone
    for k in range(len(classes)):
        for place in range(leaving.starts[k], leaving.ends[k]):
            for cell in range(indptr[leaving.rows[place]], indptr[leaving.rows[place] + 1]):
                tally[items[cell]] -= 1
        for place in range(entering.starts[k], entering.ends[k]):
            for cell in range(indptr[entering.rows[place]], indptr[entering.rows[place] + 1]):
                tally[items[cell]] += 1
        a, n = float(holding[k]), float(sizes[k])
        rate, spread = a / n, a * (n - a) / (n * n * max(n - 1, 1.0))
        for entry in range(starts[classes[k]], starts[classes[k] + 1]):
            _add_item(held[entry], counts[entry], n, rate, spread, tally, terms)
        for place in range(entering.starts[k], entering.ends[k]):
            for cell in range(indptr[entering.rows[place]], indptr[entering.rows[place] + 1]):
                _add_item(items[cell], np.int32(0), n, rate, spread, tally, terms)  # type: ignore[arg-type]


@kernel_part
def _add_item(
    item: int, count: int, n: float, rate: float, spread: float, tally: Ints, terms: Floats
) -> None:
    b = count + tally[item]
    tally[item] = 0
    terms[0, item] += rate * b
    terms[1, item] += spread * b * (n - b)


@kernel
def add_tables(
    holders: Ints,
    ends: Ints,
    given: Ints,
    n_given: int,
    lengths: Ints,
    firsts: Ints,
    classes: Ints,
    tables: Ints,
) -> None:
    """Fill the tables of `LinkCounter` from the ascending rows `holders[ends[k]:ends[k + 1]]` of each item.

    A row's class is `firsts[row] + classes[size]`. With no `given` items, the tables start with every row in
    its usual class, and only the holders are visited.
    """
    places, visited = ends[:-1].copy(), 0
    while True:
        row = given[visited] if visited < len(given) else len(lengths)
        for k in range(0 if n_given else len(places)):
            if places[k] < ends[k + 1]:
                row = min(row, holders[places[k]])
        if row == len(lengths):
            return
        visited, held, has_item = visited + 1, 0, 0
        for k in range(len(places)):
            while places[k] < ends[k + 1] and holders[places[k]] < row:
                places[k] += 1
            if places[k] < ends[k + 1] and holders[places[k]] == row:
                places[k], held, has_item = places[k] + 1, held + 1, has_item + (k == 0)
        has_others = held - has_item == len(places) - 1
        # The size leaves out the item under test, or holding it would put a transaction in a larger class.
        c = firsts[row] + classes[lengths[row] - n_given - held + has_others]
        tables[0, firsts[row] + classes[lengths[row]]] -= n_given == 0
        tables[0, c] += 1
        tables[1, c] += has_item
        tables[2, c] += has_others
        tables[3, c] += has_item * has_others
