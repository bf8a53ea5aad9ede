"""Puts the rows of the edited parts back in the input's order, and in files like the input's."""

import shutil
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from ruleveil._utils.arrays import Ints
from ruleveil.formats.containers.source import Source
from ruleveil.formats.cutting.engine import Queue
from ruleveil.formats.cutting.inputs import Input
from ruleveil.formats.cutting.pieces import PLACE, Piece
from ruleveil.formats.texts import to_arrow, to_numpy


def stitch(whole: Input, file_starts: Ints, pieces: Sequence[Piece], folder: Path, output: Path) -> None:
    form = whole.form.of_output(pieces[0].written)
    header = None
    if pieces[0].facts.has_header:
        header = next(form.batches(Source(pieces[0].written))).table.slice(0, 1)
    queues = [Queue(piece.batches()) for piece in pieces]

    def windows(file: int) -> Iterator[Any]:
        start, stop = file_starts[file : file + 2].tolist()
        for first in range(start, stop, 500_000):
            end = min(first + 500_000, stop) - 0.5
            if found := [batch for queue in queues for batch in queue.before(PLACE, end)]:
                rows = pa.Table.from_batches([pa.concat_batches(found)])
                order = np.argsort(to_numpy(rows[PLACE].combine_chunks(), np.float64), kind="stable")
                yield rows.drop_columns([PLACE]).take(to_arrow(order))

    def write(file: int, source: Source, path: Path) -> None:
        with source.create(path, whole.container.extension) as stream:
            form.write(stream, source, header, windows(file))

    if "" in whole.sources:
        write(0, whole.sources[""], output)
        return
    with zipfile.ZipFile(output, "w") as archive:
        for file, (name, source) in enumerate(whole.sources.items()):
            write(file, source, draft := folder / "stitched")
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o644 << 16
            with draft.open("rb") as stream, archive.open(member, "w", force_zip64=True) as packed:
                shutil.copyfileobj(stream, packed)
            draft.unlink()
