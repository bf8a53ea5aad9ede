"""Delimited text or Parquet of any size, in one file or several, with a reading that holds for all of it."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import takewhile
from typing import Any

import numpy as np

from ruleveil._utils.folders import digest_of
from ruleveil.errors import UnreadableFile
from ruleveil.formats.containers import parquet
from ruleveil.formats.containers.base import Container
from ruleveil.formats.containers.delimited import Delimited
from ruleveil.formats.containers.source import Source
from ruleveil.formats.containers.splitting import split, unquote
from ruleveil.formats.containers.text import Text
from ruleveil.formats.cutting.batches import Batch, Extent, RowFormat
from ruleveil.formats.cutting.data_rows import DataRows, without_blank_rows
from ruleveil.formats.cutting.files import naming
from ruleveil.formats.cutting.parquet_rows import ParquetRows
from ruleveil.formats.cutting.text_rows import TextRows
from ruleveil.formats.detection import recognise
from ruleveil.formats.detection.cells import Cells
from ruleveil.formats.detection.header import MOST_TITLES, MOST_TOTALS, count_totals
from ruleveil.formats.frame import listed
from ruleveil.formats.layouts.base import GridDataset
from ruleveil.formats.loading import dataset_of
from ruleveil.formats.memory import Size
from ruleveil.schemas.read_options import ReadOptions

HEAD_CELLS = 1_000_000
_HEAD_BYTES = 32 << 20
_ENOUGH_ROWS = 1000
_BYTES_A_CELL = 16  # a part holds its text spelled out


class Input:
    def __init__(self, sources: Mapping[str, Source], container: Container) -> None:
        """`container` is that of the largest file. The only file has the name `""`."""
        self.sources, self.container, self.given = sources, container, container.options
        self.is_sample_partial = False
        self.form: RowFormat
        if isinstance(container, Delimited):
            self.form = TextRows(container.text.encoding, container.delimiter)
        else:
            self.form = ParquetRows(self._schema(), container.settle_as_shown())
        self.extent = Extent(0, 0, 0)
        for name, source in sources.items():
            with naming(name):
                self.extent += self.form.extent(source)
        if isinstance(self.form, ParquetRows):
            self.form = replace(self.form, batch_rows=self.extent.batch_rows, categories=self._categories())
        elif isinstance(self.form, TextRows):
            size = self.extent.batch_rows * self.extent.text / max(1, self.extent.rows)
            self.form = replace(self.form, batch_bytes=int(size) // 4)  # Splitting takes many times as much.

    @property
    def _name(self) -> str:
        return next(name for name, source in self.sources.items() if source is self.container.source)

    def _schema(self) -> Any:
        with naming(self._name):
            schema = parquet.schema_of(self.container.source)
        ours = list(map(parquet.described, schema))
        for name, source in self.sources.items():
            with naming(name):
                fields = list(parquet.schema_of(source))
            if (theirs := list(map(parquet.described, fields))) != ours:
                raise self._odd_file(name, theirs, ours)
            for at in (at for at, field in enumerate(fields) if field.nullable):
                schema = schema.set(at, schema.field(at).with_nullable(True))
        return schema.remove_metadata()

    def _categories(self) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for name, source in self.sources.items():
            with naming(name), parquet.opened(source) as file:
                found = parquet.ordered_categories(file, found)
        return found

    def _odd_file(self, name: str, theirs: list[str], ours: list[str]) -> UnreadableFile:
        return UnreadableFile(
            f"{name!r} has the columns {listed(theirs)}, but {self._name!r} has {listed(ours)}; "
            "the files of one dataset must have the same columns"
        )

    @cached_property
    def sha256(self) -> str:
        digests = {name: source.sha256 for name, source in self.sources.items()}
        return digests.get("") or digest_of(digests)

    @property
    def least_cells(self) -> float:
        """The size for a job, as far as it shows before the input is recognised."""
        return max(Size(self.extent.rows, self.extent.cells).in_cells, self.extent.text / _BYTES_A_CELL)

    @property
    def cells(self) -> float:
        return max(self.least_cells, self.size.in_cells)

    @cached_property
    def size(self) -> Size:
        """The sample's, scaled up. Later rows may be longer, so items that share a cell go by the bytes."""
        known, rows, extent = self.sample.size, self.sample.frame.rows, self.extent
        by_rows = extent.rows / known.rows
        by_text = max(by_rows, extent.text / (rows.lexicon.spellings.lengths()[rows.codes] + 1).sum())
        scale = by_text if known.packed_items else extent.cells / known.cells
        items, packed, records = (scale * count for count in (known.items, known.packed_items, known.records))
        return Size(extent.rows, extent.cells, items, packed, records, by_rows * known.distinct_text)

    @property
    def head_rows(self) -> int:
        """Detection looks at 1,000 rows, however wide they are."""
        least = min(_ENOUGH_ROWS, self.extent.rows_within(10 * HEAD_CELLS, 10 * _HEAD_BYTES))
        return max(least, self.extent.rows_within(HEAD_CELLS, _HEAD_BYTES))

    @cached_property
    def sample(self) -> GridDataset:
        """The first rows of the largest file. Its options are those of the whole input."""
        source, given = self.container.source, self.given
        with naming(self._name):
            start = self._start(source, int(self.head_rows) + 1)
            is_all = len(start) <= self.head_rows
            options = given if is_all else given.model_copy(update={"skip_footer": 0})
            container, grid = self.form.opened(source, options, None, start.table)
            lines = np.append(0, start.lines)
            grid = replace(grid, lines=lines[np.minimum(grid.lines, len(start))]).without_blank_rows()
            sample = recognise(
                container, grid, container.options, is_start=not is_all or len(self.sources) > 1
            )
            if is_all and len(self.sources) == 1:
                return sample
            settled: dict[str, Any] = {"skip_footer": given.skip_footer}
            if given.recognise and given.skip_totals is None and sample.options.header:
                settled["skip_totals"] = True  # The first may come later.
            if given.recognise and given.skip_footer is None and len(self.sources) == 1:
                settled["skip_footer"] = self._footer(source) if sample.options.header else 0
        sample.options = sample.options.model_copy(update=settled)
        self.is_sample_partial = True
        return sample

    def recognised_as(self, whole: GridDataset) -> None:
        """For a file that was small enough to be read at once."""
        self.__dict__["sample"], self.is_sample_partial = whole, False

    def _start(self, source: Source, count: int) -> Batch:
        found: list[Batch] = []
        for batch in without_blank_rows(self.form.batches(source)):
            found.append(batch.part(0, count - sum(map(len, found))))
            if sum(map(len, found)) == count:
                break
        if not found:
            raise UnreadableFile("the file is empty: it has no row of data")
        return Batch.chain(found)

    def _footer(self, source: Source) -> int:
        if not isinstance(self.form, TextRows):
            return 0
        lines = Text(source, self.form.encoding).end.replace("\r", "\n").split("\n")
        last: list[list[str]] = []
        # A line with an odd quote may be the end of a cell that began further up.
        for line in takewhile(lambda line: line.count('"') % 2 == 0, reversed(lines[1:])):
            if len(last) == MOST_TOTALS:
                break
            try:
                cells = [cell for rows in split([line], self.form.delimiter) for cell in unquote(rows.cells)]
            except UnreadableFile:
                break
            last += [cells] * any(cells)
        return count_totals(last[::-1], Cells(self._start(source, _ENOUGH_ROWS).grid))

    @cached_property
    def header(self) -> Any:
        """As a table, or None."""
        options = self.sample.options
        if self.container.named or not options.header:
            return None
        above = options.skip_rows or 0
        return self._start(self.container.source, above + 1).part(above, above + 1).table

    def _margins(self, name: str) -> tuple[int, int]:
        """How many rows come before and after the data. Each of several files may have its own."""
        options, source = self.sample.options, self.sources[name]
        above, below = options.skip_rows or 0, options.skip_footer or 0
        if self.header is None:
            if len(self.sources) > 1 and isinstance(self.form, TextRows):
                self._check_delimiter(name, self.form)
            return above, below
        if len(self.sources) > 1 and source.start:
            with naming(name):
                first = self._start(source, above + MOST_TITLES).grid.values()
                below = self._footer(source) if options.skip_footer is None else below
            ours = self.sample.frame.header.values()[0]
            if ours not in first:
                raise self._odd_file(name, first[min(above, len(first) - 1)], ours)
            above = first.index(ours)
        return above + 1, below

    def _check_delimiter(self, name: str, form: TextRows) -> None:
        """With no header to compare, each line of a file with another delimiter would pass for one item."""
        start = Text(self.sources[name], form.encoding).start
        theirs = [mark for mark in ",;\t|" if mark in start]
        if theirs and form.delimiter not in start and self.sample.frame.rows.width > 1:
            raise UnreadableFile(
                f"{name!r} has {theirs[0]!r} between its cells, but {self._name!r} has {form.delimiter!r}; "
                "the files of one dataset must be alike"
            )

    @cached_property
    def margins(self) -> dict[str, tuple[int, int]]:
        return {name: self._margins(name) for name in self.sources}

    def batches(self) -> Iterator[tuple[int, Batch]]:
        """The rows of data, with the number of their file."""
        rows, margins = DataRows(self.sample), self.margins
        for number, (name, source) in enumerate(self.sources.items()):
            with naming(name):
                for batch in rows.of(self.form.batches(source), *margins[name]):
                    yield number, batch

    @cached_property
    def reading(self) -> ReadOptions:
        """A table may be sorted, so its ranges are chosen from rows all through it."""
        reading, given = self.sample.reading, self.given
        if reading.layout != "table" or given.binning == "none" or not self.is_sample_partial:
            return reading
        step, random = math.ceil(self.extent.rows / self.head_rows), np.random.default_rng(0)
        spread = [batch.where(random.integers(step, size=len(batch)) == 0) for _, batch in self.batches()]
        options = _of_part(reading).model_copy(update=given.model_dump(include={"binning", "bin_edges"}))
        table = Batch.chain(spread).table
        with suppress(UnreadableFile):  # The part that holds the fault will name its line.
            chosen = dataset_of(*self.form.opened(self.container.source, options, self.header, table))
            reading = reading.model_copy(update={"bin_edges": chosen.options.bin_edges})
        return reading

    @property
    def reading_of_parts(self) -> ReadOptions:
        return _of_part(self.reading)

    @cached_property
    def running_totals(self) -> frozenset[int]:
        return frozenset(
            column for column in self.sample.others if self.sample.side(column).runs_across_orders
        )


def _of_part(reading: ReadOptions) -> ReadOptions:
    """A part has only a header and rows of data."""
    return reading.model_copy(update={"skip_rows": 0, "skip_footer": 0, "skip_totals": False})
