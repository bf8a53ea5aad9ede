"""FP-growth: transactions share the nodes of a counted prefix tree, whose paths are mined by column."""

from typing import NamedTuple

import numpy as np

from ruleveil._utils.arrays import Ints
from ruleveil._utils.jit import kernel
from ruleveil.core.progress import Progress, silent
from ruleveil.mining.conditional import Conditional, Scratch, new_scratch, reduced
from ruleveil.mining.patterns import HASH_FACTOR, Patterns, hash_slots, link
from ruleveil.mining.tree import Tree, add_node, overflowed, spare_length

_PARENT, _COLUMN, _COUNT, _DEPTH, _NEXT = range(5)


class _FPTree(NamedTuple):
    """`heads[c]` starts the list of the nodes of column `c`. Lists and paths end at -1."""

    nodes: Ints
    heads: Ints


def fp_growth(data: Conditional, min_count: int, tree: Tree, progress: Progress) -> None:
    link(data.patterns, len(data.names))  # sorts each row, commonest item first
    _grow(data, min_count, tree, new_scratch(len(data.names)), progress)


def _grow(data: Conditional, min_count: int, tree: Tree, scratch: Scratch, progress: Progress) -> None:
    """Add the descendants of the tree's last node."""
    width, parent = len(data.names), int(tree.size[0]) - 1
    fp_tree = _build(data.patterns, width)
    for column in range(width):
        if overflowed(tree):
            return
        progress("itemsets", column / width)
        if add_node(tree, parent, data.names[column], data.counts[column]) and column:
            paths = _prefix_paths(fp_tree, column)
            smaller = reduced(paths, data.names, min_count, scratch, spare_length(tree))
            if len(smaller.names):
                _grow(smaller, min_count, tree, scratch, silent)


@kernel
def _build(patterns: Patterns, width: int) -> _FPTree:
    """Insert each row. A hash table finds the child of a node for a column."""
    indptr, columns, weights = patterns
    nodes, heads = np.empty((len(columns), 5), np.int32), np.empty(width, np.int32)
    for column in range(width):
        heads[column] = -1
    table = np.full(hash_slots(len(columns)), -1, np.int32)
    size = 0
    for row in range(len(weights)):
        parent = -1
        for cell in range(indptr[row], indptr[row + 1]):
            column = columns[cell]
            slot = ((parent * width + column) * HASH_FACTOR >> 32) & (len(table) - 1)
            node = table[slot]
            while node >= 0 and (nodes[node, _PARENT] != parent or nodes[node, _COLUMN] != column):
                slot = (slot + 1) & (len(table) - 1)
                node = table[slot]
            if node < 0:
                nodes[size, _PARENT], nodes[size, _COLUMN], nodes[size, _COUNT] = parent, column, 0
                nodes[size, _DEPTH], nodes[size, _NEXT] = cell - indptr[row], heads[column]
                node = heads[column] = table[slot] = size
                size += 1
            nodes[node, _COUNT] += weights[row]
            parent = node
    return _FPTree(nodes, heads)


@kernel
def _prefix_paths(fp_tree: _FPTree, column: int) -> Patterns:
    """The path from the root to each node of `column`, weighted by that node's count."""
    nodes, heads = fp_tree
    size = cells = 0
    node = heads[column]
    while node >= 0:
        size, cells, node = size + 1, cells + nodes[node, _DEPTH], nodes[node, _NEXT]
    indptr, columns, weights = (
        np.empty(size + 1, np.int64),
        np.empty(cells, np.int32),
        np.empty(size, np.int64),
    )
    indptr[0], node = 0, heads[column]
    for row in range(size):
        indptr[row + 1], weights[row] = indptr[row] + nodes[node, _DEPTH], nodes[node, _COUNT]
        ancestor = node
        for cell in range(indptr[row + 1] - 1, indptr[row] - 1, -1):
            ancestor = nodes[ancestor, _PARENT]
            columns[cell] = nodes[ancestor, _COLUMN]
        node = nodes[node, _NEXT]
    return Patterns(indptr, columns, weights)
