"""What an edited part leaves for stitching: the rows of its written file, and their places."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from pydantic import TypeAdapter

from ruleveil._utils.arrays import Floats, Ints
from ruleveil.core.steps import PartFiles
from ruleveil.edits import Edits
from ruleveil.formats.containers.source import Source
from ruleveil.formats.cutting.batches import RowFormat
from ruleveil.formats.cutting.data_rows import without_blank_rows
from ruleveil.formats.cutting.tallies import Tally, tally
from ruleveil.formats.layouts.base import GridDataset
from ruleveil.formats.layouts.draft import Draft, Widths, Wishes
from ruleveil.formats.texts import to_arrow

PACKING = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
PLACE, WANTED, LATEST = "place", "wanted", "latest"
"""A new line among scattered ones may go anywhere from its place to its latest. Others have only a place."""
_BATCHES = 256  # stitching holds one of each part


def origin_of(column: int) -> str:
    """Names the numbers that a column of ids had in the rows which the written ones take after."""
    return f"origin {column}"


@dataclass(frozen=True)
class Facts:
    sha256: str
    """Of the written file."""
    rows: int
    columns: list[int]
    """The column of the input that each written one takes after."""
    slots: list[int]
    """Those of the written columns that hold items."""
    has_header: bool
    is_edited: bool
    has_moves: bool
    widths: Widths | None
    sort_columns: list[int] | None
    tallies: dict[int, Tally]
    after_key: list[int]
    """The columns of ids such as `A17-2`, which start with the key."""


_FACTS = TypeAdapter(Facts)


@dataclass(frozen=True, eq=False)
class Piece:
    written: Path
    rows: Path
    facts: Facts

    @staticmethod
    def fetch(files: PartFiles, name: str) -> "Piece":
        written, rows = files.fetch(name), files.fetch(f"{name}.rows")
        with pa.OSFile(str(rows)) as file:
            facts = _FACTS.validate_json(pa.ipc.open_stream(file).schema.metadata[b"facts"])
        if Source(written).sha256 != facts.sha256:
            raise RuntimeError("a part has changed since it was written")
        return Piece(written, rows, facts)

    def batches(self) -> Iterator[Any]:
        with pa.OSFile(str(self.rows)) as file:
            for batch in pa.ipc.open_stream(file, options=pa.ipc.IpcReadOptions(use_threads=False)):
                yield batch.replace_schema_metadata()


def save_piece(
    files: PartFiles, name: str, form: RowFormat, part: GridDataset, edits: Edits, draft: Draft
) -> None:
    """The rows are read back from the written file, because that is what the verifier sees."""
    source, sheet, plan = Source(files.draft(name)), draft.sheet, draft.plan
    sides = [part.side(column) for column in sheet.columns if column in [*part.key, *part.others]]
    facts = Facts(
        sha256=source.sha256,
        rows=int(sheet.is_written.sum()),
        columns=sheet.columns,
        slots=[at for at, column in enumerate(sheet.columns) if column not in part.sides],
        has_header=bool(len(sheet.header)) and not part.container.named,
        is_edited=bool(len(edits.cells)),
        has_moves=bool(len(edits.moves)),
        widths=draft.widths,
        sort_columns=draft.wishes.sort_columns if draft.wishes else None,
        tallies={side.column: found for side in sides if (found := tally(side, plan))},
        after_key=[side.column for side in sides if side.after_key],
    )
    table = pa.table({})
    if facts.rows:
        tables = [batch.table for batch in without_blank_rows(form.batches(source))]
        table = pa.concat_tables(tables).slice(int(facts.has_header))
        extras: dict[str, Ints | Floats] = {**_places(part, draft)}
        for side in sides:
            if side.numbers and side.column in facts.tallies and facts.tallies[side.column].may_count_rows:
                extras[origin_of(side.column)] = side.numbers.values[plan.origins]
        for title, values in extras.items():
            table = table.append_column(title, to_arrow(values[sheet.is_written]))
    schema = table.schema.with_metadata({"facts": _FACTS.dump_json(facts)})
    with (
        pa.OSFile(str(files.draft(f"{name}.rows")), "wb") as file,
        pa.ipc.new_stream(file, schema, options=PACKING) as writer,
    ):
        writer.write_table(table, max(64, len(table) // _BATCHES))
    files.keep(f"{name}.rows")


def _places(part: GridDataset, draft: Draft) -> dict[str, Floats]:
    """Among the numbers of the input's rows. Those from `k - 0.5` to `k + 0.5` are in the file of row `k`."""
    local = draft.plan.places
    nearest = np.clip(np.ceil(local - 0.5), 0, len(part.body) - 1).astype(np.int64)
    places = part.row_numbers[nearest] + 0.4 * (local - nearest)
    return _between_neighbours(places, draft.plan.hosts, draft.wishes) if draft.wishes else {PLACE: places}


def _between_neighbours(places: Floats, new: Ints, wishes: Wishes) -> dict[str, Floats]:
    """The part knows only between which two of its own rows a new line goes."""
    above, below = places.copy(), places.copy()
    above[new], below[new] = -np.inf, np.inf
    above, below = np.maximum.accumulate(above)[new], np.minimum.accumulate(below[::-1])[::-1][new]
    wanted, latest = np.full((2, len(places)), np.nan)
    places[new] = np.minimum(np.maximum(above + 0.25, wishes.first - 0.25), below - 0.25)
    places = np.maximum.accumulate(places)
    latest[new] = np.maximum(np.minimum(below - 0.25, wishes.end - 0.75), places[new])
    wanted[new] = np.clip(wishes.wanted, places[new], latest[new])
    return {PLACE: places, WANTED: wanted, LATEST: latest}
