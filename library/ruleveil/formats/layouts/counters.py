"""Columns that count rows, transactions or items. Copied as they are, they would show the edits."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, distinct, gathered, offsets, pack
from ruleveil.formats.grid import Grid, commonest
from ruleveil.formats.layouts.draft import RowPlan
from ruleveil.formats.texts import Texts

# Real exports have the odd cancelled line, which must not keep a column from being seen for what it is.
MOST = 0.8
_SAMPLE = 200_000
_ENOUGH_TO_RISE = 10  # fewer amounts may rise by chance


@dataclass(frozen=True, eq=False)
class Numbers:
    """A column of whole numbers, all written alike: `7`, `7.0` or `T007`."""

    codes: Ints  # for each row
    by_code: Ints
    prefix: str
    suffix: str
    width: int

    @staticmethod
    def parse(codes: Ints, texts: Texts) -> "Numbers | None":
        first = re.fullmatch(r"([A-Za-z#_ /:.-]*)[0-9]+(\.0|)", texts[0])
        if not first or not texts.matches(f"{re.escape(first[1])}[0-9]{{1,18}}{re.escape(first[2])}").all():
            return None
        digits = texts.sliced(len(first[1]), -len(first[2]) or None)
        padded = np.flatnonzero(digits.starts_with("0"))
        width = max(map(len, digits.take(padded[:2])), default=0)
        return Numbers(codes, digits.integers(), first[1], first[2], width)

    def texts(self, numbers: Ints) -> Texts:
        return Texts.digits(numbers, self.width).wrapped(self.prefix, self.suffix)

    @cached_property
    def values(self) -> Ints:
        """For each row."""
        return gathered(self.by_code, self.codes)

    def run_length(self) -> int:
        """How many distinct numbers there are, if they leave no gap; otherwise 0."""
        span = int(np.ptp(self.by_code)) + 1
        return span if span <= len(self.by_code) and span == len(distinct(self.by_code)) else 0


@dataclass(frozen=True, eq=False)
class EditedRows:
    plan: RowPlan
    body: Grid
    sizes: Callable[[int], Ints]  # of each group, by one way of counting its items
    edited: Bools  # for each group
    has_moves: bool


Recount = Callable[[EditedRows], Ints]
"""Gives a counter's value in each row of the output."""


def key_counter(numbers: Numbers, groups: Ints, *, any_start: bool) -> Recount | None:
    """A run that starts above 1 may be real data, such as invoices or years: it needs `any_start`."""
    n_groups = int(groups.max()) + 1
    runs = numbers.run_length() == n_groups and (any_start or numbers.by_code.min() <= 1)
    return _group_number(numbers.values, n_groups) if runs and is_per_group(numbers.values, groups) else None


def counter(
    numbers: Numbers, groups: Ints, sizes: Sequence[Ints], *, any_start: bool, per_group: bool
) -> Recount | None:
    """For a column outside the key. `per_group` says whether the rows of each group agree in it."""
    n_groups, is_run = int(groups.max()) + 1, numbers.run_length() == len(groups)
    if not (is_run and any_start) and (count := item_counter(numbers, groups, sizes)):
        return count
    if is_run and (any_start or numbers.by_code.min() <= 1):
        return _row_number(numbers.values, n_groups)
    if n_groups == len(groups):
        return None
    if n_groups < len(groups) / 2 and per_group:  # It cannot count an order's lines.
        return key_counter(numbers, groups, any_start=False)
    return key_counter(numbers, groups, any_start=False) or line_counter(numbers, groups, with_gaps=False)


