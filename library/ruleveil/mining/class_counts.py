"""How often each item occurs in each class of like transactions. It adds up over the parts of a file."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from ruleveil._utils.arrays import Floats, Ints, pack
from ruleveil._utils.jit import kernel


@dataclass(frozen=True, eq=False)
class _Summable:
    def __add__(self, other: Self) -> Self:
        return type(self)(*(getattr(self, each.name) + getattr(other, each.name) for each in fields(self)))


@dataclass(frozen=True, eq=False)
class SparseCounts:
    """Keys are distinct and ascending, and no count is 0."""

    keys: Ints
    counts: Ints  # int32

    @classmethod
    def of(cls, keys: Ints, each: int = 1) -> Self:
        distinct, counts = np.unique(keys, return_counts=True)
        return cls(distinct.astype(np.int64, copy=False), (each * counts).astype(np.int32))

    def __add__(self, other: Self) -> Self:
        return type(self)(*_merged(self.keys, self.counts, other.keys, other.counts))


@dataclass(frozen=True, eq=False)
class ClassCounts(_Summable):
    sizes: Ints
    """By class."""
    cells: SparseCounts
    """Under the packed class and item."""

    @classmethod
    def of(cls, classes: Ints, n_classes: int, lengths: Ints, items: Ints, each: int = 1) -> Self:
        """For rows of these classes and lengths, which hold `items` one after another."""
        width = int(items.max(initial=0)) + 1
        if n_classes * width < 4 * len(items):  # A table is quicker than a sort.
            table = np.bincount(np.repeat(classes * width, lengths) + items)
            held = np.flatnonzero(table)
            cells = SparseCounts(pack(*np.divmod(held, width)), (each * table[held]).astype(np.int32))
        else:
            cells = SparseCounts.of(pack(np.repeat(classes, lengths), items), each)
        return cls(each * np.bincount(classes, minlength=n_classes), cells)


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
