"""Matrix Apriori: distinct patterns with their multiplicities, linked by column and mined depth first.

The rows linked to a column, cut short at it, form a smaller matrix that holds all of that column's itemsets.
A sparse one is linked and mined in the same way; a dense one is mined as bitsets.
"""

import numpy as np

from ruleveil._utils.jit import kernel
from ruleveil.core.progress import Progress, silent
from ruleveil.mining.bitsets import mine_bitsets, suits_bitsets
from ruleveil.mining.conditional import Conditional, Scratch, new_scratch, reduced
from ruleveil.mining.patterns import Links, Patterns, cell_rows, link
from ruleveil.mining.tree import Tree, add_node, overflowed, spare_length

_PROGRESS_STEPS = 20
STEPS_PER_CELL = 10
"""Following a link to one cell takes about as long as intersecting this many words."""
_STEPS_PER_MATRIX = 50_000
_LONG_ROWS_STEPS = 200_000_000
_MAX_ROOT_WORDS = 1 << 20


def matrix_apriori(matrix: Conditional, min_count: int, tree: Tree, progress: Progress = silent) -> None:
    """Fill the tree. The work of counting all pairs is known in advance, so too much is refused at once."""
    width, lengths = len(matrix.names), np.diff(matrix.patterns.indptr).astype(np.float64)
    words = len(lengths) // 64 + 1
    by_links, by_bits = STEPS_PER_CELL * (lengths * (lengths - 1)).sum() / 2, (words + 6) * width**2 / 2
    has_long_rows = by_links > max(_LONG_ROWS_STEPS, 3 * by_bits) and width * words <= _MAX_ROOT_WORDS
    if spare_length(tree) > 1 and (by_bits if has_long_rows else by_links) > tree.steps[0]:
        tree.steps[0] = -1
    elif has_long_rows:
        progress("itemsets", 0)
        mine_bitsets(matrix, min_count, tree)
    else:
        _mine_linked(matrix, min_count, tree, progress)


def _mine_linked(matrix: Conditional, min_count: int, tree: Tree, progress: Progress = silent) -> None:
    """Add the descendants of the tree's last node."""
    width, parent = len(matrix.names), int(tree.size[0]) - 1
    tree.steps[0] -= _STEPS_PER_MATRIX + STEPS_PER_CELL * len(matrix.patterns.columns)
    links, scratch = link(matrix.patterns, width), new_scratch(width)
    column = 0
    while column < width and not overflowed(tree):
        progress("itemsets", column / width)
        stop = width if progress is silent else min(width, column + 1 + width // _PROGRESS_STEPS)
        column, sparse = _mine_columns(matrix, links, scratch, min_count, tree, parent, column, stop)
        if sparse is not None:
            _mine_linked(sparse, min_count, tree)


@kernel
def _mine_columns(
    matrix: Conditional,
    links: Links,
    scratch: Scratch,
    min_count: int,
    tree: Tree,
    parent: int,
    start: int,
    stop: int,
) -> tuple[int, Conditional | None]:
    """Mine a range of columns, and return the next to mine.

    Stops early at a column whose matrix does not suit bitsets, and returns that matrix too.
    """
    for column in range(start, stop):
        if not overflowed(tree) and add_node(tree, parent, matrix.names[column], matrix.counts[column]):
            cut = prefixes(matrix.patterns, links, column)
            tree.steps[0] -= STEPS_PER_CELL * (len(cut.columns) + len(cut.weights))
            smaller = reduced(cut, matrix.names, min_count, scratch, spare_length(tree))
            if not suits_bitsets(smaller):
                return column + 1, smaller
            mine_bitsets(smaller, min_count, tree)
    return stop, None


@kernel
def prefixes(patterns: Patterns, links: Links, column: int) -> Patterns:
    """The rows that hold `column`, cut short at it."""
    indptr, columns, weights = patterns
    starts, rows, places = links
    first, size = starts[column], starts[column + 1] - starts[column]
    new_indptr, new_weights = np.empty(size + 1, np.int64), np.empty(size, np.int64)
    shifts = np.empty(size, np.int64)
    new_indptr[0] = end = 0
    for row in range(size):
        new_weights[row], shifts[row] = weights[rows[first + row]], indptr[rows[first + row]] - end
        end += places[first + row]
        new_indptr[row + 1] = end
    new_rows, new_columns = cell_rows(new_indptr), np.empty(end, np.int32)
    for cell in range(end):
        new_columns[cell] = columns[cell + shifts[new_rows[cell]]]
    return Patterns(new_indptr, new_columns, new_weights)
