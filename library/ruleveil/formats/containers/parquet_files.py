"""Opens Parquet files, and sizes them up from what they say of themselves."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ruleveil.errors import UnreadableFile
from ruleveil.formats import limits
from ruleveil.formats.containers import int96
from ruleveil.formats.containers.source import Source
from ruleveil.formats.containers.streamed import Extent

_BATCH_CELLS = 1 << 19
_TEXT_TYPES = (pa.string(), pa.large_string(), pa.binary(), pa.large_binary())
_STREAMING = {"pre_buffer": False, "buffer_size": 1 << 16}


@contextmanager
def opened(source: Source, **options: Any) -> Iterator[Any]:
    """The `ParquetFile`, for what it says of itself. Its INT96 values are wrong: use `batches_of`."""
    with _stream(source) as stream:
        yield pq.ParquetFile(stream, **options)


def schema_of(source: Source) -> Any:
    with opened(source) as file:
        return int96.schema_of(file)


def batches_of(source: Source, row_groups: Sequence[int], size: int) -> Iterator[Any]:
    """Some rows, in batches of this size. A text that is stored once comes as a dictionary's entry."""
    with opened(source) as file:
        schema = file.schema_arrow
        coded = [name for name in _coded_paths(file) if schema.get_field_index(name) >= 0]
    plain = [name for name in coded if schema.field(name).type in _TEXT_TYPES]
    with _stream(source) as stream:
        yield from int96.batches(stream, size, row_groups, read_dictionary=plain, **_STREAMING)


def extent_of(source: Source) -> Extent:
    """Its text counts the repeats within nested columns, which reading spells out."""
    with opened(source) as file:
        stored = sum(chunk.total_uncompressed_size for chunk in _column_chunks(file))
        limits.unpacked(source.size).check(stored)
        cells = sum(chunk.num_values for chunk in _column_chunks(file))
        limits.ALL_CELLS.check(cells)
        nested = [path for path in _coded_paths(file) if path not in file.schema_arrow.names]
        return Extent(file.metadata.num_rows, cells, stored + _spelled_out(source, nested))


@contextmanager
def _stream(source: Source) -> Iterator[Any]:
    try:
        with pa.OSFile(str(source.path)) if type(source) is Source else source.open() as stream:
            yield stream
    except (pa.ArrowException, OSError):
        raise UnreadableFile("the Parquet file is damaged or cut short") from None


def _column_chunks(file: Any) -> Iterator[Any]:
    groups = map(file.metadata.row_group, range(file.num_row_groups))
    return (group.column(column) for group in groups for column in range(group.num_columns))


def _coded_paths(file: Any) -> list[str]:
    """The columns of text that have a dictionary."""
    chunks = (chunk for chunk in _column_chunks(file) if chunk.physical_type == "BYTE_ARRAY")
    return sorted({chunk.path_in_schema for chunk in chunks if chunk.has_dictionary_page})


def _spelled_out(source: Source, paths: list[str]) -> int:
    """The bytes that these columns would take with every repeat, counted until they are past the limit."""
    text = 0
    with opened(source, read_dictionary=paths, **_STREAMING) as file:
        for batch in file.iter_batches(max(1, _BATCH_CELLS // len(paths)), columns=paths) if paths else ():
            text += sum(map(_spelled_size, batch.columns))
            limits.ALL_TEXT.check(text)
    return text


def _spelled_size(column: Any) -> int:
    if pa.types.is_dictionary(column.type):
        return pc.sum(pc.binary_length(column.dictionary).take(column.indices)).as_py() or 0
    if pa.types.is_struct(column.type):
        return sum(map(_spelled_size, column.flatten()))
    return _spelled_size(column.values) if pa.types.is_nested(column.type) else 0
