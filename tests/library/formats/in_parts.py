"""Writes a file again that was read in parts."""

import gzip
import random

import pyarrow.parquet as pq

from ruleveil.edits import Edits
from ruleveil.formats import read_written
from tests.library.formats.files import edits_of, moves_of, random_moves


def rewritten(dataset, folder, edits=None, keep=None):
    """The output's path. It must read back as the edited data. All columns are kept by default."""
    edits, path = edits or Edits(), folder / "rewritten"
    written = dataset.write(edits, path, dataset.summary.other_columns if keep is None else keep)
    after = edits.apply(dataset.transactions).take(written.order)
    assert list(read_written(path, written).transactions) == list(after)
    return path


def random_edits(dataset, *, moves=24, drops=3, removals=6, longest=False):
    rng, contents = random.Random(0), list(dataset.transactions)
    moves = random_moves(rng, contents, moves, swaps=dataset.layout == "table")
    touched = {row for move in moves for row in move[:2]}
    free = [row for row in range(len(contents)) if row not in touched]
    rng.shuffle(free)
    removed = [(row, item) for row in free[:drops] for item in contents[row]]
    removed += [(row, contents[row][0]) for row in free[drops:][:removals]]
    if longest:
        most = max(map(len, contents))
        removed = [(row, items[0]) for row, items in enumerate(contents) if len(items) == most]
    return moves_of(dataset, moves, removed) if moves else edits_of(dataset, removed)


def content(path):
    """Equal for files that hold the same, however they are packed."""
    data = path.read_bytes()
    if data.startswith(b"PAR1"):
        table = pq.read_table(path)
        return table.schema, table.to_pylist()
    return (gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data).splitlines(keepends=True)
