"""How far items' totals rise and fall together from group to group, which no move within a group changes."""

from collections.abc import Collection, Sequence

import numpy as np

from ruleveil._utils.arrays import Floats, Ints, distinct
from ruleveil.core.transactions import Transactions
from ruleveil.mining.links import TOP_PARTNERS

_RIVALS = 300
_MOST_TOTALS = 4_000_000


class GroupTotals:
    """Of the `wanted` items and, as their rivals for a place among the best, of the best sellers."""

    def __init__(self, data: Transactions, groups: Ints, wanted: Collection[int]) -> None:
        sizes = np.bincount(groups)
        rivals = np.argsort(-data.item_counts, kind="stable")[: min(_RIVALS, _MOST_TOTALS // len(sizes))]
        self._items = distinct(np.append(rivals, list(wanted)).astype(np.int64))
        self._groups = int(np.count_nonzero(sizes))
        self._trends = np.array(
            [_trend(groups[data.supporters([item])], sizes) for item in self._items.tolist()]
        )

    def best(self, item: int, above: float, left_out: Sequence[int]) -> list[int]:
        """The items whose totals follow this one's most closely, if the z score of that is above a bound."""
        correlations = self._trends @ self._trends[np.searchsorted(self._items, item)]
        scores = np.arctanh(np.clip(correlations, 0, 1 - 1e-9)) * np.sqrt(max(self._groups - 3, 0))
        scores[np.isin(self._items, [item, *left_out])] = 0
        order = np.argsort(-scores, kind="stable")[:TOP_PARTNERS]
        return self._items[order[scores[order] > above]].tolist()


def _trend(lines: Ints, sizes: Ints) -> Floats:
    """By group, how far an item's count is above the group's share. The squares add up to 1."""
    excess = np.bincount(lines, minlength=len(sizes)) - sizes * len(lines) / sizes.sum()
    weighted = excess / np.sqrt(np.maximum(sizes, 1))
    return weighted / max(float(np.linalg.norm(weighted)), 1e-9)
