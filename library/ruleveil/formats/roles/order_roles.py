"""The roles of the columns that describe an order."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ruleveil._utils.arrays import Floats
from ruleveil.formats import words
from ruleveil.formats.evidence.facets import figures, is_determined
from ruleveil.formats.evidence.residues import Baskets
from ruleveil.formats.rewriting.base import Rewrite
from ruleveil.formats.rewriting.counters import OrderNumbers
from ruleveil.formats.rewriting.formula_search import FormulaSearch
from ruleveil.formats.roles import doubts, levels, titles
from ruleveil.formats.roles.draft import Draft
from ruleveil.formats.roles.sales import is_currency
from ruleveil.formats.roles.table import OF_ORDERS
from ruleveil.schemas.columns import Role

_ENOUGH_ORDERS = 40
"""With fewer, a figure could rest on the lines and not show it."""
_FEW_VALUES = 12
_SELDOM = 0.1
_MANY_CUSTOMERS = 50
_UNTIDY_PERIOD = 0.3


def settle_accounts(draft: Draft) -> None:
    """The customer, the store and the currency."""
    for name in draft.still_open():
        role = draft.given.get(name) or _account_role(draft, name)
        is_nested = name in draft.known.nested
        if role == "currency" or (role in ("customer", "store") and not is_nested):
            draft.settle(name, role, per_line=is_nested)


def _account_role(draft: Draft, name: str) -> Role | None:
    if draft.plans[name].per_line and levels.varies_within_orders(name, draft.sample):
        return None
    if words.is_called(name, titles.CUSTOMER):
        return "customer"
    if words.is_called(name, titles.STORE):
        return "store"
    return "currency" if is_currency(name, draft.sample[name]) else None


def settle_details(draft: Draft) -> None:
    """Each other column is worked out from the lines, or shown to ignore them, or doubted."""
    baskets = Baskets(draft.sample, draft.measures())
    names = draft.still_open(per_line=False)
    for name in filter(lambda name: _is_implied(draft, name), names):
        draft.plans[name] = replace(draft.plans[name], is_implied=True)
    doubted = {name: doubt for name in names if (doubt := _doubt(draft, name, baskets))}
    amounts = [name for name in names if _is_figure(draft, name) and doubted.get(name) != doubts.VARYING]
    # A discount comes before the tax on what is left, and a tax before the total.
    amounts.sort(key=lambda name: np.nansum(np.abs(draft.sample.stated(name).numbers)))
    amounts.sort(key=lambda name: not words.is_called(name, titles.CHARGE))
    search = FormulaSearch(baskets)
    while found := next(_explained(draft, search, amounts, doubted), None):
        name, rewrite = found
        draft.settle(name, "derived" if rewrite else "order_detail", rewrite=rewrite)
    for name in (name for name in names if draft.plans[name].role != "derived"):
        if numbers := _order_numbers(draft, name):
            draft.settle(name, "order_detail", rewrite=numbers)
        elif name in doubted:
            draft.doubt(name, doubted[name])
        else:
            draft.settle(name, "order_detail")


def _explained(
    draft: Draft, search: FormulaSearch, amounts: Sequence[str], doubted: Mapping[str, str]
) -> Iterator[tuple[str, Rewrite | None]]:
    """The figures that follow from the lines and from those that are settled, the surest first."""
    filled = {name: np.mean(np.nan_to_num(draft.sample.stated(name).numbers) != 0) for name in amounts}
    known = [name for name in amounts if filled[name] and not draft.is_open(name)]
    rest = list(filter(draft.is_open, amounts))
    for name in rest:
        is_titled = words.is_called(name, titles.TOTAL) or draft.given.get(name) == "derived"
        if formula := search.exact_sum(name, known, is_titled=is_titled):
            yield name, formula
    yield from ((name, None) for name in rest if name not in doubted and filled[name] > _SELDOM)
    for find in (search.share, search.sum_with_charges):
        yield from ((name, formula) for name in rest if (formula := find(name, known)))
    yield from ((name, running) for name in rest if (running := draft.running_sum(name)))


def _order_numbers(draft: Draft, name: str) -> OrderNumbers | None:
    is_one_row_each = not (draft.known.are_rows_lines and len(draft.sample.followed))
    return OrderNumbers.find(
        name, draft.sample, draft.whole, any_start=is_one_row_each and words.is_an_id(name)
    )


def _is_figure(draft: Draft, name: str) -> bool:
    plan = draft.plans[name]
    return plan.holds_numbers and not (words.is_an_id(name) or name in draft.dates or plan.is_personal)


def _is_implied(draft: Draft, name: str) -> bool:
    """Whether the order's date, account or kind decides it."""
    cells, days = draft.sample.stated(name), draft.days
    facts = [draft.sample.stated(each).codes for each, plan in draft.plans.items() if plan.role in OF_ORDERS]
    if name in draft.sale_dates or any(
        is_determined(cells.codes, by) for by in (draft.strata, *facts, *days)
    ):
        return True
    # The number of a week may change at another hour than the date does.
    is_period = days and cells.holds_whole_numbers and len(cells.values) <= len(np.unique(days[0])) / 2
    return bool(is_period and is_determined(cells.codes, days[0], _UNTIDY_PERIOD))


