"""An input in parts. Each is stored as Arrow: its rows, their numbers in the whole, and their lines."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from ruleveil._utils.arrays import Ints, members
from ruleveil.core.steps import PartFiles
from ruleveil.edits import Edits
from ruleveil.errors import InvalidSpec, UnreadableFile
from ruleveil.formats.cutting.assignment import Assignment
from ruleveil.formats.cutting.batches import Batch, PartSource, RowFormat
from ruleveil.formats.cutting.files import naming
from ruleveil.formats.cutting.pieces import PACKING, save_piece
from ruleveil.formats.dataset import Dataset, Written
from ruleveil.formats.layouts.base import GridDataset
from ruleveil.formats.layouts.excerpt import Excerpt, Whole
from ruleveil.formats.loading import dataset_of
from ruleveil.formats.texts import to_arrow, to_numpy
from ruleveil.schemas.read_options import ReadOptions

_ROW, _LINE = "row", "line"


@dataclass(frozen=True, eq=False)
class Cut:
    """Small and picklable. Its methods run in steps, on any worker."""

    names: Sequence[str]
    """Of the parts among the job's files."""
    whole: Whole
    form: RowFormat
    reading: ReadOptions
    header: Any
    start: bytes
    """The input's first bytes, which hold any byte order mark."""
    sha256: str
    file_names: Sequence[str]

    @property
    def count(self) -> int:
        return len(self.names)

    @property
    def together(self) -> str | None:
        """A column of which no value but the blank is in two parts."""
        return self.whole.together

    def read(self, files: PartFiles, number: int) -> Dataset:
        path = files.fetch(self.names[number])
        with pa.OSFile(str(path)) as file:
            table = pa.ipc.open_stream(file).read_all()
        rows, lines = (to_numpy(table[name].combine_chunks(), np.int64) for name in (_ROW, _LINE))
        table = table.drop_columns([_ROW, _LINE]).combine_chunks()
        source = PartSource(path, self.start, hashlib.sha256(f"{self.sha256} {number}".encode()).hexdigest())
        with self._naming_lines(rows, lines):
            container, grid = self.form.opened(source, self.reading, self.header, table)
            del table
            part = dataset_of(container, grid)
        part.excerpt = Excerpt(self.whole, np.append(-1, rows))
        return part

    @contextmanager
    def _naming_lines(self, rows: Ints, lines: Ints) -> Iterator[None]:
        """A reader's error starts with a line of the part, which the owner has never seen."""
        try:
            yield
        except UnreadableFile as error:
            if not (found := re.fullmatch(r"(?s)(line|row) ([1-9]\d*)( .*)", str(error))):
                raise
            at = int(found[2]) - 1
            with naming(self.file_names[np.searchsorted(self.whole.file_starts, rows[at], "right") - 1]):
                raise type(error)(f"{found[1]} {lines[at]}{found[3]}") from None

    def first_rows(self, files: PartFiles, number: int, part: Dataset) -> Ints:
        """For each transaction, the number of its first row among the input's rows of data."""
        assert isinstance(part, GridDataset)
        return part.row_numbers[part.contents.firsts[part.contents.mined_groups]]

    def rows_of_transactions(self, part: Dataset) -> tuple[Ints, Ints]:
        """The part's rows among the input's rows of data, and the transaction of each, or -1."""
        assert isinstance(part, GridDataset)
        return part.row_numbers, part.contents.numbers[part.contents.groups]

    def write(
        self, files: PartFiles, number: int, part: Dataset, edits: Edits, kept: Sequence[str], name: str
    ) -> tuple[Path, Written]:
        """Keeps the edited part under `name`, and beside it what stitching needs."""
        assert isinstance(part, GridDataset)
        if (edits.added[:, 0] >= len(part.transactions)).any():
            raise InvalidSpec(
                "this hider adds transactions, which it cannot do in a file that is cut in parts"
            )
        draft, path = part.draft(edits, kept), files.draft(name)
        written = Written(part.save(draft.sheet, path), part.contents.order(draft.plan))
        save_piece(files, name, self.form, part, edits, draft)
        files.keep(name)
        return path, written


def deal(
    batches: Iterable[tuple[int, Batch]], assign: Assignment, paths: Sequence[Path], file_count: int
) -> tuple[Ints, Ints]:
    """Writes each row to its part. Returns the number of rows in each part, and in each of the files."""
    part_rows, file_rows = np.zeros(len(paths), np.int64), np.zeros(file_count, np.int64)
    with ExitStack() as stack:
        writers: dict[int, Any] = {}
        for file, batch in batches:
            first = int(file_rows.sum())
            order, starts = members(assign(batch, first), len(paths))
            table = batch.table.take(to_arrow(order)).append_column(_ROW, to_arrow(first + order))
            table = table.append_column(_LINE, to_arrow(batch.lines[order].astype(np.int64)))
            for part in np.flatnonzero(np.diff(starts)).tolist():
                if part not in writers:
                    sink = stack.enter_context(pa.OSFile(str(paths[part]), "wb"))
                    writers[part] = stack.enter_context(
                        pa.ipc.new_stream(sink, table.schema, options=PACKING)
                    )
                writers[part].write(table.slice(starts[part], starts[part + 1] - starts[part]))
            part_rows += np.diff(starts)
            file_rows[file] += len(batch)
    return part_rows, file_rows
