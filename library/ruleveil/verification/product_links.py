"""The verifier's own count of a product's link. It repeats the hiders' arithmetic on purpose.

Lines are dealt within a part, so each part is tested against its own deal, and the terms add up.
"""

from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ruleveil._utils.arrays import Bools, Floats, Ints
from ruleveil.core.conditions import UnlinkedProduct
from ruleveil.core.parts import Part
from ruleveil.verification.recount import Lens, Recount
from ruleveil.verification.rule_links import size_class


def product_terms(
    part: Part,
    lens: Lens,
    condition: UnlinkedProduct,
    products: frozenset[str],
    by_size: bool,
    before: int | None,
) -> Floats:
    """By slice: the excess, its variance by chance, and as observed. Only lines sent `before` count."""
    rows = None if before is None else part.rows.classes.release < before
    return part.derived(_Deal, lens, products, by_size).terms(condition.product, condition.partners, rows)


class _Shares(NamedTuple):
    """Each (basket, row) that counts for a product's link, and the table of like rows that it is in."""

    keys: Ints
    """Ascending."""
    baskets: Ints
    tables: Ints
    table_sizes: Ints
    table_slices: Ints
    table_of_basket: Ints
    """Where no basket has several rows. -1 for one that does not count."""


class _Deal:
    def __init__(self, part: Part, lens: Lens, products: frozenset[str], by_size: bool) -> None:
        self._recount, self._products, self._by_size = part.derived(Recount, lens), products, by_size
        self._n_baskets, self._n_slices = len(self._recount.slice_of), len(lens.slices)

    def terms(self, product: str, partners: Collection[str], rows: Bools | None) -> Floats:
        """Against dealing the product's lines at random among like rows. Only its lines on `rows` count."""
        recount, shares = self._recount, self._shares
        mentions = recount.mentions_of(product)
        if rows is not None:
            mentions = mentions[rows[recount.mention_rows[mentions]]]
        keys = np.unique(recount.mention_baskets[mentions] * 2**32 + recount.mention_rows[mentions])
        places = np.searchsorted(shares.keys, keys)
        holding = (
            places[shares.keys[np.minimum(places, len(shares.keys) - 1)] == keys]
            if len(shares.keys)
            else places[:0]
        )
        if not (len(holding) and partners):
            return np.zeros((3, self._n_slices))
        met = np.concatenate([recount.baskets_with([name]) for name in partners])
        scores = np.bincount(met, minlength=self._n_baskets)
        rates = np.bincount(shares.tables[holding], minlength=len(shares.table_sizes)) / shares.table_sizes
        if self._joins_rows:
            return self._link_in_groups(holding, rates, scores)
        # Each basket is one row, so the sums over a table need only its baskets that hold a partner.
        met = met[shares.table_of_basket[met] >= 0]
        n, tables = shares.table_sizes, shares.tables[holding]
        means, squares = (
            np.bincount(shares.table_of_basket[met], weights, len(n)) / n for weights in (None, scores[met])
        )
        centred = scores[shares.baskets[holding]] - means[tables]
        expected_spread = rates * (1 - rates) * (squares - means**2) * n * n / np.maximum(n - 1, 1)
        spreads = (
            self._by_slice(shares.table_slices, expected_spread),
            self._by_slice(shares.table_slices[tables], ((1 - rates[tables]) * centred) ** 2),
        )
        return np.array([self._by_slice(shares.table_slices[tables], centred), *spreads])

    def _link_in_groups(self, holding: Ints, rates: Floats, scores: Ints) -> Floats:
        """A basket of several rows is compared with those that had about the same odds of the product."""
        shares = self._shares
        log_misses = np.bincount(shares.baskets, np.log1p(-np.minimum(rates, 1 - 1e-9))[shares.tables])
        baskets = np.flatnonzero(log_misses < 0)
        holds = np.zeros(len(baskets))
        holds[np.searchsorted(baskets, shares.baskets[holding])] = 1
        chances, slices = -np.expm1(log_misses[baskets]), self._recount.slice_of[baskets]
        odds = np.floor(2 * (np.log(chances) - log_misses[baskets])).astype(np.int64)
        tables = slices * (np.ptp(odds) + 1) + odds - odds.min()
        n = np.maximum(np.bincount(tables), 1)
        centred = scores[baskets] - (np.bincount(tables, scores[baskets]) / n)[tables]
        excess = (holds - chances) * centred
        expected_spread = chances * (1 - chances) * centred**2 * (n / np.maximum(n - 1, 1))[tables]
        return np.array(
            [self._by_slice(slices, each) for each in (excess, expected_spread, holds * excess**2)]
        )

    def _by_slice(self, slices: Ints, terms: Floats) -> Floats:
        return np.bincount(slices, terms, self._n_slices).astype(np.float64)

    @property
    def _joins_rows(self) -> bool:
        return len(self._recount.basket_rows[0]) > self._n_baskets

    @cached_property
    def _shares(self) -> _Shares:
        rows = self._recount.rows
        data, classes = rows.transactions, rows.classes
        is_public = np.ones(len(data.labels), np.bool_)
        is_public[[data.ids[name] for name in self._products if name in data.ids]] = False
        public = np.bincount(data.cell_rows, is_public[data.items], len(data)).astype(np.int64)
        baskets, owners = self._recount.basket_rows
        if not self._joins_rows:  # A secret product that was bought alone says nothing about partners.
            telling = ((public > 0) | (data.lengths > 1))[owners]
            baskets, owners = baskets[telling], owners[telling]
        sizes = size_class(np.maximum(public[owners], 1)) * self._by_size
        slices = self._recount.slice_of[baskets]
        tables, table_slices = _tables(slices, classes.strata[owners], classes.kind[owners], sizes)
        table_of_basket = np.full(self._n_baskets, -1)
        table_of_basket[baskets] = tables
        return _Shares(
            baskets * 2**32 + owners, baskets, tables, np.bincount(tables), table_slices, table_of_basket
        )


def _tables(slices: Ints, *keys: Ints) -> tuple[Ints, Ints]:
    """A number for each combination of a slice and keys, and the slice of each such number."""
    combined = slices.astype(np.int64)
    for key in keys:
        combined = combined * (int(key.max(initial=0)) + 1) + key
    _, firsts, tables = np.unique(combined, return_index=True, return_inverse=True)
    return tables, slices[firsts]