def _doubt(draft: Draft, name: str, baskets: Baskets) -> str | None:
    """Why the column could not go out as it is, if it could not."""
    plan, cells = draft.plans[name], draft.sample.stated(name)
    amounts = cells.numbers[np.nan_to_num(cells.numbers) != 0]
    if not plan.stated_on and levels.varies_within_orders(name, draft.sample):
        return doubts.VARYING
    if plan.is_constant:
        return doubts.UNCLEAR if len(amounts) and words.is_called(name, titles.TOTAL) else None
    if plan.is_implied or name in draft.given:
        return doubts.STALE if draft.given.get(name) == "derived" else None
    if baskets.explain_values(cells.codes) or any(map(baskets.explain_numbers, _facets(draft, name))):
        return doubts.STALE
    if not cells.holds_numbers and baskets.are_quoted_in(cells, draft.still_open(per_line=True)):
        return doubts.STALE
    if _is_figure(draft, name) and len(np.unique(amounts)) > min(_FEW_VALUES, len(amounts) / 2):
        # An amount can rest on the lines in ways that no test finds, as the change from a note does.
        is_amount = not cells.holds_whole_numbers or words.is_called(
            name, titles.TOTAL, titles.TAX, titles.CHARGE
        )
        return doubts.UNCLEAR if is_amount or len(amounts) < min(_ENOUGH_ORDERS, len(cells)) else None
    sentences = cells.values.matches(r"(\S+\s+){4}.*").sum()
    is_prose = sentences > max(_FEW_VALUES, _SELDOM * len(cells.values))
    return doubts.FREE_TEXT if is_prose and not (plan.is_personal or name in draft.dates) else None


def _facets(draft: Draft, name: str) -> Iterator[Floats]:
    """By order: the column's number, that of its telling values, and its steps in the file and an account."""
    cells, count = draft.sample.stated(name), draft.first_orders
    numbers = figures(cells)
    yield numbers
    yield np.where(cells.telling, numbers, np.nan)
    customer = draft.named("customer")
    for owners in (np.zeros(count), *([draft.sample.stated(customer).codes[:count]] if customer else [])):
        order = np.argsort(owners, kind="stable")
        later = np.flatnonzero(np.diff(owners[order]) == 0) + 1
        steps = np.full(len(numbers), np.nan)
        steps[order[later]] = numbers[order[later]] - numbers[order[later - 1]]
        yield steps


def find_untitled_customer(draft: Draft) -> None:
    """A code that most orders have, and that comes again after other codes."""
    if draft.named("customer"):
        return
    found = {}
    for name, plan in draft.plans.items():
        if plan.role != "order_detail" or plan.is_implied or name in draft.given or name in draft.dates:
            continue
        cells = draft.sample.stated(name)
        codes = cells.codes[cells.filled]
        count = len(np.unique(codes))
        returns = 1 + np.count_nonzero(np.diff(codes)) - count
        is_code = plan.is_personal or cells.values.matches(r"[\w#-]{3,}(\.0)?|").all()
        if (
            is_code
            and count >= _MANY_CUSTOMERS
            and returns >= _SELDOM * len(codes)
            and cells.filled.mean() > 0.5
        ):
            found[name] = count
    if found:
        draft.settle(max(found, key=found.__getitem__), "customer")
