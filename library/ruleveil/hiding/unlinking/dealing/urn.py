"""Draws a transaction for each line of a product, so that its buyers are as many and as loyal as they were.

A first purchase goes to a customer who has been dealt none, and a repeat to one who has been dealt about as
much. Of the true buyer only counts are read, never who it is. A wish that cannot be met leaves a figure
behind the truth, and the next lines make up for it.
"""

from typing import NamedTuple

from ruleveil._utils.arrays import Bools, Ints
from ruleveil._utils.jit import as_bool, as_int, kernel, kernel_part

BUYERS, VISITS, HOLDERS, REPEATERS = range(4)
"""A `Tally`'s figures: the range's customers and orders, the product's customers, and its loyal ones."""

# What it costs to miss each wish. The costs below `_VISIT` only choose among places that are good enough.
_NOWHERE, _NO_ROOM, _OFF_SHELF, _COMPANY, _HOLDER, _BUYER, _REPEATER, _VISIT = (
    1 << n for n in range(10, 2, -1)
)
_ALIKE, _ANY_SIZE = 0, 2
"""Where in a line's `spans` each begins."""
_CHOICES = 16
_MOST_TRIES = 4096
"""A shopper is sought among no more orders than this."""


class Tally(NamedTuple):
    """Who has bought a range so far, in truth or as dealt."""

    holds: Bools
    """By row, whether it has some of the range."""
    visits: Ints
    """By customer, the orders with the range."""
    purchases: Ints
    """By customer, the orders with the product that is being dealt."""
    figures: Ints


class Habits(NamedTuple):
    customers: Ints
    """By row, or -1. Empty if no habits are to be kept."""
    true: Tally
    dealt: Tally
    lone_visits: Ints
    """By customer, those of the dealt visits that stayed with a true buyer. They must attract no others."""
    lone_purchases: Ints


class Destinations(NamedTuple):
    """Where the lines of one product may go."""

    rows: Ints
    """Band by band."""
    bands: Ints
    """By row, as the next three are."""
    has_room: Bools
    on_shelf: Bools
    companies: Ints
    """A line should go to a row with the same number."""
    examples: Ints
    """By line, the row of a sale of its range, which its new row should be like."""
    spans: Ints
    """By line, where in `rows` those of like size start and end, and then all that it may go to."""


class _Wish(NamedTuple):
    company: int
    band: int
    has_customer: bool
    purchases: int
    """That the customer has been dealt of the product: none, one, or 2 for more."""
    is_new_buyer: bool
    is_new_visit: bool
    visits: int


@kernel
def draw(
    places: Destinations, habits: Habits, origins: Ints, taken: Bools, chances: Ints, drawn: Ints
) -> None:
    """Fill `drawn` with a row for each line, and count them in `habits` and `taken`.

    For each line, `origins` has the row that it leaves, and `chances` has four large random
    numbers.
    """
    for line in range(len(drawn)):
        wish = _wish_of(origins[line], places.examples[line], places, habits)
        row, cost = _best(places, habits, taken, wish, chances, line, as_int(_ALIKE))
        spans = places.spans
        if cost >= _VISIT and spans[line, 3] - spans[line, 2] > spans[line, 1] - spans[line, 0]:
            other, other_cost = _best(places, habits, taken, wish, chances, line, as_int(_ANY_SIZE))
            if other_cost // _VISIT < cost // _VISIT:
                row = other
        drawn[line] = row
        taken[row] = True
        if wish.has_customer and habits.customers[row] >= 0:
            _count_visit(habits.dealt, row, habits.customers[row])
            _count_purchase(habits.dealt, habits.customers[row])


