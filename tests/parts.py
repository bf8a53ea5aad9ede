"""Puts rows into stored parts, for tests that compare the sums with the whole."""

import numpy as np

from ruleveil.core.file_rows import FileRows
from ruleveil.core.parts import StoredParts, store_part
from ruleveil.core.steps import PartFiles, StepRunner


def in_parts(rows, count, folder, name="part"):
    """`rows` is a `FileRows` or a `Transactions`. Each row goes to a part at random."""
    rows = rows if isinstance(rows, FileRows) else FileRows(rows)
    files, homes = PartFiles(folder), np.random.default_rng(0).integers(count, size=len(rows.transactions))
    parts = [store_part(files, f"{name}{k}", rows.take(np.flatnonzero(homes == k))) for k in range(count)]
    return StoredParts(StepRunner(files), parts, rows.take(homes[:0]))
