"""Runs a file through cutting, editing and stitching."""

import pickle

from ruleveil.core.steps import PartFiles
from ruleveil.edits import Edits
from ruleveil.formats import read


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
