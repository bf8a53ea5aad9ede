"""Deals a product's lines out again at random, among like transactions. This needs no mining."""

from collections.abc import Iterator, Sequence

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, members, numbered
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.hiding.problem import Problem
from ruleveil.hiding.unlinking.bands import size_bands
from ruleveil.mining.product_links import public_sizes

_SWAP_TRIES = 8
_RARE = 0.1
_CROWD = 30


def deal(
    problem: Problem, products: Sequence[int], rng: np.random.Generator, *, spares: bool, lone_lines_too: bool
) -> Transactions:
    """The data with these products dealt. Where a line lands does not depend on where it was.

    With `spares`, it does in one way: the new transaction holds the same of the product's spared items.
    """
    data = problem.data
    if problem.frozen.all():
        return data
    if problem.swap_columns is None:
        return _Dealer(problem, products, rng).deal(spares, lone_lines_too)
    bands, settled = size_bands(problem, data.lengths), problem.protected.copy()
    for product in products:
        settled[product] = True
        data = _swap_product(data, product, bands, problem, settled, rng)
    return data


class _Dealer:
    def __init__(self, problem: Problem, products: Sequence[int], rng: np.random.Generator) -> None:
        self._problem, self._products, self._rng = problem, products, rng
        self._data = data = problem.data
        self._public = public_sizes(data, problem.products)
        self._bands = size_bands(problem, self._public)
        self._lifted = np.isin(data.items, products) & (self._bands >= 0)[data.cell_rows]

    def deal(self, spares: bool, lone_lines_too: bool) -> Transactions:
        data, lifted = self._data, self._lifted
        rows, items = data.cell_rows.copy(), data.items
        left = np.bincount(rows[~lifted], minlength=len(data))
        # A transaction with nothing but secret products keeps one line, so that it is not emptied.
        cells = self._rng.permutation(np.flatnonzero(lifted & (left == 0)[rows]))
        keepers = cells[np.unique(rows[cells], return_index=True)[1]]
        lifted[keepers] = False
        has_room = self._public > 0
        if lone_lines_too:
            self._shuffle_lone_lines(keepers, rows, left, has_room)
        order, starts = members(self._bands + 1, int(self._bands.max()) + 2)
        for product in self._products:
            kept_in = rows[keepers[items[keepers] == product]]
            cells = np.flatnonzero(lifted & (items == product))
            companies = self._companies(product) if spares else None
            by_band, firsts = members(self._bands[data.cell_rows[cells]], len(starts) - 2)
            for first, end in self._roomy_spans(firsts, starts[1:], order):
                lines, in_span = (
                    cells[by_band[firsts[first] : firsts[end]]],
                    order[starts[first + 1] : starts[end + 1]],
                )
                room = in_span[has_room[in_span]]
                if len(room) < len(lines):  # Where little else is sold, it may join other secret products.
                    room = np.setdiff1d(in_span, kept_in)
                rows[lines] = self._draw(room, rows[lines], companies)
        return Transactions.from_pairs(rows, items, data.labels, len(data))

    def _companies(self, product: int) -> Ints | None:
        """By row, a bit for each of the product's spared items that it holds. None if it has none."""
        data = self._data
        if not (spared := self._problem.spared.get(data.labels[product])):
            return None
        companies = np.zeros(len(data), np.int64)
        for bit, name in enumerate(spared):
            companies[data.supporters([data.ids[name]])] |= 1 << bit
        return companies

    def _draw(self, room: Ints, origins: Ints, companies: Ints | None) -> Ints:
        """A row for each line. It keeps its company only where that is a crowd to get lost in."""
        if companies is None:
            return self._rng.choice(room, len(origins), replace=False)
        offered = companies[room]
        wanted = companies[origins]
        size = int(companies.max()) + 1
        rows_of = np.bincount(offered, minlength=size)
        is_crowd = (rows_of >= _CROWD) & (np.bincount(wanted, minlength=size) <= _RARE * rows_of)
        pool_of = np.where(is_crowd, np.arange(size), -1)
        if np.count_nonzero(pool_of[wanted] < 0) > _RARE * np.count_nonzero(pool_of[offered] < 0):
            pool_of[:] = -1
        drawn = np.empty(len(origins), np.int64)
        for pool in np.unique(pool_of[wanted]).tolist():
            lines = np.flatnonzero(pool_of[wanted] == pool)
            drawn[lines] = self._rng.choice(room[pool_of[offered] == pool], len(lines), replace=False)
        return drawn

    def _roomy_spans(self, lines: Ints, rows: Ints, order: Ints) -> Iterator[tuple[int, int]]:
        """Ranges of bands to deal one product within. `lines` and `rows` are running totals over the bands.

        Where most of the largest baskets hold the product, its lines would land where they were. So such a
        band takes in smaller ones until the product is rare in it, or little commoner than elsewhere.
        """
        classes = numbered(self._problem.row_classes.move_classes[order[rows[:-1]]])
        rates = np.bincount(classes, np.diff(lines)) / np.bincount(classes, np.diff(rows))
        first = len(classes)
        for band in np.flatnonzero(np.diff(lines))[::-1].tolist():
            if band < first:
                first, end, most = band, band + 1, max(_RARE, 2 * rates[classes[band]])
                while (
                    first
                    and classes[first - 1] == classes[band]
                    and lines[end] - lines[first] > most * (rows[end] - rows[first])
                ):
                    first -= 1
                yield first, end

    def _shuffle_lone_lines(self, keepers: Ints, rows: Ints, left: Ints, has_room: Bools) -> None:
        """A line that stays alone would still show its customer. So it changes places with another lone item.

        That alters no rule among transactions.
        """
        data = self._data
        is_single = ((left == 1) & (self._public == 1) & (self._bands >= 0))[rows]
        singles = np.flatnonzero(is_single & ~self._lifted & ~self._problem.protected[data.items])
        cells = np.append(keepers, singles)
        order, starts = members(bands := numbered(self._bands[rows[cells]]), int(bands.max(initial=0)) + 1)
        for band in np.unique(bands[: len(keepers)]).tolist():
            pool = order[starts[band] : starts[band + 1]]
            own = pool[pool < len(keepers)]
            chosen = self._rng.choice(pool, len(own), replace=False)
            displaced, vacated = chosen[chosen >= len(keepers)], np.setdiff1d(own, chosen)
            new_rows, vacated_rows = rows[cells[chosen]], rows[cells[vacated]]
            rows[cells[own]], rows[cells[displaced]] = new_rows, vacated_rows
            has_room[vacated_rows], has_room[new_rows] = True, False


