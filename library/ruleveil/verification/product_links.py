"""The verifier's own count of a product's link. It repeats the hiders' arithmetic on purpose."""

from collections.abc import Collection
from functools import cached_property

import numpy as np

from ruleveil._utils.arrays import Bools, Floats, Ints, counted, members, numbered, positions, sums_by
from ruleveil.verification.recount import Recount, size_class, without_repeats
from ruleveil.verification.rule_links import SliceLinks


class Deal:
    """Tests a product in one view, against dealing its lines at random among like rows.

    A *share* is a row's part in a basket, and a *table* has the shares of like rows in one slice.
    """

    def __init__(self, recount: Recount, products: frozenset[str], *, by_size: bool) -> None:
        self._recount, self._joins_rows = recount, recount.joins_rows
        self._baskets, rows, self._unit_shares = recount.basket_rows
        classes, lengths = recount.file.rows.classes, recount.file.lengths[rows]
        public = recount.file.sizes_without(products)[rows]
        slices = recount.slice_of[self._baskets]
        sizes = size_class(np.maximum(public, 1)) * by_size
        self._tables = numbered(slices, classes.strata[rows], classes.kind[rows], sizes)
        count = int(self._tables.max(initial=-1)) + 1
        self._table_slices = np.zeros(count + 1, np.int64)
        self._table_slices[self._tables] = slices
        if not self._joins_rows:  # A secret product that was bought alone says nothing about partners.
            self._tables[(public == 0) & (lengths < 2)] = count
        self._table_sizes = np.maximum(np.bincount(self._tables, minlength=count + 1), 1)
        self._basket_tables = np.zeros(len(recount.slice_of), np.int32)
        self._basket_tables[self._baskets] = self._tables

    def link(self, product: str, partners: Collection[str], rows: Bools | None = None) -> SliceLinks:
        """If `rows` are given, only the product's lines on those count."""
        recount = self._recount
        holding = without_repeats(self._unit_shares[recount.units_with(product, rows)])
        holding = holding[self._tables[holding] < len(self._table_sizes) - 1]
        if not (len(holding) and partners):
            return SliceLinks(*np.zeros((2, len(recount.slices))))
        met = np.concatenate([recount.baskets_with([name]) for name in partners])
        rates = np.bincount(self._tables[holding], minlength=len(self._table_sizes)) / self._table_sizes
        excess, by_chance, observed = (self._in_groups if self._joins_rows else self._in_rows)(
            holding, rates, met
        )
        return SliceLinks(excess, np.maximum(by_chance, observed))

    def _in_rows(self, holding: Ints, rates: Floats, met: Ints) -> list[Floats]:
        """By slice: the excess, its variance by chance, and as observed.

        Each basket is one row, so the sums over a table need only its baskets that hold a partner.
        """
        n, tables = self._table_sizes, self._tables[holding]
        scoring, scores = counted(met)
        met_tables, met_scores = self._basket_tables[scoring], scores.astype(np.float64)
        means, squares = (np.bincount(met_tables, each, len(n)) / n for each in (met_scores, met_scores**2))
        centred = np.append(scores, 0)[positions(scoring, self._baskets[holding])] - means[tables]
        by_chance = rates * (1 - rates) * (squares - means**2) * n * n / np.maximum(n - 1, 1)
        slices = self._table_slices[tables]
        return [
            self._by_slice(slices, centred),
            self._by_slice(self._table_slices, by_chance),
            self._by_slice(slices, ((1 - rates[tables]) * centred) ** 2),
        ]

    def _in_groups(self, holding: Ints, rates: Floats, met: Ints) -> list[Floats]:
        """The same where a basket has several rows. It is compared with those of about the same odds."""
        scores = np.bincount(met, minlength=len(self._recount.slice_of))
        tables, firsts = self._tables_by_basket
        log_misses = np.add.reduceat(np.log1p(-np.minimum(rates, 1 - 1e-9)).take(tables), firsts)
        baskets = np.flatnonzero(log_misses < 0)
        holds = np.zeros(len(baskets))
        holds[np.searchsorted(baskets, self._baskets[holding])] = 1
        chances, slices = -np.expm1(log_misses[baskets]), self._recount.slice_of[baskets]
        odds = np.floor(2 * (np.log(chances) - log_misses[baskets])).astype(np.int64)
        tables = slices * (np.ptp(odds) + 1) + odds - odds.min()
        n = np.maximum(np.bincount(tables), 1)
        centred = scores[baskets] - (np.bincount(tables, scores[baskets]) / n)[tables]
        excess = (holds - chances) * centred
        by_chance = chances * (1 - chances) * centred**2 * (n / np.maximum(n - 1, 1))[tables]
        return [self._by_slice(slices, each) for each in (excess, by_chance, excess**2)]

    @cached_property
    def _tables_by_basket(self) -> tuple[Ints, Ints]:
        """The table of each share, basket by basket, and where each basket's begin."""
        order, starts = members(self._baskets, len(self._recount.slice_of))
        return self._tables[order], starts[:-1]

    def _by_slice(self, slices: Ints, terms: Floats) -> Floats:
        return sums_by(slices, terms, len(self._recount.slices))
