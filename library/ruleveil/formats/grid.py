"""What containers and layouts pass to each other: rows of text cells.

A cell keeps its spelling, with whatever quotes, spaces or type the file gave it. So a row that is not
edited is written as it was read, and an edited one looks like its neighbours.
"""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count, pairwise

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, offsets, spans
from ruleveil.formats import limits
from ruleveil.formats.texts import Texts

NO_CELL = 0  # the code of a cell past the end of its row
_BLOCK_CELLS = 1 << 20


@dataclass(eq=False)
class Lexicon:
    """Code `k` is written `spellings[k]` and means the trimmed text `values[k]`. Entries may repeat."""

    spellings: Texts
    values: Texts

    @staticmethod
    def empty() -> "Lexicon":
        return Lexicon(Texts.of([""]), Texts.of([""]))

    def add(self, spellings: Texts, values: Texts) -> Ints:
        """Make room for more cells, and return their codes."""
        first = len(self.values)
        self.spellings = Texts.chain([self.spellings, spellings])
        self.values = Texts.chain([self.values, values])
        return np.arange(first, len(self.values), dtype=np.int32)

    def meanings(self, codes: Ints) -> tuple[Ints, Texts]:
        """The distinct values of these cells, and which of them each cell has."""
        return _distinct(self.values, codes)

    def spelled(self, codes: Ints) -> tuple[Ints, Texts]:
        """The same for their spellings."""
        return _distinct(self.spellings, codes)


def _distinct(texts: Texts, codes: Ints) -> tuple[Ints, Texts]:
    used, places = np.zeros(len(texts), np.bool_), codes.astype(np.intp, copy=False)
    used[places] = True
    numbers, distinct = texts.take(np.flatnonzero(used)).encoded()
    lookup = np.zeros(len(used), np.int32)
    lookup[used] = numbers
    return lookup.take(places), distinct


@dataclass(frozen=True, eq=False)
class Grid:
    """Row `r` has the cells `codes[indptr[r]:indptr[r + 1]]`, and stood on line `lines[r]` of its file."""

    indptr: Ints
    codes: Ints
    lines: Ints
    lexicon: Lexicon

    @staticmethod
    def of(rows: Iterable[tuple[int, Iterable[str]]], decode: Callable[[Texts], Texts]) -> "Grid":
        """From each row's line and spellings. `decode` gives the values of spellings."""
        known: dict[str, int] = defaultdict(count(NO_CELL + 1).__next__, {"": NO_CELL})
        indptr, codes, lines = array("q", [0]), array("i"), array("i")
        for line, spellings in rows:
            codes.extend(map(known.__getitem__, spellings))
            limits.CELLS.check(len(codes))
            indptr.append(len(codes))
            lines.append(line)
        distinct = Texts.of(known)
        lexicon = Lexicon(distinct, decode(distinct).trimmed())
        return Grid(np.asarray(indptr), np.asarray(codes), np.asarray(lines), lexicon)

    @staticmethod
    def rectangle(cells: Ints, lines: Ints, lexicon: Lexicon) -> "Grid":
        return Grid(np.arange(len(cells) + 1) * cells.shape[1], cells.reshape(-1), lines, lexicon)

    @staticmethod
    def stack(grids: Sequence["Grid"], lexicon: Lexicon) -> "Grid":
        """One grid below another. Their codes must all be those of `lexicon`."""
        indptr = offsets(np.concatenate([grid.lengths for grid in grids]))
        codes = np.concatenate([grid.codes for grid in grids])
        return Grid(indptr, codes, np.concatenate([grid.lines for grid in grids]), lexicon)

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def lengths(self) -> Ints:
        return np.diff(self.indptr)

    @cached_property
    def width(self) -> int:
        return int(self.lengths.max(initial=0))

    @cached_property
    def _table(self) -> Ints | None:
        """The cells as a matrix, if all rows are equally long. Most operations are then much quicker."""
        is_rectangle = len(self.codes) and len(self.codes) == len(self) * self.width
        return self.codes.reshape(len(self), self.width) if is_rectangle else None

    def filled(self) -> Bools:
        """Whether each cell has a value."""
        return self.lexicon.values.filled()[self.codes]

    def values(self) -> list[list[str]]:
        return self._lists(self.lexicon.values)

    def spellings(self) -> list[list[str]]:
        return self._lists(self.lexicon.spellings)

    def _lists(self, texts: Texts) -> list[list[str]]:
        cells = list(texts.take(self.codes))
        return [cells[start:end] for start, end in pairwise(self.indptr.tolist())]

    def rows_of(self, cells: Ints) -> Ints:
        if self._table is not None:
            return (cells // self.width).astype(np.int32, copy=False)
        return np.repeat(np.arange(len(self), dtype=np.int32), self.lengths)[cells]

    def count(self, cells: Bools) -> Ints:
        """How many cells of each row are marked."""
        counts = np.zeros(len(self), np.int64)
        for start, block in self._blocks():
            marked = offsets(cells[self.indptr[start] :][: len(block.codes)].view(np.int8))
            counts[start : start + len(block)] = np.diff(marked[block.indptr])
        return counts

    def column(self, column: int) -> Ints:
        if self._table is not None and column < self.width:
            return self._table[:, column].copy()
        present = self.lengths > column
        codes = np.full(len(self), NO_CELL, np.int32)
        codes[present] = self.codes[self.indptr[:-1][present] + column]
        return codes

    def matrix(self, width: int, pad: int = NO_CELL) -> Ints:
        """The cells as a new array of this width, which no row may exceed."""
        limits.CELLS.check(len(self) * width)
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
        if self._table is not None:
            return Grid.rectangle(self._table.take(rows, axis=0), self.lines[rows], self.lexicon)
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
        found = self.lexicon.values.filled()[self.column(0)]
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
        return replace(self, indptr=offsets(lengths), codes=self.codes[spans(self.indptr[:-1], lengths)])

    def without_columns(self, columns: Sequence[int]) -> "Grid":
        if not columns:
            return self
        if self._table is not None:
            staying = np.setdiff1d(np.arange(self.width), columns)
            return Grid.rectangle(self._table.take(staying, axis=1), self.lines, self.lexicon)
        kept, lengths = np.ones(len(self.codes), np.bool_), self.lengths
        for column in columns:
            present = self.lengths > column
            kept[self.indptr[:-1][present] + column] = False
            lengths -= present
        return self if kept.all() else replace(self, indptr=offsets(lengths), codes=self.codes[kept])

    def with_columns(self, columns: Mapping[int, Ints]) -> "Grid":
        """The inverse of `without_columns`. In a row that is too short, the new cells move left."""
        if not columns:
            return self
        if self._table is not None and max(columns) < (width := self.width + len(columns)):
            table = np.empty((len(self), width), np.int32)
            table[:, np.setdiff1d(np.arange(width), [*columns])] = self._table
            for column, cells in columns.items():
                table[:, column] = cells
            return Grid.rectangle(table, self.lines, self.lexicon)
        lengths = self.lengths
        indptr = offsets(lengths + len(columns))
        codes, own = np.empty(indptr[-1], np.int32), np.ones(indptr[-1], np.bool_)
        for inserted, column in enumerate(sorted(columns)):
            cells = indptr[:-1] + np.minimum(column, lengths + inserted)
            codes[cells], own[cells] = columns[column], False
        codes[own] = self.codes
        return replace(self, indptr=indptr, codes=codes)


def commonest(codes: Ints) -> int:
    return int(np.bincount(codes).argmax())
