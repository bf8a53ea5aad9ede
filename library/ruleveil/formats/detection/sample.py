"""Which of a file's columns are of which kind."""

import math
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache, partial

import numpy as np
from numpy.typing import ArrayLike

from ruleveil.formats import words
from ruleveil.formats.detection.cells import CODE, MOST, NEARLY_ALL, Cells
from ruleveil.formats.detection.key_sample import KeySample
from ruleveil.formats.frame import Frame
from ruleveil.formats.layouts import keys
from ruleveil.formats.texts import Texts
from ruleveil.schemas.read_options import ReadOptions

Columns = set[int]

_MOST_LABELS = 40
_MOST_STRETCHES = 10


class Sample(Cells):
    """The first rows of a frame, and the options so far. A set of columns holds only free ones."""

    def __init__(self, frame: Frame, options: ReadOptions) -> None:
        super().__init__(frame.rows, len(frame.names))
        self.frame, self.options = frame, options
        self.is_titled, self.is_told = any(frame.titles), bool(options.layout)
        self.key = frame.find(options.transaction, "transaction")
        self.others = frame.find(options.other_columns, "other_columns")
        self.item = set(frame.find(filter(None, [options.item]), "item"))
        titled, used = Texts.of(frame.titles).filled(), self.filled.any(axis=0)
        self.free = set(np.flatnonzero(titled | used).tolist()) - {*self.key, *self.others, *self.item}
        """The columns that have a title or a value, and that no option speaks for."""
        self.titled, self.used, self.first = self.where(titled), self.where(used), set(sorted(self.free)[:1])
        self.full = self.where(self.filled.all(axis=0))
        self.kinds = cache(lambda *columns: len(keys.group(frame, columns)[1]))
        """The number of distinct values of some columns, or combinations of them, in the whole file."""
        self.by_key = lru_cache(2)(partial(KeySample, frame))

    def where(self, facts: ArrayLike) -> Columns:
        return self.free.intersection(np.flatnonzero(facts).tolist())

    def holding(self, pattern: str, share: float = 1) -> Columns:
        """The columns in which this share of the cells match, of those that are not missing."""
        hits = (self.matches(pattern) & self.stated).sum(axis=0)
        return self.where(hits >= np.maximum(1, share * self.stated.sum(axis=0)))

    def called(self, *patterns: str) -> Columns:
        return {column for column in self.titled if words.is_called(self.frame.titles[column], *patterns)}

    def names(self, columns: Iterable[int]) -> list[str]:
        return [self.frame.names[column] for column in columns]

    def is_unique(self, column: int) -> bool:
        is_whole = self.distinct[column] == self.filled[:, column].sum() == self.n
        return bool(is_whole) and self.kinds(column) == len(self.frame.rows)

    def repeats(self, *columns: int) -> bool:
        return self.kinds(*columns) < NEARLY_ALL * len(self.frame.rows)

    @cached_property
    def numeric(self) -> Columns:
        return self.holding(words.NUMBER)

    @cached_property
    def fractional(self) -> Columns:
        """The columns of measurements or prices."""
        return self.holding(r"[^\pL\d]{0,4}\d*[.,]?\d+[^\pL\d]{0,4}") - self.holding(r"#?\d+(\.0)?")

    @cached_property
    def moments(self) -> Columns:
        return self.holding(words.MOMENT)

    @cached_property
    def codelike(self) -> Columns:
        return self.holding(CODE, NEARLY_ALL) - self.fractional - self.moments

    @cached_property
    def in_runs(self) -> Columns:
        """The columns whose equal values stand together, as the lines of orders do.

        Stretches from all through the file are looked at, since its first orders may each have one line.
        """
        rows = self.frame.rows
        count = min(_MOST_STRETCHES, math.ceil(len(rows) / self.n))
        found = np.zeros(self.width, np.bool_)
        for start in np.linspace(0, len(rows) - self.n, count, dtype=int).tolist():
            found |= Cells(rows.part(start, start + self.n), self.width).stand_in_runs
        return self.where(found)

    @cached_property
    def counters(self) -> Columns:
        """The columns that go up by one step and perhaps start again, as 1, 2, 3 or 10, 20, 30 do."""
        start, later = self.numbers[0], self.numbers[1:]
        follows = (later == start) | (later == self.numbers[:-1] + np.maximum(1, start))
        counts = np.isin(start, [0, 1, 10]) & (follows.sum(axis=0) > NEARLY_ALL * len(later))
        return self.where(counts & (self.distinct > 1))

    @cached_property
    def nominal(self) -> Columns:
        """The columns that are filled with names or codes, and not with dates or measures."""
        filled = self.where(self.stated.mean(axis=0) > NEARLY_ALL)
        return set(
            sorted(filled - self.called(words.MEASURE) - self.moments - self.fractional)[:_MOST_LABELS]
        )

    @cached_property
    def labels(self) -> Columns:
        """Those whose names or codes come again."""
        return set(filter(self.repeats, self.nominal))

    @cached_property
    def ids(self) -> Columns:
        """The columns that are titled as ids, and the first if it looks like one."""
        titled = {column for column in self.titled if words.is_an_id(self.frame.titles[column])}
        return titled if self.key else titled | set(filter(self._leads_as_id, self.first))

    @cached_property
    def described(self) -> Columns:
        """The columns that tell of a transaction, and hold no items."""
        return self.ids | self.moments | self.called(words.DETAIL, words.SUM_COLUMN)

    def _leads_as_id(self, column: int) -> bool:
        """Under a header it numbers the rows. Otherwise it holds codes of a kind that the rest do not."""
        if self.is_titled:
            return (column not in self.titled or (column in self.counters and self.n > 2)) and self.is_unique(
                column
            )
        stems = self.values.without(r"\d.*").encoded()[0]  # nothing for `17`, `T` for `T17`
        own, later = self.codes[:, column], self.codes[:, column + 1 :][self.filled[:, column + 1 :]]
        return self.options.delimiter == ":" or bool(
            self.n > 1
            and column in self.codelike & self.holding(r"\S*\d\S*|\pL+ #?\d+", NEARLY_ALL)
            and np.mean(self.lengths > column + 1) > MOST
            and not np.isin(later, own).any()
            and np.isin(stems[later], stems[own]).mean() < MOST
        )
