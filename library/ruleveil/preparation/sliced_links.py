"""The link of a secret product with several partners together, in every slice at once.

Testing thousands of pairs one by one would always find some. So each transaction gets one score, the
number of the partners that it holds, and the test asks whether those with the product score high.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ruleveil._utils.arrays import (
    Floats,
    Ints,
    counted,
    distinct,
    numbered,
    pack,
    positions,
    run_starts,
    sums_by,
    unpack,
)
from ruleveil.mining.product_links import Likeness
from ruleveil.views.grouping import Shares


class Scores(NamedTuple):
    """How many of some partners the groups hold, and the sums of that and its square for each kind."""

    groups: Ints
    """Those that hold any, ascending."""
    scores: Floats
    sums: Floats
    squares: Floats


class Odds(NamedTuple):
    """Where a product is, and where chance could have put it."""

    groups: Ints
    """Those that hold it."""
    places: Ints
    """Of their kinds, among `kinds`."""
    kinds: Ints
    """Those that could get it."""
    chances: Floats
    peers: Ints
    """By kind, a number that those share which are compared."""


class SlicedLinks:
    """Groups whose rows are alike have the same chance of a product, so they are summed as one *kind*."""

    def __init__(self, shares: Shares, likeness: Likeness) -> None:
        self._shares, self._n_slices = shares, int(shares.slices.max(initial=0)) + 1
        self._counted = ~likeness.alone[shares.rows] | shares.joins_rows
        self._classes = numbered(shares.slices[shares.groups], likeness.classes[shares.rows])
        self._class_sizes = np.maximum(np.bincount(self._classes, self._counted), 1)
        groups, classes = shares.groups[self._counted], self._classes[self._counted]
        kinds = classes
        if shares.joins_rows:
            is_joined = np.bincount(groups)[groups] > 1
            kinds = numbered(np.where(is_joined, len(self._class_sizes) + groups, classes))
        self._kind_of = np.full(len(shares.slices), kinds.max(initial=-1) + 1, np.int32)
        self._kind_of[groups] = kinds
        self._kind_sizes = np.bincount(self._kind_of, minlength=kinds.max(initial=-1) + 2)[:-1]
        self._kind_slices = np.zeros(len(self._kind_sizes), np.int64)
        self._kind_slices[kinds] = shares.slices[groups]
        if shares.joins_rows:
            pairs, counts = np.unique(pack(kinds, classes), return_counts=True)
            pair_kinds, self._pair_classes = unpack(pairs)
            self._first_pairs = np.flatnonzero(run_starts(pair_kinds))
            self._pair_rows = counts / self._kind_sizes[pair_kinds]
            """How many rows of that class a group of that kind has."""

    def groups_of(self, shares: Ints) -> Ints:
        """Each once."""
        groups = self._shares.groups[shares]
        return distinct(groups) if self._shares.joins_rows else groups

    def scores(self, partners: Iterable[Ints]) -> Scores:
        """Each partner is given as the groups that hold it."""
        groups, counts = counted(np.concatenate(list(partners)))
        kinds, scores = self._kind_of[groups], counts.astype(np.float64)
        sums, squares = (sums_by(kinds, each, len(self._kind_sizes) + 1) for each in (scores, scores**2))
        return Scores(groups, scores, sums, squares)

    def odds(self, product: Ints) -> Odds:
        """The product is given as the shares that hold it, each once."""
        holding = product[self._counted[product]]
        held = distinct(self._shares.groups[holding])
        if not self._shares.joins_rows:
            kinds, counts = counted(self._kind_of[held])
            return Odds(
                held,
                np.searchsorted(kinds, self._kind_of[held]),
                kinds,
                counts / self._class_sizes[kinds],
                np.arange(len(kinds)),
            )
        # A customer with many orders is likely to get the product by chance, and also to hold its partners.
        rates = np.bincount(self._classes[holding], minlength=len(self._class_sizes)) / self._class_sizes
        misses = np.log1p(-np.minimum(rates, 1 - 1e-9))[self._pair_classes] * self._pair_rows
        log_misses = np.add.reduceat(misses, self._first_pairs)
        kinds = np.flatnonzero(log_misses < 0)
        chances = -np.expm1(log_misses[kinds])
        bands = np.floor(2 * (np.log(chances) - log_misses[kinds])).astype(np.int64)
        peers = numbered(self._kind_slices[kinds], bands - bands.min(initial=0))
        return Odds(held, np.searchsorted(kinds, self._kind_of[held]), kinds, chances, peers)

    def link(self, odds: Odds, scores: Scores, *, as_for_a_rule: bool = False) -> tuple[Floats, Floats]:
        """By slice, the excess and its variance. A rule's link is measured against that of chance alone."""
        held, own, kinds, chances, peers = odds
        sums, squares = scores.sums[kinds], scores.squares[kinds]
        sizes, slices = self._kind_sizes[kinds], self._kind_slices[kinds]
        n = np.bincount(peers, sizes)[peers]
        means = np.bincount(peers, sums)[peers] / n
        deviations = squares - 2 * means * sums + sizes * means**2
        spreads = deviations * n / np.maximum(n - 1, 1)
        centred = np.append(scores.scores, 0)[positions(scores.groups, held)] - means[own]
        excess, expected, by_chance, observed = (
            sums_by(owners, terms, self._n_slices)
            for owners, terms in (
                (slices[own], centred),
                (slices, chances * (sums - sizes * means)),
                (slices, chances * (1 - chances) * spreads),
                (slices[own], ((1 - chances[own]) * centred) ** 2),
            )
        )
        # The observed spread keeps one huge basket from passing for a link.
        if self._shares.joins_rows:  # Nor may one large group, such as a store, that lacks the product.
            observed += sums_by(slices, chances**2 * deviations, self._n_slices)
            observed -= sums_by(slices[own], (chances[own] * centred) ** 2, self._n_slices)
        return excess - expected, by_chance if as_for_a_rule else np.maximum(by_chance, observed)
