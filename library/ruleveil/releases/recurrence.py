"""Tells whether the baskets of one file come again in another more often than those of any two months do."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, spans
from ruleveil.releases.matching import with_rank

_BEYOND_CHANCE = 3
"""In standard deviations."""
_FEW = 0.25


def recurs(baskets: Ints, others: Ints) -> Bools:
    """For each basket, whether the others have an equal one for it alone. Both are hashes."""
    return np.isin(with_rank(baskets), with_rank(others))


@dataclass(frozen=True)
class Recurrence:
    """Counts the baskets that do not recur.

    If two files have no order in common, each row could as well be in either. So chance is what dealing the
    rows of both anew would give, which takes no model of how items sell together.
    """

    missing: int
    by_chance: float
    deviation: float

    @classmethod
    def of(cls, baskets: Ints, others: Ints) -> Self:
        """Of these baskets among the others."""
        if not (len(baskets) and len(others)):
            return cls(len(baskets), 0, 0)
        share = len(baskets) / (len(baskets) + len(others))
        counts = np.unique(np.concatenate([baskets, others]), return_counts=True)[1]
        sizes, kinds = np.unique(counts, return_counts=True)
        # A basket that occurs `size` times has a binomial number of them on our side.
        group = np.repeat(np.arange(len(sizes)), sizes + 1)
        ours = spans(np.zeros_like(sizes), sizes + 1)
        theirs = sizes[group] - ours
        log_factorials = np.append(0, np.cumsum(np.log(np.arange(1, sizes[-1] + 1))))
        log_ways = log_factorials[ours + theirs] - log_factorials[ours] - log_factorials[theirs]
        chances = np.exp(log_ways + ours * np.log(share) + theirs * np.log1p(-share))
        surplus = np.maximum(ours - theirs, 0)
        means = np.bincount(group, chances * surplus)
        variances = np.bincount(group, chances * (surplus - means[group]) ** 2)
        missing = int(np.count_nonzero(~recurs(baskets, others)))
        return cls(missing, float(kinds @ means), float(np.sqrt(kinds @ variances)))

    @property
    def some_recur(self) -> bool:
        return self.missing < self.by_chance - _BEYOND_CHANCE * self.deviation

    @property
    def nearly_all_recur(self) -> bool:
        return self.some_recur and self.missing <= _FEW * self.by_chance
