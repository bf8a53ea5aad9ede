"""What the lines of an order have in common, such as the currency, and must still have after they move."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

import numpy as np

from ruleveil._utils.arrays import Floats, Ints, counts_of, gathered, numbered, sums_by
from ruleveil.formats.evidence.facets import highest_by, is_determined, misfits
from ruleveil.formats.lines import Lines
from ruleveil.formats.rewriting.formula_search import few_rates
from ruleveil.formats.roles.draft import Draft
from ruleveil.formats.roles.levels import follows_item
from ruleveil.formats.roles.sales import CENT, Sales, unit_prices
from ruleveil.formats.roles.table import OF_SALES, Bound

_ROOM = 20
_LEAST_ORDERS = 5
_MOSTLY = 0.9
_EXPLAINED = 0.2

Classes = Callable[[Lines], Ints]
"""Gives a number for each order."""
Amounts = Callable[[Lines], tuple[Floats, Floats]]
"""Gives what was paid for each line, and what was due without a discount."""


def find_bounds(draft: Draft) -> list[Bound]:
    """The draft's strata get each bound's classes, beside the kinds of order that no line leaves."""
    sample, bounds = draft.sample, []
    for name in draft.sales.values():
        sums = sums_by(sample.orders, np.nan_to_num(sample[name].numbers), sample.count)
        draft.strata = numbered(draft.strata, np.sign(sums).astype(np.int64) + 1)
    if customer := draft.named("customer"):
        draft.strata = numbered(draft.strata, sample.stated(customer).filled.astype(np.int64))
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
    ways = [_net_and_gross] * (len(sales) == len(OF_SALES)) + [_paid_and_listed] * bool(money)
    for amounts_of in (partial(way, sales) for way in ways):
        if rates := _discount_rates(amounts_of, sample):
            codes = _rate_classes(amounts_of, rates, sample)
            # Prices that changed on some day, or that differ by currency, are no discount.
            is_known = any(is_determined(codes, by) for by in (draft.strata, *draft.days))
            if _has_room(draft, codes) and not is_known:
                yield "rate of discount", partial(_rate_classes, amounts_of, rates), amounts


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


def _discount_rates(amounts_of: Amounts, sample: Lines) -> tuple[float, ...]:
    """Those at which orders pay for all their lines, if there are several."""
    paid, due = amounts_of(sample)
    sums = [sums_by(sample.orders, each, sample.count) for each in (paid, due)]
    rates = few_rates(sums[0], sums[1], CENT * sample.sizes.astype(np.float64))
    if len(rates) < 2:
        return ()
    classes = _rate_classes(amounts_of, rates, sample)
    fits = np.abs(paid - np.array(rates)[classes][sample.orders] * due) <= CENT
    is_proof = (classes > 0) & (sample.sizes > 1)
    if is_proof.sum() < _LEAST_ORDERS:
        return ()
    return rates if min(fits.mean(), fits[is_proof[sample.orders]].mean()) >= _MOSTLY else ()


def _net_and_gross(sales: Sales, lines: Lines) -> tuple[Floats, Floats]:
    quantities, prices, amounts = (np.nan_to_num(lines[sales[role]].numbers) for role in OF_SALES)
    return amounts, quantities * prices


def _paid_and_listed(sales: Sales, lines: Lines) -> tuple[Floats, Floats]:
    """For one unit."""
    prices = unit_prices(lines, sales)
    return prices, highest_by(prices, lines.items)


def _rate_classes(amounts_of: Amounts, rates: Sequence[float], lines: Lines) -> Ints:
    paid, due = (sums_by(lines.orders, each, lines.count) for each in amounts_of(lines))
    return np.array([np.abs(paid - rate * due) for rate in rates]).argmin(axis=0)
