"""Reads a written file again, so that what is judged is what the recipient would get."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from ruleveil._utils.arrays import Floats, distinct
from ruleveil.core.file_rows import FileRows
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.errors import EditsWouldShow
from ruleveil.formats import Dataset, read
from ruleveil.formats.dataset import Written


@dataclass(frozen=True, eq=False)
class WrittenFile:
    """An output that nobody may have yet."""

    path: Path
    original: Dataset
    written: Written
    intended: FileRows
    """What the file should read as."""
    edits: Edits

    @cached_property
    def dataset(self) -> Dataset:
        dataset = read(self.path, self.written.reading)
        dataset.path_columns = self.written.path_columns
        return dataset

    @cached_property
    def rows(self) -> FileRows:
        """As its bytes have them."""
        classes = self.intended.classes.take(self.written.order)
        return replace(self.dataset.rows(list(self.intended.columns)), known_classes=classes)

    def as_sent(self) -> tuple[FileRows, Floats]:
        """Its rows, and each cell's place in its transaction, numbered as in `intended`."""
        cells = self.intended.transactions.cells_of(self.written.order)
        places = np.empty(len(cells))
        places[cells] = self.dataset.places()[0]
        return replace(self.intended, cells=cells[self.rows.cells], columns=self.rows.columns), places


def read_back(file: WrittenFile) -> tuple[FileRows, FileRows | None]:
    """The file as its bytes have it and, if some cells are unknown, with those taken as present."""
    dataset, order, intended = file.dataset, file.written.order, file.intended
    # An item that came back under another name would count as 0, and pass for hidden.
    if len(order) != intended.transactions.n or not _equal(
        dataset.transactions, intended.transactions.take(order)
    ):
        raise RuntimeError("the written file does not read back as the edited data")
    if habit := file.original.habit_broken_by(dataset):
        raise EditsWouldShow(
            f"there is no release, because {habit}. That usually means that the file was misread. "
            f"{file.original.how_it_was_read()} Correct the reading options."
        )
    if not len(unknown := file.edits.unknown):
        return file.rows, None
    return file.rows, _with_unknowns(dataset, intended.transactions.names(distinct(unknown[:, 1])))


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
