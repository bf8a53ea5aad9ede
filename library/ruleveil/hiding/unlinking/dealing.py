"""Deals a product's lines out again at random, among like transactions. This needs no mining."""

import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ruleveil._utils.arrays import Ints, members, numbered, offsets
from ruleveil._utils.threads import in_threads
from ruleveil.edits import Edits
from ruleveil.hiding.problem import Problem
from ruleveil.hiding.unlinking.bands import size_bands
from ruleveil.hiding.unlinking.deal_tests import DealTest
from ruleveil.hiding.unlinking.swapping import swap_product
from ruleveil.mining.product_links import public_sizes

_DRAWS, _SPARING_DRAWS = 16, 10
_RARE = 0.1
_CROWD = 30


def deal(
    problem: Problem,
    products: Sequence[int],
    rng: np.random.Generator,
    test_of: Callable[[int], DealTest],
    *,
    spares: bool,
    lone_lines_too: bool,
) -> Edits:
    """The edits that deal these products. Where a line lands does not depend on where it was.

    With `spares`, it does in one way: the new transaction holds the same of the product's spared items.
    """
    data = problem.data
    if problem.frozen.all():
        return Edits()
    if problem.swap_columns is None:
        return _Dealer(problem, products, rng).deal(test_of, spares=spares, lone_lines_too=lone_lines_too)
    bands, settled = size_bands(problem, data.lengths), problem.protected.copy()
    for product in products:
        settled[product] = True
        data = swap_product(data, product, bands, problem, settled, rng)
    return Edits.between(problem.data, data)


