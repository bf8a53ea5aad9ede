"""Reads a written file again, so that what is judged is what the recipient would get."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, distinct
from ruleveil.core.file_rows import FileRows
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.errors import EditsWouldShow
from ruleveil.formats import Dataset, read_written
from ruleveil.formats.dataset import Written


@dataclass(frozen=True, eq=False)
class WrittenFile:
    """An output that nobody may have yet, as its bytes have it."""

    dataset: Dataset
    rows: FileRows
    order: Ints
    """For each of its transactions, its row in the edited data."""
    possible: FileRows | None
    """If some cells are unknown: the rows with those taken as present."""


def read_back(
    path: Path,
    written: Written,
    original: Dataset,
    intended: FileRows,
    columns: Sequence[str],
    unknown: Ints,
    only: Bools | None = None,
) -> WrittenFile:
    """Read a file with these columns, and check that it holds the `intended` transactions.

    `unknown` has the (row, item) of each cell that was written as `?`. `only` says which rows to expect.
    """
    dataset, order, data = read_written(path, written), written.order, intended.transactions
    # An item that came back under another name would count as 0, and pass for hidden.
    has_all = len(order) == data.n if only is None else np.array_equal(np.sort(order), np.flatnonzero(only))
    if not (has_all and _equal(dataset.transactions, data.take(order))):
        raise RuntimeError("the written file does not read back as the edited data")
    if habit := original.habit_broken_by(dataset):
        raise EditsWouldShow(
            f"there is no release, because {habit}. That usually means that the file was misread. "
            f"{original.how_it_was_read()} Correct the reading options."
        )
    rows = dataset.rows(columns).with_classes(intended.classes.take(order))
    possible = _with_unknowns(dataset, data.names(distinct(unknown[:, 1]))) if len(unknown) else None
    return WrittenFile(dataset, rows, order, possible)


def _equal(found: Transactions, expected: Transactions) -> bool:
    same_ids = found.relabelled(expected.labels)
    return np.array_equal(found.indptr, expected.indptr) and np.array_equal(same_ids.items, expected.items)


def _with_unknowns(onehot: Dataset, items: Sequence[str]) -> FileRows:
    """As if every `?` in these items' columns said that the item is there."""
    rows = onehot.rows(items)
    data = rows.transactions.relabelled(sorted({*rows.transactions.labels, *items}))
    unknown = []
    for item, column in rows.columns.items():
        is_unknown = np.array([value == "?" for value in column.values])[column.codes]
        unknown += [(row, data.ids[item]) for row in distinct(rows.entry_rows[is_unknown]).tolist()]
    return FileRows(Edits.of(added=unknown).apply(data))
