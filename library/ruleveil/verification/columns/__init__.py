"""Compares the columns of a release with the original's, knowing which lines moved. It reads no title."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from ruleveil._utils.arrays import Ints, distinct, gathered
from ruleveil.edits import Edits
from ruleveil.formats import Dataset
from ruleveil.verification.columns.comparison import Comparison
from ruleveil.verification.columns.of_lines import line_faults
from ruleveil.verification.columns.of_orders import TELLING_SHARE, order_faults

NEGATIVE = "would be negative in some edited orders"
NAMING = "names an item in orders that have lost it"
UNSORTED = "would be out of order in the edited rows"

_TEXTS = ("order_detail", "line_detail")
_MOST_NAMES = 2000


def column_faults(
    original: Dataset, release: Dataset, order: Ints, edits: Edits, classes: Ints, names: Sequence[str]
) -> dict[str, str]:
    """Each of these columns that shows the edits, with the way in which it does.

    `order` has the original's row for each transaction of the release. Lines have moved within `classes`.
    """
    comparison = Comparison(original, release, order, edits, classes, names)
    if not (names and len(edits.cells) and len(comparison.rows)):
        return {}
    found = {name: next(_faults(comparison, name), None) for name in names}
    return {name: fault for name, fault in found.items() if fault}


def _faults(comparison: Comparison, name: str) -> Iterator[str]:
    plan, was = comparison.roles[name], comparison.before[name]
    if plan.rewrite and was.holds_numbers and _has_turned_negative(comparison, name):
        yield NEGATIVE
    if not (was.is_constant and comparison.after[name].is_constant):
        yield from (order_faults if comparison.is_of_orders(name) else line_faults)(comparison, name)
    is_timed_again = plan.rewrite and not (plan.per_line or was.holds_numbers)
    if is_timed_again and not comparison.roles.reorders and _is_unsorted(comparison, name):
        yield UNSORTED
    if (
        plan.role in _TEXTS
        and not (plan.holds_numbers or plan.is_implied)
        and _names_lost_items(comparison, name)
    ):
        yield NAMING


def _has_turned_negative(comparison: Comparison, name: str) -> bool:
    was, now = (cells.numbers_by_code for cells in comparison.whole(name))
    return bool((now < 0).any() and not (was < 0).any())


def _is_unsorted(comparison: Comparison, name: str) -> bool:
    was, now = (np.diff(cells.values.ranks()[cells.codes]) for cells in comparison.whole(name))
    return any((way * was >= 0).all() and (way * now < 0).any() for way in (1, -1))


def _names_lost_items(comparison: Comparison, name: str) -> bool:
    """Whether it mentions an edited item, and mostly where that was. One note in the whole file will do."""
    original, removed = comparison.original, comparison.edits.removed
    items = distinct(removed[:, 1])
    names = [label for label in original.transactions.names(items) if len(label) > 2 and not label.isdigit()]
    if not names:
        return False
    lines, cells = original.lines, original.lines[name]
    mentions = cells.values.matches(rf"(?i)(.*\W)?({'|'.join(map(_quoted, names[:_MOST_NAMES]))})s?(\W.*)?")
    found = np.flatnonzero(gathered(mentions, cells.codes))
    if comparison.roles[name].per_line:  # A line takes its own text along.
        found = found[~np.isin(lines.items[found], items)]
    orders = distinct(lines.orders[found])
    if not np.isin(orders, original.orders[removed[:, 0]]).any():
        return False
    return bool(np.isin(orders, lines.orders[np.isin(lines.items, items)]).mean() >= TELLING_SHARE)


def _quoted(text: str) -> str:
    """For RE2."""
    return re.sub(r"[!-/:-@\[-^`{-~]", r"\\\g<0>", text)
