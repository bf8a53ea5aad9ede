"""Reads a written file again, so that what is judged is what the recipient would get."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ruleveil._utils.arrays import distinct
from ruleveil.core.file_rows import FileRows
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.formats import Dataset, read
from ruleveil.schemas.read_options import ReadOptions


@dataclass(frozen=True, eq=False)
class WrittenFile:
    """An output that nobody may have yet."""

    path: Path
    reading: ReadOptions
    intended: Transactions
    """What the file should read as."""
    edits: Edits


def read_back(written: WrittenFile, columns: Sequence[str]) -> tuple[FileRows, FileRows | None]:
    """The file as its bytes have it and, if some cells are unknown, with those taken as present."""
    dataset, unknown = read(written.path, written.reading), written.edits.unknown
    # An item that came back under another name would count as 0, and pass for hidden.
    if _totals(dataset.transactions) != _totals(written.intended):
        raise RuntimeError("the written file does not read back as the edited data")
    if not len(unknown):
        return dataset.rows(columns), None
    return dataset.rows(columns), _with_unknowns(dataset, written.intended.names(distinct(unknown[:, 1])))


def _with_unknowns(onehot: Dataset, items: Sequence[str]) -> FileRows:
    """As if every `?` in these items' columns said that the item is there."""
    rows = onehot.rows(items)
    data = rows.transactions.relabelled(sorted({*rows.transactions.labels, *items}))
    unknown = []
    for item, column in rows.columns.items():
        is_unknown = np.array([value == "?" for value in column.values])[column.codes]
        unknown += [(row, data.ids[item]) for row in distinct(rows.entry_rows[is_unknown]).tolist()]
    return FileRows(Edits.of(added=unknown).apply(data))


def _totals(data: Transactions) -> tuple[int, dict[str, int]]:
    counts = zip(data.labels, data.item_counts.tolist(), strict=True)
    return data.n, {label: count for label, count in counts if count}
