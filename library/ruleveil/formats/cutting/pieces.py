"""What an edited part leaves for stitching: the rows of its written file, and their places."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from ruleveil._utils.arrays import Floats
from ruleveil.core.steps import PartFiles
from ruleveil.edits import Edits
from ruleveil.formats.containers.source import Source
from ruleveil.formats.cutting.batches import RowFormat
from ruleveil.formats.cutting.data_rows import without_blank_rows
from ruleveil.formats.layouts.base import GridDataset
from ruleveil.formats.layouts.draft import Draft
from ruleveil.formats.texts import to_arrow

PACKING = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
PLACE = "place"
_BATCHES = 256  # stitching holds one of each part


@dataclass(frozen=True)
class Facts:
    sha256: str
    """Of the written file."""
    rows: int
    columns: list[int]
    """The column of the input that each written one takes after."""
    has_header: bool


@dataclass(frozen=True, eq=False)
class Piece:
    written: Path
    rows: Path
    facts: Facts

    @staticmethod
    def fetch(files: PartFiles, name: str) -> "Piece":
        rows = files.fetch(f"{name}.rows")
        with pa.OSFile(str(rows)) as file:
            facts = Facts(**json.loads(pa.ipc.open_stream(file).schema.metadata[b"facts"]))
        return Piece(files.fetch(name), rows, facts)

    def batches(self) -> Iterator[Any]:
        with pa.OSFile(str(self.rows)) as file:
            yield from pa.ipc.open_stream(file, options=pa.ipc.IpcReadOptions(use_threads=False))


def save_piece(
    files: PartFiles, name: str, form: RowFormat, part: GridDataset, edits: Edits, draft: Draft
) -> None:
    """The rows are read back from the written file, because that is what the verifier sees."""
    source, sheet = Source(files.draft(name)), draft.sheet
    has_header = bool(len(sheet.header)) and not part.container.named
    tables = [batch.table for batch in without_blank_rows(form.batches(source))]
    table = pa.concat_tables(tables).slice(int(has_header)) if tables else pa.table({})
    if len(table):
        table = table.append_column(PLACE, to_arrow(_places(part, draft)[sheet.is_written]))
    facts = Facts(source.sha256, int(sheet.is_written.sum()), sheet.columns, has_header)
    schema = table.schema.with_metadata({"facts": json.dumps(asdict(facts))})
    with (
        pa.OSFile(str(files.draft(f"{name}.rows")), "wb") as file,
        pa.ipc.new_stream(file, schema, options=PACKING) as writer,
    ):
        writer.write_table(table, max(1024, len(table) // _BATCHES))
    files.keep(f"{name}.rows")


def _places(part: GridDataset, draft: Draft) -> Floats:
    """A new row stays closer to its neighbour in the part than any row of another part is."""
    places = draft.plan.places
    nearest = np.clip(np.ceil(places - 0.5), 0, len(part.body) - 1).astype(np.int64)
    return part.row_numbers[nearest] + 0.45 * (places - nearest)
