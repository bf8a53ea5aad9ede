"""Whether a column of the lines is still what it was, and leads no moved line to its true order."""

from collections.abc import Iterator

import numpy as np

from ruleveil._utils.arrays import numbered
from ruleveil.formats.evidence.pointers import FIXES, POINTS, Search, never_repeats, repeats_within_orders
from ruleveil.formats.roles.levels import follows_item
from ruleveil.formats.roles.table import OF_ORDERS, OF_SALES
from ruleveil.verification.columns.comparison import ALTERED, LEAST_ORDERS, UNEVEN, Comparison

POINTER = "leads from a moved line to its true order"
REPEATING = "would repeat a value that is unique in the original"

_FEW_REPEATS = 5


def line_faults(comparison: Comparison, name: str) -> Iterator[str]:
    plan, before = comparison.roles[name], comparison.before
    is_products = follows_item(name, before)
    if not (is_products or plan.role in OF_SALES):
        if _repeats(comparison, name):
            yield REPEATING
        was_even = len(before.followed) >= LEAST_ORDERS and not before.disagreements(name)
        if was_even and comparison.after.disagreements(name):
            yield UNEVEN
    if not (plan.rewrite or plan.role in OF_ORDERS or _has_come_along(comparison, name)):
        yield ALTERED
    if not (is_products or plan.role == "quantity") and _points(comparison, name):
        yield POINTER


def _repeats(comparison: Comparison, name: str) -> bool:
    """Whether it had no value twice, in the file or in an order, and that was no accident."""
    if comparison.roles[name].role == "line_id":
        was_unique, is_unique = (len(cells.values) == len(cells) for cells in comparison.whole(name))
        if was_unique and not is_unique:
            return True
    if repeats_within_orders(comparison.before, name).any():
        return False
    repeats = np.count_nonzero(repeats_within_orders(comparison.after, name))
    is_common = repeats >= max(_FEW_REPEATS, len(comparison.moved_lines[0]) / 4)
    return bool(repeats and (is_common or never_repeats(comparison.before, name)))


def _has_come_along(comparison: Comparison, name: str) -> bool:
    """Whether each moved line has a value that its item had in the true order."""
    before, after = comparison.before, comparison.after
    moved, true_orders = comparison.moved_lines
    lines = np.flatnonzero(np.isin(before.items, after.items[moved])).tolist()
    had = {(before.orders[line], before.items[line], before[name].texts[line]) for line in lines}
    texts = (after[name].texts[line] for line in moved)
    return had.issuperset(zip(true_orders, after.items[moved], texts, strict=True))


def _points(comparison: Comparison, name: str) -> bool:
    roles, after = comparison.roles, comparison.after
    is_money = roles[name].role in OF_SALES
    strata = numbered(comparison.classes[comparison.rows])
    search = Search(after, *comparison.moved_lines, strata, is_shuffled=not is_money)
    bases = {each: after[each].numbers for each in comparison.measures if each != name}
    quantity, price = roles.named("quantity"), roles.named("price")
    if quantity in bases and price in bases:
        bases["(gross)"] = bases[quantity] * bases[price]
    if is_money:
        wanted = (quantity, "(gross)") if roles[name].role == "amount" else ()
        own = {each: base for each, base in bases.items() if each in wanted}
        return search.closeness(name, own, is_money=True) >= FIXES
    columns = [*comparison.original.summary.reading.transaction, *comparison.names]
    return search.closeness(name, bases) >= POINTS or search.names_its_order(name, columns)
