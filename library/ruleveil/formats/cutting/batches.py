"""A file as a stream of Arrow tables, whose rows can be dealt out and put together without being parsed."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from io import BufferedIOBase
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa

from ruleveil._utils.arrays import Bools, Ints
from ruleveil.formats.containers.base import Container
from ruleveil.formats.containers.source import Source
from ruleveil.formats.grid import Grid
from ruleveil.formats.texts import Texts, to_arrow, to_numpy
from ruleveil.schemas.read_options import ReadOptions

BATCH_ROWS = 1 << 19
_BATCH_CELLS, _BATCH_BYTES = 4 << 20, 64 << 20


@dataclass(frozen=True)
class Extent:
    """Estimates, made without reading the cells."""

    rows: float
    cells: float
    text: float  # in bytes

    def __add__(self, other: "Extent") -> "Extent":
        return Extent(self.rows + other.rows, self.cells + other.cells, self.text + other.text)

    def rows_within(self, cells: int, text: int) -> int:
        return max(1, int(self.rows * min(cells / max(self.cells, 1), text / max(self.text, 1))))

    @property
    def batch_rows(self) -> int:
        return min(BATCH_ROWS, self.rows_within(_BATCH_CELLS, _BATCH_BYTES))


class PartSource(Source):
    """Stands for the input in a part's container."""

    def __init__(self, path: Path, start: bytes, sha256: str) -> None:
        self.path, self._start, self.sha256 = path, start, sha256

    @property
    def start(self) -> bytes:
        return self._start


class RowFormat(ABC):
    """How the rows of one kind of file are held in tables. It can be pickled."""

    @abstractmethod
    def extent(self, source: Source) -> Extent: ...

    @abstractmethod
    def batches(self, source: Source) -> Iterator["Batch"]:
        """Every row in order. Names that the format itself gives the columns are no row."""

    @abstractmethod
    def batch(self, table: Any, lines: Ints) -> "Batch": ...

    @abstractmethod
    def opened(self, source: Source, options: ReadOptions, header: Any, table: Any) -> tuple[Container, Grid]:
        """The rows as a file's container would read them. Their `lines` count from 1, and a header's is 0."""

    @abstractmethod
    def of_output(self, paths: Sequence[Path], columns: Sequence[int], kept: Sequence[int]) -> Self:
        """The format that joins files which such containers wrote. The first of them is the widest.

        Its columns take after these `columns` of the input, and only those at the places `kept` are wanted.
        """

    @abstractmethod
    def hashable(self, table: Any) -> list[list[Any]]:
        """All that the rows hold, as tables of plain columns, which the order of the rows only permutes."""

    @abstractmethod
    def write(self, file: BufferedIOBase, like: Source, header: Any, tables: Iterable[Any]) -> None:
        """`like` is the file of the input that this one stands for."""


class Batch(ABC):
    """Rows of a file, and the line on which each stood."""

    def __init__(self, form: RowFormat, table: Any, lines: Ints) -> None:
        self.form, self.table, self.lines = form, table, lines

    def __len__(self) -> int:
        return len(self.lines)

    def where(self, rows: Bools) -> "Batch":
        return self if rows.all() else self.take(np.flatnonzero(rows))

    def take(self, rows: Ints) -> "Batch":
        return self.form.batch(self.table.take(to_arrow(rows)), self.lines[rows])

    def part(self, start: int, stop: int) -> "Batch":
        if not start and stop >= len(self):
            return self
        return self.form.batch(self.table.slice(start, max(0, stop - start)), self.lines[start:stop])

    @staticmethod
    def chain(batches: Sequence["Batch"]) -> "Batch":
        if len(batches) == 1:
            return batches[0]
        table = pa.concat_tables([batch.table for batch in batches]).combine_chunks()
        return batches[0].form.batch(table, np.concatenate([batch.lines for batch in batches]))

    @cached_property
    def grid(self) -> Grid:
        """Much slower than `column` and `holds`."""
        return self._grid()

    @property
    @abstractmethod
    def width(self) -> int:
        """The most cells in a row."""

    @abstractmethod
    def _grid(self) -> Grid: ...

    @abstractmethod
    def column(self, column: int) -> Any:
        """An Arrow array that is null where the cell is blank, and equal where the readers' values are."""

    def coded(self, column: int) -> tuple[Ints, Texts]:
        """Which of the column's distinct values each row has, and those values."""
        coded = self.column(column).dictionary_encode("encode")
        return to_numpy(coded.indices, np.int32), Texts(
            coded.dictionary.cast(pa.large_string()).fill_null("")
        )

    @abstractmethod
    def holds(self, pattern: str) -> bool:
        """False only if the pattern is found in no cell that could hold a word."""

    @abstractmethod
    def with_cells_from(self, column: int, donors: Ints) -> "Batch":
        """In this column, each row has the cell of its donor."""

    @abstractmethod
    def with_values(self, column: int, rows: Ints, values: Texts) -> "Batch":
        """With new cells in these rows, spelled like the column's."""

    @abstractmethod
    def resized(self, end: int, change: int, pad: str) -> "Batch":
        """With more cells after the first `end`, spelled `pad`; or without the last of those."""


def one_array(column: Any) -> Any:
    """`combine_chunks` would copy a single chunk too."""
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def blanks_as_nulls(values: Texts) -> Any:
    filled = values.filled()
    if filled.all():
        return values.array
    valid, array = pa.py_buffer(np.packbits(filled, bitorder="little")), pa.concat_arrays([values.array])
    return pa.Array.from_buffers(array.type, len(array), [valid, *array.buffers()[1:]])
