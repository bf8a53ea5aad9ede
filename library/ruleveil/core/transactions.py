"""A transaction database as sparse arrays."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce
from itertools import pairwise, starmap
from operator import and_
from typing import Self

import numpy as np

from ruleveil._utils.arrays import (
    Bools,
    Ints,
    counts_of,
    distinct,
    gathered,
    index_type,
    is_ascending,
    offsets,
    pack,
    positions,
    run_starts,
    sorted_order,
    spans,
    unpack,
)
from ruleveil._utils.threads import in_threads

_SPARSE = 1000
"""Items in more than one of this many rows are counted together by bit sets, and rarer ones by lists."""
_FEW_COUNTS = 200
"""Bit sets repay their making only after so many counts."""
_SCANS = 8
"""For more items than this, one sort of all cells is quicker than a scan for each."""
_BLOCK_LINES = 1 << 17
"""Sorted at a time, so that they stay in the cache."""


@lru_cache(maxsize=2)
def _ids_of(labels: tuple[str, ...]) -> dict[str, int]:
    """A job's views and edited copies all have the same labels."""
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
        keys.sort()
        keys = keys[run_starts(keys)]
        if len(keys) < 2 * n_rows:
            indptr = offsets(np.bincount(keys >> 32, minlength=n_rows))
        else:
            indptr = np.searchsorted(keys, pack(np.arange(n_rows + 1), 0))
        return cls(indptr, keys.astype(np.int32), tuple(labels))

    @classmethod
    def from_lines(cls, rows: Ints, items: Ints, labels: Sequence[str], n_rows: int) -> tuple[Self, Ints]:
        """As `from_pairs`, and also the cell that each pair became."""
        if not is_ascending(rows):
            order = sorted_order(rows)
            data, ordered_cells = cls.from_lines(rows[order], items[order], labels, n_rows)
            cells = np.empty_like(ordered_cells)
            cells[order] = ordered_cells
            return data, cells
        cells = np.empty(len(rows), index_type(len(rows)))
        lengths = np.zeros(n_rows, np.int64)

        def distinct_items(block: slice) -> Ints:
            """It also numbers the block's cells from 0, and counts those of its rows."""
            own_rows = rows[block] - rows[block.start]
            order = sorted_order(own_rows.astype(np.int64) * len(labels) + items[block])
            ordered_items = items[block][order]
            is_new = run_starts(own_rows, ordered_items)
            cells[block][order] = np.cumsum(is_new) - 1
            lengths[rows[block.start] : rows[block.stop - 1] + 1] = np.bincount(own_rows[is_new])
            return ordered_items[is_new]

        bounds = distinct(np.append(np.searchsorted(rows, rows[::_BLOCK_LINES]), len(rows)))
        blocks = list(starmap(slice, pairwise(bounds.tolist())))
        found = list(in_threads(distinct_items, blocks))
        indptr = offsets(lengths)
        for block in blocks:
            cells[block] += indptr[rows[block.start]]
        return cls(indptr, np.concatenate([items[:0], *found], dtype=np.int32), tuple(labels)), cells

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

    @property
    def sizes(self) -> Ints:
        """How many items each row holds. Here they are all listed."""
        return self.lengths

    @cached_property
    def item_counts(self) -> Ints:
        return counts_of(self.items, len(self.labels))

    @cached_property
    def ids(self) -> dict[str, int]:
        return _ids_of(tuple(self.labels))

    @cached_property
    def cell_rows(self) -> Ints:
        """The row of each cell."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.lengths)

    def rows_of(self, cells: Ints) -> Ints:
        """As `cell_rows[cells]`. For a few ascending cells, it is quicker than making that."""
        return (np.searchsorted(self.indptr, cells, "right") - 1).astype(np.int32)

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
        cells = self.places_for(rows, items)
        is_inside = np.flatnonzero(cells < self.indptr[np.clip(rows + 1, 0, len(self))])
        held = is_inside[self.items[cells[is_inside]] == items[is_inside]]
        found = np.full(len(rows), -1)
        found[held] = cells[held]
        return found

    def places_for(self, rows: Ints, items: Ints) -> Ints:
        """The cell that each (row, item id) has, or would take. It is a binary search in all at once."""
        low = self.indptr[np.clip(rows, 0, len(self))]
        high = self.indptr[np.clip(rows + 1, 0, len(self))]
        open_ = np.flatnonzero(low < high)
        while len(open_):
            middle = (low[open_] + high[open_]) // 2
            is_later = self.items[middle] < items[open_]
            low[open_[is_later]] = middle[is_later] + 1
            high[open_[~is_later]] = middle[~is_later]
            open_ = open_[low[open_] < high[open_]]
        return low

    def cells_with(self, items: Iterable[int]) -> Ints:
        """The cells that hold any of these items, ascending."""
        is_wanted = np.zeros(len(self.labels), np.bool_)
        is_wanted[list(items)] = True
        return np.flatnonzero(gathered(is_wanted, self.items))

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
        if not items:
            return self.n
        least = min(int(self.item_counts[item]) for item in items)
        if len(items) < 2:
            return least
        if least * _SPARSE < len(self) or len(self._counts) < _FEW_COUNTS:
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
        if len(rows) == len(self) and (np.diff(rows) == 1).all():
            return self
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
                self._columns[item] = self.rows_of(np.flatnonzero(self.items == item))
            else:
                rows, starts = self._rows_by_item
                self._columns[item] = rows[starts[item] : starts[item + 1]]
        return self._columns[item]

    @cached_property
    def _rows_by_item(self) -> tuple[Ints, Ints]:
        keys = pack(self.items, self.cell_rows)
        keys.sort()
        return keys.astype(np.int32), offsets(self.item_counts)

    @cached_property
    def _counts(self) -> dict[frozenset[int], int]:
        return {}

    @cached_property
    def _bits(self) -> dict[int, int]:
        return {}

    @cached_property
    def _columns(self) -> dict[int, Ints]:
        return {}
