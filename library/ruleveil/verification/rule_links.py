"""The verifier's own count of a rule's links. It repeats the arithmetic of `mining` on purpose.

A link comes from a two-by-two table for each slice, stratum and size class.
"""

from itertools import starmap
from typing import NamedTuple

import numpy as np

from ruleveil._utils.arrays import Bools, Floats, Ints, numbered, sums_by
from ruleveil.core.conditions import LEAST_EXCESS
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.verification.recount import Recount, size_class, without_repeats


class SliceLinks(NamedTuple):
    """Each array is by slice."""

    excess: Floats
    variance: Floats

    def above(self, bound: float) -> Bools:
        return (
            (self.excess > LEAST_EXCESS)
            & (self.excess > bound * np.sqrt(self.variance))
            & (self.variance > 1e-9)
        )

    def below(self, bound: float) -> Bools:
        return SliceLinks(-self.excess, self.variance).above(bound)

    def or_weaker(self, other: "SliceLinks") -> "SliceLinks":
        """In each slice, the one with the lower z score."""
        own_z, other_z = (each.excess / np.sqrt(np.maximum(each.variance, 1e-9)) for each in (self, other))
        return SliceLinks(*np.where(other_z < own_z, other, self))


class RuleLinks:
    """Those in one view."""

    def __init__(self, recount: Recount, *, by_size: bool) -> None:
        self._recount, self._by_size = recount, by_size or recount.view.is_grouped
        self._width = int(size_class(recount.sizes.max(initial=1, keepdims=True))[0]) + 1
        self._strata = numbered(recount.slice_of, recount.strata(recount.file.rows.classes.strata))
        self._stratum_slices = np.zeros(int(self._strata.max(initial=0)) + 1, np.int64)
        self._stratum_slices[self._strata] = recount.slice_of
        every_table = self._tables(np.arange(len(recount.sizes)), recount.sizes)
        self._table_sizes = np.bincount(every_table, minlength=len(self._stratum_slices) * self._width)

    def of(self, rule: SensitiveRule) -> list[SliceLinks]:
        """One for each item of the rule, which is in the view's own names."""
        return list(starmap(self._link, rule.link_tests()))

    def _tables(self, baskets: Ints, sizes: Ints) -> Ints:
        return self._strata[baskets] * self._width + (size_class(sizes) if self._by_size else 1)

    def _link(self, item: str, others: tuple[str, ...], given: tuple[str, ...]) -> SliceLinks:
        """With nothing `given`, only the baskets that hold some of the items are visited."""
        recount = self._recount
        holders = [recount.baskets_with([name]) for name in (item, *others)]
        baskets = recount.baskets_with(given) if given else without_repeats(np.concatenate(holders))
        left, *has_other = (
            np.append(each, -1)[np.searchsorted(each, baskets)] == baskets for each in holders
        )
        right = np.all(has_other, axis=0)
        sizes = recount.sizes[baskets] - len(given) - left - np.sum(has_other, axis=0) + right
        own_tables = self._tables(baskets, sizes)
        tables = without_repeats(own_tables)
        places = np.searchsorted(tables, own_tables)
        n, a, b, both = (sums_by(places, each, len(tables)) for each in (None, left, right, left & right))
        if not given:
            usual = np.sort(self._tables(baskets, recount.sizes[baskets]))
            visited = np.searchsorted(usual, tables, "right") - np.searchsorted(usual, tables)
            n += self._table_sizes[tables] - visited
        telling = tables % self._width > 0
        variance = a * b * (n - a) * (n - b) / (n * n * np.maximum(n - 1, 1))
        slices = self._stratum_slices[tables // self._width][telling]
        sums = (
            sums_by(slices, terms[telling], len(recount.slices)) for terms in (both - a * b / n, variance)
        )
        return SliceLinks(*sums)
