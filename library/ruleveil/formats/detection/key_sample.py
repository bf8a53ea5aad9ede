"""Whole orders from all through a file, by which a key is judged."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from ruleveil._utils.arrays import Ints, gathered, numbered, sorted_order
from ruleveil.formats.frame import Frame
from ruleveil.formats.texts import Texts

_ROWS = 30_000


def rows_of_some_keys(frame: Frame, column: int) -> Ints:
    """Every row of some of the column's values, wherever it stands. A short file gives all its rows."""
    if len(frame.rows) <= _ROWS:
        return np.arange(len(frame.rows))
    codes, values = frame.column(column)
    # Every other key would miss every other till.
    is_chosen = np.random.default_rng(0).random(len(values)) < _ROWS / len(frame.rows)
    is_chosen[codes[0]] = True
    return np.flatnonzero(gathered(is_chosen, codes))[: 2 * _ROWS]


class KeySample:
    """The rows of some values of a column. Those of each value stand together, in the file's order."""

    def __init__(self, frame: Frame, column: int) -> None:
        rows = rows_of_some_keys(frame, column)
        self.rows = rows[sorted_order(frame.column(column)[0][rows])]
        """The place of each in the file."""
        self._grid = frame.rows.take(self.rows)
        self.column = cache(self._column)
        self.kinds = cache(self._kinds)

    def __len__(self) -> int:
        return len(self.rows)

    def _column(self, column: int) -> tuple[Ints, Texts]:
        """Which of the column's distinct values each row has, and those values."""
        return self._grid.lexicon.meanings(self._grid.column(column))

    def groups(self, columns: Sequence[int]) -> Ints:
        """A number for each row, which is the same for rows that agree in these columns."""
        return numbered(*(self.column(column)[0] for column in columns))

    def _kinds(self, *columns: int) -> int:
        """The number of distinct values of a column, or of combinations of several."""
        return int(self.groups(columns).max()) + 1
