"""Decides each column's role once. What cannot be vouched for gets a doubt."""

from ruleveil.formats import words
from ruleveil.formats.lines import Lines
from ruleveil.formats.rewriting.counters import OrderNumbers
from ruleveil.formats.roles import doubts, line_roles, order_roles, titles
from ruleveil.formats.roles.bounds import find_bounds
from ruleveil.formats.roles.draft import Draft, Known
from ruleveil.formats.roles.references import settle_references
from ruleveil.formats.roles.sale_dates import settle_date
from ruleveil.formats.roles.sales import find_untitled_sales, settle_sales
from ruleveil.formats.roles.table import ColumnPlan, RoleTable
from ruleveil.schemas.columns import ColumnSpec


def decide_roles(whole: Lines, known: Known) -> RoleTable:
    draft = Draft(whole, known)
    for name in draft.still_open():
        if draft.given.get(name) == "unknown":
            draft.doubt(name, doubts.GIVEN)
    order_roles.settle_accounts(draft)
    settle_date(draft)
    line_roles.settle_counters(draft)
    settle_references(draft)
    settle_sales(draft)
    bounds = find_bounds(draft)
    order_roles.settle_details(draft)
    line_roles.settle_details(draft)
    order_roles.find_untitled_customer(draft)
    find_untitled_sales(draft)
    unread = [
        name for name in draft.names if words.is_called(name, titles.SALE_DATE) and not draft.sale_dates
    ]
    return RoleTable(_key_and_item(draft) | draft.plans, draft.sale_dates, unread, bounds)


def _key_and_item(draft: Draft) -> dict[str, ColumnPlan]:
    known, plans = draft.known, {}
    for name in known.key:
        numbers = OrderNumbers.find(name, draft.sample, draft.whole, any_start=not known.are_rows_lines)
        order = known.given.get(name, ColumnSpec()).date_order
        plans[name] = ColumnPlan("key", rewrite=numbers, date_order=order)
    if known.item:
        plans[known.item] = ColumnPlan("item", per_line=known.are_rows_lines)
    return plans
