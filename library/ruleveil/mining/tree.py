"""The prefix tree that every miner fills, and look-ups in it.

Columns are the frequent items, commonest first. A node is its parent's itemset plus one column further left
than any of the parent's. Node 0 is the empty itemset. Nodes are stored depth first with children from left to
right, which is the order of binary counting: {0}, {1}, {1, 0}, {2}, {2, 0}, ... Subsets precede supersets.
"""

from typing import NamedTuple

import numpy as np

from ruleveil._utils.arrays import Ints, offsets, pack
from ruleveil._utils.jit import kernel

PARENT, COLUMN, COUNT = range(3)
MAX_DEPTH = 32
"""An itemset of this size comes after more subsets than any budget allows."""


class Tree(NamedTuple):
    """`nodes` has room for the budget of itemsets. `size[0]` passes that room when the budget is exceeded."""

    nodes: Ints
    size: Ints


def new_tree(n: int, max_itemsets: int) -> Tree:
    # Room that is never written takes no memory.
    nodes = np.empty((max_itemsets + 1, 3), np.int32)
    nodes[0] = -1, -1, n
    return Tree(nodes, np.ones(1, np.int64))


@kernel
def overflowed(tree: Tree) -> bool:
    return bool(tree.size[0] > len(tree.nodes))


@kernel
def add_node(tree: Tree, parent: int, column: int, count: int) -> bool:
    """Append a node, and tell whether its descendants are still to be mined.

    They are not if the column is in all of the parent's transactions. It then changes no count, so they are
    copied from the parent's descendants so far.
    """
    nodes, size = tree
    node = size[0]
    perfect = count == nodes[parent, COUNT]
    size[0] += node - parent if perfect else 1
    if size[0] > len(nodes):
        return False
    nodes[node, PARENT], nodes[node, COLUMN], nodes[node, COUNT] = parent, column, count
    for step in range(1, size[0] - node):
        nodes[node + step, PARENT] = nodes[parent + step, PARENT] + node - parent
        nodes[node + step, COLUMN] = nodes[parent + step, COLUMN]
        nodes[node + step, COUNT] = nodes[parent + step, COUNT]
    return not perfect


class Children(NamedTuple):
    """Entries `starts[p]:starts[p + 1]` are the children of node `p`, by ascending column."""

    starts: Ints
    columns: Ints
    nodes: Ints


def children_of(parents: Ints, columns: Ints) -> Children:
    """From the parents and columns of nodes 1 and up, among which siblings come by ascending column."""
    order = np.sort(pack(parents, np.arange(len(parents)))).astype(np.int32)
    starts = offsets(np.bincount(parents, minlength=len(parents) + 1))
    return Children(starts, columns[order].astype(np.int32), order + 1)


@kernel
def child(children: Children, parent: int, column: int) -> int:
    """The child of `parent` that adds `column`, or -1."""
    starts, columns, nodes = children
    low, left = starts[parent], starts[parent + 1] - starts[parent]
    while left > 1:
        half = left >> 1
        low += half if columns[low + half] <= column else 0
        left -= half
    return nodes[low] if left == 1 and columns[low] == column else -1
