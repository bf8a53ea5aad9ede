"""Orders a stretch of the output, in which new lines of a scattered file still have to find their place."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ruleveil._utils.arrays import Floats, Ints, numbered, pack
from ruleveil.formats.layouts.scattering import SortColumn, sort_levels, sorted_stretches


def settled(
    places: Floats, wanted: Floats, latest: Floats, columns: Sequence[SortColumn], end: float
) -> tuple[Ints, Ints]:
    """The rows in order, and the new lines that belong after `end`. Only new lines have a `wanted`."""
    new, old = np.flatnonzero(~np.isnan(wanted)), np.flatnonzero(np.isnan(wanted))
    old = old[np.argsort(places[old], kind="stable")]
    lowest, gaps, highest = (
        np.searchsorted(places[old], each[new], "right") for each in (places, wanted, latest)
    )
    of_old = {replace(column, codes=column.codes[old]): column for column in columns}
    levels = [ranks[of_old[column].codes] for column, ranks in sort_levels([*of_old], len(old))]
    keys = numbered(*levels) if levels else np.zeros(len(places), np.int64)
    if levels:
        stretches = sorted_stretches([keys[old]], np.zeros(len(old) - 1, np.bool_))
        above, below = np.maximum(lowest - 1, 0), np.minimum(highest, len(old) - 1)
        homes = np.where(keys[new] >= keys[old[above]], stretches[above], stretches[below])
        ordered, sought = pack(stretches, keys[old]), pack(homes, keys[new])
        gaps = np.clip(gaps, np.searchsorted(ordered, sought), np.searchsorted(ordered, sought, "right"))
        gaps = np.clip(gaps, lowest, highest)
    waits = (gaps == len(old)) & (latest[new] >= end)
    order = np.lexsort([wanted[new], keys[new], gaps])
    order = order[~waits[order]]
    return np.insert(old, gaps[order], new[order]), new[waits]
