"""Columns that name another order, as a refund names its sale, or another line."""

import re
from collections.abc import Sequence

import numpy as np

from ruleveil.formats.lines import Sample
from ruleveil.formats.rewriting.counters import LineIds, Parents
from ruleveil.formats.roles import doubts
from ruleveil.formats.roles.draft import Draft

_DIGITS = re.compile(r"\d{1,18}")
_SHAPES = str.maketrans(dict.fromkeys("0123456789abcdefghijklmnopqrstuvwxyz", "x"))
_MOSTLY = 0.8
_REACH = 60
"""An order of an earlier file may lie this many times the file's own span of numbers back."""
_LONG_ID = 8


def settle_references(draft: Draft) -> None:
    """A line that names its parent is rewritten with it. Any other reference is doubted."""
    sample = draft.sample
    ids = {name: plan.rewrite for name, plan in draft.plans.items() if isinstance(plan.rewrite, LineIds)}
    for name in draft.still_open():
        if not draft.may_be(name, "reference") or name in draft.dates:
            continue
        fits = {column: _names_lines(name, sample, column) for column in ids}
        if column := next((column for column, is_parent in fits.items() if is_parent), None):
            draft.settle(
                name, "reference", per_line=True, stated_on=None, rewrite=Parents(column, ids[column])
            )
        elif (
            name in draft.given
            or False in fits.values()
            or _names_other_orders(name, sample, draft.known.key)
        ):
            draft.doubt(name, doubts.REFERRING, "reference")


def _names_other_orders(name: str, sample: Sample, key: Sequence[str]) -> bool:
    """Whether some orders, but not most, hold what looks like the key of another."""
    cells = sample[name]
    if cells.holds_numbers and not cells.holds_whole_numbers:
        return False
    for column in key:
        keys = sample[column].texts
        lines = [line for line in np.flatnonzero(cells.telling).tolist() if cells.texts[line] != keys[line]]
        orders = len({sample.orders[line] for line in lines})
        values = {cells.texts[line] for line in lines}
        is_rare = 0 < orders < sample.count / 2 and len(values) >= orders / 3
        if is_rare and np.mean(_look_like(values, set(keys))) >= _MOSTLY:
            return True
    return False


def _look_like(values: set[str], keys: set[str]) -> list[bool]:
    shapes = {key.lower().translate(_SHAPES) for key in keys if len(key) >= _LONG_ID and not key.isdigit()}
    numbers = [int(max(runs, key=len)) for key in keys if (runs := _DIGITS.findall(key))] or [0]
    low, high = min(numbers), max(numbers)
    near = range(max(low - _REACH * (high - low), low // 2, 100), high + 1)

    def is_like(value: str) -> bool:
        has_number = any(int(run) in near for run in _DIGITS.findall(value))
        return value in keys or has_number or value.lower().translate(_SHAPES) in shapes

    return list(map(is_like, values))


def _names_lines(name: str, sample: Sample, id_column: str) -> bool | None:
    """None unless its values are ids of lines. Then, whether each is of the same order and item."""
    named, filled = Parents.lines_named(name, sample, id_column), sample[name].filled
    lines = np.flatnonzero(named >= 0)
    if not len(lines) or len(lines) < _MOSTLY * filled.sum():
        return None
    is_near = sample.orders[lines] == sample.orders[named[lines]]
    if is_near.mean() < _MOSTLY:
        return None
    return bool(
        len(lines) == filled.sum() and (is_near & (sample.items[lines] == sample.items[named[lines]])).all()
    )
