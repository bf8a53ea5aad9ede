"""The verifier's own count of links. It repeats the arithmetic of `mining` on purpose."""

from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ruleveil._utils.arrays import Bools, Floats, Ints
from ruleveil.core.conditions import LEAST_EXCESS
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.verification.recount import Recount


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


class _Parts(NamedTuple):
    """Each (basket, row) that counts for a product's link, and the table of like rows that it is in."""

    keys: Ints
    """Ascending."""
    baskets: Ints
    tables: Ints
    table_sizes: Ints
    table_slices: Ints
    table_of_basket: Ints
    """Where no basket has several rows. -1 for one that does not count."""


class LinkRecount:
    def __init__(self, recount: Recount, products: Collection[str], *, by_size: bool) -> None:
        self._recount, self._products, self._by_size = recount, products, by_size
        self._n_baskets, self._n_slices = len(recount.slice_of), len(recount.slice_names)

    def is_rule_linked(self, rule: SensitiveRule, bound: float) -> Bools:
        """By slice: whether even the weakest of the rule's links is above the bound."""
        renamed = rule.renamed(self._recount.view.names)
        if not renamed or len(self._recount.baskets_with(renamed.items)) <= LEAST_EXCESS:
            return np.zeros(self._n_slices, np.bool_)
        return np.all([self._item_link(*test).above(bound) for test in renamed.link_tests()], axis=0)

    def _item_link(self, item: str, others: tuple[str, ...], given: tuple[str, ...]) -> SliceLinks:
        recount = self._recount
        baskets = recount.baskets_with(given)
        has = {name: self._holding(name)[baskets] for name in (item, *others)}
        left, right = has[item], np.all([has[name] for name in others], axis=0)
        sizes = self._basket_sizes[baskets] - len(given) - np.sum(list(has.values()), axis=0) + right
        classes = _size_class(sizes) if self._by_size or recount.view.is_grouped else np.ones_like(sizes)
        telling = classes > 0
        baskets, left, right, classes = baskets[telling], left[telling], right[telling], classes[telling]
        tables, slices = _tables(recount.slice_of[baskets], self._basket_strata[baskets], classes)
        n, a, b, both = (
            np.bincount(tables, weights).astype(float) for weights in (None, left, right, left & right)
        )
        variance = a * b * (n - a) * (n - b) / (n * n * np.maximum(n - 1, 1))
        return SliceLinks(*(self._by_slice(slices, terms) for terms in (both - a * b / n, variance)))

    def product_link(self, product: str, partners: Collection[str], rows: Bools | None = None) -> SliceLinks:
        """Against dealing the product's lines at random among like rows. Only its lines on `rows` count."""
        recount, parts = self._recount, self._parts
        mentions = recount.mentions_of(product)
        if rows is not None:
            mentions = mentions[rows[recount.mention_rows[mentions]]]
        keys = np.unique(recount.mention_baskets[mentions] * 2**32 + recount.mention_rows[mentions])
        places = np.searchsorted(parts.keys, keys)
        holding = (
            places[parts.keys[np.minimum(places, len(parts.keys) - 1)] == keys]
            if len(parts.keys)
            else places[:0]
        )
        if not (len(holding) and partners):
            return SliceLinks(*np.zeros((2, self._n_slices)))
        met = np.concatenate([recount.baskets_with([name]) for name in partners])
        scores = np.bincount(met, minlength=self._n_baskets)
        rates = np.bincount(parts.tables[holding], minlength=len(parts.table_sizes)) / parts.table_sizes
        if self._joins_rows:
            return self._link_in_groups(holding, rates, scores)
        # Each basket is one row, so the sums over a table need only its baskets that hold a partner.
        met = met[parts.table_of_basket[met] >= 0]
        n, tables = parts.table_sizes, parts.tables[holding]
        means, squares = (
            np.bincount(parts.table_of_basket[met], weights, len(n)) / n for weights in (None, scores[met])
        )
        centred = scores[parts.baskets[holding]] - means[tables]
        expected_spread = rates * (1 - rates) * (squares - means**2) * n * n / np.maximum(n - 1, 1)
        spreads = (
            self._by_slice(parts.table_slices, expected_spread),
            self._by_slice(parts.table_slices[tables], ((1 - rates[tables]) * centred) ** 2),
        )
        return SliceLinks(self._by_slice(parts.table_slices[tables], centred), np.max(spreads, axis=0))

    def _link_in_groups(self, holding: Ints, rates: Floats, scores: Ints) -> SliceLinks:
        """A basket of several rows is compared with those that had about the same odds of the product."""
        parts = self._parts
        log_misses = np.bincount(parts.baskets, np.log1p(-np.minimum(rates, 1 - 1e-9))[parts.tables])
        baskets = np.flatnonzero(log_misses < 0)
        holds = np.zeros(len(baskets))
        holds[np.searchsorted(baskets, parts.baskets[holding])] = 1
        chances, slices = -np.expm1(log_misses[baskets]), self._recount.slice_of[baskets]
        odds = np.floor(2 * (np.log(chances) - log_misses[baskets])).astype(np.int64)
        tables = slices * (np.ptp(odds) + 1) + odds - odds.min()
        n = np.maximum(np.bincount(tables), 1)
        centred = scores[baskets] - (np.bincount(tables, scores[baskets]) / n)[tables]
        excess = (holds - chances) * centred
        expected_spread = chances * (1 - chances) * centred**2 * (n / np.maximum(n - 1, 1))[tables]
        total, *spreads = (
            self._by_slice(slices, terms) for terms in (excess, expected_spread, holds * excess**2)
        )
        return SliceLinks(total, np.max(spreads, axis=0))

    def _by_slice(self, slices: Ints, terms: Floats) -> Floats:
        return np.bincount(slices, terms, self._n_slices).astype(np.float64)

    def _holding(self, name: str) -> Bools:
        holds = np.zeros(self._n_baskets, np.bool_)
        holds[self._recount.baskets_with([name])] = True
        return holds

    @cached_property
    def _basket_rows(self) -> tuple[Ints, Ints]:
        """Each (basket, row) that has a mention."""
        keys = np.sort(self._recount.mention_baskets * 2**32 + self._recount.mention_rows)
        return np.divmod(keys[np.diff(keys, prepend=-1) > 0], 2**32)

    @property
    def row_count(self) -> int:
        return len(self._basket_rows[0])

    @property
    def _joins_rows(self) -> bool:
        return self.row_count > self._n_baskets

    @cached_property
    def _parts(self) -> _Parts:
        rows = self._recount.rows
        data, classes = rows.transactions, rows.classes
        is_public = np.array([label not in self._products for label in data.labels])
        public = np.bincount(data.cell_rows, is_public[data.items], len(data)).astype(np.int64)
        baskets, owners = self._basket_rows
        if not self._joins_rows:  # A secret product that was bought alone says nothing about partners.
            telling = ((public > 0) | (data.lengths > 1))[owners]
            baskets, owners = baskets[telling], owners[telling]
        sizes = _size_class(np.maximum(public[owners], 1)) * self._by_size
        slices = self._recount.slice_of[baskets]
        tables, table_slices = _tables(slices, classes.strata[owners], classes.kind[owners], sizes)
        table_of_basket = np.full(self._n_baskets, -1)
        table_of_basket[baskets] = tables
        return _Parts(
            baskets * 2**32 + owners, baskets, tables, np.bincount(tables), table_slices, table_of_basket
        )

    @cached_property
    def _basket_sizes(self) -> Ints:
        keys = np.sort(self._recount.mention_baskets * 2**32 + self._recount.mention_items)
        return np.bincount(keys[np.diff(keys, prepend=-1) > 0] // 2**32, minlength=self._n_baskets)

    @cached_property
    def _basket_strata(self) -> Ints:
        """That of its rows. The baskets whose rows differ in that, such as most customers, share another."""
        baskets, rows = self._basket_rows
        strata = self._recount.rows.classes.strata[rows] + 1
        found = np.zeros(self._n_baskets, np.int64)
        found[baskets] = strata
        found[baskets[found[baskets] != strata]] = 0
        return found


def _size_class(sizes: Ints) -> Ints:
    return np.floor(2 * np.log2(sizes + 1)).astype(np.int64)


def _tables(slices: Ints, *keys: Ints) -> tuple[Ints, Ints]:
    """A number for each combination of a slice and keys, and the slice of each such number."""
    combined = slices.astype(np.int64)
    for key in keys:
        combined = combined * (int(key.max(initial=0)) + 1) + key
    _, firsts, tables = np.unique(combined, return_index=True, return_inverse=True)
    return tables, slices[firsts]
