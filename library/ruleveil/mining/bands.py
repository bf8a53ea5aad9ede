"""Joins the size classes of like transactions into bands, each with room to hide a line in."""

import math

import numpy as np

from ruleveil._utils.arrays import Ints, numbered
from ruleveil.mining.links import size_classes

LEAST_ROOM = 30


def dealing_room(transactions: int) -> int:
    """The size of a band in a deal. The few lines that land where they were add up in a large file."""
    return max(LEAST_ROOM, math.isqrt(transactions) // 4)


def bands_of(classes: Ints, sizes: Ints, room: int, coarseness: int = 1) -> Ints:
    """By row. A band is a part of one class, with `coarseness` size classes or more, if those lack room."""
    parts = numbered(classes, size_classes(np.maximum(sizes, 1)) // coarseness)
    counts = np.bincount(parts)
    part_classes = np.zeros(len(counts), np.int64)
    part_classes[parts] = classes
    return _merged(part_classes, counts, room)[parts]


def _merged(classes: Ints, sizes: Ints, room: int) -> Ints:
    """Joins each size class to the next larger of its class, until every band has room."""
    bands, band, filled, first = np.empty(len(sizes), np.int64), -1, 0, 0
    ends = np.append(np.diff(classes) != 0, True).tolist()
    is_first_band = True
    for place, size in enumerate(sizes.tolist()):
        filled += size
        if filled >= room or ends[place]:
            band += filled >= room or is_first_band
            bands[first : place + 1] = band
            first, filled, is_first_band = place + 1, 0, ends[place]
    return bands
