"""Parquet files. The output is made of the input's own Arrow values, so it has the same types."""

from collections.abc import Sequence
from io import BufferedIOBase
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ruleveil._utils.arrays import Ints
from ruleveil.errors import InvalidSpec, UnreadableFile
from ruleveil.formats import limits
from ruleveil.formats.containers import line_items
from ruleveil.formats.containers.arrow_cells import VALUE, ArrowCells
from ruleveil.formats.containers.base import Container
from ruleveil.formats.grid import Grid, Lexicon
from ruleveil.formats.texts import Texts

_BATCH_CELLS = 1 << 19


class Parquet(Container):
    name = "parquet"
    media_type = "application/vnd.apache.parquet"
    extension = ".parquet"
    named = True
    holds_any_text = False
    row_word = "row"

    def read(self) -> Grid:
        self._cells = ArrowCells(as_shown=self._settle_as_shown())
        try:
            with self.source.open() as stream:
                file = pq.ParquetFile(stream)
                _check_size(file, stream, self.source.size)
                grid = self._checked(self._grid(file))
        except (pa.ArrowException, OSError):
            raise UnreadableFile("the Parquet file is damaged or cut short") from None
        self._choose(**line_items.recognise(grid, self.options))
        return grid

    def _grid(self, file: Any) -> Grid:
        rows, schema = file.metadata.num_rows, file.schema_arrow
        self._fields = list(schema)
        self._categories: dict[int, Any] = {}  # of the columns whose categories have an order
        cells, row = np.zeros((rows + 1, len(schema)), np.int32), 1
        cells[0] = np.arange(1, len(schema) + 1)
        parts = [Texts.of([""]), Texts.of(schema.names).wrapped(VALUE)]
        known = 1 + len(schema)
        for batch in file.iter_batches(max(1, _BATCH_CELLS // max(1, len(schema)))):
            for number, column in enumerate(batch.columns):
                codes, distinct = self._cells.read(column)
                cells[row : row + len(batch), number] = codes + known
                parts.append(distinct)
                known += len(distinct)
                if pa.types.is_dictionary(column.type) and column.type.ordered:
                    self._categories[number] = column.dictionary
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
        pq.write_table(pa.Table.from_arrays(arrays, schema=pa.schema(fields)), file)

    def _array(self, codes: Ints, lexicon: Lexicon, column: int) -> Any:
        field = self._fields[column]
        try:
            array = self._cells.column(lexicon.spellings.take(codes), field.type)
        except (pa.ArrowException, ValueError):
            raise InvalidSpec(
                f"the column {field.name!r} has the type {field.type}, which cannot hold the new values"
            ) from None
        return _in_order(array, self._categories[column]) if column in self._categories else array


def _in_order(array: Any, categories: Any) -> Any:
    """With the categories that it still uses in the order that the input gave them."""
    ordered = array.dictionary.take(pc.sort_indices(pc.index_in(array.dictionary, categories)))
    indices = pc.index_in(array.dictionary_decode(), ordered).cast(array.type.index_type)
    return pa.DictionaryArray.from_arrays(indices, ordered, ordered=True)


def _check_size(file: Any, stream: Any, packed: int) -> None:
    groups = map(file.metadata.row_group, range(file.num_row_groups))
    chunks = [group.column(column) for group in groups for column in range(group.num_columns)]
    limits.ROWS.check(file.metadata.num_rows)
    limits.CELLS.check(sum(chunk.num_values for chunk in chunks))
    limits.unpacked(packed).check(sum(chunk.total_uncompressed_size for chunk in chunks))
    # A repeated text is stored once, so measure the repeats before they are spelled out.
    paths = sorted(
        {c.path_in_schema for c in chunks if c.physical_type == "BYTE_ARRAY" and c.has_dictionary_page}
    )
    coded, text = pq.ParquetFile(stream, read_dictionary=paths), 0
    for batch in coded.iter_batches(_BATCH_CELLS, columns=paths):
        text += sum(map(_spelled_size, batch.columns))
        limits.TEXT.check(text)


def _spelled_size(column: Any) -> int:
    if pa.types.is_dictionary(column.type):
        return pc.sum(pc.binary_length(column.dictionary).take(column.indices)).as_py() or 0
    if pa.types.is_struct(column.type):
        return sum(map(_spelled_size, column.flatten()))
    return _spelled_size(column.values) if pa.types.is_nested(column.type) else 0
