"""Columns that number the orders or the lines, and those that refer to such numbers."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from ruleveil._utils.arrays import Ints, distinct, gathered, offsets, sorted_order
from ruleveil.formats.lines import Cells, Lines, Sample
from ruleveil.formats.rewriting.base import Changes, EditedLines
from ruleveil.formats.texts import Texts

_MOST = 0.8
"""Real exports have the odd cancelled line, which must not keep a column from being seen for what it is."""
_ENOUGH_TO_RISE = 10


@dataclass(frozen=True, eq=False)
class Numbers:
    """A column of whole numbers, all written alike: `7`, `7.0` or `T007`."""

    codes: Ints
    by_code: Ints
    prefix: str
    suffix: str
    width: int

    @staticmethod
    def parse(cells: Cells) -> "Numbers | None":
        texts = cells.values
        first = re.fullmatch(r"([A-Za-z#_ /:.-]*)[0-9]+(\.0|)", texts[0])
        if not first or not texts.matches(f"{re.escape(first[1])}[0-9]{{1,18}}{re.escape(first[2])}").all():
            return None
        digits = texts.sliced(len(first[1]), -len(first[2]) or None)
        padded = np.flatnonzero(digits.starts_with("0"))
        width = max(map(len, digits.take(padded[:2])), default=0)
        return Numbers(cells.codes, digits.integers(), first[1], first[2], width)

    def texts(self, numbers: Ints) -> Texts:
        return Texts.digits(numbers, self.width).wrapped(self.prefix, self.suffix)

    @cached_property
    def values(self) -> Ints:
        """By entry."""
        return gathered(self.by_code, self.codes)

    def runs_through(self, count: int) -> bool:
        """Whether there are just so many distinct numbers, and they leave no gap."""
        return int(np.ptp(self.by_code)) + 1 == count == len(distinct(self.by_code))


@dataclass(frozen=True, eq=False)
class OrderNumbers:
    """They leave no gap, so an order that is emptied must leave none."""

    numbers: Numbers
    """By order."""
    can_be_invented: ClassVar[bool] = True

    @staticmethod
    def find(name: str, sample: Sample, whole: Lines, *, any_start: bool) -> "OrderNumbers | None":
        """A run that starts above 1 may be real data, such as invoices or years: it needs `any_start`."""
        some = Numbers.parse(sample[name])
        if not some or len(some.by_code) < sample.count or np.ptp(some.by_code) >= whole.count:
            return None
        if not any_start and some.by_code.max() > whole.count:
            return None
        numbers = Numbers.parse(whole.stated(name))
        if numbers and numbers.runs_through(whole.count) and (any_start or numbers.by_code.min() <= 1):
            return OrderNumbers(numbers)
        return None

    def changes(self, name: str, edited: EditedLines) -> Changes:
        old = self.numbers.values
        invented = old.max() + 1 + np.arange(len(edited.survives) - len(old))
        orders = np.flatnonzero(edited.survives)
        before = np.append(old, invented)[orders]
        after = np.searchsorted(np.sort(before), before) + int(old.min())
        changed = (after != before) | (orders >= len(old))
        return Changes(orders[changed], self.numbers.texts(after[changed]), are_orders=True)

    def __str__(self) -> str:
        return "the orders are numbered again"


@dataclass(frozen=True, eq=False)
class LineIds:
    """Ids that rise with the lines, or with those of each order. Their gaps are closed."""

    numbers: Numbers
    step: int
    can_be_invented: ClassVar[bool] = True

    @staticmethod
    def find(name: str, sample: Sample, whole: Lines, *, is_titled: bool) -> "LineIds | None":
        some = Numbers.parse(sample[name])
        if not some or len(some.by_code) < len(sample):
            return None
        numbers = Numbers.parse(whole[name])
        if not numbers or len(ascending := distinct(numbers.by_code)) < len(whole):
            return None
        counts_rows = numbers.runs_through(len(whole)) and ascending[0] <= 1
        if len(whole) < (2 if is_titled or counts_rows else _ENOUGH_TO_RISE):
            return None
        steps = np.diff(numbers.values)
        rises = max(np.mean(steps > 0), np.mean(steps < 0)) >= _MOST and np.median(np.abs(steps)) > 0
        stretches = 1 + np.count_nonzero(np.diff(sample.orders[np.argsort(some.values)]))
        keeps_to_orders = _MOST * stretches <= sample.count < _MOST * len(sample)
        if rises or keeps_to_orders or counts_rows:
            return LineIds(numbers, int(np.gcd.reduce(np.diff(ascending))))
        return None

    def renumbered(self, edited: EditedLines) -> Ints:
        """By line of the output."""
        old = self.numbers.values
        falls = np.diff(old) < 0
        ranks = np.arange(len(edited.orders))
        if falls.any():
            ties = -ranks if falls.mean() >= _MOST else ranks
            ranks[np.lexsort([ties, old[edited.origins], edited.orders >= edited.before.count])] = (
                ranks.copy()
            )
        return self.step * ranks + int(old.min())

    def changes(self, name: str, edited: EditedLines) -> Changes:
        ids = self.renumbered(edited)
        changed = np.flatnonzero(ids != self.numbers.values[edited.sources])
        return Changes(changed, self.numbers.texts(ids[changed]))

    def __str__(self) -> str:
        return "the lines are numbered again"


@dataclass(frozen=True, eq=False)
class Parents:
    """Each value is the id of another line of the same item and order, so the two move together."""

    column: str
    ids: LineIds
    can_be_invented: ClassVar[bool] = False

    @staticmethod
    def lines_named(name: str, lines: Lines, id_column: str) -> Ints:
        """By line, the one whose id it holds, or -1. A column with blanks may be written with `.0`."""
        ids, cells = lines[id_column], lines[name]
        by_code = np.full(len(ids.values) + 1, -1)
        by_code[ids.codes] = np.arange(len(ids))
        plain, sought = (each.values.without(r"\.0$") for each in (ids, cells))
        return by_code[sought.index_in(plain)][cells.codes]

    def changes(self, name: str, edited: EditedLines) -> Changes:
        named = self.lines_named(name, edited.before, self.column)[edited.sources]
        places = np.full(len(edited.before), -1)
        places[edited.sources] = np.arange(len(edited.sources))
        children = np.flatnonzero(named >= 0)
        ids = self.ids.numbers.texts(self.ids.renumbered(edited)[places[named[children]]]).without(r"\.0$")
        has_point = edited.before[name].values.matches(r".*\.0").any()
        return Changes(children, ids.wrapped("", ".0" if has_point else ""))

    def __str__(self) -> str:
        return f"it follows the new {self.column}"


@dataclass(frozen=True, eq=False)
class LineNumbers:
    """Such as 1, 2, 3 or 10, 20, 30 in each order. They may follow the order's key, as in `A17-2`."""

    style: Numbers
    first: int
    step: int
    is_falling: bool
    key: str | None
    can_be_invented: ClassVar[bool] = True

    @staticmethod
    def find(name: str, sample: Sample, key: str | None, *, is_titled: bool) -> "LineNumbers | None":
        """Only a title, or the key in front, allows gaps, or lines that stand in another order."""
        numbers = Numbers.parse(sample[name])
        after_key = _after_key(sample, name, key) if key else None
        numbers = after_key or numbers
        if not numbers:
            return None
        values, with_gaps = numbers.values, is_titled or bool(after_key)
        ranks = _ranks_within(sample.orders, values)
        first = _usual(values[ranks == 0])
        step = _usual(values[ranks == 1]) - first if ranks.any() else int(with_gaps)
        expected = first + step * ranks
        fits = values >= expected if with_gaps else values == expected
        if step <= 0 or np.mean(values[ranks == 0] == first) < 0.5:
            return None
        if ranks.any() and min(fits.mean(), fits[ranks > 0].mean()) < _MOST:
            return None
        steps = np.diff(values)[sample.followed]
        if len(steps) and not with_gaps and max(np.mean(steps > 0), np.mean(steps < 0)) < _MOST:
            return None  # Such as a rank by price.
        is_falling = bool(steps.sum() < 0)
        return LineNumbers(numbers, first, step, is_falling, key if after_key else None)

    def changes(self, name: str, edited: EditedLines) -> Changes:
        new_keys = edited.changes(self.key) if self.key else None
        is_changed = edited.is_edited.copy()
        is_changed[new_keys.places if new_keys else []] = True
        lines = np.flatnonzero(is_changed[edited.orders])[:: -1 if self.is_falling else 1]
        origins, orders = edited.origins[lines], edited.orders[lines]
        cells = edited.before[name]
        # Among texts that begin alike, the shorter has the lower number.
        old = cells.values.take(cells.codes[origins])
        ranks = _ranks_within(orders, old.lengths() << 32 | old.encoded()[1].ranks()[old.encoded()[0]])
        texts = self.style.texts(self.first + self.step * ranks)
        if self.key:
            keys = edited.before[self.key]
            own = keys.values.take(keys.codes[origins])
            if new_keys:
                places = np.full(len(is_changed), -1)
                places[new_keys.places] = np.arange(len(new_keys.places))
                renamed = np.flatnonzero(places[orders] >= 0)
                own = own.put(renamed, new_keys.texts.take(places[orders[renamed]]))
            texts = Texts.zipped([own, texts])
        return Changes(lines, texts)

    def __str__(self) -> str:
        return "the lines of each order are numbered again"


def _after_key(sample: Sample, name: str, key: str) -> Numbers | None:
    pairs = list(zip(sample[name].texts, sample[key].texts, strict=True))
    if not all(text.startswith(own) for text, own in pairs):
        return None
    return Numbers.parse(Cells(*Texts.of(text[len(own) :] for text, own in pairs).encoded()))


def _usual(values: Ints) -> int:
    kinds, counts = np.unique(values, return_counts=True)
    return int(kinds[counts.argmax()])


def _ranks_within(orders: Ints, values: Ints) -> Ints:
    """Equal values keep their order."""
    by_value = np.argsort(values, kind="stable")
    order = by_value[sorted_order(orders[by_value])]
    ranks = np.empty(len(order), np.int64)
    ranks[order] = np.arange(len(order)) - offsets(np.bincount(orders))[orders[order]]
    return ranks
