"""What containers and layouts pass to each other: rows of text cells.

A cell keeps its spelling, with whatever quotes, spaces or type the file gave it. So a row that is not
edited is written as it was read, and an edited one looks like its neighbours.
"""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain, count, pairwise, repeat

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, gathered, in_use, offsets, spans
from ruleveil._utils.threads import in_threads
from ruleveil.formats import limits
from ruleveil.formats.memory import check_room
from ruleveil.formats.texts import Texts

NO_CELL = 0  # the code of a cell past the end of its row
_BLOCK_CELLS = 1 << 20
_NARROW = 64


@dataclass(eq=False)
class Lexicon:
    """Code `k` is written `spellings[k]` and means the trimmed text `values[k]`. Entries may repeat."""

    spellings: Texts
    values: Texts

    @staticmethod
    def empty() -> "Lexicon":
        return Lexicon(Texts.of([""]), Texts.of([""]))

    @staticmethod
    def chain(lexicons: Sequence["Lexicon"]) -> "Lexicon":
        spellings = Texts.chain(each.spellings for each in lexicons)
        if all(each.values is each.spellings for each in lexicons):
            return Lexicon(spellings, spellings)
        return Lexicon(spellings, Texts.chain(each.values for each in lexicons))

    def add(self, spellings: Texts, values: Texts) -> Ints:
        """Make room for more cells, and return their codes."""
        first = len(self.values)
        self.spellings = Texts.chain([self.spellings, spellings])
        self.values = Texts.chain([self.values, values])
        return np.arange(first, len(self.values), dtype=np.int32)

    def meanings(self, codes: Ints) -> tuple[Ints, Texts]:
        """Which of their distinct values each of these cells has, and those values."""
        used, places = in_use(codes, len(self.values))
        places[used], distinct = self.values.take(used).encoded()
        return gathered(places, codes), distinct


