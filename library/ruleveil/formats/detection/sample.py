"""What a file's columns look like."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from itertools import pairwise, zip_longest

from ruleveil.formats import words
from ruleveil.formats.frame import Frame
from ruleveil.formats.grid import Grid
from ruleveil.formats.layouts import keys
from ruleveil.schemas.read_options import ReadOptions

Rows = Sequence[Sequence[str]]
Columns = set[int]

ENOUGH_ROWS = 20  # fewer may look like anything by chance
FEW = 5
SOME, MOST, NEARLY_ALL = 0.2, 0.5, 0.9
_ROWS, _CELLS = 1000, 100_000


def first_rows(grid: Grid) -> list[list[str]]:
    """The values of the first rows, each without its trailing blanks."""
    rows = grid.part(0, _ROWS)
    rows = rows.part(0, max(2 * ENOUGH_ROWS, _CELLS // max(1, rows.width)))
    return rows.without_trailing(~rows.filled()).values()


def columns_of(rows: Rows) -> list[tuple[str, ...]]:
    return list(zip_longest(*rows, fillvalue=""))


def all_match(pattern: str, cells: Iterable[str]) -> bool:
    """Whether some cell is not missing, and each of those matches."""
    stated = [cell for cell in set(cells) if cell.lower() not in words.MISSING]
    return bool(stated) and all(re.fullmatch(pattern, cell) for cell in stated)


def are_flags(cells: Iterable[str]) -> bool:
    return {cell.lower() for cell in set(cells)} <= words.FLAGS


def code_stem(cell: str) -> str | None:
    """What a number or code starts with: nothing for `17`, `T` for `T17`."""
    code = re.fullmatch(r"([^\W\d_]*[-_# ]?)[\w-]*?\d[\w.-]*+:?", cell[:100])
    return code[1] if code and not re.fullmatch(rf"\d*\.\d+|{words.DATE}", cell) else None


def share(facts: Iterable[object]) -> float:
    truths = list(map(bool, facts))
    return sum(truths) / max(1, len(truths))


def are_apart(columns: Rows) -> bool:
    """Whether nearly every value keeps to one column, as attributes do and items do not."""
    kinds = [set(column) - {""} for column in columns]
    return NEARLY_ALL * sum(map(len, kinds)) <= len(set().union(*kinds))


def repeat_within(rows: Iterable[Sequence[str]], least: float = MOST) -> bool:
    """Whether more than this share of the rows have some value twice, as baskets seldom do."""
    filled = ([cell for cell in row if cell.lower() not in words.MISSING] for row in rows)
    return share(len(set(row)) < len(row) for row in filled) > least


def come_in_runs(cells: Sequence[str]) -> bool:
    """Whether equal values stand together, as the lines of orders do."""
    runs = 1 + sum(cell != above for above, cell in pairwise(cells))
    return 1 < runs < NEARLY_ALL * len(cells) and len(set(cells)) > NEARLY_ALL * runs


class Sample:
    """The first rows of a frame, and the options so far."""

    def __init__(self, frame: Frame, options: ReadOptions) -> None:
        self.frame, self.options, self.is_titled = frame, options, any(frame.titles)
        self.rows = first_rows(frame.rows)
        self.cells = columns_of(self.rows)
        self.cells += [("",) * len(self.rows)] * (len(frame.names) - len(self.cells))
        self.key = frame.find(options.transaction, "transaction")
        self.others = frame.find(options.other_columns, "other_columns")
        self.item = set(frame.find(filter(None, [options.item]), "item"))
        self._kinds: dict[tuple[int, ...], int] = {}
        unspoken = set(range(len(self.cells))) - {*self.key, *self.others, *self.item}
        self.titled = set(filter(frame.titles.__getitem__, unspoken))
        self.free = self.titled | {column for column in unspoken if any(self.cells[column])}
        """The columns that have a title or a value, and that no option speaks for."""
        self.first = set(sorted(self.free)[:1])

    def where(self, test: Callable[[Sequence[str]], object]) -> Columns:
        return {column for column in self.free if test(self.cells[column])}

    def holding(self, pattern: str) -> Columns:
        return self.where(partial(all_match, pattern))

    def called(self, *patterns: str) -> Columns:
        return {column for column in self.titled if words.is_called(self.frame.titles[column], *patterns)}

    @cached_property
    def numbers(self) -> Columns:
        return self.holding(words.NUMBER)

    @cached_property
    def fractional(self) -> Columns:
        """The columns of measurements or prices."""
        return self.holding(r"\W{0,4}\d*[.,]?\d+\W{0,4}") - self.holding(r"#?\d+(\.0)?")

    @cached_property
    def moments(self) -> Columns:
        return self.holding(words.MOMENT)

    @cached_property
    def ids(self) -> Columns:
        return {
            column for column in self.titled if words.is_an_id(self.frame.titles[column])
        } | self.leading_ids

    @cached_property
    def described(self) -> Columns:
        """The columns that tell of a transaction, and hold no items."""
        return self.ids | self.moments | self.called(words.DETAIL, words.SUM_COLUMN)

    @cached_property
    def leading_ids(self) -> Columns:
        """The first column, if it numbers the rows or holds codes of a kind that the others do not."""
        test = self._numbers_rows if self.is_titled else self._holds_own_codes
        return set() if self.key else set(filter(test, self.first))

    def _numbers_rows(self, column: int) -> bool:
        return self.is_running(column) if column in self.titled else self.is_unique(column)

    def _holds_own_codes(self, column: int) -> bool:
        cells, later = self.cells[column], {cell for row in self.rows for cell in row[column + 1 :]} - {""}
        stems = set(map(code_stem, cells)) - {None}
        like_uuids = len(cells) >= ENOUGH_ROWS and self.is_unique(column)
        signs = [
            len(cells) > 1,
            share(code_stem(cell) is not None for cell in cells) > NEARLY_ALL,
            len(set(map(len, cells))) == 1 or not any(re.match(r"0\d", cell) for cell in cells),
            share(row[column + 1 :] for row in self.rows) > MOST,
            later.isdisjoint(cells),
            like_uuids if len(stems) > 2 else share(code_stem(cell) in stems for cell in later) < MOST,
        ]
        return all(signs) or self.options.delimiter == ":"

    @cached_property
    def is_even(self) -> bool:
        """Whether the rows are of one length, but for the odd blank at the end."""
        widest = max(map(len, self.rows))
        return share(len(row) >= (1 - SOME) * widest for row in self.rows) > NEARLY_ALL

    def kinds(self, *columns: int) -> int:
        """The number of distinct values, or combinations of them, in the whole file."""
        if columns not in self._kinds:
            self._kinds[columns] = len(keys.group(self.frame, columns)[1])
        return self._kinds[columns]

    def is_unique(self, column: int) -> bool:
        cells = self.cells[column]
        return len(set(cells) - {""}) == len(cells) and self.kinds(column) == len(self.frame.rows)

    def repeats(self, *columns: int) -> bool:
        return self.kinds(*columns) < NEARLY_ALL * len(self.frame.rows)

    def is_running(self, column: int) -> bool:
        """Whether the column numbers three or more rows from 0 or 1."""
        count = max(3, len(self.rows))
        return self.cells[column] in [tuple(map(str, range(first, first + count))) for first in (0, 1)]

    def names(self, columns: Iterable[int]) -> list[str]:
        return [self.frame.names[column] for column in columns]
