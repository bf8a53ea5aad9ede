"""How far items' totals rise and fall together from group to group, which no move within a group changes."""

from collections.abc import Collection, Sequence

import numpy as np

from ruleveil._utils.arrays import Floats, Ints, distinct
from ruleveil.core.transactions import Transactions
from ruleveil.mining.links import TOP_PARTNERS

_RIVALS = 300
_MOST_TOTALS = 4_000_000


class GroupTotals:
    """Of the `wanted` items and, as their rivals for a place among the best, of the best sellers.

    Each of the `files` comes with the group of each row. Item ids are those of the first.
    """

    def __init__(self, files: Sequence[tuple[Transactions, Ints]], wanted: Collection[int]) -> None:
        data = files[0][0]
        sizes = np.concatenate([np.bincount(groups) for _, groups in files])
        rivals = np.argsort(-data.item_counts, kind="stable")[: min(_RIVALS, _MOST_TOTALS // len(sizes))]
        self._items = distinct(np.append(rivals, list(wanted)).astype(np.int64))
        self._groups = int(np.count_nonzero(sizes))
        names = data.names(self._items.tolist())
        counts = np.hstack([_counts(*file, names) for file in files])
        self._trends = np.array([_trend(each, sizes) for each in counts])

    def best(self, item: int, above: float, left_out: Sequence[int]) -> list[int]:
        """The items whose totals follow this one's most closely, if the z score of that is above a bound."""
        correlations = self._trends @ self._trends[np.searchsorted(self._items, item)]
        scores = np.arctanh(np.clip(correlations, 0, 1 - 1e-9)) * np.sqrt(max(self._groups - 3, 0))
        scores[np.isin(self._items, [item, *left_out])] = 0
        order = np.argsort(-scores, kind="stable")[:TOP_PARTNERS]
        return self._items[order[scores[order] > above]].tolist()


def _counts(data: Transactions, groups: Ints, names: Sequence[str]) -> Ints:
    """For each of these items and each group, the transactions that hold it."""
    counts = np.zeros((len(names), int(groups.max()) + 1), np.int64)
    for place, name in enumerate(names):
        if name in data.ids:
            counts[place] = np.bincount(groups[data.supporters([data.ids[name]])], minlength=counts.shape[1])
    return counts


def _trend(counts: Ints, sizes: Ints) -> Floats:
    """By group, how far an item's count is above the group's share. The squares add up to 1."""
    excess = counts - sizes * counts.sum() / sizes.sum()
    weighted = excess / np.sqrt(np.maximum(sizes, 1))
    return weighted / max(float(np.linalg.norm(weighted)), 1e-9)
