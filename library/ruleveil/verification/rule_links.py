"""The verifier's own count of a rule's links. It repeats the arithmetic of `mining` on purpose.

A link comes from a two-by-two table for each slice, stratum and size class. The tables add up over parts.
"""

from typing import NamedTuple

import numpy as np

from ruleveil._utils.arrays import Bools, Floats, Ints
from ruleveil._utils.tallies import Tally
from ruleveil.core.conditions import LEAST_EXCESS
from ruleveil.core.parts import Part, Parts
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.verification.recount import Lens, Recount, without_repeats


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


def rule_links(file: Parts, lens: Lens, rule: SensitiveRule, *, by_size: bool) -> list[SliceLinks]:
    """One for each item of the rule, which is in the view's own names."""
    by_size, links = by_size or lens.view.is_grouped, []
    for item, others, given in rule.link_tests():
        tables = file.total(_tables, lens, by_size, item, others, given)
        if not given:
            tables += file.total(_tables_of_all, lens, by_size)
        telling = (tables.keys[2] > 0) & (tables.sums[0] > 0)
        slices, (n, a, b, both) = tables.keys[0, telling], tables.sums[:, telling]
        variance = a * b * (n - a) * (n - b) / (n * n * np.maximum(n - 1, 1))
        sums = (np.bincount(slices, terms, len(lens.slices)) for terms in (both - a * b / n, variance))
        links.append(SliceLinks(*(each.astype(np.float64) for each in sums)))
    return links


def size_class(sizes: Ints) -> Ints:
    return np.floor(2 * np.log2(sizes + 1)).astype(np.int64)


class _Baskets:
    def __init__(self, part: Part, lens: Lens, by_size: bool) -> None:
        self.recount = recount = part.derived(Recount, lens)
        self._by_size, count = by_size, len(recount.slice_of)
        held = without_repeats(recount.mention_baskets << 32 | recount.mention_items)
        self.sizes = np.bincount(held >> 32, minlength=count)
        # The baskets whose rows are of different strata, such as most customers, share one of their own.
        (baskets, rows), classes = recount.basket_rows, part.rows.classes
        groups = np.where(classes.cramped, 0, classes.totals_group.astype(np.int64) + 1)
        strata = (classes.release.astype(np.int64) * 2**32 + groups + 1)[rows]
        self._strata = np.zeros(count, np.int64)
        self._strata[baskets] = strata
        self._strata[baskets[self._strata[baskets] != strata]] = 0

    def keys(self, baskets: Ints, sizes: Ints) -> list[Ints]:
        classes = size_class(sizes) if self._by_size else np.ones_like(sizes)
        return [self.recount.slice_of[baskets], self._strata[baskets], classes]


def _tables_of_all(part: Part, lens: Lens, by_size: bool) -> Tally:
    """As if no basket held any item under test."""
    seen = part.derived(_Baskets, lens, by_size)
    none = np.zeros_like(seen.sizes)
    return Tally.of(seen.keys(np.arange(len(none)), seen.sizes), [None, none, none, none])


def _tables(
    part: Part, lens: Lens, by_size: bool, item: str, others: tuple[str, ...], given: tuple[str, ...]
) -> Tally:
    """With nothing `given`, only what the baskets that hold some of the items change in `_tables_of_all`."""
    seen = part.derived(_Baskets, lens, by_size)
    holders = [seen.recount.baskets_with([name]) for name in (item, *others)]
    baskets = seen.recount.baskets_with(given) if given else without_repeats(np.concatenate(holders))
    left, *has_other = (np.append(each, -1)[np.searchsorted(each, baskets)] == baskets for each in holders)
    right = np.all(has_other, axis=0)
    sizes = seen.sizes[baskets] - len(given) - left - np.sum(has_other, axis=0) + right
    amounts = np.array([np.ones(len(baskets)), left, right, left & right])
    if not given:
        taken_out = np.zeros_like(amounts)
        taken_out[0] = -1
        amounts = np.hstack([amounts, taken_out])
        baskets, sizes = np.tile(baskets, 2), np.append(sizes, seen.sizes[baskets])
    return Tally.of(seen.keys(baskets, sizes), list(amounts))
