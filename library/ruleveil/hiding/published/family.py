"""Many itemsets at once: which rows hold them, and how edits change their counts."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ruleveil._utils.arrays import Bools, Floats, Ints, distinct, offsets, spans
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.errors import BudgetExceeded
from ruleveil.mining import Itemsets

_BLOCK_BITS = 1 << 23
_MAX_INCIDENCES = 100_000_000


@dataclass(frozen=True, eq=False)
class Incidence:
    """Which members of a family lie in each of some rows. Rows that are alike share a pattern."""

    patterns: Ints
    """By row."""
    members: Transactions
    """A row for each pattern, whose items are members of the family."""

    def of(self, row: int) -> Ints:
        return self.members.row(self.patterns[row])

    def sums(self, weights: Floats | Ints | Bools) -> Floats:
        """For each row, the total weight of the members in it."""
        members = self.members
        return np.bincount(members.cell_rows, weights[members.items], len(members)).astype(float)[
            self.patterns
        ]


@dataclass(frozen=True, eq=False)
class Family:
    """Non-empty itemsets, the members, stored as the rows of `sets`."""

    sets: Transactions

    @classmethod
    def of(cls, itemsets: Itemsets) -> Self:
        return cls(itemsets.as_rows)

    def __len__(self) -> int:
        return len(self.sets)

    def take(self, chosen: Bools) -> Self:
        return type(self)(self.sets.take(np.flatnonzero(chosen)))

    def containing(self, *itemsets: Iterable[int]) -> Bools:
        """Whether each member contains one of these itemsets."""
        found = np.zeros(len(self), bool)
        for itemset in itemsets:
            found[self.sets.supporters(itemset)] = True
        return found

    def count(self, data: Transactions) -> Ints:
        counts = np.zeros(len(self), np.int64)
        for bits in self._holders(data):
            counts += np.bitwise_count(bits).sum(axis=1, dtype=np.int64)
        return counts

    def change(self, data: Transactions, edits: Edits) -> Ints:
        """What the edits add to each count. Only the rows that they touch are read."""
        before, after = touched(data, edits)
        return self.count(after) - self.count(before)

    def inside(self, data: Transactions) -> Incidence:
        patterns, examples = self._patterns(data)
        lengths, members = [np.empty(0, np.int64)], [np.empty(0, np.int32)]
        for bits in self._holders(data.take(examples)):
            held = np.unpackbits(bits.view(np.uint8), axis=1, bitorder="little").T
            lengths.append(held.sum(axis=1, dtype=np.int64))
            members.append(np.nonzero(held)[1].astype(np.int32))
            if sum(map(len, members)) > _MAX_INCIDENCES:
                raise BudgetExceeded(
                    f"this hider would have to track more than {_MAX_INCIDENCES:,} occurrences of "
                    "frequent itemsets; raise the minimum support, or choose another hider"
                )
        indptr = offsets(np.concatenate(lengths)[: len(examples)])
        return Incidence(patterns, Transactions(indptr, np.concatenate(members), ()))

    @cached_property
    def padded(self) -> Ints:
        """`padded[k]` is the k-th item of each member, or its last."""
        places = np.arange(self.sets.lengths.max(initial=1))[:, None]
        return self.sets.items[np.minimum(self.sets.indptr[:-1] + places, self.sets.indptr[1:] - 1)]

    @cached_property
    def _columns(self) -> tuple[Ints, Ints]:
        """A column for each item, from 1, or 0 if no member has it; and `padded` in those terms."""
        used = self.sets.item_counts > 0
        columns = np.where(used, np.cumsum(used), 0)
        return columns, columns[self.padded]

    def _patterns(self, data: Transactions) -> tuple[Ints, Ints]:
        """Each row's pattern of the family's items, and a row that shows each pattern."""
        used = self.sets.item_counts > 0
        first: dict[bytes, int] = {}
        rows = map(data.row, range(len(data)))
        alike = [first.setdefault(row[used[row]].tobytes(), t) for t, row in enumerate(rows)]
        examples, patterns = np.unique(np.array(alike, np.int64), return_inverse=True)
        return patterns, examples

    def _holders(self, data: Transactions) -> Iterator[NDArray[np.uint64]]:
        """For one block of rows after another, a bit for each member and row."""
        columns, padded = self._columns
        height = 64 * max(1, _BLOCK_BITS // 64 // max(1, len(self)))
        for start in range(0, len(data), height):
            stop = min(start + height, len(data))
            cells = slice(data.indptr[start], data.indptr[stop])
            held = np.zeros((columns.max() + 1, -((start - stop) // 64) * 64), bool)
            held[columns[data.items[cells]], data.cell_rows[cells] - start] = True
            by_column = np.packbits(held, axis=1, bitorder="little").view(np.uint64)
            bits = by_column[padded[0]]
            for more in padded[1:]:
                bits &= by_column[more]
            yield bits


def touched(data: Transactions, edits: Edits) -> tuple[Transactions, Transactions]:
    """The rows that the edits touch, before and after."""
    rows = edits.rows
    removed, added = (
        np.column_stack([np.searchsorted(rows, cells[:, 0]), cells[:, 1]])
        for cells in (edits.removed, edits.added)
    )
    before = data.take(rows)
    return before, Edits(removed, added).apply(before)


def maximal(itemsets: Itemsets, chosen: Bools) -> Bools:
    """The chosen itemsets that lie in no other. Every subset of a chosen one must be chosen too."""
    indices = np.flatnonzero(chosen)
    lengths = itemsets.lengths[indices]
    left_out = spans(itemsets.indptr[indices], lengths)
    sizes = np.repeat(lengths, lengths)
    cells = spans(np.repeat(itemsets.indptr[indices], lengths), sizes)
    subsets = itemsets.find(offsets(sizes - 1), itemsets.items[cells[cells != np.repeat(left_out, sizes)]])
    top = chosen.copy()
    top[distinct(subsets[subsets >= 0])] = False
    return top
