"""Lifts the products' lines, and draws new places for them until a deal passes its test."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, members, numbered, sorted_order
from ruleveil._utils.threads import in_threads
from ruleveil.edits import Edits
from ruleveil.hiding.market import Shoppers
from ruleveil.hiding.problem import Problem
from ruleveil.hiding.shoppers import rows_by_product
from ruleveil.hiding.unlinking.bands import size_bands
from ruleveil.hiding.unlinking.deal_tests import DealTest
from ruleveil.hiding.unlinking.dealing.destinations import Crowds
from ruleveil.hiding.unlinking.dealing.habits import RangeHabits, no_habits
from ruleveil.hiding.unlinking.dealing.urn import draw
from ruleveil.hiding.unlinking.swapping import swap_product
from ruleveil.mining.bands import dealing_room
from ruleveil.mining.product_links import public_sizes

_DRAWS, _SPARING_DRAWS = 16, 10


@dataclass(frozen=True)
class Care:
    """What a deal keeps besides the totals."""

    spares: bool
    """A line's new transaction holds the same of the product's spared items."""
    shelves: bool
    """No line goes to a day before its launch, or to a store that does not sell it."""
    shoppers: bool
    """The buyers stay as many and as loyal."""
    lone_lines: bool
    """A line that is alone in its transaction stays there, so that no other item has to move."""


def deal(
    problem: Problem,
    products: Sequence[int],
    rng: np.random.Generator,
    test_of: Callable[[int], DealTest],
    care: Care,
) -> Edits:
    """The edits that deal these products. Where a line lands depends on nothing but what `care` keeps."""
    data = problem.data
    if problem.frozen.all():
        return Edits()
    if problem.swap_columns is None:
        return _Dealer(problem, products, rng, test_of, care).deal()
    bands, settled = size_bands(problem, data.lengths), problem.protected.copy()
    for product in products:
        settled[product] = True
        data = swap_product(data, product, bands, problem, settled, rng)
    return Edits.between(problem.data, data)


class _Dealer:
    def __init__(
        self,
        problem: Problem,
        products: Sequence[int],
        rng: np.random.Generator,
        test_of: Callable[[int], DealTest],
        care: Care,
    ) -> None:
        self._problem = problem
        self._products = products
        self._rng = rng
        self._test_of = test_of
        self._care = care
        self._data = data = problem.data
        self._shoppers = problem.shoppers if care.shoppers else None
        self._public = public_sizes(data, problem.products)
        room = dealing_room(int(np.count_nonzero(~problem.frozen)))
        self._bands = size_bands(problem, self._public, room=room)
        self._has_room = self._public > 0
        cells = data.cells_with(products)
        cells = cells[self._bands[data.cell_rows[cells]] >= 0]
        left = data.lengths - np.bincount(data.cell_rows[cells], minlength=len(data))
        # A transaction with nothing but secret products keeps one line, so that it is not emptied.
        offered = rng.permutation(cells[left[data.cell_rows[cells]] == 0])
        keepers = offered[np.unique(data.cell_rows[offered], return_index=True)[1]]
        self._lone: Ints = keepers
        self._lone_homes: Ints = data.cell_rows[keepers]
        if not care.lone_lines:
            self._lone, self._lone_homes = self._shuffled_lone_lines(keepers, left)
        lifted = np.setdiff1d(cells, keepers, assume_unique=True)
        order, self._origin_starts = members(data.items[lifted], len(data.labels))
        self._origins = data.cell_rows[lifted[order]].astype(np.int64)
        self._crowds = Crowds(problem, self._bands, self._has_room)

    def deal(self) -> Edits:
        data = self._data
        ranges = self._ranges()
        tasks = zip(ranges, self._rng.spawn(len(ranges)), strict=True)
        each = [edits for dealt in in_threads(lambda task: self._deal_range(*task), tasks) for edits in dealt]
        lifts = Edits(np.concatenate([data.pairs(self._lone), *(edits.removed for edits in each)]))
        lone_landings = np.column_stack([self._lone_homes, data.items[self._lone]])
        return lifts.followed_by(
            Edits(added=np.concatenate([lone_landings, *(edits.added for edits in each)]))
        )

    def _ranges(self) -> list[frozenset[str]]:
        """Those with a product to deal. A product that is in none is a range by itself."""
        names = self._data.names(self._products)
        shared = self._shoppers.ranges if self._shoppers else ()
        range_of = {name: each for each in shared for name in each}
        return list(dict.fromkeys(range_of.get(name, frozenset([name])) for name in names))

    def _deal_range(self, names: frozenset[str], rng: np.random.Generator) -> list[Edits]:
        """Best sellers go first: they have the most repeats to place, and the rest can join their orders."""
        data = self._data
        products = [product for product in self._products if data.labels[product] in names]
        products.sort(key=lambda product: -len(self._origins_of(product)))
        habits = self._habits(names, self._shoppers) if self._shoppers else None
        examples = self._examples(products, rng)
        return [self._deal_product(*each, habits, rng) for each in zip(products, examples, strict=True)]

    def _examples(self, products: Sequence[int], rng: np.random.Generator) -> list[Ints]:
        """For each line of these products, the row of any of their lines in its class, each taken once.

        The size of a line's new order, and whether that or its buyer is new to the range, follow the example.
        If they followed the line itself, two products that met would meet again.
        """
        origins = [self._origins_of(product) for product in products]
        rows = np.concatenate(origins)
        if len(products) > 1:
            classes = self._problem.row_classes.move_classes[rows]
            shuffled = rng.permutation(len(rows))
            rows[sorted_order(classes)] = rows[shuffled[sorted_order(classes[shuffled])]]
        return np.split(rows, np.cumsum([len(each) for each in origins[:-1]], dtype=np.int64))

    def _deal_product(
        self, product: int, examples: Ints, of_range: RangeHabits | None, rng: np.random.Generator
    ) -> Edits:
        name = self._data.labels[product]
        shelves = self._problem.shelves
        origins = self._origins_of(product)
        order = rng.permutation(len(origins))
        if shelves:  # In order of time, so that buyers come and return when the true ones did.
            order = order[np.argsort(shelves.days[origins[order]], kind="stable")]
        origins = origins[order]
        examples = examples[order]
        plain = self._crowds.destinations(name, examples, shelves if self._care.shelves else None)
        sparing = self._crowds.sparing(name, plain) if self._care.spares else plain
        lone_origins, lone_homes = self._lone_rows(product)
        before = np.append(origins, lone_origins)
        trial = self._test_of(product)
        best = origins
        fewest = math.inf
        for number in range(_DRAWS):
            habits = of_range.for_a_draw(name) if of_range else no_habits()
            taken = np.zeros(len(self._data), np.bool_)
            taken[lone_homes] = True
            drawn = np.empty_like(origins)
            chances = rng.integers(2**62, size=(len(origins), 4))
            draw(sparing if number < _SPARING_DRAWS else plain, habits, origins, taken, chances, drawn)
            if (failures := trial(before, np.append(drawn, lone_homes))) < fewest:
                best = drawn
                best_habits = habits
                fewest = failures
            # With many failures even in the best draw, no draw will have none.
            if not fewest or fewest > (_DRAWS - number) // 2:
                break
        if of_range:
            of_range.keep(best_habits)
        items = np.full(len(origins), product)
        return Edits(np.column_stack([origins, items]), np.column_stack([best, items]))

    def _origins_of(self, product: int) -> Ints:
        return self._origins[self._origin_starts[product] : self._origin_starts[product + 1]]

    def _lone_rows(self, product: int) -> tuple[Ints, Ints]:
        """Where the product's lone lines are, and where they will be."""
        is_own = self._data.items[self._lone] == product
        return self._data.cell_rows[self._lone[is_own]], self._lone_homes[is_own]

    def _habits(self, names: frozenset[str], shoppers: Shoppers) -> RangeHabits:
        """From the range's lines that this deal does not lift. A row that may be edited counts as true."""
        data = self._data
        moving = set(data.names(self._products))
        true = {}
        dealt = {}
        for name in names:
            rows = self._holders[name]
            is_fixed = self._problem.frozen[rows]
            was, now = self._lone_rows(data.ids[name]) if name in moving else [rows[~is_fixed]] * 2
            true[name] = np.append(shoppers.bought[name], was)
            dealt[name] = np.concatenate([rows[is_fixed], now, shoppers.sent[name]])
        return RangeHabits(shoppers.customers, self._is_lone, true, dealt)

    @cached_property
    def _holders(self) -> dict[str, Ints]:
        return rows_by_product(self._data, list(self._problem.products))

    @cached_property
    def _is_lone(self) -> Bools:
        """By row, with those of earlier releases."""
        earlier = self._problem.earlier
        of_earlier = [public_sizes(earlier, self._problem.products)] if earlier else []
        return np.concatenate([self._public, *of_earlier]) == 0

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
