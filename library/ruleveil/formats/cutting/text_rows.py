"""Delimited text, as tables of one column: each row as it is written, with its line end."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from io import BufferedIOBase
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ruleveil._utils.arrays import Ints, offsets, spans
from ruleveil.formats.containers.base import Container
from ruleveil.formats.containers.delimited import Delimited, spell
from ruleveil.formats.containers.source import BLOCK_BYTES, Source
from ruleveil.formats.containers.splitting import LINE_ENDS, Rows, split, unquote
from ruleveil.formats.containers.text import Text
from ruleveil.formats.cutting.batches import Batch, Extent, RowFormat, blanks_as_nulls, one_array
from ruleveil.formats.grid import Grid, Lexicon
from ruleveil.formats.texts import Texts
from ruleveil.schemas.read_options import ReadOptions

_PEERS = 1000


@dataclass(frozen=True)
class TextRows(RowFormat):
    encoding: str
    delimiter: str
    batch_bytes: int = 0

    def extent(self, source: Source) -> Extent:
        counts = source.survey.byte_counts
        rows = max(counts[ord("\n")], counts[ord("\r")])
        return Extent(rows, rows + counts[ord(self.delimiter)], source.survey.size)

    def batches(self, source: Source) -> Iterator[Batch]:
        first_end, blocks = "", split(self._joined(Text(source, self.encoding).blocks()), self.delimiter)
        for rows, following in pairwise(chain(blocks, [None])):
            if rows and len(rows.lines):
                first_end = first_end or LINE_ENDS[rows.ends[0]]
                if following is None:  # The last row had no line end of its own.
                    yield self.batch(_table(rows.texts.without(r"\r?\n$").wrapped("", first_end)), rows.lines)
                else:
                    yield _TextBatch(self, _table(rows.texts), rows.lines, rows)

    def _joined(self, blocks: Iterator[str]) -> Iterator[str]:
        while some := list(islice(blocks, max(1, self.batch_bytes // BLOCK_BYTES))):
            yield "".join(some)

    def batch(self, table: Any, lines: Ints) -> Batch:
        return _TextBatch(self, table, lines)

    def opened(self, source: Source, options: ReadOptions, header: Any, table: Any) -> tuple[Container, Grid]:
        container = Delimited(source, options)
        blocks = split(_blocks([table] if header is None else [header, table]), self.delimiter)
        return container, container.grid_of(_numbered(blocks, int(header is None)))

    def of_output(self, paths: Sequence[Path], columns: Sequence[int], kept: Sequence[int]) -> Self:
        return self

    def hashable(self, table: Any) -> list[list[Any]]:
        return [[pc.ascii_rtrim(table.column(0), "\r\n")]]

    def write(self, file: BufferedIOBase, like: Source, header: Any, tables: Iterable[Any]) -> None:
        text = Text(like, self.encoding)
        blocks = _blocks(tables if header is None else chain([header], tables))
        if not text.end.endswith(LINE_ENDS):
            pairs = pairwise(chain(blocks, [""]))
            blocks = (block if following else block.rstrip("\r\n") for block, following in pairs)
        text.write(file, blocks)


class _TextBatch(Batch):
    form: TextRows

    def __init__(self, form: TextRows, table: Any, lines: Ints, rows: Rows | None = None) -> None:
        super().__init__(form, table, lines)
        if rows:
            self._rows = rows

    @cached_property
    def _rows(self) -> Rows:
        # Without the space, a carriage return at the very end might be the start of a longer line end.
        return next(split([_texts(self.table).whole() + " "], self.form.delimiter))

    @property
    def width(self) -> int:
        return int(self._rows.lengths.max(initial=0))

    def _grid(self) -> Grid:
        numbers, distinct = self._rows.cells.encoded()
        spellings = Texts.chain([Texts.of([""]), distinct])
        lexicon = Lexicon(spellings, unquote(spellings))
        return Grid(offsets(self._rows.lengths), numbers + 1, self.lines, lexicon)

    def column(self, column: int) -> Any:
        return blanks_as_nulls(unquote(self._rows.column(column)))

    def holds(self, pattern: str) -> bool:
        return _texts(self.table).hold(pattern)

    def with_cells_from(self, column: int, donors: Ints) -> Batch:
        rows = np.flatnonzero(donors != np.arange(len(self)))
        return self._put(column, rows, self._rows.column(column).take(donors[rows]))

    def with_values(self, column: int, rows: Ints, values: Texts) -> Batch:
        peers = Texts(self._rows.column(column).array[:_PEERS])
        return self._put(column, rows, spell(values, peers, self.form.delimiter))

    def _put(self, column: int, rows: Ints, spellings: Texts) -> Batch:
        """A row that is too short grows."""
        old = self._rows
        lengths = old.lengths.copy()
        lengths[rows] = np.maximum(lengths[rows], column + 1)
        starts = offsets(lengths)[:-1]
        cells = np.full(lengths.sum(), len(old.cells))
        cells[spans(starts, old.lengths)] = np.arange(len(old.cells))
        cells[starts[rows] + column] = len(old.cells) + 1 + np.arange(len(rows))
        return self._joined(Texts.chain([old.cells, Texts.of([""]), spellings]).take(cells), lengths)

    def resized(self, end: int, change: int, pad: str) -> Batch:
        old = self._rows
        starts = offsets(old.lengths)[:-1]
        cells, ends = np.arange(len(old.cells)), starts + np.minimum(end, old.lengths)
        if change > 0:
            changes = np.full(len(self), change)
            cells = np.insert(cells, np.repeat(ends, change), len(cells))
        else:
            changes = -np.maximum(ends - (starts + end + change), 0)
            cells = np.delete(cells, spans(ends + changes, -changes))
        return self._joined(Texts.chain([old.cells, Texts.of([pad])]).take(cells), old.lengths + changes)

    def _joined(self, cells: Texts, lengths: Ints) -> Batch:
        ends = Texts.of(LINE_ENDS).take(self._rows.ends)
        texts = Texts.zipped([cells.joined(offsets(lengths), self.form.delimiter), ends])
        return self.form.batch(_table(texts), self.lines)


def _table(texts: Texts) -> Any:
    return pa.table([texts.array], names=["0"])


def _texts(table: Any) -> Texts:
    return Texts(one_array(table.column(0)))


def _blocks(tables: Iterable[Any]) -> Iterator[str]:
    """None is empty."""
    for texts in map(_texts, filter(len, tables)):
        ends = offsets(texts.lengths())
        starts = np.unique(np.searchsorted(ends, np.arange(0, ends[-1], BLOCK_BYTES), "right") - 1).tolist()
        for start, stop in pairwise([*starts, len(texts)]):
            yield Texts(texts.array[start:stop]).whole()


def _numbered(blocks: Iterable[Rows], first: int) -> Iterator[Rows]:
    for rows in blocks:
        yield replace(rows, lines=np.arange(first, first := first + len(rows.lines), dtype=np.int32))
