"""Sorts the transactions into bands, within which a line may move and still look at home."""

import numpy as np

from ruleveil._utils.arrays import Ints, distinct, pack, unpack
from ruleveil.hiding.problem import Problem
from ruleveil.mining.links import size_classes

NO_BAND = -1
_ROOM = 30


def size_bands(problem: Problem, sizes: Ints, coarseness: int = 1) -> Ints:
    """By row. A band is a part of one move class, with `coarseness` size classes or more, if those lack room.

    Rows that may not be edited, and empty ones, are in none.
    """
    data = problem.data
    rows = np.flatnonzero(~problem.frozen & (data.lengths > 0))
    classes = size_classes(np.maximum(sizes[rows], 1)) // coarseness * problem.by_size
    keys = pack(problem.row_classes.move_classes[rows], classes)
    found = distinct(keys)
    places = np.searchsorted(found, keys)
    bands = np.full(len(data), NO_BAND)
    bands[rows] = _merged(unpack(found)[0], np.bincount(places))[places]
    return bands


def _merged(move_classes: Ints, sizes: Ints) -> Ints:
    """Joins each size class to the next larger of its move class, until every band has room."""
    bands, band, filled, first = np.empty(len(sizes), np.int64), -1, 0, 0
    ends = np.append(np.diff(move_classes) != 0, True).tolist()
    is_first_band = True
    for place, size in enumerate(sizes.tolist()):
        filled += size
        if filled >= _ROOM or ends[place]:
            band += filled >= _ROOM or is_first_band
            bands[first : place + 1] = band
            first, filled, is_first_band = place + 1, 0, ends[place]
    return bands
