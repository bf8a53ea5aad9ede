"""Links: how far items meet beyond chance, among transactions of like size.

A link is a Cochran-Mantel-Haenszel z score. Lift will not do, since large baskets lift everything.
"""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from ruleveil._utils.arrays import Bools, Floats, Ints, offsets
from ruleveil.core.conditions import LEAST_EXCESS
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.core.transactions import Transactions
from ruleveil.mining.class_counts import ClassCounts, Meetings, add_tables

TOP_PARTNERS = 10
_LEAST_MEETINGS = 5
_LEAST_MEETINGS_IF_RARE, _RARE = 3, 50
_REMEMBERED = 3_000_000
"""A job asks about each secret several times. The answers are kept up to this many items in all."""


def size_classes(sizes: Ints) -> Ints:
    """Each class is about 1.4 times as large as the last. Only a size of 0 is in class 0."""
    if (most := sizes.max(initial=0)) + 1 < len(sizes):
        return size_classes(np.arange(most + 1))[sizes]
    return (2 * np.log2(sizes + 1)).astype(np.int64)


class Shape(NamedTuple):
    """How classes are numbered: each stratum has `width` of them, by size."""

    strata: int
    width: int

    @staticmethod
    def of(data: Transactions, strata: Ints) -> "Shape":
        return Shape(
            int(strata.max(initial=0)) + 1, int(size_classes(data.sizes.max(initial=0, keepdims=True))[0]) + 1
        )

    @property
    def classes(self) -> int:
        return self.strata * self.width

    def sums(self, tables: Ints) -> Floats:
        """From `LinkCounter.tables`: the count of both, its expectation and variance, and the two margins."""
        telling = (tables[0] > 1) & (np.arange(self.classes) % self.width > 0)
        n, a, b, both = (counts[telling].astype(np.float64) for counts in tables)
        variance = (a * b * (n - a) * (n - b) / (n * n * (n - 1))).sum()
        return np.array([both.sum(), (a * b / n).sum(), variance, a.sum(), b.sum()])


class LinkTest(NamedTuple):
    item: int
    others: tuple[int, ...]
    given: tuple[int, ...]

    @staticmethod
    def of(ids: Mapping[str, int], item: str, others: Iterable[str], given: Iterable[str]) -> "LinkTest":
        return LinkTest(ids[item], tuple(ids[name] for name in others), tuple(ids[name] for name in given))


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

    @classmethod
    def of(cls, test: LinkTest, sums: Floats) -> Self:
        both, expected, variance, a, b = sums.tolist()
        return cls(both - expected, variance, *test, expected / max(b, 1), expected / max(a, 1))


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
        key = LinkTest.of(self.data.ids, *rule.link_tests()[test])
        if key not in self._known:
            self._known[key] = ItemLink.of(key, self._shape.sums(self.tables(key)))
        return self._known[key]

    def weakest_link(self, rule: SensitiveRule) -> ItemLink | None:
        return min(self.rule_links(rule), key=lambda link: link.z, default=None)

    def tables(self, test: LinkTest) -> Ints:
        """A two-by-two table for each class: its size, its two margins, and the count of both."""
        data, (item, others, given) = self.data, test
        holders = [data.supporters([each]) for each in (item, *others)]
        ends, tables = offsets(np.array([*map(len, holders)])), np.zeros((4, self._shape.classes), np.int32)
        if not given:
            tables[0] = self._sizes
        rows = (data.supporters(given) if given else ends[:0]).astype(np.int64)
        held = np.concatenate(holders, dtype=np.int64)
        add_tables(held, ends, rows, len(given), data.sizes, self._firsts, self._classes, tables)
        return tables

    @cached_property
    def _firsts(self) -> Ints:
        """By row, the first class of its stratum."""
        return self.strata.astype(np.int64) * self._shape.width

    @cached_property
    def _classes(self) -> Ints:
        """By size."""
        sizes = np.arange(self.data.sizes.max(initial=0) + 1)
        return size_classes(sizes) if self.by_size else np.ones_like(sizes)

    @cached_property
    def _known(self) -> dict[LinkTest, ItemLink]:
        return {}

    @cached_property
    def _shape(self) -> Shape:
        return Shape.of(self.data, self.strata)

    @cached_property
    def _sizes(self) -> Ints:
        lengths = self.data.sizes
        return np.bincount(
            self._firsts + self._classes[lengths] * (lengths > 0), minlength=self._shape.classes
        )


