"""The output file, before anyone may have it."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ruleveil._utils.arrays import distinct
from ruleveil.core.file_rows import FileRows
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.formats import Dataset, read
from ruleveil.operations.prepare import Plan


class Written:
    def __init__(self, plan: Plan, edits: Edits, path: Path) -> None:
        self.path = path
        self._plan, self._edits = plan, edits
        self._reading = plan.dataset.write(edits, path, plan.kept_columns)

    def read_back(self, expected: Transactions) -> tuple[FileRows, FileRows | None]:
        """The file as its bytes have it and, if some cells are unknown, with those taken as present."""
        dataset = read(self.path, self._reading)
        # An item that came back under another name would count as 0, and pass for hidden.
        if _totals(dataset.transactions) != _totals(expected):
            raise RuntimeError("the written file does not read back as the edited data")
        frame = FileRows.of(dataset, list(self._plan.frame.columns))
        if not len(self._edits.unknown):
            return frame, None
        return frame, _with_unknowns(dataset, expected.names(distinct(self._edits.unknown[:, 1])))


def _with_unknowns(onehot: Dataset, items: Sequence[str]) -> FileRows:
    """As if every `?` in these items' columns said that the item is there."""
    frame = FileRows.of(onehot, items)
    data = frame.transactions.relabelled(sorted({*frame.transactions.labels, *items}))
    unknown = []
    for item, column in frame.columns.items():
        asks = np.array([value == "?" for value in column.values])[column.codes]
        unknown += [(row, data.ids[item]) for row in distinct(frame.entry_rows[asks]).tolist()]
    return FileRows(Edits.of(added=unknown).apply(data))


def _totals(data: Transactions) -> tuple[int, dict[str, int]]:
    counts = zip(data.labels, data.item_counts.tolist(), strict=True)
    return data.n, {label: count for label, count in counts if count}
