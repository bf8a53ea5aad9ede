"""Parquet files. The output is made of the input's own Arrow values, so it has the same types."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property, partial
from io import BufferedIOBase
from itertools import accumulate, groupby
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ruleveil._utils.arrays import Ints, gathered, in_use
from ruleveil._utils.threads import in_threads
from ruleveil.errors import InvalidSpec
from ruleveil.formats import limits
from ruleveil.formats.containers import int96, line_items, parquet_files
from ruleveil.formats.containers.arrow_cells import VALUE, ArrowCells, as_type, plain_type
from ruleveil.formats.containers.int96_text import INT96
from ruleveil.formats.containers.source import Source, open_source
from ruleveil.formats.containers.streamed import Extent, Streamed, check_columns_agree, naming
from ruleveil.formats.grid import Grid, Lexicon, rectangle
from ruleveil.formats.texts import Texts, to_arrow
from ruleveil.formats.treatments import CellKind

_BATCH_CELLS, _BATCH_TEXT = 8 << 20, 64 << 20
_MOST_BATCH_ROWS = 1 << 20
_TYPES = {"text": pa.string(), "date": pa.date32(), "moment": pa.timestamp("ms")}


class _RowGroup(NamedTuple):
    name: str
    path: Path
    number: int
    first_line: int
    batch_rows: int


class _Parsed(NamedTuple):
    grids: list[Grid]
    cells: ArrowCells
    categories: list[tuple[int, Any]]
    """Each column whose categories have an order, with those of one batch."""


@dataclass(frozen=True, eq=False)
class _Column:
    """One of the output. A cell with the code `k` has the value `values[places[k]]`."""

    codes: Ints
    places: Ints
    values: Any
    field: Any
    categories: Any
    """If they have an order: those in use, in the order that the input gave them."""

    def array(self, rows: slice) -> Any:
        array = self.values.take(to_arrow(gathered(self.places, self.codes[rows])))
        if self.categories is None:
            return as_type(array, self.field.type)
        indices = pc.index_in(array, self.categories).cast(self.field.type.index_type)
        categories = self.categories.cast(self.field.type.value_type)
        return pa.DictionaryArray.from_arrays(indices, categories, ordered=True)


class Parquet(Streamed):
    name = "parquet"
    media_type = "application/vnd.apache.parquet"
    extension = ".parquet"
    named = True
    holds_any_text = False
    row_word = "row"

    @cached_property
    def _fields(self) -> list[Any]:
        """Those of the largest file, which all the others must have too."""
        own_name = next(name for name, source in self.files.items() if source is self.source)
        with naming(own_name):
            fields = list(parquet_files.schema_of(self.source))
        for name, source in self.files.items():
            with naming(name):
                theirs = list(parquet_files.schema_of(source))
            check_columns_agree(name, list(map(_described, theirs)), own_name, list(map(_described, fields)))
            fields = [
                own.with_nullable(own.nullable or other.nullable)
                for own, other in zip(fields, theirs, strict=True)
            ]
        return fields

    def _extent_of(self, source: Source) -> Extent:
        return parquet_files.extent_of(source)

    def _pieces(self, source: Source, first_line: int) -> Iterator[tuple[_RowGroup, float, int]]:
        name = next(name for name, each in self.files.items() if each is source)
        batch_rows = _batch_rows(self.extent)
        with parquet_files.opened(source) as file:
            sizes = [file.metadata.row_group(number).num_rows for number in range(file.num_row_groups)]
        for number, size in enumerate(sizes):
            piece = _RowGroup(name, source.path, number, first_line + 1, batch_rows)
            first_line += size
            yield piece, size / max(sum(sizes), 1), first_line

    def _parser(self) -> Callable[[list[_RowGroup]], _Parsed]:
        limits.COLUMNS.check(len(self._fields))
        return partial(_parsed, self.settle_as_shown())

    def _joined(self, parsed: list[_Parsed]) -> Grid:
        self._cells = ArrowCells(as_shown=self.settle_as_shown())
        self._categories: dict[int, Any] = {}
        for part in parsed:
            self._cells.learn(part.cells)
            for column, new in part.categories:
                known = self._categories.get(column, new)
                self._categories[column] = pc.unique(pa.concat_arrays([known, new]))
        names = Texts.of(field.name for field in self._fields).wrapped(VALUE)
        header = _grid([(np.zeros(1, np.int32), names.take(np.array([at]))) for at in range(len(names))], 0)
        grid = self._checked(Grid.joined([header, *(grid for part in parsed for grid in part.grids)]))
        self._check_text(grid)
        self._choose(**line_items.recognise(grid, self.options))
        return grid

    def _check_text(self, grid: Grid) -> None:
        """A long text that is stored once may be in every row, and writing spells each out."""
        lengths = grid.lexicon.values.lengths()
        if int(lengths.max()) * len(grid) * grid.width > limits.ALL_TEXT.most:
            limits.ALL_TEXT.check(sum(int(lengths[block.codes].sum()) for block in grid.blocks()))

    def accept(self, other: Self, rows: Grid) -> None:
        super().accept(other, rows)
        self._cells.learn(other._cells)

    def spell(self, values: Texts, peers: Texts) -> Texts:
        return values.wrapped(VALUE).without(f"^{VALUE}$")

    def retyped(self, column: int, kind: CellKind | None, values: Texts, peers: Texts) -> tuple[Self, Texts]:
        if kind is None:
            return self, values
        field, other = self._fields[column], copy(self)
        kind = "text" if pa.types.is_large_string(plain_type(field.type)) else kind
        other._fields = [*self._fields[:column], field.with_type(_TYPES[kind]), *self._fields[column + 1 :]]
        other._categories = {at: each for at, each in self._categories.items() if at != column}
        return other, values.rewritten("(.)$", r"\1.000") if kind == "moment" else values

    def write(self, header: Grid, rows: Grid, columns: Sequence[int], file: BufferedIOBase) -> None:
        """The input's metadata stays behind: it may record the number of rows.

        Row groups are of one size, which says nothing of where rows were removed.
        """
        names = [spelling[1:] for spelling in header.spellings()[0]]
        written = list(in_threads(partial(self._column, rows, names), enumerate(columns)))
        schema = pa.schema([column.field for column in written])
        text = sum(column.values.nbytes / max(len(column.values), 1) for column in written)
        size = _batch_rows(Extent(1, len(columns), text))

        def row_group(start: int) -> Any:
            arrays = [column.array(slice(start, start + size)) for column in written]
            return pa.Table.from_arrays(arrays, schema=schema)

        int96.write(file, schema, in_threads(row_group, range(0, len(rows), size)))

    def _column(self, rows: Grid, names: Sequence[str], place: tuple[int, int]) -> _Column:
        """`place` has the column's number in the output, and that of the input which it takes after."""
        at, column = place
        field, codes = self._fields[column], rows.column(at)
        used, places = in_use(codes, len(rows.lexicon.spellings))
        try:
            values = self._cells.values(rows.lexicon.spellings.take(used), field.type)
            typed = as_type(values[:0] if pa.types.is_dictionary(field.type) else values, field.type)
        except (pa.ArrowException, ValueError):
            raise InvalidSpec(
                f"the column {field.name!r} has the type {field.type}, which cannot hold the new values"
            ) from None
        if pa.types.is_string(field.type):  # Cheaper to cast once than in each row group.
            values = typed
        categories = None
        if column in self._categories:
            categories = pc.unique(values.drop_null())
            categories = categories.take(pc.sort_indices(pc.index_in(categories, self._categories[column])))
        field = pa.field(names[at], field.type, field.nullable or values.null_count > 0)
        return _Column(codes, places, values, field, categories)


