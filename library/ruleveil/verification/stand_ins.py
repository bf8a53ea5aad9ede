"""The verifier's own search for a rule's stand-ins. It repeats the arithmetic of `mining` on purpose."""

from typing import NamedTuple

import numpy as np

from ruleveil._utils.arrays import Floats, Ints, numbered, positions, run_starts, spans, sums_by
from ruleveil.core.conditions import LEAST_EXCESS, LINK_BOUND, STAND_IN_LIFT, NoStandIn, bound_among
from ruleveil.schemas.links import StandIn
from ruleveil.verification.recount import Recount, size_class, without_repeats

_BLOCK = 1 << 16
"""So many entries are summed at a time, which keeps them in the cache."""


class _Partners(NamedTuple):
    """Some items, ascending, and how each meets one side of a rule."""

    items: Ints
    met: Floats
    expected: Floats
    variance: Floats

    def above(self, bound: float, lift: float | Floats = STAND_IN_LIFT) -> "_Partners":
        # Small counts are skewed, so they pass a z score more often than the normal curve says.
        least = bound * np.sqrt(self.variance) + (bound**2 - 1) / 6
        is_lifted = self.met >= lift * self.expected
        chosen = is_lifted & (self.met - self.expected > np.maximum(least, LEAST_EXCESS))
        return _Partners._make(each[chosen] for each in self)

    def link(self, item: int) -> float:
        at = np.searchsorted(self.items, item)
        return float((self.met[at] - self.expected[at]) / np.sqrt(max(self.variance[at], 1e-9)))


class StandInSearch:
    """In one view. It counts each side once, however many rules share it.

    `rule_items` are the items of all the secret rules, any of which may have been cut.
    """

    def __init__(
        self, recount: Recount, products: frozenset[str], rule_items: set[str], *, by_size: bool
    ) -> None:
        self._data = recount.file.rows.transactions
        self._may_be_dealt = [
            self._data.ids[name] for name in products | rule_items if name in self._data.ids
        ]
        self._cells = _Cells(recount, products, by_size=by_size or recount.view.is_grouped)
        self._known: dict[tuple[str, ...], _Partners] = {}

    def find(self, condition: NoStandIn) -> list[StandIn]:
        """The stand-ins of each of the rule's items, strongest first. There are none if one item has none."""
        if not all(name in self._data.ids for name in condition.items):
            return []
        tests = condition.rule.link_tests()
        found = [self._standing_for(name, others, condition.rules_tested) for name, others, _ in tests]
        if not all(found):
            return []
        return sorted((each for of_item in found for each in of_item), key=lambda each: -each.link)

    def _standing_for(self, name: str, others: tuple[str, ...], rules_tested: int) -> list[StandIn]:
        """One side may truly have many partners, and by chance the other then shares some of them."""
        own = self._partners((name,))
        theirs = self._partners(others)
        in_rule = {self._data.ids[each] for each in (name, *others)}
        candidates = {*own.items.tolist(), *theirs.items.tolist()} - in_rule
        bound = bound_among(len(candidates) * rules_tested)
        shared = candidates.intersection(own.above(bound).items.tolist(), theirs.above(bound).items.tolist())
        labels = self._data.labels
        return [StandIn(item=labels[k], stands_for=name, link=theirs.link(k)) for k in sorted(shared)]

    def _partners(self, side: tuple[str, ...]) -> _Partners:
        if side not in self._known:
            met = self._cells.meetings(side)
            # A deal favours large baskets, and a side makes its baskets larger. That lifts a dealt item with
            # every side alike, which tells nothing.
            lifts = np.where(np.isin(met.items, self._may_be_dealt), 1 + len(side), STAND_IN_LIFT)
            self._known[side] = met.above(LINK_BOUND, lifts)
        return self._known[side]