@dataclass(frozen=True, eq=False)
class Grid:
    """Row `r` has the cells `codes[indptr[r]:indptr[r + 1]]`, and stood on line `lines[r]` of its file."""

    indptr: Ints
    codes: Ints
    lines: Ints
    lexicon: Lexicon

    @staticmethod
    def of(
        rows: Iterable[tuple[int, Iterable[str]]],
        decode: Callable[[Texts], Texts],
        limit: limits.Limit = limits.CELLS,
    ) -> "Grid":
        """From each row's line and spellings. `decode` gives the values of spellings."""
        known: dict[str, int] = defaultdict(count(NO_CELL + 1).__next__, {"": NO_CELL})
        indptr, codes, lines = array("q", [0]), array("i"), array("i")
        for line, spellings in rows:
            codes.extend(map(known.__getitem__, spellings))
            limit.check(len(codes))
            indptr.append(len(codes))
            lines.append(line)
        distinct = Texts.of(known)
        lexicon = Lexicon(distinct, decode(distinct).trimmed())
        return Grid(np.asarray(indptr), np.asarray(codes), np.asarray(lines), lexicon)

    @staticmethod
    def joined(grids: Sequence["Grid"]) -> "Grid":
        """One grid below another, each with a lexicon of its own."""
        if len(grids) == 1:
            return grids[0]
        lexicons = [grid.lexicon for grid in grids]
        firsts = offsets(np.array([len(lexicon.values) for lexicon in lexicons]))
        limits.SPELLINGS.check(firsts[-1])
        return Grid.stack(grids, Lexicon.chain(lexicons), firsts[:-1].tolist())

    @staticmethod
    def stack(grids: Sequence["Grid"], lexicon: Lexicon, shifts: Sequence[int] = ()) -> "Grid":
        """One grid below another. Their codes, each plus its shift, must be those of `lexicon`."""
        lines = np.concatenate([grid.lines for grid in grids])
        filled = [
            (grid, shift) for grid, shift in zip(grids, chain(shifts, repeat(0)), strict=False) if len(grid)
        ]
        widths = {grid.width if isinstance(grid, Rectangle) else None for grid, _ in filled}
        if len(widths) == 1 and (width := widths.pop()) and width <= _NARROW:
            columns = in_threads(partial(_stacked_column, filled, len(lines)), range(width))
            return Columns(list(columns), lines, lexicon)
        indptr = offsets(np.concatenate([grid.lengths for grid in grids]))
        codes = [grid.codes + shift if shift else grid.codes for grid, shift in filled]
        return Grid(indptr, np.concatenate(codes or [grids[0].codes]), lines, lexicon).regular()

    def regular(self) -> "Grid":
        """The same rows as a `Rectangle`, if they are equally long."""
        if not len(self.codes) or len(self.codes) != len(self) * self.width:
            return self
        return Rectangle(self.codes.reshape(len(self), self.width), self.lines, self.lexicon)

    def with_lexicon(self, lexicon: Lexicon) -> "Grid":
        return Grid(self.indptr, self.codes, self.lines, lexicon)

    def with_codes(self, codes: Ints) -> "Grid":
        """Rows of the same lengths, with other cells."""
        return Grid(self.indptr, codes, self.lines, self.lexicon)

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def lengths(self) -> Ints:
        return np.diff(self.indptr)

    @cached_property
    def width(self) -> int:
        return int(self.lengths.max(initial=0))

    def filled(self) -> Bools:
        """Whether each cell has a value."""
        return gathered(self.lexicon.values.filled(), self.codes)

    def values(self) -> list[list[str]]:
        return self._lists(self.lexicon.values)

    def spellings(self) -> list[list[str]]:
        return self._lists(self.lexicon.spellings)

    def _lists(self, texts: Texts) -> list[list[str]]:
        cells = list(texts.take(self.codes))
        return [cells[start:end] for start, end in pairwise(self.indptr.tolist())]

    def rows_of(self, cells: Ints) -> Ints:
        return np.repeat(np.arange(len(self), dtype=np.int32), self.lengths)[cells]

    def count(self, cells: Bools) -> Ints:
        """How many cells of each row are marked."""
        counts = np.zeros(len(self), np.int64)
        for start, block in self._blocks():
            marked = offsets(cells[self.indptr[start] :][: len(block.codes)].view(np.int8))
            counts[start : start + len(block)] = np.diff(marked[block.indptr])
        return counts

    def column(self, column: int) -> Ints:
        present = self.lengths > column
        codes = np.full(len(self), NO_CELL, np.int32)
        codes[present] = self.codes[self.indptr[:-1][present] + column]
        return codes

    def matrix(self, width: int, pad: int = NO_CELL) -> Ints:
        """The cells as a new array of this width, which no row may exceed."""
        check_room(len(self) * width)
        cells = np.full((len(self), width), pad, np.int32)
        cells[np.arange(width) < self.lengths[:, None]] = self.codes
        return cells

    def part(self, start: int, stop: int) -> "Grid":
        start, stop = min(start, len(self)), min(max(start, stop), len(self))
        indptr = self.indptr[start : stop + 1]
        return Grid(
            indptr - indptr[0], self.codes[indptr[0] : indptr[-1]], self.lines[start:stop], self.lexicon
        )

    def blocks(self) -> Iterator["Grid"]:
        """The rows in parts that are small enough to spell out."""
        return (block for _, block in self._blocks())

    def _blocks(self) -> Iterator[tuple[int, "Grid"]]:
        starts = np.searchsorted(self.indptr, np.arange(0, len(self.codes) + 1, _BLOCK_CELLS)).tolist()
        for start, stop in pairwise([*starts, len(self)]):
            yield start, self.part(start, stop)

    def take(self, rows: Ints) -> "Grid":
        lengths = self.lengths[rows]
        return Grid(
            offsets(lengths), self.codes[spans(self.indptr[rows], lengths)], self.lines[rows], self.lexicon
        )

    def where(self, rows: Bools) -> "Grid":
        if rows.all():
            return self
        codes = self.codes[np.repeat(rows, self.lengths)]
        return Grid(offsets(self.lengths[rows]), codes, self.lines[rows], self.lexicon)

    def has_values(self) -> Bools:
        """For each row, whether any of its cells has a value."""
        found = gathered(self.lexicon.values.filled(), self.column(0))
        doubtful = ~found
        if doubtful.any():
            rest = self.where(doubtful)
            found[doubtful] = rest.count(rest.filled()) > 0
        return found

    def without_blank_rows(self) -> "Grid":
        return self.where(self.has_values())

    def without_trailing(self, cells: Bools) -> "Grid":
        """Each row up to its last unmarked cell."""
        if not cells.any():
            return self
        ends = np.concatenate([[0], np.flatnonzero(~cells) + 1])
        lengths = np.maximum(ends[np.searchsorted(ends, self.indptr[1:], "right") - 1] - self.indptr[:-1], 0)
        return Grid(offsets(lengths), self.codes[spans(self.indptr[:-1], lengths)], self.lines, self.lexicon)

    def without_columns(self, columns: Sequence[int]) -> "Grid":
        if not columns:
            return self
        kept, lengths = np.ones(len(self.codes), np.bool_), self.lengths
        for column in columns:
            present = self.lengths > column
            kept[self.indptr[:-1][present] + column] = False
            lengths -= present
        return self if kept.all() else Grid(offsets(lengths), self.codes[kept], self.lines, self.lexicon)

    def with_columns(self, columns: Mapping[int, Ints]) -> "Grid":
        """The inverse of `without_columns`. In a row that is too short, the new cells move left."""
        if not columns:
            return self
        lengths = self.lengths
        indptr = offsets(lengths + len(columns))
        codes, own = np.empty(indptr[-1], np.int32), np.ones(indptr[-1], np.bool_)
        for inserted, column in enumerate(sorted(columns)):
            cells = indptr[:-1] + np.minimum(column, lengths + inserted)
            codes[cells], own[cells] = columns[column], False
        codes[own] = self.codes
        return Grid(indptr, codes, self.lines, self.lexicon)


