"""Sorts the transactions into bands, within which a line may move and still look at home."""

import numpy as np

from ruleveil._utils.arrays import Ints
from ruleveil.hiding.problem import Problem
from ruleveil.mining.bands import LEAST_ROOM, bands_of

NO_BAND = -1


def size_bands(problem: Problem, sizes: Ints, coarseness: int = 1, room: int = LEAST_ROOM) -> Ints:
    """By row. A band is a part of one move class, with `coarseness` size classes or more, if those lack room.

    Rows that may not be edited, and empty ones, are in none.
    """
    data = problem.data
    rows = np.flatnonzero(~problem.frozen & (data.lengths > 0))
    bands = np.full(len(data), NO_BAND)
    bands[rows] = bands_of(
        problem.row_classes.move_classes[rows], sizes[rows] * problem.by_size, room, coarseness
    )
    return bands
