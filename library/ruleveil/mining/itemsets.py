"""The frequent itemsets of a database, as arrays."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, offsets, spans
from ruleveil._utils.jit import kernel
from ruleveil.core.transactions import Transactions
from ruleveil.errors import InvalidSpec
from ruleveil.mining.tree import Children, child, children_of

_BATCH = 1 << 14


@dataclass(frozen=True, eq=False, repr=False)
class Itemsets:
    """Itemset `i` holds the ids `items[indptr[i]:indptr[i + 1]]`, ascending, and occurs `counts[i]` times.

    It is stored as itemset `parents[i]` (-1 for none) plus the item `column_items[columns[i]]`.
    The order depends on the data alone, and every itemset comes after all its subsets.
    """

    parents: Ints
    columns: Ints
    counts: Ints  # int64
    column_items: Ints
    """The frequent items, commonest first."""
    labels: tuple[str, ...]
    n: int
    """The number of non-empty transactions."""
    min_count: int

    def __len__(self) -> int:
        return len(self.counts)

    def __repr__(self) -> str:
        return f"<{len(self):,} itemsets in at least {self.min_count:,} of {self.n:,} transactions>"

    def __iter__(self) -> Iterator[tuple[frozenset[str], int]]:
        for start in range(0, len(self), _BATCH):
            batch = np.arange(start, min(start + _BATCH, len(self)))
            yield from zip(map(frozenset, self.names(batch)), self.counts[batch].tolist(), strict=True)

    def names(self, indices: Ints) -> list[tuple[str, ...]]:
        """The sorted labels of each of these itemsets."""
        lengths = self.lengths[indices]
        labels = [self.labels[item] for item in self.items[spans(self.indptr[indices], lengths)].tolist()]
        ends = offsets(lengths).tolist()
        return [tuple(labels[start:end]) for start, end in pairwise(ends)]

    @property
    def frequent_labels(self) -> list[str]:
        return [self.labels[item] for item in self.column_items.tolist()]

    @cached_property
    def lengths(self) -> Ints:
        return self._sums(np.ones(len(self.column_items), np.int64))

    @cached_property
    def indptr(self) -> Ints:
        return offsets(self.lengths)

    @cached_property
    def items(self) -> Ints:
        items = np.empty(self.indptr[-1], np.int32)
        _spell_out(self.parents, self.column_items[self.columns], self.indptr, items)
        return items

    @cached_property
    def as_rows(self) -> Transactions:
        """Each itemset as a row, so that `supporters` finds the supersets of some items."""
        return Transactions(self.indptr, self.items, self.labels)

    @cached_property
    def children(self) -> Children:
        """For look-ups in the prefix tree, where itemset `i` is node `i + 1`."""
        return children_of(self.parents + 1, self.columns)

    @cached_property
    def side_keys(self) -> tuple[Ints, Ints]:
        """A 64-bit hash of each itemset's labels as an antecedent, and another as a consequent."""
        labels = (self.labels[item].encode() for item in self.column_items.tolist())
        digests = b"".join(hashlib.blake2b(label, digest_size=16).digest() for label in labels)
        keys = np.frombuffer(digests, ">i8")
        return self._sums(keys[0::2]), self._sums(keys[1::2])

    def _sums(self, by_column: Ints) -> Ints:
        """For each itemset, the sum of a value for each of its columns, modulo 2**64."""
        sums = by_column[self.columns].astype(np.int64)
        _add_parents(self.parents, sums)
        return sums

    def find(self, indptr: Ints, items: Ints) -> Ints:
        """The index of each itemset `items[indptr[k]:indptr[k + 1]]`, or -1 if empty or infrequent."""
        column_of = np.full(len(self.labels), -1, np.int32)
        column_of[self.column_items] = np.arange(len(self.column_items))
        found = np.empty(len(indptr) - 1, np.int64)
        _find(self.children, np.array(indptr, np.int64), column_of[np.asarray(items, np.intp)], found)
        return found

    def with_ancestors(self, indices: Ints) -> Ints:
        """These itemsets, their parents, and so on up the tree, ascending."""
        used = np.zeros(len(self), np.bool_)
        while len(indices):
            used[indices] = True
            indices = self.parents[indices]
            indices = indices[(indices >= 0) & ~used[indices]]
        return np.flatnonzero(used)

    def splits(self, chosen: Ints) -> tuple[Bools, Ints]:
        """For itemsets of one length: the places of each antecedent, and its index for each itemset."""
        length = int(self.lengths[chosen[0]])
        items = self.items[self.indptr[chosen, None] + np.arange(length)]
        picked = np.arange(1, 2**length - 1)[:, None] >> np.arange(length) & 1 > 0
        sides = items[:, np.nonzero(picked)[1]].ravel()
        return picked, self.find(offsets(np.tile(picked.sum(axis=1), len(chosen))), sides).reshape(
            len(chosen), -1
        )

    def check_covers(self, min_count: int) -> None:
        """Refuse a threshold at which there may be more itemsets than these."""
        if min_count < self.min_count:
            raise InvalidSpec(f"these itemsets were mined at a count of {self.min_count}, above {min_count}")

    def at_least(self, min_count: int) -> Self:
        """What mining at this higher threshold would give."""
        self.check_covers(min_count)
        if min_count == self.min_count:
            return self
        kept = self.counts >= min_count
        renumbered = np.append(np.cumsum(kept) - 1, -1).astype(np.int32)
        parents = renumbered[self.parents[kept]]
        return replace(
            self,
            parents=parents,
            columns=self.columns[kept],
            counts=self.counts[kept],
            column_items=self.column_items[: np.count_nonzero(parents < 0)],
            min_count=min_count,
        )


@kernel
def _add_parents(parents: Ints, sums: Ints) -> None:
    for itemset in range(len(parents)):
        if parents[itemset] >= 0:
            sums[itemset] += sums[parents[itemset]]


@kernel
def _spell_out(parents: Ints, added: Ints, indptr: Ints, items: Ints) -> None:
    """Each itemset is a copy of its parent, with its own item put in order."""
    for itemset in range(len(parents)):
        start, hole = indptr[itemset], indptr[itemset + 1] - 1
        for place in range(hole - start):
            items[start + place] = items[indptr[parents[itemset]] + place]
        while hole > start and items[hole - 1] > added[itemset]:
            items[hole] = items[hole - 1]
            hole -= 1
        items[hole] = added[itemset]


@kernel
def _find(children: Children, indptr: Ints, columns: Ints, found: Ints) -> None:
    """Walk down the tree, each time by the rightmost column not yet taken."""
    for itemset in range(len(found)):
        node, taken = np.int64(0), 1 << 32
        while node >= 0:
            column = -2
            for cell in range(indptr[itemset], indptr[itemset + 1]):
                if column < columns[cell] < taken:
                    column = columns[cell]
            if column == -2:
                break
            node, taken = child(children, node, column), column  # type: ignore[arg-type,assignment]
        found[itemset] = node - 1 if node > 0 else -1
