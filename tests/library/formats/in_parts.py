"""Runs a file through cutting, editing and stitching."""

import gzip
import pickle
import random

import numpy as np
import pyarrow.parquet as pq

from ruleveil.core.steps import PartFiles
from ruleveil.edits import Edits
from ruleveil.formats import read
from tests.library.formats.files import edits_of, moves_of, random_moves


def cut_up(scanned, folder, count=3, together=None):
    (folder / "parts").mkdir(exist_ok=True)
    files = PartFiles(folder / "parts")
    cut = pickle.loads(pickle.dumps(scanned.cut(files, count, together)))
    return files, cut, [cut.read(files, number) for number in range(cut.count)]


def in_order(files, cut, parts):
    """The transactions of all the parts, in the order of the whole."""
    found = [
        pair
        for number, part in enumerate(parts)
        for pair in zip(cut.first_rows(files, number, part), part.transactions, strict=True)
    ]
    return [items for _, items in sorted(found)]


def stitched(scanned, folder, edit=lambda part: Edits(), keep=None, count=3, together=None):
    """The output's path. All columns are kept by default."""
    files, cut, parts = cut_up(scanned, folder, count, together)
    keep = scanned.head.summary.other_columns if keep is None else keep
    for number, part in enumerate(parts):
        edits = edit(part)
        path, written = cut.write(files, number, part, edits, keep, f"written-{number}")
        after = edits.apply(part.transactions).take(written.order)
        assert list(read(path, written.reading).transactions) == list(after)
    scanned.stitch(cut, files, [f"written-{number}" for number in range(cut.count)], folder / "stitched")
    return folder / "stitched"


class SameEdits:
    """Edits each part at random, and gathers the same edits for the whole file."""

    def __init__(self, whole, *, moves=8, drops=1, removals=2, longest=False):
        self.whole, self.rng = whole, random.Random(0)
        self.counts, self.longest = (moves, drops, removals), longest
        self.moves, self.removed = [], []

    def __call__(self, part):
        moves, drops, removals = self.counts
        contents = list(part.transactions)
        numbers = np.searchsorted(self.whole.contents.firsts, part.row_numbers[part.contents.firsts])
        moves = random_moves(self.rng, contents, moves, swaps=part.layout == "table")
        touched = {row for move in moves for row in move[:2]}
        free = [row for row in range(len(contents)) if row not in touched]
        self.rng.shuffle(free)
        removed = [(row, item) for row in free[:drops] for item in contents[row]]
        removed += [(row, contents[row][0]) for row in free[drops:][:removals]]
        if self.longest:
            most = self.whole.transactions.lengths.max()
            removed = [(row, items[0]) for row, items in enumerate(contents) if len(items) == most]
        self.moves += [(numbers[source], numbers[to], *rest) for source, to, *rest in moves]
        self.removed += [(numbers[row], item) for row, item in removed]
        return _edits(part, moves, removed)

    def in_one_part(self, path, keep=None):
        keep = self.whole.summary.other_columns if keep is None else keep
        self.whole.write(_edits(self.whole, self.moves, self.removed), path, keep)
        return path


def _edits(dataset, moves, removed):
    return moves_of(dataset, moves, removed) if moves else edits_of(dataset, removed)


def content(path):
    """Equal for files that hold the same, however they are packed."""
    data = path.read_bytes()
    if data.startswith(b"PAR1"):
        table = pq.read_table(path)
        return table.schema, table.to_pylist()
    return (gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data).splitlines(keepends=True)