def item_counter(numbers: Numbers, groups: Ints, sizes: Sequence[Ints]) -> Recount | None:
    some = slice(None, None, 1 + len(groups) // _SAMPLE)
    values, groups = numbers.by_code[numbers.codes[some]], groups[some]
    way = int(np.argmax([np.count_nonzero(values == size[groups]) for size in sizes]))
    counts = sizes[way][groups]
    return _item_count(numbers.values, sizes[way], way) if _mostly(values == counts, counts > 1) else None


def id_counter(numbers: Numbers, groups: Ints, *, titled: bool) -> Recount | None:
    """For line ids that rise with the rows or the orders, but have gaps. The gaps are closed."""
    if len(numbers.by_code) < len(groups):
        return None
    values, n_groups = numbers.values, int(groups.max()) + 1
    order = np.argsort(values, kind="stable")
    steps, turns = np.diff(values[order]), np.diff(order)
    if len(values) < (2 if titled else _ENOUGH_TO_RISE) or not steps.all():
        return None
    rises = max(np.mean(turns == 1), np.mean(turns == -1)) >= MOST
    by_order = titled and MOST * (1 + np.count_nonzero(np.diff(groups[order]))) <= n_groups
    return _row_number(values, n_groups, int(np.gcd.reduce(steps))) if rises or by_order else None


def is_per_group(codes: Ints, groups: Ints) -> bool:
    """Whether all the rows of a group agree."""
    some = np.zeros(groups.max() + 1, codes.dtype)
    some[groups] = codes
    return bool((some[groups] == codes).all())


def _mostly(agrees: Bools, telling: Bools) -> bool:
    return bool(telling.any() and min(agrees.mean(), agrees[telling].mean()) >= MOST)


def _item_count(values: Ints, before: Ints, way: int) -> Recount:
    def recount(outcome: EditedRows) -> Ints:
        groups, after = outcome.plan.groups, outcome.sizes(way)
        counts, old = after[groups], groups < len(before)
        counts[old] += values[outcome.plan.origins[old]] - before[groups[old]]
        return np.maximum(counts, 0)

    return recount


def _row_number(values: Ints, n_groups: int, step: int = 1) -> Recount:
    def recount(outcome: EditedRows) -> Ints:
        plan, steps = outcome.plan, np.diff(values)
        ranks = np.arange(len(plan.groups))
        if (steps < 0).any():
            ties = -ranks if np.mean(steps < 0) >= MOST else ranks
            ranks[np.lexsort([ties, values[plan.origins], plan.groups >= n_groups])] = ranks.copy()
        return step * ranks + int(values.min())

    return recount


def _group_number(values: Ints, n_groups: int) -> Recount:
    def recount(outcome: EditedRows) -> Ints:
        plan = outcome.plan
        old = np.where(plan.groups < n_groups, values[plan.origins], values.max() + 1 + plan.groups)
        return np.searchsorted(distinct(old), old) + int(values.min())

    return recount


def line_counter(numbers: Numbers, groups: Ints, *, with_gaps: bool) -> Recount | None:
    """For numbers within an order. `with_gaps` is for a column that is known to hold such numbers."""
    if len(groups) > _SAMPLE:  # Most columns fail plainly on the first orders.
        rows = np.flatnonzero(groups < groups.max() * (_SAMPLE / 2 / len(groups)))
        first_orders = replace(numbers, codes=numbers.codes[rows])
        if 0 < len(rows) <= _SAMPLE and not line_counter(first_orders, groups[rows], with_gaps=with_gaps):
            return None
    values = numbers.values
    ranks = _ranks_within(groups, values)
    first = _usual(values[ranks == 0])
    step = _usual(values[ranks == 1]) - first if ranks.any() else int(with_gaps)
    expected = first + step * ranks
    fits = values >= expected if with_gaps else values == expected
    if step <= 0 or (ranks.any() and not _mostly(fits, ranks > 0)):
        return None
    if with_gaps and np.mean(values[ranks == 0] == first) < 0.5:
        return None
    falling = (np.diff(values) * (np.diff(groups) == 0)).sum() < 0

    def recount(outcome: EditedRows) -> Ints:
        plan = outcome.plan
        lines, edited = values[plan.origins], np.flatnonzero(outcome.edited[plan.groups])
        edited = edited[::-1] if falling else edited
        lines[edited] = first + step * _ranks_within(plan.groups[edited], lines[edited])
        return lines

    return recount


def _usual(values: Ints) -> int:
    kinds, codes = np.unique(values, return_inverse=True)
    return int(kinds[commonest(codes)])


def _ranks_within(groups: Ints, values: Ints) -> Ints:
    is_small = not len(values) or (values.min() >= 0 and values.max() < 2**32)  # One key sorts quicker.
    order = np.argsort(pack(groups, values), kind="stable") if is_small else np.lexsort([values, groups])
    ranks = np.empty(len(order), np.int64)
    ranks[order] = np.arange(len(order)) - offsets(np.bincount(groups))[groups[order]]
    return ranks
