"""Reads and writes Parquet so that INT96 timestamps, which Spark and Hive write, keep their values and type.

Arrow wraps their years round, and writes either every timestamp as INT96 or none. But their pages are exactly
those of 12-byte strings. So Arrow is shown a footer that calls them that, and its own footer is put right.
"""

import base64
from collections.abc import Callable, Iterable, Iterator, Sequence
from io import BufferedIOBase, BytesIO
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from ruleveil.formats.containers import parquet_footer
from ruleveil.formats.containers.int96_text import INT96, RAW, to_raw, to_text
from ruleveil.formats.containers.parquet_footer import Record, binary, integer

# The numbers that `parquet.thrift` gives to fields, and to physical types.
_SCHEMA = 2
_ROW_GROUPS = 4
_KEY_VALUES = 5
_CHUNKS = 1
_CHUNK_METADATA = 3
_TYPE = 1
_TYPE_LENGTH = 2
_CHILDREN = 5
_KEY = 1
_VALUE = 2
_INT96 = 3
_FIXED_BYTES = 7


def schema_of(file: Any) -> Any:
    """The schema of a `ParquetFile`, with the type `INT96` at any depth where the file has that."""
    return _with_leaves(file.schema_arrow, _columns_in(file), INT96)


def batches(stream: Any, size: int, row_groups: Sequence[int], **options: Any) -> Iterator[Any]:
    """Some row groups of a file, in the types that `schema_of` gives. `options` go to `ParquetFile`."""
    file = pq.ParquetFile(stream, **options)
    if not (columns := _columns_in(file)):
        yield from file.iter_batches(size, row_groups)
        return
    schema = schema_of(file)
    file.metadata.write_metadata_file(written := BytesIO())
    start, footer = parquet_footer.split(written.getvalue())
    _retype(footer, columns, _FIXED_BYTES)
    metadata = pq.read_metadata(BytesIO(parquet_footer.joined(start, footer)))
    for batch in pq.ParquetFile(stream, metadata=metadata, **options).iter_batches(size, row_groups):
        yield _recast(batch, schema, lambda raw: INT96.wrap_array(to_text(raw)))


def write(file: BufferedIOBase, schema: Any, tables: Iterable[Any]) -> None:
    """Write these tables as one Parquet file. `schema` may have the type `INT96` at any depth."""
    columns = {number for number, kind in enumerate(_leaves(pa.struct(schema))) if kind == INT96}
    if not columns:
        with pq.ParquetWriter(file, schema) as writer:
            for table in tables:
                writer.write_table(table)
        return
    raw = _with_leaves(schema, columns, RAW)
    # The least and greatest bytes are not the earliest and latest time, and would mislead a filter.
    ordered = [field.name for field in schema if INT96 not in _leaves(field.type)]
    with pq.ParquetWriter(pending := BytesIO(), raw, write_statistics=ordered) as writer:
        for table in tables:
            rows = [_recast(batch, raw, lambda texts: to_raw(texts.storage)) for batch in table.to_batches()]
            writer.write_table(pa.Table.from_batches(rows, raw))
            file.write(pending.getvalue())
            pending.seek(0)
            pending.truncate()
    start, footer = parquet_footer.split(pending.getvalue())
    _retype(footer, columns, _INT96)
    for_arrow = _with_leaves(schema, columns, pa.timestamp("ns")).serialize()
    for entry in footer[_KEY_VALUES][1]:
        if entry[_KEY] == binary(b"ARROW:schema"):
            entry[_VALUE] = binary(base64.b64encode(for_arrow))
    file.write(parquet_footer.joined(start, footer))


def _columns_in(file: Any) -> set[int]:
    return {number for number, column in enumerate(file.schema) if column.physical_type == "INT96"}


def _retype(footer: Record, columns: set[int], physical_type: int) -> None:
    childless = (element for element in footer[_SCHEMA][1] if element.get(_CHILDREN) in (None, integer(0)))
    leaves = [element for element in childless if _TYPE in element]
    for number in columns:
        leaves[number][_TYPE] = integer(physical_type)
        leaves[number][_TYPE_LENGTH] = integer(RAW.byte_width)
        if physical_type == _INT96:
            del leaves[number][_TYPE_LENGTH]
        for group in footer[_ROW_GROUPS][1]:
            chunk = group[_CHUNKS][1][number]
            chunk[_CHUNK_METADATA][1][_TYPE] = integer(physical_type)


def _leaves(kind: Any) -> list[Any]:
    """The types that Parquet stores as columns, in its order."""
    inner = kind.storage_type if isinstance(kind, pa.BaseExtensionType) else kind
    children = [inner.field(at).type for at in range(inner.num_fields)]
    return [leaf for child in children for leaf in _leaves(child)] or [kind]


def _with_leaves(schema: Any, columns: set[int], leaf: Any) -> Any:
    """The schema in which the leaves of these numbers have this type."""

    def fields(parent: Any, first: int) -> Iterator[Any]:
        for field in map(parent.field, range(parent.num_fields)):
            count = len(_leaves(field.type))
            is_changed = not columns.isdisjoint(range(first, first + count))
            yield field.with_type(changed(field.type, first)) if is_changed else field
            first += count

    def changed(kind: Any, first: int) -> Any:
        children = list(fields(kind, first))
        return _nested_like(kind, children) if children else leaf

    return pa.schema(fields(pa.struct(schema), 0), schema.metadata) if columns else schema


def _nested_like(kind: Any, children: list[Any]) -> Any:
    if pa.types.is_struct(kind):
        return pa.struct(children)
    if pa.types.is_map(kind):
        return pa.map_(*children[0].type)
    if pa.types.is_fixed_size_list(kind):
        return pa.list_(children[0], kind.list_size)
    lists = (each(children[0]) for each in (pa.list_, pa.large_list, pa.list_view, pa.large_list_view))
    return next(each for each in lists if each.id == kind.id)


def _recast(batch: Any, schema: Any, convert: Callable[[Any], Any]) -> Any:
    """The batch in this schema. `convert` gives the new values of each leaf whose type differs."""

    def recast(array: Any, kind: Any) -> Any:
        if array.type == kind:
            return array
        if not kind.num_fields:
            return convert(array)
        if pa.types.is_struct(kind):
            children = [recast(array.field(at), field.type) for at, field in enumerate(kind)]
            mask = array.is_null() if array.null_count else None
            return pa.StructArray.from_arrays(children, fields=list(kind), mask=mask)
        children = [recast(array.values, kind.field(0).type)]
        buffers = array.buffers()[: kind.num_buffers]
        return pa.Array.from_buffers(kind, len(array), buffers, offset=array.offset, children=children)

    return pa.RecordBatch.from_arrays(list(map(recast, batch.columns, schema.types)), schema=schema)
