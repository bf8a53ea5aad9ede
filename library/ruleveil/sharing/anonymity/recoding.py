"""Chooses one name for each item, in all rows alike, until no small itemset is rare."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import combinations

import numpy as np

from ruleveil._utils.arrays import Ints
from ruleveil.core.transactions import Transactions
from ruleveil.errors import InvalidSpec, LimitExceeded

MAX_SUBSETS = 50_000_000
_SUPPRESSED = -1


class Recoder:
    """Items and categories are nodes, numbered in order of name."""

    def __init__(self, data: Transactions, taxonomy: Mapping[str, str]) -> None:
        if taxonomy and taxonomy.keys().isdisjoint(data.labels):
            raise InvalidSpec(
                f"the taxonomy gives no item a parent; items have names like {data.labels[0]!r}"
            )
        self._data = data
        self._labels = sorted({*data.labels, *taxonomy, *taxonomy.values()})
        ids = {label: node for node, label in enumerate(self._labels)}
        self._nodes = np.array([ids[label] for label in data.labels])
        self._under: dict[int, list[int]] = defaultdict(list)
        for item, label in enumerate(data.labels):
            for name in _lineage(label, taxonomy):
                self._under[ids[name]].append(item)
        # A root over every item would leave nothing to mine.
        self._parents = {
            ids[child]: ids[parent]
            for child, parent in taxonomy.items()
            if len(self._under[ids[parent]]) < len(data.labels)
        }
        self._cells = {node: int(data.item_counts[items].sum()) for node, items in self._under.items()}

    def anonymous(self, k: int, m: int) -> Transactions:
        """Merging or dropping items never makes a smaller itemset rare, so one pass over the sizes does."""
        data = self._recoded()
        for size in range(1, m + 1):
            while len(rare := _rare_itemsets(data, size, k)):
                self._mend(rare)
                data = self._recoded()
        return data

    def names(self) -> dict[str, str]:
        """What each item that is left is released as."""
        nodes = zip(self._data.labels, self._nodes.tolist(), strict=True)
        return {item: self._labels[node] for item, node in nodes if node != _SUPPRESSED}

    def _mend(self, rare: Ints) -> None:
        """Take the step that alters fewest cells. An itemset that a step has touched awaits a recount."""
        touched: set[int] = set()
        for itemset in rare.tolist():
            if touched.isdisjoint(itemset):
                node = min(itemset, key=lambda node: self._cells[self._top_of_step(node)])
                items = self._under[self._top_of_step(node)]
                touched.update(self._nodes[items].tolist())
                self._nodes[items] = self._parents.get(node, _SUPPRESSED)

    def _top_of_step(self, node: int) -> int:
        """A step generalises a node to its parent or, if it has none, suppresses it."""
        return self._parents.get(node, node)

    def _recoded(self) -> Transactions:
        nodes = self._nodes[self._data.items]
        kept = nodes != _SUPPRESSED
        return Transactions.from_pairs(self._data.cell_rows[kept], nodes[kept], self._labels, len(self._data))


def _lineage(name: str, taxonomy: Mapping[str, str]) -> Iterator[str]:
    yield name
    while name in taxonomy:
        yield (name := taxonomy[name])


def _rare_itemsets(data: Transactions, size: int, k: int) -> Ints:
    """Those of this size that occur, but in fewer than `k` rows. A row each, the rarest first."""
    rows_by_length = {length: rows for length, rows in enumerate(np.bincount(data.lengths).tolist()) if rows}
    present = np.flatnonzero(data.item_counts)
    subsets = sum(rows * math.comb(length, size) for length, rows in rows_by_length.items())
    if not subsets:
        return np.empty((0, size), np.int64)
    if subsets > MAX_SUBSETS or len(present) ** size >= 2**63:
        raise LimitExceeded(f"the transactions hold too many sets of {size} items to count: lower m")
    items, shape, keys = np.searchsorted(present, data.items), (len(present),) * size, []
    for length in (length for length in rows_by_length if length >= size):
        rows = items[data.cells_of(np.flatnonzero(data.lengths == length))].reshape(-1, length)
        places = np.fromiter(combinations(range(length), size), (np.int32, (size,)))
        keys.append(np.ravel_multi_index([rows[:, place].ravel() for place in places.T], shape))
    found, counts = np.unique(np.concatenate(keys), return_counts=True)
    rare = found[np.argsort(counts, kind="stable")[: np.count_nonzero(counts < k)]]
    return present[np.column_stack(np.unravel_index(rare, shape))]
