"""Counts of given itemsets."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from ruleveil._utils.arrays import Ints
from ruleveil.core.file_rows import FileRows
from ruleveil.core.parts import OnePart, Part, Parts
from ruleveil.core.progress import Progress, silent
from ruleveil.core.steps import StepRunner
from ruleveil.core.transactions import Transactions
from ruleveil.formats import Dataset, Scan
from ruleveil.in_parts.reading import LargeDataset
from ruleveil.operations.describe import opened
from ruleveil.schemas.sharing_reports import ItemsetCounts
from ruleveil.schemas.sharing_specs import CountSpec


class Counter:
    """Keeps a bit for each row of every item that it is asked about."""

    def __init__(self, data: Transactions) -> None:
        self._data = data
        self._rows = data.cell_rows[np.argsort(data.items, kind="stable")]
        self._ends = np.cumsum(data.item_counts)
        self._columns: dict[int, int] = {}

    def count(self, itemset: Sequence[int]) -> int:
        rows = -1
        for item in itemset:
            rows &= self._column(item)
        return rows.bit_count()

    def counts(self, itemsets: Ints) -> Ints:
        """For itemsets of one size, a row each."""
        return np.array([self.count(itemset) for itemset in itemsets.tolist()], np.int64)

    def _column(self, item: int) -> int:
        if item not in self._columns:
            held, end = np.zeros(len(self._data), np.bool_), self._ends[item]
            held[self._rows[end - self._data.item_counts[item] : end]] = True
            self._columns[item] = int.from_bytes(np.packbits(held).tobytes())
        return self._columns[item]


def count_itemsets(
    data: Dataset | Parts | Scan,
    spec: CountSpec,
    progress: Progress = silent,
    runner: StepRunner | None = None,
) -> ItemsetCounts:
    if isinstance(data, Scan):
        with opened(data, runner, progress) as dataset:
            return count_itemsets(
                dataset.transactions if isinstance(dataset, LargeDataset) else dataset, spec, progress
            )
    progress("counting", 0)
    parts = data if isinstance(data, Parts) else OnePart(FileRows(data.transactions))
    is_known = [all(name in parts.ids for name in names) for names in spec.itemsets]
    known = tuple(tuple(parts.ids[name] for name in names) for names in compress(spec.itemsets, is_known))
    counts = np.zeros(len(is_known), np.int64)
    counts[is_known] = parts.total(_count_in_part, known)
    return ItemsetCounts(counts=counts.tolist())


def _count_in_part(part: Part, itemsets: Sequence[Sequence[int]]) -> Ints:
    return np.array([*map(Counter(part.data).count, itemsets)], np.int64)