@kernel_part
def _wish_of(origin: int, example: int, places: Destinations, habits: Habits) -> _Wish:
    """Counts the true sale, and asks for what the dealt figures then lack."""
    company = as_int(places.companies[example])
    band = as_int(places.bands[example])
    if not len(habits.customers) or min(habits.customers[origin], habits.customers[example]) < 0:
        no = as_bool(False)
        return _Wish(company, band, no, as_int(0), no, no, as_int(0))
    true = habits.true.figures
    dealt = habits.dealt.figures
    _count_purchase(habits.true, habits.customers[origin])
    buyer = habits.customers[example]
    visits = as_int(habits.true.visits[buyer])
    _count_visit(habits.true, example, buyer)
    purchases = 2
    if true[HOLDERS] > dealt[HOLDERS]:
        purchases = 0
    elif true[REPEATERS] > dealt[REPEATERS]:
        purchases = 1
    is_new_buyer = purchases == 0 and true[BUYERS] > dealt[BUYERS]
    is_new_visit = is_new_buyer or true[VISITS] > dealt[VISITS]
    return _Wish(company, band, as_bool(True), purchases, is_new_buyer, is_new_visit, visits)


@kernel_part
def _count_visit(tally: Tally, row: int, customer: int) -> None:
    if not tally.holds[row]:
        tally.holds[row] = True
        tally.figures[VISITS] += 1
        tally.figures[BUYERS] += tally.visits[customer] == 0
        tally.visits[customer] += 1


@kernel_part
def _count_purchase(tally: Tally, customer: int) -> None:
    tally.figures[HOLDERS] += tally.purchases[customer] == 0
    tally.figures[REPEATERS] += tally.purchases[customer] == 1
    tally.purchases[customer] += 1


@kernel_part
def _best(
    places: Destinations, habits: Habits, taken: Bools, wish: _Wish, chances: Ints, line: int, span: int
) -> tuple[int, int]:
    """The row that costs least, and its cost. A random start and stride visit each row of the span once."""
    start = places.spans[line, span]
    size = places.spans[line, span + 1] - start
    place = chances[line, span] % size
    stride = 1 + chances[line, span + 1] % size
    while _common_divisor(stride, size) > 1:
        stride -= 1
    best = -1
    least = _NOWHERE
    choices = 0
    for tries in range(size):
        row = places.rows[start + place]
        place += stride
        place -= size * (place >= size)
        if taken[row]:
            continue
        cost = _cost(places, habits, wish, row, span == _ANY_SIZE)
        if cost < least:
            best = row
            least = cost
        choices += cost < _VISIT
        if not least or choices == _CHOICES or (tries >= _MOST_TRIES and least < _COMPANY):
            break
    return best, least


@kernel_part
def _cost(places: Destinations, habits: Habits, wish: _Wish, row: int, by_size: bool) -> int:
    cost = _NO_ROOM * (not places.has_room[row]) + _OFF_SHELF * (not places.on_shelf[row])
    cost += _COMPANY * (places.companies[row] != wish.company)
    distance = abs(places.bands[row] - wish.band) if by_size else 0
    if wish.has_customer:
        customer = habits.customers[row]
        if customer < 0:
            return int(cost + _HOLDER)
        purchases = min(habits.dealt.purchases[customer] - habits.lone_purchases[customer], 2)
        visits = habits.dealt.visits[customer] - habits.lone_visits[customer]
        cost += _HOLDER * ((purchases == 0) != (wish.purchases == 0))
        cost += _BUYER * ((visits == 0) != wish.is_new_buyer)
        cost += _REPEATER * (purchases != wish.purchases)
        cost += _VISIT * (habits.dealt.holds[row] == wish.is_new_visit)
        if not (by_size or wish.is_new_buyer):
            distance = _doublings(max(visits, 1), max(wish.visits, 1))
    return int(cost + min(distance, _VISIT - 1))


@kernel_part
def _doublings(a: int, b: int) -> int:
    """How often the smaller of two counts can be doubled without passing the larger."""
    small = 2 * min(a, b)
    count = 0
    while small <= max(a, b):
        small *= 2
        count += 1
    return count


@kernel_part
def _common_divisor(a: int, b: int) -> int:
    while b:
        rest = a % b
        a = b
        b = rest
    return a
