"""Parquet files. The output is made of the input's own Arrow values, so it has the same types."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from io import BufferedIOBase
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ruleveil._utils.arrays import Ints
from ruleveil.errors import InvalidSpec, UnreadableFile
from ruleveil.formats import limits
from ruleveil.formats.containers import int96, line_items
from ruleveil.formats.containers.arrow_cells import VALUE, ArrowCells, plain_type
from ruleveil.formats.containers.base import Container
from ruleveil.formats.containers.int96_text import INT96
from ruleveil.formats.containers.source import Source
from ruleveil.formats.grid import Grid, Lexicon
from ruleveil.formats.texts import Texts

_BATCH_CELLS = 1 << 19
_READ_CELLS, _READ_TEXT = 4 << 20, 32 << 20  # each batch spells its distinct values anew


class Parquet(Container):
    name = "parquet"
    media_type = "application/vnd.apache.parquet"
    extension = ".parquet"
    named = True
    can_be_cut = True
    holds_any_text = False
    row_word = "row"

    def read(self) -> Grid:
        with opened(self.source) as file:
            rows = file.metadata.num_rows
            schema = int96.schema_of(file)
            limits.ROWS.check(rows)
            limits.CELLS.check(sum(chunk.num_values for chunk in column_chunks(file)))
            limits.BYTES.check(stored_size(file, self.source), "the file, when decompressed,")
            limits.TEXT.check(text := repeated_text(file, self.source, limits.TEXT.most))
            size = min(_READ_CELLS // max(1, len(schema)), _READ_TEXT * rows // max(1, text))
            return self.grid_of(schema, rows, batches_of(self.source, max(1, size)))

    def grid_of(self, schema: Any, rows: int, batches: Iterable[Any]) -> Grid:
        self._cells = ArrowCells(as_shown=self.settle_as_shown())
        grid = self._checked(self._grid(schema, rows, batches))
        self._choose(**line_items.recognise(grid, self.options))
        return grid

    def _grid(self, schema: Any, rows: int, batches: Iterable[Any]) -> Grid:
        self._fields = list(schema)
        self.categories: dict[int, Any] = {}  # of the columns whose categories have an order
        cells, row = np.zeros((rows + 1, len(schema)), np.int32), 1
        cells[0] = np.arange(1, len(schema) + 1)
        parts = [Texts.of([""]), Texts.of(schema.names).wrapped(VALUE)]
        known = 1 + len(schema)
        for batch in batches:
            for number, column in enumerate(batch.columns):
                codes, distinct = self._cells.read(column)
                cells[row : row + len(batch), number] = codes + known
                parts.append(distinct)
                known += len(distinct)
                if pa.types.is_dictionary(column.type) and column.type.ordered:
                    self.categories[number] = column.dictionary
            row += len(batch)
        spellings = Texts.chain(parts)
        lexicon = Lexicon(spellings, spellings.sliced(1).trimmed())
        return Grid.rectangle(cells, np.arange(rows + 1, dtype=np.int32), lexicon)

    def accept(self, other: Self, rows: Grid) -> None:
        super().accept(other, rows)
        self._cells.learn(other._cells)

    def spell(self, values: Texts, peers: Texts) -> Texts:
        return values.wrapped(VALUE).without(f"^{VALUE}$")

    def write(self, grid: Grid, columns: Sequence[int], file: BufferedIOBase) -> None:
        """The input's metadata stays behind: it may record the number of rows."""
        rows, names = grid.part(1, len(grid)), grid.part(0, 1).spellings()[0]
        arrays = [self._array(rows.column(at), grid.lexicon, column) for at, column in enumerate(columns)]
        fields = [
            pa.field(name[1:], array.type, self._fields[column].nullable or array.null_count > 0)
            for name, array, column in zip(names, arrays, columns, strict=True)
        ]
        table = pa.Table.from_arrays(arrays, schema=pa.schema(fields))
        int96.write(file, table.schema, [table])

    def _array(self, codes: Ints, lexicon: Lexicon, column: int) -> Any:
        field = self._fields[column]
        try:
            array = self._cells.column(*lexicon.spelled(codes), field.type)
        except (pa.ArrowException, ValueError):
            raise InvalidSpec(
                f"the column {field.name!r} has the type {field.type}, which cannot hold the new values"
            ) from None
        return _in_order(array, self.categories[column]) if column in self.categories else array