def _batch_rows(extent: Extent) -> int:
    """A power of two, so that it tells nothing of the file's exact size."""
    fitting = extent.rows * min(_BATCH_CELLS / max(extent.cells, 1), _BATCH_TEXT / max(extent.text, 1))
    return min(_MOST_BATCH_ROWS, 1 << max(int(fitting).bit_length() - 1, 0))


def _parsed(as_shown: bool, row_groups: list[_RowGroup]) -> _Parsed:
    parsed = _Parsed([], ArrowCells(as_shown=as_shown), [])
    for _, pieces in groupby(row_groups, lambda piece: piece.path):
        first, *rest = pieces
        line, numbers = first.first_line, [piece.number for piece in (first, *rest)]
        with naming(first.name):
            for batch in parquet_files.batches_of(open_source(first.path), numbers, first.batch_rows):
                parsed.grids.append(_grid(list(map(parsed.cells.read, batch.columns)), line))
                parsed.categories.extend(_ordered_categories(batch))
                line += len(batch)
    return parsed


def _grid(columns: Sequence[tuple[Ints, Texts]], first_line: int) -> Grid:
    """From each column's codes and spellings."""
    spellings = [Texts.of([""]), *(spellings for _, spellings in columns)]
    first_codes = accumulate(map(len, spellings))
    codes = [which + first for (which, _), first in zip(columns, first_codes, strict=False)]
    lines = np.arange(first_line, first_line + len(codes[0]), dtype=np.int32)
    chained = Texts.chain(spellings)
    values = Texts.chain([chained.sliced(1).trimmed()])  # So that they can spill, as the spellings do.
    return rectangle(codes, lines, Lexicon(chained, values))


def _ordered_categories(batch: Any) -> Iterator[tuple[int, Any]]:
    for at, column in enumerate(batch.columns):
        if pa.types.is_dictionary(column.type) and column.type.ordered:
            yield at, column.dictionary.cast(plain_type(column.type))


def _described(field: Any) -> str:
    """The column's name and type, which are the same in all the files of a dataset."""
    kind = plain_type(field.type, int96=INT96)
    return f"{field.name}: {str(kind).replace(str(INT96), 'INT96')}"
