"""What the lines of an order have in common, such as the currency, and must still have after they move."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

import numpy as np

from ruleveil._utils.arrays import Floats, Ints, counts_of, gathered, numbered, sums_by
from ruleveil.formats.evidence.facets import misfits
from ruleveil.formats.lines import Lines
from ruleveil.formats.rewriting.formula_search import few_rates
from ruleveil.formats.roles.draft import Draft
from ruleveil.formats.roles.levels import follows_item
from ruleveil.formats.roles.sales import CENT, Sales, unit_prices
from ruleveil.formats.roles.table import OF_SALES, Bound

_ROOM = 20
_MOSTLY = 0.9
_EXPLAINED = 0.2

Classes = Callable[[Lines], Ints]
"""Gives a number for each order."""


def find_bounds(draft: Draft) -> list[Bound]:
    """The draft's strata get each bound's classes, and tell sales from returns and from gifts."""
    sample, bounds = draft.sample, []
    for name in draft.sales.values():
        sums = sums_by(sample.orders, np.nan_to_num(sample[name].numbers), sample.count)
        draft.strata = numbered(draft.strata, np.sign(sums).astype(np.int64) + 1)
    for name, classes, shown_by in _candidates(draft):
        draft.strata = numbered(draft.strata, classes(sample))
        bounds.append(Bound(name, cache(partial(classes, draft.whole)), shown_by))
    return bounds


def _candidates(draft: Draft) -> Iterator[tuple[str, Classes, Sequence[str] | None]]:
    sample, plans, sales = draft.sample, draft.plans, draft.sales
    for name, plan in plans.items():
        if plan.role == "currency" and not plan.is_constant:
            yield name, partial(_values, name), None
    money = sales.get("price") or sales.get("amount")
    if money and _currency_signs(money, sample).any():
        yield "currency", partial(_currency_signs, money), None
    numbers = [name for name in draft.still_open(per_line=True) if plans[name].holds_numbers]
    amounts = [name for name in numbers if name != sales.get("quantity")]
    for name in [*filter(None, [draft.named("store")]), *draft.still_open(per_line=False)]:
        if name in draft.dates or not _has_room(draft, codes := _values(name, sample)):
            continue
        if money and _sets_prices(draft, codes):
            yield name, partial(_values, name), amounts
        elif follows_item(name, sample):  # Such as the vendor in a marketplace.
            yield name, partial(_values, name), [name]
    if (rates := _discount_rates(draft)) and _has_room(draft, _rate_classes(sales, rates, sample)):
        yield "rate of discount", partial(_rate_classes, sales, rates), amounts


def _values(name: str, lines: Lines) -> Ints:
    return lines.stated(name).codes


def _currency_signs(name: str, lines: Lines) -> Ints:
    """All 0 unless the amounts are written with several."""
    cells = lines.stated(name)
    codes, signs = cells.values.without(r"[\d\pZ.,'()+-]").encoded()
    has_several = len(set(signs.take(codes[np.isfinite(cells.numbers_by_code)])) - {""}) > 1
    return gathered(codes * has_several, cells.codes)


def _has_room(draft: Draft, codes: Ints) -> bool:
    """Whether there are several classes, and most orders would still be among enough others in the file."""
    counts = counts_of(codes)
    in_the_file = (counts - 1) * draft.whole.count / len(codes) + 1
    return bool(np.count_nonzero(counts) > 1 and np.mean(in_the_file[codes] >= _ROOM) >= 0.75)


def _sets_prices(draft: Draft, codes: Ints) -> bool:
    """Whether each class has a price list of its own."""
    sample = draft.sample
    prices = np.unique(unit_prices(sample, draft.sales), return_inverse=True)[1]
    products = numbered(sample.items + 1, draft.strata[sample.orders])
    by_product = misfits(prices, products)
    return (
        by_product > _EXPLAINED / 2
        and misfits(prices, numbered(products, codes[sample.orders])) < _EXPLAINED * by_product
    )


def _discount_rates(draft: Draft) -> tuple[float, ...]:
    """Those by which all the amounts of an order differ from quantity times price, if there are several."""
    if len(draft.sales) < len(OF_SALES):
        return ()
    sample = draft.sample
    net, gross = _net_and_gross(draft.sales, sample)
    paid, due = (sums_by(sample.orders, each, sample.count) for each in (net, gross))
    rates = few_rates(paid, due, CENT * sample.sizes.astype(np.float64))
    if len(rates) < 2:
        return ()
    own = np.array(rates)[_rate_classes(draft.sales, rates, sample)][sample.orders]
    return rates if np.mean(np.abs(net - own * gross) <= CENT) >= _MOSTLY else ()


def _net_and_gross(sales: Sales, lines: Lines) -> tuple[Floats, Floats]:
    quantities, prices, amounts = (np.nan_to_num(lines[sales[role]].numbers) for role in OF_SALES)
    return amounts, quantities * prices


def _rate_classes(sales: Sales, rates: Sequence[float], lines: Lines) -> Ints:
    net, gross = (sums_by(lines.orders, each, lines.count) for each in _net_and_gross(sales, lines))
    return np.array([np.abs(net - rate * gross) for rate in rates]).argmin(axis=0)
