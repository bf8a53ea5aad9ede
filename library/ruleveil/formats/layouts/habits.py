"""How a file spells its baskets. A release that breaks one of its habits shows which rows were edited."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from ruleveil._utils.arrays import Bools, distinct
from ruleveil.formats import words
from ruleveil.formats.grid import Grid

_ENOUGH_ROWS = 10
"""Fewer rows have no habits that a reader could rely on."""
_NEARLY_ALL = 0.95
_JOINT = re.compile(r"(?<=\w)\W+(?=\w)")
_SAMPLE = 5000


def broken_in_cells(original: Grid, release: Grid, ignored: Sequence[str]) -> str | None:
    """For baskets with an item in each cell."""
    if len(original) < _ENOUGH_ROWS:
        return None
    was, now = (_Rows(grid, ignored) for grid in (original, release))
    return next(_differences(was, now), None)


def _differences(was: "_Rows", now: "_Rows") -> Iterator[str]:
    if was.is_padded and not (now.has_one_width and now.padding <= was.padding):
        yield "edited rows would be padded differently"
    if now.has_holes and not was.has_holes:
        yield "edited rows would have an empty cell between their items"
    if was.counted_share >= _NEARLY_ALL > now.counted_share or was.counted_share == 1 > now.counted_share:
        yield "each row starts with the number of its items, which edited rows would have wrong"
    if was.alternates and not now.alternates:
        yield "names and numbers alternate in each row, and edited rows would have one without the other"
    if any(habit and not found <= habit for habit, found in zip(was.indents, now.indents, strict=True)):
        yield "edited rows would have other spaces around their items"


class _Rows:
    def __init__(self, grid: Grid, ignored: Sequence[str]) -> None:
        self._grid = grid
        values, missing = grid.lexicon.values, {"", *(name.lower() for name in ignored)} & words.MISSING
        self._is_padding: Bools = words.among(values, missing)[grid.codes]
        self._rows = np.repeat(np.arange(len(grid)), grid.lengths)
        self._is_first: Bools = np.diff(self._rows, prepend=-1) > 0
        self._numbers = words.numbers(values, decimal_comma=False)
        self._sizes = np.bincount(self._rows[~self._is_padding], minlength=len(grid))

    @property
    def has_one_width(self) -> bool:
        return not np.ptp(self._grid.lengths)

    @property
    def is_padded(self) -> bool:
        return self.has_one_width and bool(np.ptp(self._sizes))

    @property
    def padding(self) -> set[str]:
        return set(self._grid.lexicon.values.take(distinct(self._grid.codes[self._is_padding])))

    @property
    def has_holes(self) -> bool:
        return bool((self._is_padding[:-1] & ~self._is_padding[1:] & ~self._is_first[1:]).any())

    @property
    def counted_share(self) -> float:
        firsts = self._numbers[self._grid.codes[self._is_first]]
        return float(np.mean(firsts == self._sizes[self._rows[self._is_first]] - 1)) * bool(
            np.ptp(self._sizes)
        )

    @property
    def alternates(self) -> bool:
        is_number = np.isfinite(self._numbers)[self._grid.codes[~self._is_padding]]
        return bool(len(is_number) > 1 and (self._sizes % 2 == 0).all() and np.diff(is_number).all())

    @property
    def indents(self) -> list[set[bool]]:
        """Whether cells start with a space: for the first of each row, and for the later ones."""
        is_indented = self._grid.lexicon.spellings.starts_with(" ")[self._grid.codes]
        return [
            set(np.unique(is_indented[part & ~self._is_padding]).tolist())
            for part in (self._is_first, ~self._is_first)
        ]


def broken_in_one_cell(original: Grid, release: Grid, labels: Sequence[str]) -> str | None:
    """For baskets that are packed into one cell: edited ones may use only the separators that others do."""
    if len(original) < _ENOUGH_ROWS:
        return None
    was, now = (grid.lexicon.values.take(distinct(grid.column(0))) for grid in (original, release))
    # The punctuation at the ends of a name belongs to the name, and a name with ' is quoted with ".
    own = {end for label in labels for end in re.findall(r"^\W+|\W+$", label)}
    plain = str.maketrans({'"': "'"} | dict.fromkeys("".join(own) + "\\"))

    def joints(cell: str) -> set[str]:
        return {joint.translate(plain) for joint in _JOINT.findall(cell)}

    unknown = set().union(*map(joints, now.take(np.flatnonzero(now.index_in(was) < 0)[:_SAMPLE])))
    has_joints = False
    for cell in was:
        if not unknown:
            return None
        has_joints |= bool(found := joints(cell))
        unknown -= found
    return f"edited rows would have {min(unknown)!r} between their items" if unknown and has_joints else None
