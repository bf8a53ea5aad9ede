"""The verifier's own search for a rule's stand-ins. It repeats the arithmetic of `mining` on purpose.

Each part compares its own baskets, and the terms add up.
"""

from typing import NamedTuple

import numpy as np

from ruleveil._utils.arrays import Floats, Ints, numbered
from ruleveil.core.conditions import LEAST_EXCESS, LINK_BOUND, STAND_IN_LIFT, NoStandIn, bound_among
from ruleveil.core.parts import Part, Parts
from ruleveil.schemas.links import StandIn
from ruleveil.verification.recount import Lens, Recount, without_repeats
from ruleveil.verification.rule_links import size_class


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
        self, file: Parts, lens: Lens, products: frozenset[str], rule_items: set[str], *, by_size: bool
    ) -> None:
        self._file = file
        self._may_be_dealt = [file.ids[name] for name in products | rule_items if name in file.ids]
        self._question = lens, products, by_size or lens.view.is_grouped
        self._known: dict[tuple[str, ...], _Partners] = {}

    def find(self, condition: NoStandIn) -> list[StandIn]:
        """The stand-ins of each of the rule's items, strongest first. There are none if one item has none."""
        if not all(name in self._file.ids for name in condition.items):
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
        in_rule = {self._file.ids[each] for each in (name, *others)}
        candidates = {*own.items.tolist(), *theirs.items.tolist()} - in_rule
        bound = bound_among(len(candidates) * rules_tested)
        shared = candidates.intersection(own.above(bound).items.tolist(), theirs.above(bound).items.tolist())
        labels = self._file.labels
        return [StandIn(item=labels[k], stands_for=name, link=theirs.link(k)) for k in sorted(shared)]

    def _partners(self, side: tuple[str, ...]) -> _Partners:
        if side not in self._known:
            terms = self._file.total(_meetings, *self._question, side)
            # A deal favours large baskets, and a side makes its baskets larger. That lifts a dealt item with
            # every side alike, which tells nothing.
            lifts = np.full(terms.shape[1], STAND_IN_LIFT)
            lifts[self._may_be_dealt] = 1 + len(side)
            self._known[side] = _Partners(np.arange(terms.shape[1]), *terms).above(LINK_BOUND, lifts)
        return self._known[side]


class _Cells:
    """The items of each basket, and how often each item is in each class of like baskets."""

    def __init__(self, part: Part, lens: Lens, products: frozenset[str], by_size: bool) -> None:
        self.recount = recount = part.derived(Recount, lens)
        self.n_items = len(part.data.labels)
        self._by_size = by_size
        held = without_repeats(recount.mention_baskets << 32 | recount.mention_items)
        self._items = held & 2**32 - 1
        self._starts = np.searchsorted(held >> 32, np.arange(len(recount.slice_of) + 1))
        # Secret products are dealt, so they are no part of a basket's size.
        is_public = np.array([label not in products for label in part.data.labels], np.bool_)
        self.sizes = np.bincount(held >> 32, is_public[self._items], len(recount.slice_of)).astype(np.int64)
        self._width = int(size_class(self.sizes).max(initial=1)) + 1
        self._strata = self._strata_of_baskets(part)
        self.n_classes = (int(self._strata.max(initial=0)) + 1) * self._width
        self.classes = self.classes_at(np.arange(len(self.sizes)), self.sizes)
        keys = np.repeat(self.classes, np.diff(self._starts)) * self.n_items + self._items
        self.keys, self.counts = np.unique(keys, return_counts=True)

    def classes_at(self, baskets: Ints, sizes: Ints) -> Ints:
        return self._strata[baskets] * self._width + size_class(sizes) * self._by_size

    def of(self, baskets: Ints) -> tuple[Ints, Ints]:
        """For each item in these baskets: its basket's place among them, and its id."""
        lengths = np.diff(self._starts)[baskets]
        places = np.repeat(np.arange(len(baskets)), lengths)
        within = np.arange(len(places)) - (np.cumsum(lengths) - lengths)[places]
        return places, self._items[self._starts[baskets][places] + within]

    def _strata_of_baskets(self, part: Part) -> Ints:
        """The baskets whose rows differ, such as most customers, share one of their own."""
        baskets, rows = self.recount.basket_rows
        classes = part.rows.classes
        of_rows = numbered(classes.strata, classes.kind)[rows] + 1
        strata = np.zeros(len(self.sizes), np.int64)
        strata[baskets] = of_rows
        strata[baskets[strata[baskets] != of_rows]] = 0
        return strata


def _meetings(
    part: Part, lens: Lens, products: frozenset[str], by_size: bool, side: tuple[str, ...]
) -> Floats:
    """By item: its meetings with the side, their expectation and their variance."""
    cells = part.derived(_Cells, lens, products, by_size)
    holders = cells.recount.baskets_with(side)
    if not len(holders):
        return np.zeros((3, cells.n_items))
    # A basket that holds the side is compared with those of the size that it would have without it.
    usual = cells.classes[holders]
    compared = cells.classes_at(holders, cells.sizes[holders] - len(set(side) - products))
    holding = np.bincount(compared, minlength=cells.n_classes)
    sizes = np.bincount(cells.classes, minlength=cells.n_classes) - np.bincount(usual, minlength=len(holding))
    sizes += holding

    places, items = cells.of(holders)
    is_relevant = holding[cells.keys // cells.n_items] > 0
    keys = [cells.keys[is_relevant], *(each[places] * cells.n_items + items for each in (usual, compared))]
    amounts = [cells.counts[is_relevant], np.full(len(items), -1), np.full(len(items), 1)]
    distinct, entries = np.unique(np.concatenate(keys), return_inverse=True)
    counts = np.bincount(entries, np.concatenate(amounts))

    classes, of_entry = np.divmod(distinct, cells.n_items)
    n = np.maximum(sizes[classes], 1)
    expected = holding[classes] * counts / n
    variance = expected * (n - holding[classes]) * (n - counts) / (n * np.maximum(n - 1, 1))
    sums = (np.bincount(of_entry, terms, cells.n_items) for terms in (expected, variance))
    return np.array([np.bincount(items, minlength=cells.n_items), *sums])
