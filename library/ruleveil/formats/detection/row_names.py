"""Recognises the row names that R's `write.table` puts before each row, and leaves out of the header."""

import numpy as np

from ruleveil.formats import words
from ruleveil.formats.detection.cells import CODE, NEARLY_ALL, Cells
from ruleveil.formats.detection.top_row import TopRow
from ruleveil.formats.grid import Grid, commonest
from ruleveil.formats.texts import Texts
from ruleveil.schemas.read_options import ReadOptions


def header_above_row_names(start: Grid, options: ReadOptions) -> int | None:
    """The row that is one cell short of all those below it, if it is a header and their names differ."""
    lengths = start.lengths
    width = commonest(lengths[len(lengths) // 2 :])
    at = int((lengths == width).argmax()) - 1
    if at < 0 or lengths[at] != width - 1 or (lengths[at + 1 :] != width).any():
        return None
    header = start.part(at, at + 1)
    rows = start.part(at + 1, len(start))
    below = Cells(rows)
    are_names = below.filled[:, 0].all() and below.distinct[0] == below.n > 1
    is_titled = header.filled()
    # A delimiter at the end of each row makes it longer too.
    if not (are_names and is_titled[:-1].all() and is_titled[-1] == below.filled[:, -1].any()):
        return None
    if TopRow(below, 0, options).is_header():  # The short row is then a title.
        return None
    if options.row_names:
        return at
    cells = Cells(Grid.stack([header, rows.without_columns([0])], start.lexicon))
    top = TopRow(cells, 0, options)
    if words.is_an_id(header.values()[0][0]) and not _could_be_ids(below):
        return None
    is_numbered = are_row_numbers(below.values.take(below.codes[:, 0]))
    return at if top.is_header() or (is_numbered and top.is_new and _is_quoted(header)) else None


def are_row_numbers(names: Texts) -> bool:
    """Whether they are 1, 2, 3, as R gives a table that has no names of its own."""
    return bool(names.equal(Texts.digits(np.arange(1, len(names) + 1))).all())


def _could_be_ids(rows: Cells) -> bool:
    """Whether the second column could be what `id` heads. In `id,items` above pairs, it holds items."""
    is_coded = rows.matches(CODE)[:, 1].mean() > NEARLY_ALL
    return bool(is_coded and (rows.width != 3 or rows.stand_in_runs[1] or rows.are_apart([1, 2])))


def _is_quoted(header: Grid) -> bool:
    return header.spellings()[0][0].startswith('"')