class _Dealer:
    def __init__(self, problem: Problem, products: Sequence[int], rng: np.random.Generator) -> None:
        self._problem, self._products, self._rng = problem, products, rng
        self._data = problem.data
        self._public = public_sizes(problem.data, problem.products)
        self._bands = size_bands(problem, self._public)
        self._has_room = self._public > 0
        order, starts = members(self._bands + 1, int(self._bands.max()) + 2)
        self._rows, self._band_starts = order, starts[1:]
        self._move_classes = numbered(problem.row_classes.move_classes[order[starts[1:-1]]])
        """By band."""

    def deal(self, test_of: Callable[[int], DealTest], *, spares: bool, lone_lines_too: bool) -> Edits:
        data = self._data
        cells = data.cells_with(self._products)
        cells = cells[self._bands[data.cell_rows[cells]] >= 0]
        left = data.lengths - np.bincount(data.cell_rows[cells], minlength=len(data))
        # A transaction with nothing but secret products keeps one line, so that it is not emptied.
        offered = self._rng.permutation(cells[left[data.cell_rows[cells]] == 0])
        keepers = offered[np.unique(data.cell_rows[offered], return_index=True)[1]]
        lone, homes = (
            self._shuffled_lone_lines(keepers, left) if lone_lines_too else (keepers, data.cell_rows[keepers])
        )
        lifted = np.setdiff1d(cells, keepers, assume_unique=True)
        order, starts = members(data.items[lifted], len(data.labels))
        rooms = self._rows[self._has_room[self._rows]]
        room_starts = offsets(self._has_room[self._rows].view(np.int8))[self._band_starts]

        def dealt(task: tuple[int, np.random.Generator]) -> Edits:
            product, rng = task
            origins = data.cell_rows[lifted[order[starts[product] : starts[product + 1]]]]
            is_own = data.items[lone] == product
            pools = list(self._pools(origins, rooms, room_starts, homes[is_own]))
            before = np.append(origins, data.cell_rows[lone[is_own]])
            trial = test_of(product)
            companies = self._companies(product) if spares else None
            best, fewest = origins, math.inf
            for number in range(_DRAWS):
                draws = (
                    _draw(room, lines, companies if number < _SPARING_DRAWS else None, rng)
                    for lines, room in pools
                )
                drawn = np.concatenate([origins[:0], *draws])
                if (failures := trial(before, np.append(drawn, homes[is_own]))) < fewest:
                    best, fewest = drawn, failures
                # With many failures even in the best draw, no draw will have none.
                if not fewest or fewest > (_DRAWS - number) // 2:
                    break
            items = np.full(len(origins), product)
            return Edits(np.column_stack([origins, items]), np.column_stack([best, items]))

        each = list(in_threads(dealt, zip(self._products, self._rng.spawn(len(self._products)), strict=True)))
        lifts = Edits(np.concatenate([data.pairs(lone), *(edits.removed for edits in each)]))
        landings = np.concatenate(
            [np.column_stack([homes, data.items[lone]]), *(edits.added for edits in each)]
        )
        return lifts.followed_by(Edits(added=landings))

    def _pools(
        self, origins: Ints, rooms: Ints, room_starts: Ints, kept_in: Ints
    ) -> Iterator[tuple[Ints, Ints]]:
        """The rows that some lines of one product leave, with the rows that they may go to."""
        by_band, firsts = members(self._bands[origins], len(self._band_starts) - 1)
        for first, end in self._roomy_spans(firsts):
            lines = origins[by_band[firsts[first] : firsts[end]]]
            room = rooms[room_starts[first] : room_starts[end]]
            if len(room) < len(lines):  # Where little else is sold, it may join other secret products.
                room = np.setdiff1d(self._rows[self._band_starts[first] : self._band_starts[end]], kept_in)
            yield lines, room

    def _companies(self, product: int) -> Ints | None:
        """By row, a bit for each of the product's spared items that it holds. None if it has none."""
        data = self._data
        if not (spared := self._problem.spared.get(data.labels[product])):
            return None
        companies = np.zeros(len(data), np.int16)
        for bit, name in enumerate(spared):
            companies[data.supporters([data.ids[name]])] |= 1 << bit
        return companies

    def _roomy_spans(self, lines: Ints) -> Iterator[tuple[int, int]]:
        """Ranges of bands to deal one product within. `lines` is its running total over the bands.

        Where most of the largest baskets hold the product, its lines would land where they were. So such a
        band takes in smaller ones until the product is rare in it, or little commoner than elsewhere.
        """
        classes, rows = self._move_classes, self._band_starts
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

    def _shuffled_lone_lines(self, keepers: Ints, left: Ints) -> tuple[Ints, Ints]:
        """A line that stays alone would still show its customer. So it changes places with another lone item.

        That alters no rule among transactions. Returns the cells that are alone, and the new row of each.
        """
        data = self._data
        candidates = data.cells_of(np.flatnonzero((left == 1) & (self._public == 1) & (self._bands >= 0)))
        items = data.items[candidates]
        cells = np.append(
            keepers, candidates[~np.isin(items, self._products) & ~self._problem.protected[items]]
        )
        rows = data.cell_rows[cells]
        order, starts = members(bands := numbered(self._bands[rows]), int(bands.max(initial=0)) + 1)
        for band in np.unique(bands[: len(keepers)]).tolist():
            pool = order[starts[band] : starts[band + 1]]
            own = pool[pool < len(keepers)]
            chosen = self._rng.choice(pool, len(own), replace=False)
            displaced, vacated = chosen[chosen >= len(keepers)], np.setdiff1d(own, chosen)
            new_rows, vacated_rows = rows[chosen], rows[vacated]
            rows[own], rows[displaced] = new_rows, vacated_rows
            self._has_room[vacated_rows], self._has_room[new_rows] = True, False
        return cells, rows


def _draw(room: Ints, origins: Ints, companies: Ints | None, rng: np.random.Generator) -> Ints:
    """A row for each line. It keeps its company only where that is a crowd to get lost in."""
    if companies is None:
        return rng.choice(room, len(origins), replace=False)
    offered = companies[room]
    wanted = companies[origins]
    size = int(max(offered.max(), wanted.max())) + 1
    rows_of = np.bincount(offered, minlength=size)
    is_crowd = (rows_of >= _CROWD) & (np.bincount(wanted, minlength=size) <= _RARE * rows_of)
    pool_of = np.where(is_crowd, np.arange(size), -1).astype(np.int16)
    if np.count_nonzero(pool_of[wanted] < 0) > _RARE * rows_of[pool_of < 0].sum():
        pool_of[:] = -1
    drawn, room_pools = np.empty(len(origins), np.int64), pool_of.take(offered)
    for pool in np.unique(pool_of[wanted]).tolist():
        lines = np.flatnonzero(pool_of[wanted] == pool)
        drawn[lines] = rng.choice(room[room_pools == pool], len(lines), replace=False)
    return drawn
