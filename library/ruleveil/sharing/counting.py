"""Counts of given itemsets."""

from collections.abc import Sequence

import numpy as np

from ruleveil._utils.arrays import Ints
from ruleveil.core.progress import Progress, silent
from ruleveil.core.transactions import Transactions
from ruleveil.formats import Dataset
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


def count_itemsets(dataset: Dataset, spec: CountSpec, progress: Progress = silent) -> ItemsetCounts:
    progress("counting", 0)
    ids, counter = dataset.transactions.ids, Counter(dataset.transactions)
    known = ([ids[name] for name in names] if ids.keys() >= set(names) else None for names in spec.itemsets)
    return ItemsetCounts(counts=[0 if items is None else counter.count(items) for items in known])
