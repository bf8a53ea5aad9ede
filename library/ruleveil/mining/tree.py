"""The prefix tree that every miner fills, and look-ups in it.

Columns are the frequent items, commonest first. A node is its parent's itemset plus one column further left
than any of the parent's. Node 0 is the empty itemset. Nodes are stored depth first with children from left to
right, which is the order of binary counting: {0}, {1}, {1, 0}, {2}, {2, 0}, ... Subsets precede supersets.

A node's room says how many more items it may take: in all, of those that may stand only on a rule's left, and
of those only for its right. Each is a byte with its top bit set, so one subtraction takes a column's cost
from all three, and a cleared top bit shows that it did not fit.
"""

from typing import Any, NamedTuple

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, offsets, pack
from ruleveil._utils.jit import kernel, kernel_part

PARENT, COLUMN, COUNT, ROOM = range(4)
MAX_DEPTH = 32
"""An itemset of this size comes after more subsets than any budget allows."""
ANY_NUMBER = 0x7F
_TOP_BITS, _ALL_ROOM = 0x808080, 0xFFFFFF


def room_of(length: int, left_only: int, right_only: int) -> int:
    sizes = (min(size, ANY_NUMBER) for size in (length, left_only, right_only))
    return _TOP_BITS | int.from_bytes(sizes, "little")


def costs_of(may_be_left: Bools, may_be_right: Bools) -> Ints:
    return np.where(may_be_right, 1, 0x101) + np.where(may_be_left, 0, 0x10000)


def fits(room: Any, cost: Any) -> Any:
    """For numbers or arrays."""
    return (room - cost) & _TOP_BITS == _TOP_BITS


_fits = kernel_part(fits)


class Tree(NamedTuple):
    """`nodes` has room for the budget of itemsets. `size[0]` passes that room when the budget is exceeded."""

    nodes: Ints
    size: Ints
    written: Ints
    """`written[0]` nodes are filled in. The others hold anything."""
    costs: Ints
    """By column."""
    steps: Ints
    """`steps[0]` is the effort left. A miner that counts its steps stops when that is negative."""


def new_tree(n: int, max_itemsets: int, room: int, costs: Ints, steps: int) -> Tree:
    # Room that is never written takes no memory.
    nodes = np.empty((max_itemsets + 1, 4), np.int32)
    nodes[0] = -1, -1, n, room
    return Tree(nodes, np.ones(1, np.int64), np.ones(1, np.int64), costs, np.array([steps], np.int64))


@kernel
def overflowed(tree: Tree) -> bool:
    return bool(tree.size[0] > len(tree.nodes)) | bool(tree.steps[0] < 0)


@kernel
def is_limited(tree: Tree) -> bool:
    return bool(tree.nodes[0, ROOM] != _ALL_ROOM)


@kernel
def spare_length(tree: Tree) -> int:
    """How many more items the last node may take."""
    return int(tree.nodes[tree.size[0] - 1, ROOM] & ANY_NUMBER)


@kernel
def add_node(tree: Tree, parent: int, column: int, count: int) -> bool:
    """Append a node if the limits allow it, and tell whether its descendants are still to be mined.

    They are not if it is full. Without limits, nor are they if the column is in all of the parent's
    transactions. It then changes no count, so they are copied from the parent's descendants so far.
    """
    nodes, size, written, costs, _ = tree
    if not _fits(nodes[parent, ROOM], costs[column]):
        return False
    node, room = size[0], nodes[parent, ROOM] - costs[column]
    perfect = count == nodes[parent, COUNT] and nodes[0, ROOM] == _ALL_ROOM
    size[0] += node - parent if perfect else 1
    if size[0] > len(nodes):
        return False
    written[0] = size[0]
    nodes[node, PARENT], nodes[node, COLUMN], nodes[node, COUNT] = parent, column, count
    nodes[node, ROOM] = room
    for step in range(1, size[0] - node):
        nodes[node + step, PARENT] = nodes[parent + step, PARENT] + node - parent
        nodes[node + step, COLUMN] = nodes[parent + step, COLUMN]
        nodes[node + step, COUNT] = nodes[parent + step, COUNT]
    return not perfect and room & ANY_NUMBER > 0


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
