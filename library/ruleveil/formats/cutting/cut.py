"""An input in parts. Each is stored as Arrow: its rows, their numbers in the whole, and their lines."""

import gc
import hashlib
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from ruleveil._utils.arrays import Ints
from ruleveil.core.steps import PartFiles
from ruleveil.edits import Edits
from ruleveil.errors import InvalidSpec, UnreadableFile
from ruleveil.formats.cutting.batches import PartSource, RowFormat
from ruleveil.formats.cutting.files import naming
from ruleveil.formats.cutting.pieces import save_piece
from ruleveil.formats.dataset import Dataset, Written
from ruleveil.formats.detection import confirm
from ruleveil.formats.layouts.base import GridDataset
from ruleveil.formats.layouts.excerpt import Excerpt, Traits
from ruleveil.formats.layouts.path_columns import path_columns
from ruleveil.formats.loading import dataset_of, with_transactions
from ruleveil.formats.texts import to_numpy
from ruleveil.schemas.read_options import ReadOptions

ROW, LEAD = "row", "lead"
"""A row's number in the whole, and how much greater that of its line is, which takes no room."""
_WORTH_COLLECTING = 1 << 19


@dataclass(frozen=True, eq=False)
class Cut:
    """Small and picklable. Its methods run in steps, on any worker."""

    names: Sequence[str]
    """Of the parts among the job's files."""
    together: str | None
    """A column of which no value but the blank is in two parts."""
    form: RowFormat
    reading: ReadOptions
    header: Any
    start: bytes
    """The input's first bytes, which hold any byte order mark."""
    sha256: str
    file_names: Sequence[str]
    file_starts: Ints
    """The number of the first row of data in each file, and then the number of all."""
    traits: Traits
    given: ReadOptions | None = None
    """The owner's options, if the rest of the reading was recognised from the input's start alone."""

    @property
    def count(self) -> int:
        return len(self.names)

    def read(self, files: PartFiles, number: int) -> Dataset:
        if files.fetch(self.names[number]).stat().st_size > _WORTH_COLLECTING:
            gc.collect()  # The columns of a part refer to each other, so the last one may still fill memory.
        part = with_transactions(self.load(files, number))
        if self.given and not number:
            confirm(part, self.given)
        return part

    def load(self, files: PartFiles, number: int) -> GridDataset:
        path = files.fetch(self.names[number])
        with pa.OSFile(str(path)) as file:
            table = pa.ipc.open_stream(file).read_all()
        rows, leads = (to_numpy(table[name].combine_chunks(), np.int64) for name in (ROW, LEAD))
        table = table.drop_columns([ROW, LEAD]).combine_chunks()
        source = PartSource(path, self.start, hashlib.sha256(f"{self.sha256} {number}".encode()).hexdigest())
        with self._naming_lines(rows, leads):
            container, grid = self.form.opened(source, self.reading, self.header, table)
            del table
            part = dataset_of(container, grid)
        pa.default_memory_pool().release_unused()
        part.excerpt = Excerpt(np.append(-1, rows), self.file_starts, self.together, self.traits)
        if any(self.file_names) and (in_files := part.row_files) is not None:
            part.path_columns = path_columns(
                self.file_names, in_files, part.contents, part.frame.names, are_lines=part.layout == "long"
            )
        return part

    @contextmanager
    def _naming_lines(self, rows: Ints, leads: Ints) -> Iterator[None]:
        """A reader's error starts with a line of the part, which the owner has never seen."""
        try:
            yield
        except UnreadableFile as error:
            if not (found := re.fullmatch(r"(?s)(line|row) ([1-9]\d*)( .*)", str(error))):
                raise
            at = int(found[2]) - 1
            with naming(self.file_names[np.searchsorted(self.file_starts, rows[at], "right") - 1]):
                raise type(error)(f"{found[1]} {rows[at] + leads[at]}{found[3]}") from None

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
        written = part.write_draft(draft, path)
        save_piece(files, name, self.form, part, edits, draft)
        files.keep(name)
        return path, written