@dataclass(frozen=True, eq=False)
class Ranking:
    """The answer to "what goes with this product", of all items but those that are `left_out`."""

    meetings: Meetings
    left_out: tuple[int, ...]

    @property
    def size(self) -> int:
        return len(self.meetings.met) - len(set(self.left_out))

    def link(self, item: int) -> float:
        return float(self.links([item])[0])

    def links(self, items: Ints | list[int] | slice) -> Floats:
        meetings = self.meetings
        excess, variance = meetings.met[items] - meetings.expected[items], meetings.variance[items]
        return np.where(variance > 1e-9, excess / np.sqrt(np.maximum(variance, 1e-9)), 0)

    def rank(self, item: int) -> int:
        """Items that tie share the last of their places."""
        return int(np.count_nonzero(self._scores >= self._scores[item]))

    def best(self, above: float = 0) -> list[int]:
        is_candidate = self._has_met_enough()
        is_candidate[list(self.left_out)] = False
        items = np.flatnonzero(is_candidate)
        links = self.links(items)
        order = np.argsort(-links, kind="stable")[:TOP_PARTNERS]
        return items[order[links[order] > above]].tolist()

    def _has_met_enough(self) -> Bools:
        return self.meetings.met >= (
            _LEAST_MEETINGS_IF_RARE if self.meetings.holders < _RARE else _LEAST_MEETINGS
        )

    @cached_property
    def _scores(self) -> Floats:
        """The links, except that a few meetings give no place near the top."""
        links = self.links(slice(None))
        scores = np.where(self._has_met_enough(), links, np.minimum(links, 0))
        scores[list(self.left_out)] = -np.inf
        return scores


class Partners:
    """Ranks all items at once by their link with a product."""

    def __init__(self, data: Transactions, strata: Ints, *, by_size: bool = True) -> None:
        self.data, self._strata, self._by_size = data, strata, by_size
        self._shape = Shape.of(data, strata)
        self._everyone = ClassCounts.of(data, self._classes(strata, data.sizes), self._shape.classes)
        self._known: dict[tuple[int, ...], Meetings] = {}

    def of(self, product: tuple[int, ...], left_out: tuple[int, ...] = ()) -> Ranking:
        return Ranking(self.meetings(product), (*product, *left_out))

    def meetings(self, product: tuple[int, ...]) -> Meetings:
        if product in self._known:
            return self._known[product]
        found = self.meetings_of(self.data.supporters(product), 1)
        if len(self._known) * len(self.data.labels) < _REMEMBERED:
            self._known[product] = found
        return found

    def meetings_of(self, rows: Ints, held: Ints | int) -> Meetings:
        """Those of some products taken as one, of which each of these rows holds so many.

        A row is compared with those that are as large as the rest of it.
        """
        strata = self._strata[rows]
        sizes = self.data.sizes[rows]
        usual = self._classes(strata, sizes)
        compared = self._classes(strata, sizes - held * self._by_size)
        return Meetings.of(self.data, self._everyone, rows.astype(np.int64), usual, compared)

    def meetings_in(self, rows: Ints) -> Meetings:
        """Those of a product that was put into these rows, which are ascending."""
        classes = self._classes(self._strata[rows], self.data.sizes[rows])
        return Meetings.of(self.data, self._everyone, rows.astype(np.int64), classes, classes)

    def _classes(self, strata: Ints, sizes: Ints) -> Ints:
        return strata * self._shape.width + (size_classes(sizes) if self._by_size else np.sign(sizes))
