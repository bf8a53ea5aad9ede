"""Parquet files. A cell is spelled as its text, and cast back to its column's type when written."""

import json
from collections.abc import Sequence
from io import BufferedIOBase
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ruleveil._utils.arrays import Ints
from ruleveil.errors import UnreadableFile
from ruleveil.formats import limits
from ruleveil.formats.containers.base import Container
from ruleveil.formats.grid import Grid, Lexicon
from ruleveil.formats.texts import Texts, to_arrow

_BATCH_CELLS = 1 << 19


class Parquet(Container):
    media_type = "application/vnd.apache.parquet"
    extension = ".parquet"
    named = True
    holds_any_text = False

    def read(self) -> Grid:
        try:
            with self.source.open() as stream:
                file = pq.ParquetFile(stream)
                _check_size(file, stream, self.source.size)
                return self._grid(file)
        except (pa.ArrowException, OSError):
            raise UnreadableFile("the Parquet file is damaged or cut short") from None

    def _grid(self, file: Any) -> Grid:
        rows, schema = file.metadata.num_rows, file.schema_arrow
        self._types = schema.types
        cells, row = np.zeros((rows + 1, len(schema)), np.int32), 1
        cells[0] = np.arange(1, len(schema) + 1)
        parts = [Texts.of(["", *schema.names])]
        known = len(parts[0])
        for batch in file.iter_batches(max(1, _BATCH_CELLS // max(1, len(schema)))):
            for number, column in enumerate(batch.columns):
                codes, distinct = _texts(column).encoded()
                cells[row : row + len(batch), number] = codes + known
                parts.append(distinct)
                known += len(distinct)
            row += len(batch)
        spellings = Texts.chain(parts)
        return Grid.rectangle(
            cells, np.arange(rows + 1, dtype=np.int32), Lexicon(spellings, spellings.trimmed())
        )

    def spell(self, values: Texts, peers: Texts) -> Texts:
        return values

    def write(self, grid: Grid, columns: Sequence[int], file: BufferedIOBase) -> None:
        """The input's metadata stays behind: it may record the number of rows."""
        rows = grid.part(1, len(grid))
        arrays = [
            _typed(rows.column(place), grid.lexicon, self._types[column])
            for place, column in enumerate(columns)
        ]
        pq.write_table(pa.Table.from_arrays(arrays, grid.part(0, 1).spellings()[0]), file)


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


def _texts(column: Any) -> Texts:
    if pa.types.is_floating(column.type):
        column = pc.if_else(pc.is_nan(column), None, column)
    try:
        return Texts(column.cast(pa.large_string()).fill_null(""))
    except pa.ArrowException:  # lists, records and raw bytes
        values = column.to_pylist()
        return Texts.of(
            "" if value is None else json.dumps(value, ensure_ascii=False, default=str) for value in values
        )


def _typed(codes: Ints, lexicon: Lexicon, kind: Any) -> Any:
    """A column that its type cannot take back from text stays text."""
    numbers, distinct = lexicon.spellings.take(codes).encoded()
    texts = pc.if_else(pc.equal(distinct.array, ""), None, distinct.array)
    categorical = pa.types.is_dictionary(kind)
    try:
        if pa.types.is_nested(kind):
            values = pa.array([json.loads(text or "null") for text in distinct], kind)
        else:
            values = texts.cast(kind.value_type if categorical else kind)
    except (pa.ArrowException, ValueError):
        values = texts
    column = values.take(to_arrow(numbers))
    return column.dictionary_encode() if categorical else column
