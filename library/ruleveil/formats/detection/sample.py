"""What a file's columns look like."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise, zip_longest
from typing import Any

from ruleveil.errors import AmbiguousFile
from ruleveil.formats import words
from ruleveil.formats.frame import Frame
from ruleveil.formats.grid import Grid
from ruleveil.formats.layouts.packing import LIST
from ruleveil.schemas.read_options import Layout, ReadOptions

Choices = dict[str, Any]
"""Fields of `ReadOptions`."""

ENOUGH_ROWS = 20  # fewer may look like anything by chance
AS_BASKET = "each row is a list of items (`layout` basket)"
AS_LONG = "each row is one item of a transaction (`layout` long, with `transaction` and `item`)"
AS_ONEHOT = "each column is an item, present where above zero (`layout` onehot)"
AS_TABLE = "each column is an attribute (`layout` table)"
_ROWS, _CELLS = 1000, 100_000


def first_rows(grid: Grid) -> list[list[str]]:
    """The values of the first rows, each without its trailing blanks."""
    rows = grid.part(0, _ROWS)
    rows = rows.part(0, max(2 * ENOUGH_ROWS, _CELLS // max(1, rows.width)))
    return rows.without_trailing(~rows.filled()).values()


def columns_of(rows: Sequence[Sequence[str]]) -> list[tuple[str, ...]]:
    return list(zip_longest(*rows, fillvalue=""))


def all_match(pattern: str, cells: Iterable[str]) -> bool:
    """Whether some cell is not missing, and each of those matches."""
    stated = [cell for cell in set(cells) if cell.lower() not in words.MISSING]
    return bool(stated) and all(re.fullmatch(pattern, cell) for cell in stated)


def are_flags(cells: Iterable[str]) -> bool:
    return all(cell.lower() in words.FLAGS for cell in set(cells))


def code_stem(cell: str) -> str | None:
    """What a number or code starts with: nothing for `17`, `T` for `T17`."""
    code = re.fullmatch(r"([^\W\d_]*[-_# ]?)[\w-]*?\d[\w.-]*+:?", cell[:100])
    return code[1] if code and not re.fullmatch(rf"\d*\.\d+|{words.DATE}", cell) else None


def share(facts: Iterable[object]) -> float:
    truths = list(map(bool, facts))
    return sum(truths) / max(1, len(truths))


def are_apart(columns: Sequence[Sequence[str]]) -> bool:
    """Whether nearly every value keeps to one column, as attributes do and items do not."""
    kinds = [set(column) - {""} for column in columns]
    return sum(map(len, kinds)) <= 1.1 * len(set().union(*kinds))


def repeat_within(rows: Iterable[Sequence[str]]) -> bool:
    """Whether most rows have some value twice, as baskets seldom do."""
    filled = ([cell for cell in row if cell] for row in rows)
    return share(len(set(row)) < len(row) for row in filled) > 0.5


class Sample:
    """The first rows of a frame, and the options so far."""

    def __init__(self, frame: Frame, options: ReadOptions) -> None:
        self.frame, self.options = frame, options
        self.rows = first_rows(frame.rows)
        self.cells = columns_of(self.rows)
        self.cells += [("",) * len(self.rows)] * (len(frame.names) - len(self.cells))
        self.key = frame.find(options.transaction, "transaction")
        self.others = frame.find(options.other_columns, "other_columns")
        self.item = frame.find([options.item] if options.item else [], "item")

    @cached_property
    def free(self) -> list[int]:
        """The columns that hold something, and that no option speaks for."""
        taken = {*self.key, *self.others, *self.item}
        columns = range(len(self.cells))
        return [c for c in columns if c not in taken and (self.frame.titles[c] or any(self.cells[c]))]

    def allows(self, layout: Layout) -> bool:
        return self.options.layout in (None, layout)

    def called(self, *patterns: str) -> list[int]:
        return [column for column in self.free if words.is_called(self.frame.titles[column], *patterns)]

    def kinds(self, column: int) -> int:
        """The number of distinct values in the whole column."""
        return len(self.frame.column(column)[1])

    def is_unique(self, column: int) -> bool:
        cells = self.cells[column]
        return all(cells) and len(set(cells)) == len(cells) and self.kinds(column) == len(self.frame.rows)

    def is_running(self, column: int) -> bool:
        """Whether the column numbers the rows from 0 or 1."""
        cells = self.cells[column]
        return any(cells == tuple(map(str, range(first, first + len(cells)))) for first in (0, 1))

    def comes_in_runs(self, column: int) -> bool:
        """Whether equal values stand together in many short runs, as the lines of orders do."""
        cells = self.cells[column]
        runs = 1 + sum(cell != above for above, cell in pairwise(cells))
        return max(1, len(cells) / 100) < runs == len(set(cells)) < 0.9 * len(cells)

    def separator(self, column: int) -> str | None:
        """What parts the items, if the cells of this column plainly hold several."""
        cells = [cell for cell in self.cells[column] if cell]
        if self.options.item_separator:
            return self.options.item_separator
        if all_match(r"(?s)\[.*\]|\{.*\}", cells):
            return LIST
        mark = max("|;,", key=lambda mark: share(mark in cell for cell in cells))
        if any(mark in cell for cell in cells):
            return mark
        plural = words.is_called(self.frame.titles[column], ".*(s|list)")
        return " " if any(" " in cell for cell in cells) and (plural or all_match(r"[\d ]+", cells)) else None

    def names(self, columns: Iterable[int]) -> list[str]:
        return [self.frame.names[column] for column in columns]

    def choose(
        self, layout: Layout, key: Sequence[int] = (), others: Sequence[int] = (), item: int | None = None
    ) -> Choices:
        return {
            "layout": layout,
            "transaction": self.names(self.key or key),
            "other_columns": self.names([*self.others, *others]),
            "item": self.options.item if item is None else self.frame.names[item],
        }

    def doubt(self, cause: str, *readings: str) -> AmbiguousFile:
        return AmbiguousFile(f"{cause}; {self.frame.listing()}. Say whether {', or '.join(readings)}")
