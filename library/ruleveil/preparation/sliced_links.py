"""The link of a secret product with several partners together, in every slice at once.

Testing thousands of pairs one by one would always find some. So each transaction gets one score, the
number of the partners that it holds, and the test asks whether those with the product score high.
"""

from collections.abc import Iterable

import numpy as np

from ruleveil._utils.arrays import Floats, Ints, distinct, numbered, pack, positions, unpack
from ruleveil.mining.product_links import Likeness
from ruleveil.views.product_view import Parts


class SlicedLinks:
    """Groups whose rows are alike have the same chance of a product, so they are summed as one *kind*."""

    def __init__(self, parts: Parts, likeness: Likeness) -> None:
        self._parts, self._n_slices = parts, int(parts.slices.max(initial=0)) + 1
        self._counted = ~likeness.alone[parts.rows] | parts.joins_rows
        self._classes = numbered(parts.slices[parts.groups], likeness.classes[parts.rows])
        self._class_sizes = np.maximum(np.bincount(self._classes, self._counted), 1)
        groups, classes = parts.groups[self._counted], self._classes[self._counted]
        is_joined = np.bincount(groups)[groups] > 1
        kinds = numbered(np.where(is_joined, len(self._class_sizes) + groups, classes))
        self._kind_of = np.full(len(parts.slices), -1)
        self._kind_of[groups] = kinds
        self._kind_sizes = np.bincount(self._kind_of + 1)[1:]
        self._kind_slices = np.zeros(len(self._kind_sizes), np.int64)
        self._kind_slices[kinds] = parts.slices[groups]
        pairs, counts = np.unique(pack(kinds, classes), return_counts=True)
        self._pair_kinds, self._pair_classes = unpack(pairs)
        self._pair_rows = counts / self._kind_sizes[self._pair_kinds]
        """How many rows of that class a group of that kind has."""

    def link(self, product: Ints, partners: Iterable[Ints]) -> tuple[Floats, Floats]:
        """By slice, the excess and its variance. Each item is given as the parts that hold it."""
        groups, holding = self._parts.groups, distinct(product[self._counted[product]])
        kinds, chances, peers = self._chances(holding)
        held = distinct(groups[holding])
        met = np.concatenate([held[:0], *(distinct(groups[parts]) for parts in partners)])
        scoring, scores = np.unique(met, return_counts=True)
        places = np.full(len(self._kind_sizes) + 1, len(kinds))
        places[kinds] = np.arange(len(kinds))
        sums, squares = (
            np.bincount(places[self._kind_of[scoring]], weights, len(kinds) + 1)[:-1]
            for weights in (scores, scores**2)
        )
        sizes, slices = self._kind_sizes[kinds], self._kind_slices[kinds]
        n = np.bincount(peers, sizes)[peers]
        means = np.bincount(peers, sums)[peers] / n
        spreads = (squares - 2 * means * sums + sizes * means**2) * n / np.maximum(n - 1, 1)
        own = places[self._kind_of[held]]
        centred = np.append(scores, 0)[positions(scoring, held)] - means[own]
        excess, expected, by_chance, observed = (
            np.bincount(owners, terms, self._n_slices).astype(np.float64)
            for owners, terms in (
                (slices[own], centred),
                (slices, chances * (sums - sizes * means)),
                (slices, chances * (1 - chances) * spreads),
                (slices[own], ((1 - chances[own]) * centred) ** 2),
            )
        )
        # The observed spread keeps one huge basket from passing for a link.
        return excess - expected, np.maximum(by_chance, observed)

    def _chances(self, holding: Ints) -> tuple[Ints, Floats, Ints]:
        """The kinds that could get the product, their chance of it, and a number that peers share."""
        rates = np.bincount(self._classes[holding], minlength=len(self._class_sizes)) / self._class_sizes
        if not self._parts.joins_rows:
            kinds = np.flatnonzero(rates[self._pair_classes])
            return kinds, rates[self._pair_classes[kinds]], np.arange(len(kinds))
        # A customer with many orders is likely to get the product by chance, and also to hold its partners.
        misses = np.log1p(-np.minimum(rates, 1 - 1e-9))[self._pair_classes] * self._pair_rows
        log_misses = np.bincount(self._pair_kinds, misses)
        kinds = np.flatnonzero(log_misses < 0)
        chances = -np.expm1(log_misses[kinds])
        bands = np.floor(2 * (np.log(chances) - log_misses[kinds])).astype(np.int64)
        return kinds, chances, numbered(self._kind_slices[kinds], bands - bands.min(initial=0))
