"""The conditional database of an itemset: its transactions, reduced to the columns that can extend it."""

from typing import NamedTuple

import numpy as np

from ruleveil._utils.arrays import Ints
from ruleveil._utils.jit import kernel
from ruleveil.mining.patterns import Patterns, cell_rows, project


class Conditional(NamedTuple):
    """Column `c` is frequent, with the count `counts[c]`, and is column `names[c]` of the tree.

    Rows with a single column are left out of `patterns`, as they add to no further count.
    """

    patterns: Patterns
    names: Ints
    counts: Ints


class Scratch(NamedTuple):
    """Space by column. `reduced` clears only what it used, so its time does not grow with the width."""

    tally: Ints
    renamed: Ints
    seen: Ints


def new_scratch(width: int) -> Scratch:
    return Scratch(np.zeros(width, np.int64), np.full(width, -1, np.int32), np.empty(width + 1, np.int64))


@kernel
def reduced(patterns: Patterns, names: Ints, min_count: int, scratch: Scratch, spare: int) -> Conditional:
    """Keep the frequent columns, and merge the rows that are then equal.

    The itemset may take `spare` more items. For just one, the counts suffice and no rows are kept.
    """
    indptr, columns, weights = patterns
    tally, renamed, seen = scratch
    n_seen = width = 0
    rows = cell_rows(indptr)
    for cell in range(len(rows)):
        seen[n_seen] = column = columns[cell]
        n_seen += tally[column] == 0
        tally[column] += weights[rows[cell]]
    for place in range(n_seen):
        seen[width] = column = seen[place]
        if tally[column] >= min_count:
            width += 1
        else:
            tally[column] = 0
    shell_sort(seen, width)
    new_names, counts = np.empty(width, np.int64), np.empty(width, np.int64)
    for place in range(width):
        column = seen[place]
        renamed[column], new_names[place], counts[place] = place, names[column], tally[column]
    if width < 2 or spare < 2:
        patterns = Patterns(indptr[:1], columns[:0], weights[:0])
    patterns = project(patterns, renamed, np.int64(2))  # type: ignore[arg-type]
    for place in range(width):
        tally[seen[place]], renamed[seen[place]] = 0, -1
    return Conditional(patterns, new_names, counts)


@kernel
def shell_sort(values: Ints, size: int) -> None:
    """Shell's sort of the first `size` values, since numba takes seconds to compile its own."""
    gap = size
    while gap > 1:
        gap = (gap + 1) // 3
        for place in range(gap, size):
            value, hole = values[place], place
            while hole >= gap and values[hole - gap] > value:
                values[hole] = values[hole - gap]
                hole -= gap
            values[hole] = value
