"""A transaction database as sparse arrays."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce
from operator import and_
from typing import Self

import numpy as np

from ruleveil._utils.arrays import (
    Bools,
    Ints,
    distinct,
    is_ascending,
    members,
    offsets,
    pack,
    positions,
    spans,
    unpack,
)

_SPARSE = 1000
"""Items in more than one of this many rows are counted together by bit sets, and rarer ones by lists."""
_SCANS = 24
"""For more items than this, one sort of all cells is quicker than a scan for each."""
_SHORT_ROWS = 64
_FEW = 16
"""With more cells than this for each one wanted, only the wanted rows are searched."""


@lru_cache(maxsize=2)
def _ids_of(labels: tuple[str, ...]) -> dict[str, int]:
    """A job's parts, views and edited copies all have the same labels."""
    return dict(zip(labels, range(len(labels)), strict=True))


@dataclass(frozen=True, eq=False)
class Transactions:
    """Row `t` holds the item ids `items[indptr[t]:indptr[t + 1]]`, ascending and without repeats.

    An id indexes `labels`, which is sorted. An index into `items` is called a cell.
    A row that edits have emptied keeps its place, but does not count towards `n`.
    """

    indptr: Ints  # int64
    items: Ints  # int32
    labels: tuple[str, ...]

    @classmethod
    def from_baskets(cls, baskets: Iterable[Iterable[str]]) -> Self:
        """For data already in Python; files are read without an object per item."""
        filled = [basket for basket in map(list, baskets) if basket]
        labels = sorted({label for basket in filled for label in basket})
        ids = {label: item for item, label in enumerate(labels)}
        rows = np.repeat(np.arange(len(filled)), [len(basket) for basket in filled])
        items = np.array([ids[label] for basket in filled for label in basket], np.int32)
        return cls.from_pairs(rows, items, labels, len(filled))

    @classmethod
    def from_pairs(cls, rows: Ints, items: Ints, labels: Sequence[str], n_rows: int) -> Self:
        """From (row, item id) pairs in any order, repeats allowed. `labels` must be sorted."""
        keys = pack(rows, items)
        if len(keys) < _SHORT_ROWS * n_rows and is_ascending(rows):
            keys.sort(kind="stable")  # It merges, which makes use of the order of the rows.
        keys = distinct(keys)
        indptr = np.searchsorted(keys, pack(np.arange(n_rows + 1), 0))
        return cls(indptr, keys.astype(np.int32), tuple(labels))

    def __len__(self) -> int:
        return len(self.indptr) - 1

    def __iter__(self) -> Iterator[tuple[str, ...]]:
        return (self.names(self.row(t)) for t in range(len(self)))

    @cached_property
    def n(self) -> int:
        """The number of non-empty transactions: the denominator of support."""
        return int(np.count_nonzero(self.lengths))

    @cached_property
    def lengths(self) -> Ints:
        return np.diff(self.indptr)

    @cached_property
    def item_counts(self) -> Ints:
        return np.bincount(self.items, minlength=len(self.labels))

    @cached_property
    def ids(self) -> dict[str, int]:
        return _ids_of(tuple(self.labels))

    @cached_property
    def cell_rows(self) -> Ints:
        """The row of each cell."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.lengths)

    def names(self, items: Iterable[int]) -> tuple[str, ...]:
        return tuple(self.labels[item] for item in items)

    def row(self, t: int) -> Ints:
        return self.items[self.indptr[t] : self.indptr[t + 1]]

    def cells_of(self, rows: Ints) -> Ints:
        return spans(self.indptr[rows], self.lengths[rows])

    def pairs(self, cells: Ints) -> Ints:
        """The (row, item id) of each cell, as an array of two columns."""
        return np.column_stack([self.cell_rows[cells], self.items[cells]]).astype(np.int64)

    def find(self, rows: Ints, items: Ints) -> Ints:
        """The cell of each (row, item id), or -1 where the row lacks the item."""
        if len(rows) * _FEW > len(self.items):
            return positions(pack(self.cell_rows, self.items), pack(rows, items))
        cells, keys = self.keyed_cells(distinct(rows[(rows >= 0) & (rows < len(self))]))
        return np.append(cells, -1)[positions(keys, pack(rows, items))]

    def keyed_cells(self, rows: Ints) -> tuple[Ints, Ints]:
        """The cells of these rows, and the packed (row, item id) of each."""
        starts = self.indptr[rows]
        cells = spans(starts, lengths := self.indptr[rows + 1] - starts)
        return cells, pack(np.repeat(rows, lengths), self.items[cells])

    def differing_rows(self, other: "Transactions") -> Ints:
        """Those that hold other items in `other`, which has the same ids. A missing row is empty."""
        size = max(len(self), len(other))
        own, theirs = (np.pad(data.lengths, (0, size - len(data))) for data in (self, other))
        differs: Bools = own != theirs
        unequal = self.items[np.repeat(~differs, own)] != other.items[np.repeat(~differs, theirs)]
        differs[np.searchsorted(np.cumsum(own * ~differs), np.flatnonzero(unequal), "right")] = True
        return np.flatnonzero(differs)

    def cells_in(self, other: "Transactions") -> Ints:
        """Where each cell is in `other`, or -1. It is quick if few rows differ."""
        starts = other.indptr[np.minimum(np.arange(len(self)), len(other))]
        found, rows = spans(starts, self.lengths), self.differing_rows(other)
        cells, keys = self.keyed_cells(rows[rows < len(self)])
        found[cells] = other.find(*unpack(keys))
        return found

    def supporters(self, itemset: Iterable[int]) -> Ints:
        """The non-empty rows that hold every item, ascending."""
        rarest_first = list(itemset)
        if len(rarest_first) > 1:
            rarest_first.sort(key=lambda item: int(self.item_counts[item]))
        if not rarest_first:
            return np.flatnonzero(self.lengths)
        rows = self._rows_with(rarest_first[0])
        for item in rarest_first[1:]:
            rows = rows[positions(self._rows_with(item), rows) >= 0]
        return rows

    def count(self, itemset: Iterable[int]) -> int:
        items = frozenset(itemset)
        if items not in self._counts:
            self._counts[items] = self._count(items)
        return self._counts[items]

    def _count(self, items: frozenset[int]) -> int:
        least = min((int(self.item_counts[item]) for item in items), default=self.n)
        if len(items) < 2:
            return least
        if least * _SPARSE < len(self):
            return len(self.supporters(items))
        return reduce(and_, map(self._bits_of, items)).bit_count()

    def _bits_of(self, item: int) -> int:
        if item not in self._bits:
            holds = np.zeros(len(self), np.bool_)
            holds[self._rows_with(item)] = True
            self._bits[item] = int.from_bytes(np.packbits(holds).tobytes())
        return self._bits[item]

    def count_named(self, names: Sequence[str]) -> int:
        """A name that the data lacks occurs nowhere."""
        return self.count(self.ids[name] for name in names) if all(name in self.ids for name in names) else 0

    def take(self, rows: Ints) -> Self:
        """Only these rows, with the same item ids."""
        return type(self)(offsets(self.lengths[rows]), self.items[self.cells_of(rows)], self.labels)

    def relabelled(self, labels: Sequence[str]) -> Self:
        """The same rows in the ids of other sorted labels, less the items that those lack."""
        if (labels := tuple(labels)) == self.labels:
            return self
        ids = _ids_of(labels)
        items = np.array([ids.get(label, -1) for label in self.labels], np.int32)[self.items]
        lacking = np.flatnonzero(items < 0)
        return type(self)(
            self.indptr - np.searchsorted(lacking, self.indptr), np.delete(items, lacking), labels
        )

    def followed_by(self, other: "Transactions") -> Self:
        labels = self.labels if self.labels == other.labels else sorted({*self.labels, *other.labels})
        items = np.concatenate([self.relabelled(labels).items, other.relabelled(labels).items])
        return type(self)(offsets(np.concatenate([self.lengths, other.lengths])), items, tuple(labels))

    def _rows_with(self, item: int) -> Ints:
        if item not in self._columns:
            if len(self._columns) < _SCANS:
                self._columns[item] = self.cell_rows[np.flatnonzero(self.items == item)]
            else:
                cells, starts = self._cells_by_item
                self._columns[item] = self.cell_rows[cells[starts[item] : starts[item + 1]]]
        return self._columns[item]

    @cached_property
    def _cells_by_item(self) -> tuple[Ints, Ints]:
        return members(self.items, len(self.labels))

    @cached_property
    def _counts(self) -> dict[frozenset[int], int]:
        return {}

    @cached_property
    def _bits(self) -> dict[int, int]:
        return {}

    @cached_property
    def _columns(self) -> dict[int, Ints]:
        return {}