class _Cells:
    """The items of each basket, and how often each item is in each class of like baskets."""

    def __init__(self, recount: Recount, products: frozenset[str], *, by_size: bool) -> None:
        self._recount, self._products, self._by_size = recount, products, by_size
        self._n_items, n_baskets = len(recount.mentions.numbers), len(recount.slice_of)
        held = recount.contents()
        self._starts = np.searchsorted(held, np.arange(n_baskets + 1) << 32)
        self._items = held.astype(np.int32)
        # Secret products are dealt, so they are no part of a basket's size.
        self._sizes = np.diff(self._starts)
        for name in products:
            self._sizes[recount.baskets_with([name])] -= 1
        self._width = int(size_class(self._sizes).max(initial=1)) + 1
        classes = recount.file.rows.classes
        self._strata = recount.strata(numbered(classes.strata, classes.kind))
        self._n_classes = (int(self._strata.max(initial=0)) + 1) * self._width
        self._classes = self._classes_at(np.arange(n_baskets), self._sizes)
        self._class_sizes = np.bincount(self._classes, minlength=self._n_classes)
        keys = np.multiply(self._items, self._n_classes, out=held, dtype=np.int64)
        keys += np.repeat(self._classes, np.diff(self._starts))
        keys.sort()
        firsts = np.flatnonzero(run_starts(keys))
        self._keys = keys[firsts]
        self._counts = np.diff(firsts, append=len(keys)).astype(np.int32)
        self._key_classes = (self._keys % self._n_classes).astype(np.int32)
        self._first_keys = np.searchsorted(self._keys, np.arange(self._n_items + 1) * self._n_classes)

    def meetings(self, side: tuple[str, ...]) -> _Partners:
        """Only with the items that meet the side often enough to be linked to it."""
        holders = self._recount.baskets_with(side)
        lengths = self._starts[holders + 1] - self._starts[holders]
        items = self._items[spans(self._starts[holders], lengths)].astype(np.int64)
        met = np.bincount(items, minlength=self._n_items)
        # A basket that holds the side is compared with those of the size that it would have without it.
        usual = self._classes[holders]
        compared = self._classes_at(holders, self._sizes[holders] - len(set(side) - self._products))
        holding = np.bincount(compared, minlength=self._n_classes)
        sizes = self._class_sizes - np.bincount(usual, minlength=self._n_classes) + holding
        is_shifted = np.repeat(usual != compared, lengths) & (met > LEAST_EXCESS)[items]
        left, entered = (
            (items * self._n_classes + np.repeat(each, lengths))[is_shifted] for each in (usual, compared)
        )
        n = np.maximum(sizes, 1)
        rates = holding / n
        spreads = rates * (1 - rates) / np.maximum(n - 1, 1)
        # The baskets that have changed class change the counts of their items.
        keys = without_repeats(np.append(left, entered))
        changes = sums_by(np.searchsorted(keys, np.append(left, entered)), np.repeat([-1, 1], len(left)))
        places = positions(self._keys, keys)
        before = np.where(places >= 0, self._counts[places], 0)
        after = before + changes
        of_key, classes = np.divmod(keys, self._n_classes)
        expected = self._weighted_counts(rates) + sums_by(of_key, rates[classes] * changes, self._n_items)
        gains = after * (n[classes] - after) - before * (n[classes] - before)
        variance = sums_by(of_key, spreads[classes] * gains, self._n_items)
        candidates = np.flatnonzero((met - expected > LEAST_EXCESS) & (met >= STAND_IN_LIFT * expected))
        entries_each = np.diff(self._first_keys)[candidates]
        known = spans(self._first_keys[candidates], entries_each)
        classes = self._key_classes[known]
        terms = spreads[classes] * self._counts[known] * (n[classes] - self._counts[known])
        variance += sums_by(np.repeat(candidates, entries_each), terms, self._n_items)
        found = (met.astype(np.float64), expected, np.maximum(variance, 0))
        return _Partners(candidates, *(each[candidates] for each in found))

    def _weighted_counts(self, weights: Floats) -> Floats:
        """By item, the sum of its count in each class times the class's weight."""
        sums = np.zeros(self._n_items)
        held = np.flatnonzero(np.diff(self._first_keys))
        blocks = np.flatnonzero(run_starts(self._first_keys[held] // _BLOCK))
        for items in np.split(held, blocks)[1:]:
            starts = self._first_keys[items]
            entries = slice(starts[0], self._first_keys[items[-1] + 1])
            terms = weights.take(self._key_classes[entries], mode="clip")
            terms *= self._counts[entries]
            sums[items] = np.add.reduceat(terms, starts - starts[0])
        return sums

    def _classes_at(self, baskets: Ints, sizes: Ints) -> Ints:
        return self._strata[baskets] * self._width + size_class(sizes) * self._by_size
