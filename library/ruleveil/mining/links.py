"""Links: how far items meet beyond chance, among transactions of like size.

A link is a Cochran-Mantel-Haenszel z score. Lift will not do, since large baskets lift everything.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ruleveil._utils.arrays import Floats, Ints, distinct, numbered, pack, positions, unpack
from ruleveil.core.conditions import LEAST_EXCESS
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.core.transactions import Transactions

TOP_PARTNERS = 10
_LEAST_MEETINGS = 5
_LEAST_MEETINGS_IF_RARE, _RARE = 3, 50


def size_classes(sizes: Ints) -> Ints:
    """Each class is about 1.4 times as large as the last. Only a size of 0 is in class 0."""
    return (2 * np.log2(np.arange(sizes.max(initial=0) + 1) + 1)).astype(np.int64)[sizes]


@dataclass(frozen=True)
class Link:
    excess: float
    """Meetings beyond those that chance gives."""
    variance: float

    @property
    def deviation(self) -> float:
        return math.sqrt(self.variance)

    @property
    def z(self) -> float:
        return self.excess / self.deviation if self.variance > 1e-9 else 0.0

    def exceeds(self, bound: float) -> bool:
        return self.z > bound and self.excess > LEAST_EXCESS

    def falls_short(self, bound: float) -> bool:
        return self.z < -bound and self.excess < -LEAST_EXCESS


@dataclass(frozen=True)
class ItemLink(Link):
    """Of one item with some `others`, among the transactions that hold the items `given`."""

    item: int
    others: tuple[int, ...]
    given: tuple[int, ...]
    item_rate: float
    """The share of the transactions with `others` that would hold `item` by chance."""
    others_rate: float


@dataclass(frozen=True, eq=False)
class LinkCounter:
    data: Transactions
    strata: Ints
    """By row. Transactions are compared only within their stratum."""
    by_size: bool = True
    """False where all have one length, so that holding an item would only mean holding fewer others."""

    def rule_links(self, rule: SensitiveRule) -> list[ItemLink]:
        """One for each of the rule's items. There are none if the data lacks one of them."""
        if not all(name in self.data.ids for name in rule.items):
            return []
        return [self.rule_link(rule, test) for test in range(len(rule.link_tests()))]

    def rule_link(self, rule: SensitiveRule, test: int) -> ItemLink:
        ids, (item, others, given) = self.data.ids, rule.link_tests()[test]
        key = ids[item], tuple(ids[name] for name in others), tuple(ids[name] for name in given)
        if key not in self._known:
            self._known[key] = self._item_link(*key)
        return self._known[key]

    def weakest_link(self, rule: SensitiveRule) -> ItemLink | None:
        return min(self.rule_links(rule), key=lambda link: link.z, default=None)

    def _item_link(self, item: int, others: tuple[int, ...], given: tuple[int, ...]) -> ItemLink:
        data = self.data
        holders = [data.supporters([each]) for each in (item, *others)]
        rows = data.supporters(given) if given else distinct(np.concatenate(holders))
        has_item, *has_other = (positions(each, rows) >= 0 for each in holders)
        has_others = np.all(has_other, axis=0)
        # The size leaves out the item under test, or holding it would put a transaction in a larger class.
        sizes = data.lengths[rows] - len(given) - has_item - np.sum(has_other, axis=0) + has_others
        keys, count = self._keys(rows, sizes), len(self._sizes)
        n, a, b, both = (
            np.bincount(keys, weights, count)
            for weights in (None, has_item, has_others, has_item & has_others)
        )
        if not given:  # The rows that hold none of the items stay in their usual classes.
            n = n + self._sizes - np.bincount(self._keys(rows, data.lengths[rows]), minlength=count)
        telling = (n > 1) & (np.arange(count) % self._width > 0)
        return _tested(
            item, others, given, *(counts[telling].astype(np.float64) for counts in (n, a, b, both))
        )

    def _keys(self, rows: Ints, sizes: Ints) -> Ints:
        classes = size_classes(sizes) if self.by_size else self.data.lengths[rows] > 0
        return self.strata[rows] * self._width + classes

    @cached_property
    def _known(self) -> dict[object, ItemLink]:
        return {}

    @cached_property
    def _width(self) -> int:
        return int(size_classes(self.data.lengths).max(initial=0)) + 1

    @cached_property
    def _sizes(self) -> Ints:
        keys = self._keys(np.arange(len(self.data)), self.data.lengths)
        return np.bincount(keys, minlength=(int(self.strata.max(initial=0)) + 1) * self._width)


