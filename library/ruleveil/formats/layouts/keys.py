"""Which rows belong to one transaction."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, first_appearances, gathered, numbered, run_starts
from ruleveil.errors import AmbiguousFile
from ruleveil.formats.frame import Frame, listed
from ruleveil.formats.grid import Grid, commonest
from ruleveil.formats.texts import Texts

BETWEEN_COLUMNS = "\x1f"


def without_blank_keys(frame: Frame, columns: Sequence[int], choice: str, has_items: Bools) -> Frame:
    rows = frame.rows
    if choice == "previous":
        keys = {column: rows.column(column)[rows_above(rows, column)] for column in columns}
        rows = rows.without_columns(columns).with_columns(keys)
        frame = replace(frame, key_blanks=frame.key_blanks or _habitual_blanks(frame.rows, keys))
    rows = rows.where(keyed_rows(rows, frame.names, columns, choice, has_items))
    return frame if rows is frame.rows else replace(frame, rows=rows)


def _habitual_blanks(rows: Grid, keys: Mapping[int, Ints]) -> dict[int, int]:
    """The blank cell of each column that is mostly blank where a row goes on with the key above."""
    goes_on = ~run_starts(*keys.values())
    filled = rows.lexicon.values.filled()
    found = {}
    for column in keys:
        cells = rows.column(column)[goes_on]
        blanks = cells[~gathered(filled, cells)]
        if 2 * len(blanks) > len(cells):
            found[column] = commonest(blanks)
    return found


def on_first_lines(cells: Mapping[int, Ints], frame: Frame, groups: Ints) -> dict[int, Ints]:
    """The cells of an output's key, by column, left blank after an order's first line as the input's are."""
    return {
        column: np.where(run_starts(groups), cells[column], blank)
        for column, blank in frame.key_blanks.items()
    }


def keyed_rows(
    rows: Grid, names: Sequence[str], columns: Sequence[int], choice: str, has_items: Bools
) -> Bools:
    """A key is blank if all its columns are. Without items too, the row is a subtotal or such, and goes."""
    keyed, filled = np.zeros(len(rows), np.bool_), rows.lexicon.values.filled()
    for column in columns:
        keyed |= gathered(filled, rows.column(column))
    if choice != "skip" and (lost := has_items & ~keyed).any():
        raise AmbiguousFile(
            f"line {rows.lines[lost.argmax()]} has nothing in {listed([names[c] for c in columns])}; "
            "set `blank_keys` to skip such rows, or to previous if they go on with the row above"
        )
    return keyed


def rows_above(rows: Grid, column: int) -> Ints:
    """For each row, the last one up to it that has a value in the column."""
    filled = rows.lexicon.values.filled()[rows.column(column)]
    return np.maximum.accumulate(np.where(filled, np.arange(len(rows)), 0))


def group(frame: Frame, columns: Sequence[int]) -> tuple[Ints, Ints]:
    """Each row's group, numbered in order of first appearance, and each group's first row."""
    if not columns:
        rows = np.arange(len(frame.rows), dtype=np.int32)
        return rows, rows
    # Neighbouring rows mostly have the same cells, so only the first of each run is looked at.
    cells = [frame.column(column)[0] for column in columns]
    starts = np.flatnonzero(run_starts(*cells)).astype(np.int32)
    keys = numbered(*(each[starts] for each in cells))
    numbers, firsts = first_appearances(keys)
    return np.repeat(numbers, np.diff(starts, append=len(frame.rows))), starts[firsts]


def texts(
    grid: Grid, rows: Ints, columns: Sequence[int], tidy: Callable[[Texts], Texts] = lambda part: part
) -> Texts:
    """The key of each of these rows. `tidy` is applied to each of its parts."""
    parts = (grid.lexicon.values.take(grid.column(column)[rows]) for column in columns)
    return Texts.zipped(list(map(tidy, parts)), BETWEEN_COLUMNS)


def following(last: str, taken: Texts, count: int) -> Texts:
    """New names that go on from the highest number among those of `taken` that are shaped like `last`."""
    stem = re.sub(r"[0-9]{1,18}$", "", last)
    endings = [name[len(stem) :] for name in taken if name.startswith(stem)]
    highest = max((int(ending) for ending in endings if re.fullmatch("[0-9]{1,30}", ending)), default=1)
    return Texts.of(stem + str(highest + step).zfill(len(last) - len(stem)) for step in range(1, count + 1))
