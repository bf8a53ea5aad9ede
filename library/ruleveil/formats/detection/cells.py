"""What the first rows of a file look like."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from ruleveil._utils.arrays import Bools, Ints
from ruleveil.formats import limits, words
from ruleveil.formats.grid import Grid

ENOUGH_ROWS = 20  # fewer may look like anything by chance
FEW = 5
SOME, MOST, NEARLY_ALL = 0.2, 0.5, 0.9
CODE = r".*\d.*"
_ROWS, _CELLS = 1000, 100_000


class Cells:
    """A matrix in which equal cells have equal codes. So are the facts about each cell."""

    def __init__(self, grid: Grid, width: int = 0) -> None:
        rows = grid.part(0, _ROWS)
        limits.COLUMNS.check(rows.width)
        self.width = max(width, rows.width)
        rows = rows.part(0, max(2 * ENOUGH_ROWS, _CELLS // self.width))
        self.codes, self.values = rows.lexicon.meanings(rows.matrix(self.width))
        self.n, self.lines = len(rows), rows.lines
        self.filled = self.values.filled()[self.codes]
        self.stated = ~self.among(words.MISSING)
        self.lengths = (self.filled * np.arange(1, self.width + 1)).max(axis=1)
        """Of each row, without its trailing blanks."""

    def matches(self, pattern: str) -> Bools:
        return self.values.matches(pattern)[self.codes]

    def among(self, known: Iterable[str]) -> Bools:
        return words.among(self.values, known)[self.codes]

    def row(self, row: int) -> list[str]:
        return list(self.values.take(self.codes[row, : self.lengths[row]]))

    def texts(self, codes: Ints) -> set[str]:
        return set(self.values.take(np.unique(codes))) - {""}

    @cached_property
    def distinct(self) -> Ints:
        """The number of values in each column."""
        return 1 + np.count_nonzero(np.diff(np.sort(self.codes, axis=0), axis=0), axis=0)

    @property
    def stand_in_runs(self) -> Bools:
        """For each column, whether its values repeat, and equal ones stand together."""
        runs: Ints = 1 + np.count_nonzero(np.diff(self.codes, axis=0), axis=0)
        return (runs > 1) & (runs < NEARLY_ALL * self.n) & (self.distinct > NEARLY_ALL * runs)

    @cached_property
    def numbers(self) -> np.ndarray:
        """NaN for a cell that holds none."""
        return words.numbers(self.values, decimal_comma=False)[self.codes]

    @cached_property
    def is_even(self) -> bool:
        """Whether the rows are of one length, but for the odd blank at the end."""
        return bool(np.mean(self.lengths >= (1 - SOME) * self.lengths.max()) > NEARLY_ALL)

    def are_apart(self, columns: Iterable[int]) -> bool:
        """Whether nearly every value keeps to one column, as attributes do and items do not."""
        chosen = sorted(columns)
        rows, places = self.stated[:, chosen].nonzero()
        codes = self.codes[:, chosen][rows, places].astype(np.int64)
        return NEARLY_ALL * len(np.unique(codes * self.width + places)) <= len(np.unique(codes))

    def share_repeating(self, columns: Iterable[int]) -> float:
        """The share of the rows that have some value twice, as baskets seldom do."""
        codes = np.sort(np.where(self.stated, self.codes, np.nan)[:, sorted(columns)])
        return float((np.diff(codes) == 0).any(axis=1).mean())

    def share_with_holes(self, columns: Iterable[int]) -> float:
        """The share of the rows that have a blank before a value, as baskets do not."""
        filled = self.filled[:, sorted(columns)]
        return float((filled[:, 1:] > filled[:, :-1]).any(axis=1).mean())
