"""Which columns hold the quantity, the price and the amount of a line, and what those depend on."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import permutations

import numpy as np

from ruleveil._utils.arrays import Floats, Ints, counts_of, gathered, numbered, sums_by
from ruleveil.formats import words
from ruleveil.formats.evidence.facets import commonest_by, misfits
from ruleveil.formats.lines import Cells, Lines, Sample
from ruleveil.formats.rewriting.formula_search import few_rates
from ruleveil.formats.roles import titles
from ruleveil.formats.roles.levels import follows_item
from ruleveil.formats.roles.table import OF_SALES, Bound
from ruleveil.schemas.columns import Role

_CURRENCIES = (
    r"\p{Sc}|USD|EUR|GBP|JPY|CHF|CAD|AUD|NZD|SEK|NOK|DKK|ISK|PLN|CZK|HUF|RON|BGN|TRY|RUB|UAH|CNY|HKD|TWD|SGD"
    "|KRW|INR|IDR|MYR|THB|PHP|VND|AED|SAR|ILS|ZAR|NGN|EGP|MXN|BRL|ARS|CLP|COP|PEN"
)
_MOST_COLUMNS = 8
_CENT = 0.0101
_ROOM = 20
_MOSTLY = 0.9
_EXPLAINED = 0.2

Sales = Mapping[Role, str]


def sales_columns(names: Sequence[str], sample: Sample, given: Sales) -> dict[Role, str]:
    """Of some columns of the lines that hold numbers. Three that multiply out need no titles."""
    found = dict(given)
    for role, title in zip(OF_SALES, (titles.QUANTITY, titles.PRICE, titles.AMOUNT), strict=True):
        free = (name for name in names if name not in found.values())
        if name := next((name for name in free if titles.fit(name, title)), None):
            found.setdefault(role, name)
    numbers = {
        name: sample[name].numbers for name in dict.fromkeys([*found.values(), *names[:_MOST_COLUMNS]])
    }
    fitting = []
    for trio in permutations(numbers, 3) if len(found) < 3 else ():
        trial = dict(zip(OF_SALES, trio, strict=True))
        quantities, prices, amounts = (numbers[name] for name in trio)
        if found.items() <= trial.items() and (quantities != 1).any() and (amounts != 0).mean() > 0.5:
            holds = np.mean(np.abs(quantities * prices - amounts) <= _CENT) >= 0.8
            fitting += [trial] if holds else []
    return min(fitting, key=lambda trial: _unlike_a_quantity(trial["quantity"], sample), default=found)


def _unlike_a_quantity(name: str, sample: Sample) -> tuple[bool, bool]:
    return not sample[name].holds_whole_numbers, follows_item(name, sample)


def is_currency(name: str, cells: Cells) -> bool:
    values = cells.values.take(np.flatnonzero(cells.values.filled()))
    if not len(values) or cells.holds_numbers:
        return False
    return words.is_called(name, titles.CURRENCY) or bool(values.matches(f"(?i){_CURRENCIES}").mean() >= 0.6)


def bases(sample: Sample, sales: Sales) -> dict[str, Floats]:
    """By line, what a recipient would divide another number by."""
    found = {name: sample[name].numbers for name in sales.values()}
    if "quantity" in sales and "price" in sales:
        found["(gross)"] = found[sales["quantity"]] * found[sales["price"]]
    elif "quantity" in sales and "amount" in sales:
        units = _unit_prices(sample, sales)
        prices, codes = np.unique(units, return_inverse=True)
        found["(gross)"] = found[sales["quantity"]] * prices[commonest_by(codes, sample.items)]
    return found


def kinds_of_orders(sample: Sample, sales: Sales) -> Ints:
    """Tells sales from returns, and from orders that cost nothing. Lines keep to their kind."""
    sums = (
        sums_by(sample.orders, np.nan_to_num(sample[name].numbers), sample.count) for name in sales.values()
    )
    return numbered(np.zeros(sample.count, np.int64), *(np.sign(each).astype(np.int64) + 1 for each in sums))


class BoundSearch:
    """Finds what the lines of an order have in common, and must still have after they move."""

    def __init__(self, sample: Sample, whole: Lines, sales: Sales) -> None:
        self._sample, self._whole, self._sales = sample, whole, sales
        self._money = [sales[role] for role in OF_SALES[1:] if role in sales]
        self.strata = kinds_of_orders(sample, sales)
        """By order of the sample: its kind, and its class under each bound that has been found."""

    def bounds(
        self, currencies: Sequence[str], details: Sequence[str], carried: Sequence[str]
    ) -> Iterator[Bound]:
        """`details` are the columns of the order, and `carried` those that could show a line's old class."""
        sample, whole = self._sample, self._whole
        for name in currencies:
            yield self._bound(name, sample.stated(name).codes, self._by_column(name), None)
        for name in self._money[:1]:
            if (signs := _signs(sample.stated(name))).any():
                yield self._bound("currency", signs, lambda: _signs(whole.stated(self._money[0])), None)
        for name in details:
            if self._has_room(codes := sample.stated(name).codes) and self._sets_prices(codes):
                yield self._bound(name, codes, self._by_column(name), carried)
            elif self._has_room(codes) and follows_item(name, sample):  # Such as the vendor in a marketplace.
                yield self._bound(name, codes, self._by_column(name), [name])
        if len(rates := self._discount_rates()) > 1 and self._has_room(codes := self._rate_of(sample, rates)):
            yield self._bound("rate of discount", codes, lambda: self._rate_of(whole, rates), carried)

    def _bound(
        self, name: str, codes: Ints, classes: Callable[[], Ints], shown_by: Sequence[str] | None
    ) -> Bound:
        self.strata = numbered(self.strata, codes)
        return Bound(name, cache(classes), shown_by)

    def _by_column(self, name: str) -> Callable[[], Ints]:
        return lambda: self._whole.stated(name).codes

    def _has_room(self, codes: Ints) -> bool:
        """Whether most orders would still be among enough others, in the whole file."""
        counts = counts_of(codes)
        in_the_file = (counts - 1) * self._whole.count / len(codes) + 1
        return bool(np.count_nonzero(counts) > 1 and np.mean(in_the_file[codes] >= _ROOM) >= 0.75)

    def _sets_prices(self, codes: Ints) -> bool:
        """Whether each class has a price list of its own."""
        if not self._money:
            return False
        sample = self._sample
        prices = np.unique(_unit_prices(sample, self._sales), return_inverse=True)[1]
        products = numbered(sample.items + 1, self.strata[sample.orders])
        by_product = misfits(prices, products)
        return by_product > _EXPLAINED / 2 and (
            misfits(prices, numbered(products, codes[sample.orders])) < _EXPLAINED * by_product
        )

    def _discount_rates(self) -> tuple[float, ...]:
        """Those by which all the amounts of an order differ from quantity times price."""
        if len(self._sales) < 3:
            return ()
        sample = self._sample
        net, gross = self._net_and_gross(sample)
        paid, due = (sums_by(sample.orders, each, sample.count) for each in (net, gross))
        rates = few_rates(paid, due, _CENT * sample.sizes.astype(np.float64))
        if len(rates) < 2:
            return ()
        own = np.array(rates)[self._rate_of(sample, rates)][sample.orders]
        return rates if np.mean(np.abs(net - own * gross) <= _CENT) >= _MOSTLY else ()

    def _net_and_gross(self, lines: Lines) -> tuple[Floats, Floats]:
        quantities, prices, amounts = (np.nan_to_num(lines[self._sales[role]].numbers) for role in OF_SALES)
        return amounts, quantities * prices

    def _rate_of(self, lines: Lines, rates: Sequence[float]) -> Ints:
        net, gross = (sums_by(lines.orders, each, lines.count) for each in self._net_and_gross(lines))
        return np.array([np.abs(net - rate * gross) for rate in rates]).argmin(axis=0)


def _unit_prices(sample: Sample, sales: Sales) -> Floats:
    if "price" in sales:
        return np.nan_to_num(sample[sales["price"]].numbers)
    quantities = sample[sales["quantity"]].numbers if "quantity" in sales else np.ones(len(sample))
    with np.errstate(all="ignore"):
        return np.nan_to_num(
            np.divide(sample[sales["amount"]].numbers, quantities), posinf=0, neginf=0
        ).round(2)


def _signs(cells: Cells) -> Ints:
    """By entry, a number for the currency that its amount is written with."""
    signs = cells.values.without(r"[\d\pZ.,'()+-]")
    codes, kinds = signs.encoded()
    return gathered(codes, cells.codes) * (np.count_nonzero(kinds.filled()) > 1)
