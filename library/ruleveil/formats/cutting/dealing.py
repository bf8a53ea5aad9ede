"""Deals the input's rows out to the files of its parts, and notes on the way what no part will show."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from typing import Any

import numpy as np
import pyarrow as pa

from ruleveil._utils.arrays import Ints, members, offsets
from ruleveil.core.steps import PartFiles
from ruleveil.errors import LimitExceeded, UnreadableFile
from ruleveil.formats import limits
from ruleveil.formats.cutting.assignment import Assignment
from ruleveil.formats.cutting.batches import Batch
from ruleveil.formats.cutting.cut import LEAD, ROW, Cut
from ruleveil.formats.cutting.inputs import Input
from ruleveil.formats.cutting.pieces import PACKING
from ruleveil.formats.cutting.tallies import exact_sum, has_no_gap
from ruleveil.formats.layouts.base import GridDataset
from ruleveil.formats.layouts.basket import Baskets
from ruleveil.formats.layouts.counters import Numbers
from ruleveil.formats.layouts.excerpt import Traits
from ruleveil.formats.texts import to_arrow

_OVERFULL = 1.5


def deal(
    whole: Input,
    batches: Iterable[tuple[int, Batch]],
    assign: Assignment,
    files: PartFiles,
    names: Sequence[str],
) -> tuple[Cut, Ints]:
    """The parts are only drafts, and those that get no row are left out. Also returns the rows of each."""
    sample, watch = whole.sample, _Watch(whole.sample)
    part_rows, file_rows = np.zeros(len(names), np.int64), np.zeros(len(whole.sources), np.int64)

    def counted() -> Iterator[Batch]:
        for file, batch in batches:
            file_rows[file] += len(batch)
            yield batch

    with ExitStack() as stack:
        writers: dict[int, Any] = {}
        for batch in _not_too_small(counted(), whole.extent.batch_rows // 16):
            watch.see(batch)
            first = int(part_rows.sum())
            order, starts = members(assign(batch, first), len(names))
            table = batch.table.take(to_arrow(order)).append_column(ROW, to_arrow(first + order))
            table = table.append_column(LEAD, to_arrow(batch.lines[order] - (first + order)))
            for part in np.flatnonzero(np.diff(starts)).tolist():
                if part not in writers:
                    sink = stack.enter_context(pa.OSFile(str(files.draft(names[part])), "wb"))
                    writers[part] = stack.enter_context(
                        pa.ipc.new_stream(sink, table.schema, options=PACKING)
                    )
                writers[part].write(table.slice(starts[part], starts[part + 1] - starts[part]))
            part_rows += np.diff(starts)
    if not part_rows.any():
        raise UnreadableFile("the file is empty: it has no row of data")
    others = [*whole.reading.other_columns, *(sample.frame.names[column] for column in sorted(watch.used))]
    cut = Cut(
        names=[name for name, rows in zip(names, part_rows, strict=True) if rows],
        together=None,
        form=whole.form,
        reading=whole.reading_of_parts.model_copy(update={"other_columns": others}),
        header=whole.header,
        start=whole.container.source.start[:4],
        sha256=whole.sha256,
        file_names=list(whole.sources),
        file_starts=offsets(file_rows),
        traits=Traits(
            watch.key_counts_rows,
            is_padded=isinstance(sample, Baskets) and sample.is_padded,
            running_totals=whole.running_totals,
        ),
    )
    return cut, part_rows[part_rows > 0]


def _not_too_small(batches: Iterable[Batch], least: int) -> Iterator[Batch]:
    """Each batch costs a write to every part, and a folder may have thousands of small files."""
    held: list[Batch] = []
    for batch in batches:
        held.append(batch)
        if sum(map(len, held)) >= least:
            yield Batch.chain(held)
            held = []
    if held:
        yield Batch.chain(held)


def check_sizes(whole: Input, part_rows: Ints, count: int) -> None:
    """A transaction is never divided, so one of millions of rows makes its part too large."""
    room = max(limits.part_cells(), limits.SAFE_CELLS) * whole.extent.rows / whole.cells
    if whole.sample.key and part_rows.max() > _OVERFULL * max(room, part_rows.sum() / count):
        raise LimitExceeded(
            f"a few transactions have most of {part_rows.max():,} rows, which is too many to hold at once; "
            f"check that {' and '.join(whole.reading.transaction)!r} identifies one transaction, "
            "or give more columns in `transaction`"
        )


class _Watch:
    def __init__(self, sample: GridDataset) -> None:
        self._key = sample.key
        self._like = (
            sample.side(sample.key[0]).numbers if len(sample.key) == 1 and sample.layout != "long" else None
        )
        self._ends: list[int] = []
        self._count = self._total = 0
        self._spare = sample.spare if sample.options.item else []
        self.used: set[int] = set()
        """The untitled columns that are blank at the start, and hold something later."""

    def see(self, batch: Batch) -> None:
        self.used |= {column for column in self._spare if batch.column(column).null_count < len(batch)}
        if like := self._like:
            numbers = Numbers.parse(*batch.coded(self._key[0]))
            if numbers and (numbers.prefix, numbers.suffix) == (like.prefix, like.suffix):
                self._ends += [int(numbers.values.min()), int(numbers.values.max())]
                self._count, self._total = self._count + len(batch), self._total + exact_sum(numbers.values)
            else:
                self._like = None

    @property
    def key_counts_rows(self) -> bool:
        return bool(self._like) and has_no_gap(min(self._ends), max(self._ends), self._count, self._total)
