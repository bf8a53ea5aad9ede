"""Checks that moves left every item's sales as they were."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from ruleveil._utils.arrays import Ints
from ruleveil._utils.threads import in_threads
from ruleveil.core.file_rows import FileRows
from ruleveil.views.requirements import Requirements

_ODD = 0x5851F42D4C957F2D
_BLOCK = 1 << 17


def check_totals(original: FileRows, rows: FileRows, requirements: Requirements) -> None:
    """An item that lost and gained nothing must have the same lines, in the same `totals_by` groups.

    Only new rows count, since an earlier move may have its other end in a row that the file lacks.
    """
    files = original, rows
    was, now = (_counts(file, requirements.release) for file in files)
    whole = {name for name, count in was.items() if now.get(name) == count}
    before, after = in_threads(partial(_checksum, requirements, whole), files)
    if before != after:
        raise RuntimeError("moving lines has changed the totals of an item")


def _counts(rows: FileRows, release: int) -> dict[str, int]:
    data = rows.transactions
    earlier = data.items[data.cells_of(np.flatnonzero(rows.classes.release != release))]
    counts = data.item_counts - np.bincount(earlier, minlength=len(data.labels))
    return dict(zip(data.labels, counts.tolist(), strict=True))


def _checksum(requirements: Requirements, items: set[str], rows: FileRows) -> int:
    """The sum of a hash of each line's item and of what it holds in the columns that count."""
    data = rows.transactions
    columns = []
    for name in requirements.totalled:
        column = rows.column(name)
        columns.append((column.codes, _hashes(column.values)))
    item_hashes = _hashes(data.labels)
    is_counted = np.array([name in items for name in data.labels])
    is_new = rows.classes.release == requirements.release
    line_items, line_rows = (rows.entry_items, rows.entry_rows) if columns else (data.items, data.cell_rows)
    total = 0
    for start in range(0, len(line_items), _BLOCK):
        block = slice(start, start + _BLOCK)
        lines = item_hashes.take(line_items[block])
        for codes, hashes in columns:
            lines = _scrambled(lines) + hashes.take(codes[block])
        counts = is_counted.take(line_items[block]) & is_new.take(line_rows[block])
        total += int((_scrambled(lines) * counts).sum())
    return total % 2**64


def _scrambled(numbers: Ints) -> Ints:
    """So that the sum changes if two lines trade a value."""
    return (numbers ^ numbers >> 29) * _ODD


def _hashes(texts: Sequence[str]) -> Ints:
    return np.fromiter(map(hash, texts), np.int64, len(texts))
