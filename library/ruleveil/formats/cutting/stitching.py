"""Puts the rows of the edited parts back in the input's order, and in files like the input's."""

import shutil
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from ruleveil._utils.arrays import Floats, Ints
from ruleveil.formats.containers.source import Source, open_source
from ruleveil.formats.cutting.batches import Batch
from ruleveil.formats.cutting.data_rows import without_blank_rows
from ruleveil.formats.cutting.engine import Engine, Queue
from ruleveil.formats.cutting.inputs import Input
from ruleveil.formats.cutting.pieces import LATEST, PLACE, WANTED, Facts, Piece
from ruleveil.formats.cutting.renumbering import Renumbering
from ruleveil.formats.cutting.settling import settled
from ruleveil.formats.layouts.draft import Widths
from ruleveil.formats.layouts.scattering import SortColumn
from ruleveil.formats.texts import to_arrow, to_numpy


class Stitcher:
    """Goes down the input's rows a window at a time, and takes from each piece the rows that stand there."""

    def __init__(
        self, whole: Input, starts: Ints, pieces: Sequence[Piece], engine: Engine, folder: Path
    ) -> None:
        """`starts` has the number of each file's first row, and `folder` is for drafts."""
        self._whole, self._starts, self._engine, self._folder = whole, starts, engine, folder
        self._pieces = pieces = sorted(pieces, key=lambda piece: -len(piece.facts.columns))
        self._widths = _joint_widths([piece.facts.widths for piece in pieces])
        widest = pieces[0].facts
        unneeded = (
            widest.slots[self._widths.needed :] if self._widths and self._widths.pad is not None else []
        )
        kept = [at for at in range(len(widest.columns)) if at not in unneeded]
        self._columns = [widest.columns[at] for at in kept]
        self._form = whole.form.of_output([piece.written for piece in pieces], widest.columns, kept)
        self._renumbering = Renumbering(pieces, whole.sample.key)
        self._renumbering.rank_unordered(engine, folder)
        self._queues = [Queue(self._renumbering.batches(number)) for number in range(len(pieces))]
        self._waiting: list[Any] = []
        self._rows = self._fingerprint = 0

    def write(self, output: Path) -> None:
        sources, header = self._whole.sources, self._header()
        if "" in sources:
            self._write_file(0, sources[""], header, output)
        else:
            with zipfile.ZipFile(output, "w") as archive:
                for number, (name, source) in enumerate(sources.items()):
                    self._write_file(number, source, header, draft := self._folder / "file")
                    member = zipfile.ZipInfo(name)
                    member.external_attr = 0o644 << 16
                    with draft.open("rb") as file, archive.open(member, "w", force_zip64=True) as packed:
                        shutil.copyfileobj(file, packed)
        if self._rows != sum(piece.facts.rows for piece in self._pieces):
            raise RuntimeError("the stitched file does not have as many rows as its parts")

    def _write_file(self, number: int, like: Source, header: Any, path: Path) -> None:
        self._fingerprint, header = 0, header if like.start else None
        with like.create(path, self._whole.container.extension) as file:
            self._form.write(file, like, header, self._windows(*self._starts[number : number + 2].tolist()))
        read_back = without_blank_rows(self._form.batches(open_source(path)))
        found = sum(self._fingerprint_of(batch.table) for batch in read_back)
        if found != self._fingerprint + (0 if header is None else self._fingerprint_of(header)):
            raise RuntimeError("the stitched file does not read back as the rows of its parts")

    def _fingerprint_of(self, table: Any) -> int:
        """It does not depend on the order of the rows."""
        return sum(map(self._engine.checksum, self._form.hashable(table)))

    def _header(self) -> Any:
        piece, widths = self._pieces[0], self._widths
        if not piece.facts.has_header:
            return None
        header = next(without_blank_rows(self._form.batches(Source(piece.written)))).part(0, 1)
        if widths and (widths.pad is not None or widths.given > 1):
            follows_baskets = widths.pad is not None or widths.is_tight
            header = _resized(header, piece.facts, widths.needed if follows_baskets else widths.given, "")
        return header.table

    def _windows(self, start: int, stop: int) -> Iterator[Any]:
        size = self._whole.extent.batch_rows
        for first in range(start, stop, size):
            last = min(first + size, stop)
            end = np.inf if last == self._starts[-1] else last - 0.5
            if found := [*self._waiting, *self._rows_before(end)]:
                yield self._ordered(pa.concat_tables(found, promote_options="default").combine_chunks(), end)

    def _rows_before(self, end: float) -> Iterator[Any]:
        for piece, queue in zip(self._pieces, self._queues, strict=True):
            if not (batches := list(queue.before(PLACE, end))):
                continue
            table, widths = pa.Table.from_batches(batches), self._widths
            if widths and widths.pad is not None and widths.needed != len(piece.facts.slots):
                batch, extras = self._parted(table)
                table = _resized(batch, piece.facts, widths.needed, widths.pad).table
                for name in extras.column_names:
                    table = table.append_column(name, extras[name])
            yield table

    def _parted(self, table: Any) -> tuple[Batch, Any]:
        """The rows themselves, and what the pieces say of them."""
        own = [name for name in table.column_names if name.isdigit()]
        return self._form.batch(table.select(own), np.arange(len(table))), table.drop_columns(own)

    def _ordered(self, table: Any, end: float) -> Any:
        batch, extras = self._parted(table)
        places, self._waiting = _floats(extras, PLACE), []
        if WANTED in extras.column_names:
            wanted, latest = _floats(extras, WANTED), _floats(extras, LATEST)
            order, waiting = settled(places, wanted, latest, self._sort_columns(batch), end)
            self._waiting = [table.take(to_arrow(waiting))] if len(waiting) else []
        else:
            order, waiting = np.argsort(places, kind="stable"), np.zeros(0, np.int64)
        numbers = np.zeros(len(batch), np.int64)
        numbers[order] = self._rows + np.arange(len(order))
        batch = self._renumbering.applied(batch, extras, numbers, self._columns)
        self._rows += len(order)
        self._fingerprint += self._fingerprint_of(batch.table)
        if len(waiting):
            self._fingerprint -= self._fingerprint_of(batch.take(waiting).table)
        return batch.take(order).table

    def _sort_columns(self, batch: Batch) -> list[SortColumn]:
        named = [piece.facts.sort_columns for piece in self._pieces if piece.facts.sort_columns]
        agreed = [
            c for c in named[0] if all(c in each for each in named) and c not in self._renumbering.of_rows
        ]
        return [SortColumn(*batch.coded(self._columns.index(column)), per_line=True) for column in agreed]


def _floats(table: Any, name: str) -> Floats:
    column = table[name].combine_chunks()
    numbers: Floats = to_numpy(column.fill_null(np.nan) if column.null_count else column, np.float64)
    return numbers


def _joint_widths(parts: Sequence[Widths | None]) -> Widths | None:
    if not (found := [part for part in parts if part]):
        return None
    padded = max(found, key=lambda part: part.given - part.longest_before)  # It has surely seen the padding.
    return replace(
        padded,
        given=max(part.given for part in found),
        longest_before=max(part.longest_before for part in found),
        longest_after=max(part.longest_after for part in found),
    )


def _resized(batch: Batch, facts: Facts, width: int, pad: str) -> Batch:
    """With `width` cells for items."""
    slots = np.array(facts.slots)
    if width > len(slots):
        return batch.resized(slots[-1] + 1, width - len(slots), pad)
    unneeded = slots[width:]
    for run in filter(len, reversed(np.split(unneeded, np.flatnonzero(np.diff(unneeded) > 1) + 1))):
        batch = batch.resized(run[-1] + 1, -len(run), pad)
    return batch
