"""How often each item occurs in each class of like transactions. It adds up over the parts of a file."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from ruleveil._utils.arrays import Bools, Floats, Ints, members
from ruleveil._utils.jit import kernel
from ruleveil.core.conditions import LEAST_EXCESS
from ruleveil.core.transactions import Transactions
from ruleveil.mining.conditional import shell_sort
from ruleveil.mining.patterns import patterns_of

_FEW_ITEMS = 64
"""A class with less than one in this many of the items is sorted, rather than read off in order."""


@dataclass(frozen=True, eq=False)
class _Summable:
    def __add__(self, other: Self) -> Self:
        return type(self)(*(getattr(self, each.name) + getattr(other, each.name) for each in fields(self)))


@dataclass(frozen=True, eq=False)
class SparseCounts:
    """Keys are distinct and ascending, and no count is 0."""

    keys: Ints
    counts: Ints  # int32

    def __add__(self, other: Self) -> Self:
        return type(self)(*_merged(self.keys, self.counts, other.keys, other.counts))


@dataclass(frozen=True, eq=False)
class ClassCounts(_Summable):
    sizes: Ints
    """By class."""
    cells: SparseCounts
    """Under the packed class and item."""

    @classmethod
    def of(
        cls, data: Transactions, rows: Ints, classes: Ints, n_classes: int, signs: Ints | None = None
    ) -> Self:
        """Row `rows[k]` counts in class `classes[k]`: once, or else `signs[k]` times, which is 1 or -1."""
        signs = np.ones(len(rows), np.int64) if signs is None else signs
        order, starts = members(classes, n_classes)
        room = min(int(data.lengths[rows].sum()), n_classes * len(data.labels))
        keys, counts = np.empty(room + 1, np.int64), np.empty(room + 1, np.int32)
        indptr, items, _ = patterns_of(data, signs)
        size = _count_cells(indptr, items, len(data.labels), rows[order], signs[order], starts, keys, counts)
        sizes = np.bincount(classes, signs, n_classes).astype(np.int64)
        return cls(sizes, SparseCounts(keys[:size].copy(), counts[:size].copy()))


@dataclass(frozen=True, eq=False)
class Holders(_Summable):
    """The transactions that hold a product. Each is compared with those that are one item smaller."""

    sizes: Ints
    """By the class that they are compared in."""
    shift: ClassCounts
    """What changes when they leave their usual classes for those."""
    met: SparseCounts
    """By item."""


@dataclass(frozen=True, eq=False)
class Meetings(_Summable):
    """Of a product with each item."""

    holders: int
    met: Ints
    expected: Floats
    variance: Floats

    @classmethod
    def of(cls, everyone: ClassCounts, holders: Holders, n_items: int) -> Self:
        classes, met = everyone + holders.shift, np.zeros(n_items, np.int32)
        met[holders.met.keys] = holders.met.counts
        expected, variance = np.zeros((2, n_items))
        _add_chance(
            classes.cells.keys, classes.cells.counts, holders.sizes, classes.sizes, expected, variance
        )
        return cls(int(holders.sizes.sum()), met, expected, variance)

    def above(self, bound: float) -> Bools:
        """By item, whether its link is above the bound, once the skew of small counts is allowed for."""
        skew = (bound * bound - 1) / 6
        return self.met - self.expected > np.maximum(bound * np.sqrt(self.variance) + skew, LEAST_EXCESS)


@kernel
def _count_cells(
    indptr: Ints, items: Ints, n_items: int, rows: Ints, signs: Ints, starts: Ints, keys: Ints, counts: Ints
) -> int:
    """The rows of class `c` are `rows[starts[c]:starts[c + 1]]`. Returns the number of keys written."""
    tally, seen, size = np.zeros(n_items, np.int32), np.empty(n_items // _FEW_ITEMS + 1, np.int64), 0
    for c in range(len(starts) - 1):
        n_seen = 0
        for place in range(starts[c], starts[c + 1]):
            for cell in range(indptr[rows[place]], indptr[rows[place] + 1]):
                tally[items[cell]] += signs[place]
                if n_seen < len(seen):
                    seen[n_seen], n_seen = items[cell], n_seen + 1
        are_few = n_seen < len(seen)
        shell_sort(seen, n_seen if are_few else 0)
        for place in range(n_seen if are_few else n_items):
            item = seen[place] if are_few else place
            keys[size], counts[size] = c << 32 | item, tally[item]
            size += tally[item] != 0
            tally[item] = 0
    return size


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


@kernel
def _merged(keys: Ints, counts: Ints, other_keys: Ints, other_counts: Ints) -> tuple[Ints, Ints]:
    room = len(keys) + len(other_keys)
    new_keys, new_counts = np.empty(room, np.int64), np.empty(room, np.int32)
    place = other = size = 0
    while place + other < room:
        key = keys[place] if place < len(keys) else 1 << 62
        other_key = other_keys[other] if other < len(other_keys) else 1 << 62
        count = 0
        if key <= other_key:
            count, place = count + counts[place], place + 1
        if other_key <= key:
            count, other = count + other_counts[other], other + 1
        new_keys[size], new_counts[size] = min(key, other_key), count
        size += count != 0
    return new_keys[:size], new_counts[:size]


@kernel
def _add_chance(
    keys: Ints, counts: Ints, holders: Ints, sizes: Ints, expected: Floats, variance: Floats
) -> None:
    for entry in range(len(keys)):
        a, n = float(holders[keys[entry] >> 32]), float(sizes[keys[entry] >> 32])
        if a:
            item, b = keys[entry] & 0xFFFFFFFF, counts[entry]
            expected[item] += a * b / n
            variance[item] += a * (n - a) * b * (n - b) / (n * n * max(n - 1, 1.0))