class Rectangle(Grid):
    """A grid whose rows are equally long, so that it needs no `indptr` and most operations are quicker."""

    table: Ints

    def __init__(self, table: Ints, lines: Ints, lexicon: Lexicon) -> None:
        vars(self).update(
            table=table, lines=lines, lexicon=lexicon, width=table.shape[1] if len(table) else 0
        )

    @cached_property
    def indptr(self) -> Ints:
        return np.arange(len(self) + 1) * self.width

    @cached_property
    def codes(self) -> Ints:
        return self.table.reshape(-1)

    @property
    def lengths(self) -> Ints:
        return np.full(len(self), self.width)

    def regular(self) -> Grid:
        return self

    def with_lexicon(self, lexicon: Lexicon) -> Grid:
        return Rectangle(self.table, self.lines, lexicon)

    def rows_of(self, cells: Ints) -> Ints:
        return (cells if self.width == 1 else cells // self.width).astype(np.int32, copy=False)

    def column(self, column: int) -> Ints:
        if column >= self.width:
            return np.full(len(self), NO_CELL, np.int32)
        return np.ascontiguousarray(self.table[:, column])

    def part(self, start: int, stop: int) -> Grid:
        rows = slice(start, max(start, stop))
        return Rectangle(self.table[rows], self.lines[rows], self.lexicon)

    def _blocks(self) -> Iterator[tuple[int, Grid]]:
        size = max(1, _BLOCK_CELLS // max(1, self.width))
        return ((start, self.part(start, start + size)) for start in range(0, len(self), size))

    def count(self, cells: Bools) -> Ints:
        return np.count_nonzero(cells.reshape(self.table.shape), axis=1)

    def take(self, rows: Ints) -> Grid:
        return Rectangle(self.table[rows], self.lines[rows], self.lexicon)

    def where(self, rows: Bools) -> Grid:
        return self if rows.all() else self.take(np.flatnonzero(rows))

    def without_columns(self, columns: Sequence[int]) -> Grid:
        if not columns:
            return self
        staying = np.setdiff1d(np.arange(self.width), columns)
        if 0 < len(staying) <= _NARROW:
            return Columns(list(map(self.column, staying.tolist())), self.lines, self.lexicon)
        return Rectangle(self.table[:, staying], self.lines, self.lexicon)

    def with_columns(self, columns: Mapping[int, Ints]) -> Grid:
        width = self.width + len(columns)
        if not (columns and len(self)) or max(columns) >= width:
            return super().with_columns(columns)
        own = map(self.column, range(self.width))
        return rectangle(
            [columns[at] if at in columns else next(own) for at in range(width)], self.lines, self.lexicon
        )


class Columns(Rectangle):
    """A narrow rectangle that is stored column by column, so that columns come and go without a copy."""

    _columns: Sequence[Ints]

    def __init__(self, columns: Sequence[Ints], lines: Ints, lexicon: Lexicon) -> None:
        vars(self).update(
            _columns=columns, lines=lines, lexicon=lexicon, width=len(columns) if len(lines) else 0
        )

    @cached_property
    def table(self) -> Ints:  # type: ignore[override]
        return self._columns[0][:, None] if len(self._columns) == 1 else np.column_stack(self._columns)

    def with_lexicon(self, lexicon: Lexicon) -> Grid:
        return Columns(self._columns, self.lines, lexicon)

    def column(self, column: int) -> Ints:
        return self._columns[column] if column < self.width else super().column(column)

    def part(self, start: int, stop: int) -> Grid:
        rows = slice(start, max(start, stop))
        return Columns([cells[rows] for cells in self._columns], self.lines[rows], self.lexicon)

    def take(self, rows: Ints) -> Grid:
        return Columns([gathered(cells, rows) for cells in self._columns], self.lines[rows], self.lexicon)


def rectangle(columns: Sequence[Ints], lines: Ints, lexicon: Lexicon) -> Rectangle:
    """The grid of these columns."""
    if len(columns) <= _NARROW:
        return Columns(columns, lines, lexicon)
    return Rectangle(np.column_stack(columns), lines, lexicon)


def _stacked_column(grids: Sequence[tuple[Grid, int]], rows: int, column: int) -> Ints:
    """Each grid comes with the shift of its codes."""
    cells, start = np.empty(rows, np.int32), 0
    for grid, shift in grids:
        np.add(grid.column(column), shift, out=cells[start : start + len(grid)])
        start += len(grid)
    return cells


def commonest(codes: Ints) -> int:
    return int(np.bincount(codes).argmax())
