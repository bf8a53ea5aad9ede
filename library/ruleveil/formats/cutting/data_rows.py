"""A file's rows of data, batch by batch: what `Frame` and the layouts leave of a file that is read whole."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ruleveil.formats import words
from ruleveil.formats.cutting.batches import Batch
from ruleveil.formats.frame import repeats_of
from ruleveil.formats.grid import commonest
from ruleveil.formats.layouts import keys
from ruleveil.formats.layouts.base import GridDataset
from ruleveil.formats.subtotals import subtotal_rows

_CONTEXT = 3  # a subtotal is known by the rows above it


@dataclass(frozen=True, eq=False)
class DataRows:
    head: GridDataset
    """Its reading holds for all the rows."""

    def of(self, batches: Iterable[Batch], above: int, below: int) -> Iterator[Batch]:
        """`above` and `below` count the rows around the data, with any header. No batch is empty."""
        context: list[Batch] = []
        for batch in _between(without_blank_rows(batches), above, below):
            if not self._is_plain(batch):
                batch = self._cleaned(Batch.chain([*context, batch]), batch.lines[0])
            if len(batch):
                context = [batch.part(max(0, len(batch) - _CONTEXT), len(batch))]
                yield batch

    @property
    def _header(self) -> list[str]:
        header = self.head.frame.header
        return header.values()[0] if len(header) else []

    @cached_property
    def _width(self) -> int:
        return commonest(self.head.frame.rows.lengths)

    @property
    def _item(self) -> int | None:
        return self.head.slots[0] if self.head.layout == "long" else None

    def _is_plain(self, batch: Batch) -> bool:
        """A quick test that nearly every batch passes, and none that needs cleaning."""
        head, filled = self.head, [*self.head.key]
        if head.has_one_width and batch.width > self._width:
            return False
        if head.options.skip_totals:
            if batch.holds(f"(?i){words.SUM}"):
                return False
            filled += [] if self._item is None else [self._item]
        if any(batch.column(column).null_count for column in filled):
            return False
        for column, title in [pair for pair in enumerate(self._header) if pair[1]][:1]:
            cells = batch.column(column)
            if pa.types.is_integer(cells.type):
                return not title.lstrip("-").isdigit()
            return not pc.any(pc.equal(cells, title)).as_py()
        return True

    def _cleaned(self, batch: Batch, first_line: int) -> Batch:
        """Rows before `first_line` are there as context."""
        head = self.head
        batch = batch.where(~repeats_of(self._header, batch.grid))
        if head.options.skip_totals and len(batch):
            batch = batch.where(~subtotal_rows(batch.grid, self._item))
        if head.has_one_width:
            head.check_widths(batch.grid)
        if head.key and len(batch):
            for column in head.key if head.options.blank_keys == "previous" else []:
                batch = batch.with_cells_from(column, keys.rows_above(batch.grid, column))
            has_items = batch.grid.without_columns(head.sides).has_values()
            keyed = keys.keyed_rows(
                batch.grid, head.frame.names, head.key, head.options.blank_keys, has_items
            )
            batch = batch.where(keyed)
        return batch.where(batch.lines >= first_line)


def without_blank_rows(batches: Iterable[Batch]) -> Iterator[Batch]:
    for batch in batches:
        doubtful = batch.column(0)
        if doubtful.null_count:
            rows = np.flatnonzero(doubtful.is_null().to_numpy(zero_copy_only=False))
            filled = np.ones(len(batch), np.bool_)
            filled[rows] = batch.take(rows).grid.has_values()
            batch = batch.where(filled)
        if len(batch):
            yield batch


def _between(batches: Iterable[Batch], above: int, below: int) -> Iterator[Batch]:
    """The last batch has a few rows at least, so that a grand total is seen with its subtotal."""
    held: deque[Batch] = deque()
    for batch in batches:
        if above < len(batch):
            held.append(batch.part(above, len(batch)))
        above = max(0, above - len(batch))
        while held and sum(map(len, held)) - len(held[0]) >= below + _CONTEXT:
            yield held.popleft()
    if (count := sum(map(len, held)) - below) > 0:
        yield Batch.chain(list(held)).part(0, count)
