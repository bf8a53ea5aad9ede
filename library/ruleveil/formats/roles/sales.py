"""Which columns hold the quantity, the price and the amount of a line."""

from collections.abc import Mapping, Sequence
from itertools import permutations

import numpy as np

from ruleveil._utils.arrays import Floats
from ruleveil.formats import words
from ruleveil.formats.evidence.facets import highest_by
from ruleveil.formats.lines import Cells, Lines, Sample
from ruleveil.formats.roles import titles
from ruleveil.formats.roles.draft import Draft
from ruleveil.formats.roles.levels import follows_item
from ruleveil.formats.roles.table import OF_SALES
from ruleveil.schemas.columns import Role

_CURRENCIES = (
    r"\p{Sc}|USD|EUR|GBP|JPY|CHF|CAD|AUD|NZD|SEK|NOK|DKK|ISK|PLN|CZK|HUF|RON|BGN|TRY|RUB|UAH|CNY|HKD|TWD|SGD"
    "|KRW|INR|IDR|MYR|THB|PHP|VND|AED|SAR|ILS|ZAR|NGN|EGP|MXN|BRL|ARS|CLP|COP|PEN"
)
_MOST_COLUMNS = 8
_LEAST_LINES = 3
_UNDISCOUNTED = 0.3
_FEW_UNITS = 24
CENT = 0.0101
"""How far rounding may take an amount."""

Sales = Mapping[Role, str]


def settle_sales(draft: Draft) -> None:
    """Choose the columns of the quantity, the price and the amount. They are vouched for with the rest."""
    names = draft.still_open(per_line=True)
    given = {role: name for name, role in draft.given.items() if role in OF_SALES and name in names}
    numeric = [name for name in names if draft.plans[name].holds_numbers and draft.may_be(name)]
    draft.sales = _sales_columns(numeric, draft.sample, given)


def _sales_columns(names: Sequence[str], sample: Sample, given: Sales) -> dict[Role, str]:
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
        telling = (quantities != 1) & (prices != 1) & (amounts != 0)
        if found.items() <= trial.items() and telling.sum() >= _LEAST_LINES:
            holds = np.abs(quantities * prices - amounts)[telling] <= CENT
            fitting += [trial] if holds.mean() >= _UNDISCOUNTED else []
    return min(fitting, key=lambda trial: _unlike_a_quantity(trial["quantity"], sample), default=found)


def _unlike_a_quantity(name: str, sample: Sample) -> tuple[bool, bool]:
    return not sample[name].holds_whole_numbers, follows_item(name, sample)


def find_untitled_sales(draft: Draft) -> None:
    """Of the numbers that are vouched for, the only one that looks like units, and like a price."""
    sample = draft.sample
    free = [name for name, plan in draft.plans.items() if plan.is_carried and plan.holds_numbers]
    free = [name for name in free if name not in draft.given and not words.is_an_id(name)]
    quantities, prices = [], []
    for name in free:
        cells, role = sample[name], draft.plans[name].role
        sizes = np.abs(cells.numbers)
        if role == "line_detail" and cells.holds_whole_numbers and sizes.min() == 1:
            quantities += [name] if np.median(sizes) <= _FEW_UNITS else []
        elif role == "product_detail" and cells.notation.decimals[1] == 2 and np.median(cells.numbers) > 0:
            prices.append(name)
    if not draft.named("quantity") and len(quantities) == 1:
        draft.settle(quantities[0], "quantity")
    if not (draft.named("price") or draft.named("amount")) and len(prices) == 1:
        draft.settle(prices[0], "price")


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
        found["(gross)"] = found[sales["quantity"]] * highest_by(unit_prices(sample, sales), sample.items)
    return found


def unit_prices(sample: Lines, sales: Sales) -> Floats:
    if "price" in sales:
        return np.nan_to_num(sample[sales["price"]].numbers)
    quantities = sample[sales["quantity"]].numbers if "quantity" in sales else np.ones(len(sample))
    with np.errstate(all="ignore"):
        return np.nan_to_num(
            np.divide(sample[sales["amount"]].numbers, quantities), posinf=0, neginf=0
        ).round(2)