def _tested(
    item: int, others: tuple[int, ...], given: tuple[int, ...], n: Floats, a: Floats, b: Floats, both: Floats
) -> ItemLink:
    """From a two-by-two table for each class: its size, its two margins, and the count of both."""
    expected = float((a * b / n).sum())
    return ItemLink(
        excess=float(both.sum()) - expected,
        variance=float((a * b * (n - a) * (n - b) / (n * n * (n - 1))).sum()),
        item=item,
        others=others,
        given=given,
        item_rate=expected / max(float(b.sum()), 1),
        others_rate=expected / max(float(a.sum()), 1),
    )


@dataclass(frozen=True, eq=False)
class Ranking:
    """The answer to "what goes with this product". The arrays are by item id."""

    links: Floats
    scores: Floats
    """The links, except that a few meetings give no place near the top, and the product itself has none."""

    @property
    def size(self) -> int:
        return int(np.isfinite(self.scores).sum())

    def rank(self, item: int) -> int:
        """Items that tie share the last of their places."""
        return int(np.count_nonzero(self.scores >= self.scores[item]))

    def best(self, above: float = 0) -> list[int]:
        top = np.argsort(-self.scores, kind="stable")[:TOP_PARTNERS]
        return top[self.scores[top] > above].tolist()


class Partners:
    """Ranks all items at once by their link with a product."""

    def __init__(self, data: Transactions, strata: Ints, *, by_size: bool = True) -> None:
        self.data = data
        # A row that holds the product is compared with those that are one item smaller.
        sizes = np.append(data.lengths, np.maximum(data.lengths - 1, 0))
        classes = numbered(
            np.tile(strata, 2), size_classes(sizes) if by_size else np.tile(np.sign(data.lengths), 2)
        )
        self._classes, self._classes_if_holding = classes.reshape(2, -1)
        self._sizes = np.bincount(self._classes, minlength=int(classes.max(initial=0)) + 1)
        self._pairs, self._counts = np.unique(
            pack(self._classes[data.cell_rows], data.items), return_counts=True
        )

    def of(self, product: tuple[int, ...], left_out: tuple[int, ...] = ()) -> Ranking:
        data, n_items = self.data, len(self.data.labels)
        rows = data.supporters(product)
        was, now = self._classes[rows], self._classes_if_holding[rows]
        own = np.bincount(now, minlength=len(self._sizes))
        n = np.maximum(self._sizes + own - np.bincount(was, minlength=len(own)), 1).astype(np.float64)
        # The cells of those rows change class with them.
        beside = data.items[data.cells_of(rows)]
        keys = np.concatenate(
            [self._pairs, *(pack(np.repeat(each, data.lengths[rows]), beside) for each in (was, now))]
        )
        weights = np.concatenate([self._counts, np.full(len(beside), -1), np.ones(len(beside))])
        telling = own[unpack(keys)[0]] > 0
        pairs, places = np.unique(keys[telling], return_inverse=True)
        (classes, items), counts = unpack(pairs), np.bincount(places, weights[telling])
        a, n = own[classes], n[classes]
        expected = np.bincount(items, a * counts / n, n_items)
        variance = np.bincount(
            items, a * (n - a) * counts * (n - counts) / (n * n * np.maximum(n - 1, 1)), n_items
        )
        met = np.bincount(beside, minlength=n_items)
        links = np.where(variance > 1e-9, (met - expected) / np.sqrt(np.maximum(variance, 1e-9)), 0)
        least = _LEAST_MEETINGS_IF_RARE if len(rows) < _RARE else _LEAST_MEETINGS
        scores = np.where(met >= least, links, np.minimum(links, 0))
        scores[[*product, *left_out]] = -np.inf
        return Ranking(links, scores)
