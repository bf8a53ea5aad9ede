"""Finds the title, header and footer of a product catalogue."""

import numpy as np

from ruleveil.formats import words
from ruleveil.formats.detection.cells import Cells
from ruleveil.formats.detection.header import (
    MOST_TITLES,
    MOST_TOTALS,
    count_titles,
    count_totals,
    find_row_names,
    with_found,
)
from ruleveil.formats.detection.top_row import TopRow
from ruleveil.formats.grid import Grid
from ruleveil.schemas.read_options import ReadOptions


def find_margins(grid: Grid, options: ReadOptions) -> ReadOptions:
    """As `find_header`. But a catalogue is a table, and is taken to have a header unless it shows none."""
    cells = Cells(grid.part(min(options.skip_rows or 0, len(grid) - 1), len(grid)))
    usual = int(np.median(cells.filled.sum(axis=1)[cells.n // 2 :]))
    found = find_row_names(grid, options)
    if not found:
        titles = _count_titles(cells, options, usual) if options.skip_rows is None else 0
        found = {"header": _is_header(cells, titles, options), "skip_rows": titles}
    last = grid.part(max(1, len(grid) - MOST_TOTALS), len(grid)).values()
    # A full row is a product, even one that is called `Total Care`.
    last = last[max((at + 1 for at, row in enumerate(last) if _is_product(row, usual)), default=0) :]
    return with_found(options, found | {"skip_footer": count_totals(last, cells)})


def _count_titles(cells: Cells, options: ReadOptions, usual: int) -> int:
    """Above a header or none, the rows that fill at most half of the `usual` number of cells."""
    is_full = 2 * cells.filled[:MOST_TITLES].sum(axis=1) > usual
    return count_titles(cells, options) or int(is_full.argmax())


def _is_header(cells: Cells, at: int, options: ReadOptions) -> bool:
    top = TopRow(cells, at, options)
    comes_again = (cells.codes[at + 1 :] == cells.codes[at]) & cells.filled[at]
    # Exports that were joined end to end repeat the whole header.
    is_data = top.is_like_data or comes_again[(cells.codes[at + 1 :] != cells.codes[at]).any(axis=1)].any()
    is_titled = any(words.is_called(cell, words.ITEM, words.ROW_KEY) for cell in top.row)
    return top.is_header() or is_titled or not is_data


def _is_product(row: list[str], usual: int) -> bool:
    filled = list(filter(None, row))
    return len(filled) >= usual and not words.is_called(filled[0], words.SUM)