def _in_order(array: Any, categories: Any) -> Any:
    """With the categories that it still uses in the order that the input gave them."""
    ordered = array.dictionary.take(
        pc.sort_indices(pc.index_in(array.dictionary, categories.cast(array.type.value_type)))
    )
    indices = pc.index_in(array.dictionary_decode(), ordered).cast(array.type.index_type)
    return pa.DictionaryArray.from_arrays(indices, ordered, ordered=True)


def described(field: Any) -> str:
    """The column's name and type, which are the same in all the files of a dataset."""
    kind = plain_type(field.type, int96=INT96)
    return f"{field.name}: {str(kind).replace(str(INT96), 'INT96')}"


def ordered_categories(file: Any, known: Mapping[str, Any]) -> dict[str, Any]:
    """For each column whose categories have an order, the `known` ones and then the file's others."""
    found = dict(known)
    for field in file.schema_arrow:
        if pa.types.is_dictionary(field.type) and field.type.ordered:
            for batch in file.iter_batches(_BATCH_CELLS, columns=[field.name]):
                new = batch.column(0).dictionary.cast(plain_type(field.type))
                found[field.name] = pc.unique(pa.concat_arrays([found.get(field.name, new), new]))
    return found


@contextmanager
def opened(source: Source, **options: Any) -> Iterator[Any]:
    """The `ParquetFile`, for what it says of itself. Its INT96 values are wrong: use `batches_of`."""
    with _stream(source) as stream:
        yield pq.ParquetFile(stream, **options)


def batches_of(source: Source, size: int, **options: Any) -> Iterator[Any]:
    """The file's rows, in batches of this size."""
    with _stream(source) as stream:
        yield from int96.batches(stream, size, **options)


def schema_of(source: Source) -> Any:
    """The schema of `batches_of`."""
    with opened(source) as file:
        return int96.schema_of(file)


@contextmanager
def _stream(source: Source) -> Iterator[BufferedIOBase]:
    try:
        with source.open() as stream:
            yield stream
    except (pa.ArrowException, OSError):
        raise UnreadableFile("the Parquet file is damaged or cut short") from None


def column_chunks(file: Any) -> Iterator[Any]:
    groups = map(file.metadata.row_group, range(file.num_row_groups))
    return (group.column(column) for group in groups for column in range(group.num_columns))


def stored_size(file: Any, source: Source) -> int:
    """In bytes, when decompressed."""
    size: int = sum(chunk.total_uncompressed_size for chunk in column_chunks(file))
    limits.unpacked(source.size).check(size)
    return size


def repeated_text(file: Any, source: Source, most: int) -> int:
    """A repeated text is stored once. Counts the bytes that spelling it out would take, until past `most`."""
    chunks = column_chunks(file)
    paths = {c.path_in_schema for c in chunks if c.physical_type == "BYTE_ARRAY" and c.has_dictionary_page}
    text = 0
    with opened(source, read_dictionary=sorted(paths), pre_buffer=False, buffer_size=1 << 16) as coded:
        for batch in coded.iter_batches(max(1, _BATCH_CELLS // max(1, len(paths))), columns=sorted(paths)):
            if (text := text + sum(map(_spelled_size, batch.columns))) > most:
                break
    return text


def _spelled_size(column: Any) -> int:
    if pa.types.is_dictionary(column.type):
        return pc.sum(pc.binary_length(column.dictionary).take(column.indices)).as_py() or 0
    if pa.types.is_struct(column.type):
        return sum(map(_spelled_size, column.flatten()))
    return _spelled_size(column.values) if pa.types.is_nested(column.type) else 0