def _swap_product(
    data: Transactions, product: int, bands: Ints, problem: Problem, settled: Bools, rng: np.random.Generator
) -> Transactions:
    """Where rows keep their length, a row that gets the product gives an item of the same column back."""
    assert problem.swap_columns is not None
    in_column = (problem.swap_columns == problem.swap_columns[product])[data.items]
    offered = np.flatnonzero(in_column & ~settled[data.items])
    offers = np.bincount(data.cell_rows[offered], minlength=len(data))
    holds = np.zeros(len(data), np.bool_)
    holds[data.supporters([product])] = True
    is_blank = np.bincount(data.cell_rows[in_column], minlength=len(data)) == 0
    rows = np.flatnonzero((holds | (offers > 0) | is_blank) & (bands >= 0))
    shuffled = rows[np.lexsort([rng.random(len(rows)), bands[rows]])]
    rows = rows[np.argsort(bands[rows], kind="stable")]
    # The new holders are drawn afresh. A shuffle of the old ones could be run backwards.
    will_hold = holds.copy()
    will_hold[shuffled] = holds[rows[np.lexsort([holds[rows], bands[rows]])]]
    givers, takers = rows[(holds & ~will_hold)[rows]], shuffled[(will_hold & ~holds)[shuffled]]
    back, first_offers = np.full(len(takers), -1), np.cumsum(offers) - offers
    for _ in range(_SWAP_TRIES):
        open_ = np.flatnonzero((back < 0) & (offers[takers] > 0))
        items = data.items[offered[first_offers[takers[open_]] + rng.integers(offers[takers[open_]])]]
        back[open_] = np.where(data.find(givers[open_], items) < 0, items, -1)
    moves, swaps = (back >= 0) | is_blank[takers], back >= 0
    same = np.full(np.count_nonzero(moves), product)
    items = np.append(same, back[swaps])
    removed = np.column_stack([np.append(givers[moves], takers[swaps]), items])
    return Edits(removed, np.column_stack([np.append(takers[moves], givers[swaps]), items])).apply(data)
