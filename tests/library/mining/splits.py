"""Stored parts of chosen sizes."""

import pickle

import numpy as np

from ruleveil.core.file_rows import FileRows
from ruleveil.core.parts import StoredParts, store_part
from ruleveil.core.steps import PartFiles, StepRunner


class FarRunner(StepRunner):
    """Pickles what a worker would be sent, and counts the passes over several parts."""

    passes = 0

    def map(self, step, tasks):
        self.passes += len(tasks) > 1
        return super().map(pickle.loads(pickle.dumps(step)), tasks)


def cut(data, ends, folder):
    files, rows = PartFiles(folder), data if isinstance(data, FileRows) else FileRows(data)
    pieces = np.split(np.arange(len(rows.transactions)), ends)
    parts = [store_part(files, f"part{k}", rows.take(piece)) for k, piece in enumerate(pieces)]
    return StoredParts(FarRunner(files), parts, rows.take(pieces[0][:0]))
