"""Parquet, as tables of its own values. Their columns go by number, and have no dictionaries or views."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from io import BufferedIOBase
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ruleveil._utils.arrays import Ints
from ruleveil.errors import InvalidSpec
from ruleveil.formats import limits
from ruleveil.formats.containers import int96, parquet
from ruleveil.formats.containers.arrow_cells import ArrowCells, as_type, bits_of, plain_type
from ruleveil.formats.containers.base import Container
from ruleveil.formats.containers.source import Source
from ruleveil.formats.cutting.batches import Batch, Extent, RowFormat, blanks_as_nulls, one_array
from ruleveil.formats.cutting.engine import Queue
from ruleveil.formats.grid import Grid, Lexicon
from ruleveil.formats.texts import Texts, to_arrow
from ruleveil.schemas.read_options import ReadOptions


@dataclass(frozen=True)
class ParquetRows(RowFormat):
    schema: Any
    as_shown: bool
    batch_rows: int = 0
    categories: Mapping[str, Any] = field(default_factory=dict)
    """For each column whose categories have an order, those in that order."""

    def extent(self, source: Source) -> Extent:
        with parquet.opened(source) as file:
            cells = sum(chunk.num_values for chunk in parquet.column_chunks(file))
            most = limits.PARTS.most * limits.SAFE_CELLS
            text = parquet.stored_size(file, source)
            text += parquet.repeated_text(file, source, 16 * most) if cells <= most else 0
            return Extent(file.metadata.num_rows, cells, text)

    def batches(self, source: Source) -> Iterator[Batch]:
        line = 1
        for batch in parquet.batches_of(source, self.batch_rows, pre_buffer=False, buffer_size=1 << 16):
            table = _table([column.cast(plain_type(column.type)) for column in batch.columns])
            yield self.batch(table, np.arange(line, line := line + len(table)))

    def batch(self, table: Any, lines: Ints) -> Batch:
        return _ParquetBatch(self, table, lines)

    def opened(self, source: Source, options: ReadOptions, header: Any, table: Any) -> tuple[Container, Grid]:
        container = parquet.Parquet(source, options)
        grid = container.grid_of(self.schema, len(table), table.combine_chunks().to_batches())
        names = enumerate(self.schema.names)
        container.categories = {at: self.categories[name] for at, name in names if name in self.categories}
        return container, grid

    def of_output(self, paths: Sequence[Path], columns: Sequence[int], kept: Sequence[int]) -> Self:
        """A category that no row has any more is left out."""
        schemas = [parquet.schema_of(Source(path)) for path in paths]
        used: dict[str, Any] = {}
        for path in paths if self.categories else []:
            with pq.ParquetFile(path) as file:
                used = parquet.ordered_categories(file, used)
        fields, categories = [], {}
        for at in kept:
            own = schemas[0].field(at)
            is_full = all(
                own.name in each.names and not each[each.names.index(own.name)].nullable for each in schemas
            )
            fields.append(own.with_nullable(not is_full))
            if own.name in used:
                given = self.categories.get(self.schema.names[columns[at]], used[own.name])
                categories[own.name] = used[own.name].take(
                    pc.sort_indices(pc.index_in(used[own.name], given))
                )
        return replace(self, schema=pa.schema(fields), categories=categories)

    def hashable(self, table: Any) -> list[list[Any]]:
        return list(_leaves([one_array(column) for column in table.columns]))

    def write(self, file: BufferedIOBase, like: Source, header: Any, tables: Iterable[Any]) -> None:
        """Row groups are of one size, which says nothing of where rows were removed."""
        int96.write(file, self.schema, self._row_groups(Queue(iter(tables))))

    def _row_groups(self, queue: Queue) -> Iterator[Any]:
        while pieces := list(queue.next(self.batch_rows)):
            columns = pa.concat_tables(pieces).columns
            arrays = [self._typed(at, one_array(column)) for at, column in enumerate(columns)]
            yield pa.Table.from_arrays(arrays, schema=self.schema)

    def _typed(self, column: int, array: Any) -> Any:
        kind, name = self.schema.field(column).type, self.schema.names[column]
        if name not in self.categories or not pa.types.is_dictionary(kind):
            return as_type(array, kind)
        categories = self.categories[name].cast(kind.value_type)
        indices = pc.index_in(array.cast(kind.value_type), categories).cast(kind.index_type)
        return pa.DictionaryArray.from_arrays(indices, categories, ordered=True)


class _ParquetBatch(Batch):
    form: ParquetRows

    @property
    def width(self) -> int:
        return int(self.table.num_columns)

    def _array(self, column: int) -> Any:
        return one_array(self.table.column(column))

    def _coded(self, column: int) -> tuple[Ints, Texts]:
        return ArrowCells(as_shown=self.form.as_shown).read(self._array(column))

    def _grid(self) -> Grid:
        cells, parts = np.empty((len(self), self.table.num_columns), np.int32), [Texts.of([""])]
        known = 1
        for column in range(self.table.num_columns):
            codes, distinct = self._coded(column)
            cells[:, column] = codes + known
            parts.append(distinct)
            known += len(distinct)
        spellings = Texts.chain(parts)
        return Grid.rectangle(cells, self.lines, Lexicon(spellings, spellings.sliced(1).trimmed()))

    def column(self, column: int) -> Any:
        array = self._array(column)
        if pa.types.is_integer(array.type):
            return array
        if pa.types.is_large_string(array.type):
            return blanks_as_nulls(Texts(array.fill_null("") if array.null_count else array).trimmed())
        codes, spellings = self._coded(column)
        return blanks_as_nulls(spellings.sliced(1).trimmed()).take(to_arrow(codes))

    def holds(self, pattern: str) -> bool:
        kinds = (pa.large_string(), pa.large_binary())
        columns = (at for at, kind in enumerate(self.table.schema.types) if kind in kinds)
        return any(Texts(self._array(column)).hold(pattern) for column in columns)

    def _with(self, column: int, array: Any) -> Batch:
        return self.form.batch(self.table.set_column(column, str(column), array), self.lines)

    def with_cells_from(self, column: int, donors: Ints) -> Batch:
        return self._with(column, self._array(column).take(to_arrow(donors)))

    def with_values(self, column: int, rows: Ints, values: Texts) -> Batch:
        old, chosen = self._array(column), np.arange(len(self))
        chosen[rows] = len(self) + np.arange(len(rows))
        try:
            new = values.array.cast(old.type)
        except pa.ArrowException:
            name = self.form.schema.names[column]
            raise InvalidSpec(
                f"the column {name!r} has the type {old.type}, which cannot hold the new values"
            ) from None
        return self._with(column, pa.concat_arrays([old, new]).take(to_arrow(chosen)))

    def resized(self, end: int, change: int, pad: str) -> Batch:
        columns, kinds = self.table.columns, map(plain_type, self.form.schema.types[end:][: max(change, 0)])
        value = {"": None, "n": "nan"}.get(pad, pad[1:])
        added = [pa.repeat(pa.scalar(value, pa.string()).cast(kind), len(self)) for kind in kinds]
        return self.form.batch(_table([*columns[: end + min(change, 0)], *added, *columns[end:]]), self.lines)


def _leaves(columns: list[Any]) -> Iterator[list[Any]]:
    """As bytes, which DuckDB takes whatever their type. The entries of lists make tables of their own."""
    plain = []
    while columns:
        column = columns.pop()
        kind = column.type
        if isinstance(kind, pa.BaseExtensionType):
            columns.append(column.storage.cast(plain_type(kind.storage_type)))
        elif pa.types.is_struct(kind):
            columns += column.flatten()
        elif pa.types.is_nested(kind):
            entries = (
                column.cast(pa.large_list(pa.struct([kind.key_field, kind.item_field])))
                if pa.types.is_map(kind)
                else column
            )
            yield from _leaves([entries.flatten()])
            plain.append(pc.list_value_length(entries))
        elif kind in (pa.null(), pa.bool_(), pa.large_string(), pa.large_binary()):
            plain.append(column)
        else:
            plain.append(column.view(bits_of(kind)))
    if plain:
        yield plain


def _table(columns: list[Any]) -> Any:
    return pa.table(columns, names=list(map(str, range(len(columns)))))
