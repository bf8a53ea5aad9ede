"""Finds the tills, branches or days that each number their own receipts."""

from functools import cached_property

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, distinct_pairs, numbered, sorted_order
from ruleveil.formats import words
from ruleveil.formats.detection.cells import FEW, MOST, NEARLY_ALL, SOME
from ruleveil.formats.detection.key_sample import KeySample
from ruleveil.formats.detection.sample import Sample
from ruleveil.formats.grid import commonest

_MOST_COLUMNS = 60


def completed_key(sample: Sample, key: list[int], item: int | None = None) -> list[int]:
    """A detected key, and the columns without which it would join strangers' orders.

    If the column of items is not known, the signs that need it are taken to hold.
    """
    if sample.key:
        return key
    lines = sample.by_key(key[0])
    dates = set(sorted(sample.holding(rf"(?:{words.DATE})(?:[ T].*)?"))[:1])
    places = sample.called(words.PLACE)
    filled = sample.where(sample.filled.mean(axis=0) > NEARLY_ALL) - {item}
    others = set(sorted(filled - sample.fractional - sample.moments)[:_MOST_COLUMNS])
    columns = (dates | places | others) & filled
    completed = list(key)
    # A till goes before its cashiers, which then have nothing to add.
    waiting = sorted(columns - {*key}, key=lambda c: (c not in places, c in dates, lines.kinds(c), c))

    def parts_orders(column: int) -> bool:
        split = _Split(lines, completed, item, column)
        if column in dates:
            return split.spans_days
        return split.is_common if column in places else split.parts_receipts

    while (found := next(filter(parts_orders, waiting), None)) is not None:
        completed.append(found)
        waiting.remove(found)
    return completed


class _Split:
    """How a column parts the rows that share a key. A *part* is those that agree in the column too."""

    def __init__(self, lines: KeySample, key: list[int], item: int | None, column: int) -> None:
        self._lines = lines
        self._key = key
        self._item = item
        self._column = column
        self._orders = lines.groups(key)
        self._values = lines.column(column)[0]
        self._parts = numbered(self._orders, self._values)

    @property
    def is_common(self) -> bool:
        return NEARLY_ALL * _count(self._parts) > _count(self._orders)

    @property
    def spans_days(self) -> bool:
        """The times of one order's lines may differ, but seldom their dates."""
        days = self._lines.column(self._column)[1].without("[ T].*").encoded()[0]
        return NEARLY_ALL * _count(numbered(self._orders, days[self._values])) > _count(self._orders)

    @property
    def parts_receipts(self) -> bool:
        """Whether the parts are receipts. A quantity, a category or a line's number parts orders too."""
        lesser_parts = len(np.unique(self._parts[self._is_lesser]))
        extra_parts = _count(self._parts) - _count(self._orders)
        if (
            extra_parts < max(FEW, SOME * lesser_parts)
            or _count(self._parts) < FEW * _count(self._values)
            or lesser_parts > NEARLY_ALL * self._is_lesser.sum()
        ):
            return False
        if self._changes_between_runs:
            return self._has_every_number or (self.is_common and self._shares_items)
        return self._has_every_number and self._shares_items and (self._are_runs or self._explains_repeats)

    @cached_property
    def _is_lesser(self) -> Bools:
        """The rows without the commonest value. That one is in nearly every order, whatever it means."""
        return np.not_equal(self._values, commonest(self._values))

    @cached_property
    def _has_every_number(self) -> bool:
        """Whether each value has all the keys from its lowest to its highest, as a till's counter gives."""
        codes, keys = self._lines.column(self._key[0])
        ranks = np.lexsort([keys.ranks(), keys.lengths()]).argsort()
        values, numbers = distinct_pairs(self._values[self._is_lesser], ranks[codes[self._is_lesser]])
        steps = np.diff(numbers)[np.diff(values) == 0]
        return bool(np.count_nonzero(steps == 1) > NEARLY_ALL * len(steps))

    @property
    def _shares_items(self) -> bool:
        """Whether an item comes with several values, as it does not with a category."""
        if self._item is None:
            return True
        return NEARLY_ALL * self._lines.kinds(self._item, self._column) > self._lines.kinds(self._item)

    @property
    def _changes_between_runs(self) -> bool:
        """Whether the key comes back further down, and the column changes only then."""
        earlier, later = _neighbours(self._orders)
        touch = self._touch(earlier, later)
        changes = self._values[earlier] != self._values[later]
        return bool(touch.mean() > SOME and changes[~touch].sum() > NEARLY_ALL * changes.sum())

    @property
    def _are_runs(self) -> bool:
        """Whether the rows of each part stand together."""
        earlier, later = _neighbours(self._parts)
        return bool(self._touch(earlier, later)[self._is_lesser[earlier]].mean() > NEARLY_ALL)

    @property
    def _explains_repeats(self) -> bool:
        """Where lines are scattered: whether an item that a key has twice is nearly always in two parts."""
        if self._touch(*_neighbours(self._orders)).mean() > MOST:
            return False
        if self._item is None:
            return True
        repeats = len(self._lines) - self._lines.kinds(*self._key, self._item)
        left = len(self._lines) - self._lines.kinds(*self._key, self._column, self._item)
        return repeats >= FEW and left < (1 - NEARLY_ALL) * repeats

    def _touch(self, earlier: Ints, later: Ints) -> Bools:
        """For each pair of rows, whether the one follows the other in the file."""
        return np.equal(self._lines.rows[later] - self._lines.rows[earlier], 1)


def _neighbours(groups: Ints) -> tuple[Ints, Ints]:
    """Each row but the last of its group, and the group's next row."""
    rows = sorted_order(groups)
    goes_on = np.diff(groups[rows]) == 0
    return rows[:-1][goes_on], rows[1:][goes_on]


def _count(numbers: Ints) -> int:
    return int(numbers.max()) + 1
