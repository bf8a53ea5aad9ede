"""Checks that moves left every item's sales as they were."""

from collections.abc import Sequence

import numpy as np

from ruleveil._utils.arrays import Ints
from ruleveil.core.file_rows import FileRows
from ruleveil.views.requirements import Requirements

_ODD = 0x5851F42D4C957F2D


def check_totals(original: FileRows, rows: FileRows, requirements: Requirements) -> None:
    """An item that lost and gained nothing must have the same lines, in the same `totals_by` groups.

    Only new rows count, since an earlier move may have its other end in a row that the file lacks.
    """
    files = original, rows
    was, now = (_counts(file, requirements.release) for file in files)
    whole = {name for name, count in was.items() if now.get(name) == count}
    before, after = (_lines(file, requirements, whole) for file in files)
    if not np.array_equal(before, after):
        raise RuntimeError("moving lines has changed the totals of an item")


def _counts(rows: FileRows, release: int) -> dict[str, int]:
    data = rows.transactions
    items = data.items[rows.classes.release[data.cell_rows] == release]
    return dict(zip(data.labels, np.bincount(items, minlength=len(data.labels)).tolist(), strict=True))


def _lines(rows: FileRows, requirements: Requirements, items: set[str]) -> Ints:
    """A hash of each line's item and of what it holds in the columns that count, sorted."""
    data = rows.transactions
    cells = rows.cells if requirements.totalled else np.arange(len(data.items))
    lines = _hashes(data.labels)[data.items[cells]]
    for column in map(rows.column, requirements.totalled):
        lines = lines * _ODD + _hashes(column.values)[column.codes]
    counted = np.array([name in items for name in data.labels])[data.items[cells]]
    return np.sort(lines[counted & (rows.classes.release[data.cell_rows[cells]] == requirements.release)])


def _hashes(texts: Sequence[str]) -> Ints:
    return np.array([*map(hash, texts)], np.int64)
