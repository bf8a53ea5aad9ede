"""Apriori: level by level, join frequent itemsets into candidates, prune them, and count the rest."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, offsets, pack, positions, spans
from ruleveil._utils.jit import kernel
from ruleveil.core.progress import Progress
from ruleveil.mining.conditional import Conditional
from ruleveil.mining.patterns import Patterns
from ruleveil.mining.tree import (
    COLUMN,
    COUNT,
    PARENT,
    ROOM,
    Children,
    Tree,
    child,
    children_of,
    fits,
    overflowed,
    spare_length,
)

CANDIDATES_AT_ONCE = 1 << 20


class _Level(NamedTuple):
    """The itemsets of one size, ordered by parent and then by column. Indices refer to the level before."""

    parents: Ints
    columns: Ints
    counts: Ints
    subsets: Ints  # a row for each itemset: those with one item fewer
    rooms: Ints

    def where(self, kept: Bools) -> "_Level":
        return _Level(*(array[kept] for array in self))


def apriori(data: Conditional, min_count: int, tree: Tree, progress: Progress) -> None:
    width = len(data.counts)
    longest, rooms = spare_length(tree), tree.nodes[0, ROOM] - tree.costs
    no_subsets = np.zeros((width, 1), np.int32)
    levels = [_Level(np.zeros(width, np.int64), np.arange(width), data.counts, no_subsets, rooms)]
    tree.size[0] += width
    if overflowed(tree):
        return
    while len(levels[-1].counts) and len(levels) < longest:
        progress("itemsets", 1 - 0.8 ** len(levels))  # the number of levels is not known in advance
        frequent = []
        for candidates in _candidates(levels[-1], _joins(levels[-1]), tree.costs):
            if len(candidates.counts):
                counts = count_tree(data.patterns, width, _tree_of([*levels, candidates]))
                candidates.counts[:] = counts[-len(candidates.counts) :]
            frequent.append(candidates.where(candidates.counts >= min_count))
            tree.size[0] += len(frequent[-1].counts)
            if overflowed(tree):
                return
        levels.append(_Level(*map(np.concatenate, zip(*frequent, strict=True))))
    _store_depth_first(levels, tree)
    tree.written[0] = tree.size[0]


def _joins(level: _Level) -> Iterator[tuple[Ints, Ints]]:
    """Each itemset with the column of each sibling on its left."""
    eldest = np.searchsorted(level.parents, level.parents)
    joins = np.arange(len(eldest)) - eldest
    batch_starts = np.flatnonzero(np.diff(np.cumsum(joins) // CANDIDATES_AT_ONCE)) + 1
    for batch in np.split(np.arange(len(eldest)), batch_starts):
        yield np.repeat(batch, joins[batch]), level.columns[spans(eldest[batch], joins[batch])]


def _candidates(level: _Level, joins: Iterator[tuple[Ints, Ints]], costs: Ints) -> Iterator[_Level]:
    """The joins that fit and have no infrequent subset, gathered until they are worth a pass."""
    keys, held = pack(level.parents, level.columns), list[_Level]()
    for parents, columns in joins:
        if sum(len(each.counts) for each in held) > CANDIDATES_AT_ONCE // 2:
            yield _Level(*map(np.concatenate, zip(*held, strict=True)))
            held.clear()
        allowed = fits(level.rooms[parents], costs[columns])
        parents, columns = parents[allowed], columns[allowed]
        subsets = [positions(keys, pack(less[parents], columns)) for less in level.subsets.T]
        smaller, rooms = np.array([parents, *subsets], np.int32).T, level.rooms[parents] - costs[columns]
        joined = _Level(parents, columns, np.zeros_like(parents), smaller, rooms)
        held.append(joined.where(joined.subsets.min(axis=1) >= 0))
    yield _Level(*map(np.concatenate, zip(*held, strict=True)))


def _tree_of(levels: list[_Level]) -> Children:
    """A prefix tree of just the last level and its ancestors, level after level."""
    parents, columns = [], []
    wanted = np.arange(len(levels[-1].parents))
    for level in reversed(levels):
        columns.append(level.columns[wanted])
        wanted, renumbered = np.unique(level.parents[wanted], return_inverse=True)
        parents.append(renumbered)
    starts = offsets(np.array([1, *map(len, reversed(parents))]))
    nodes = np.concatenate([start + level for start, level in zip(starts, reversed(parents), strict=False)])
    return children_of(nodes, np.concatenate(columns[::-1]))


def count_tree(patterns: Patterns, width: int, children: Children) -> Ints:
    """The count of each node, from the root."""
    counts = np.zeros(len(children.nodes) + 1, np.int64)
    _count_subsets(patterns, children, np.full(width, -1), counts)
    return counts


@kernel
def _count_subsets(patterns: Patterns, children: Children, cell_of: Ints, counts: Ints) -> None:
    """Add each row's weight to every node that it contains. `cell_of` is each column's latest cell."""
    indptr, columns, weights = patterns
    starts, child_columns, child_nodes = children
    stack = np.empty(len(counts) + 1, np.int64)
    for row in range(len(weights)):
        start, end = indptr[row], indptr[row + 1]
        for cell in range(start, end):
            cell_of[columns[cell]] = cell
        stack[0], top = 0, 1
        while top:
            top -= 1
            node = stack[top]
            counts[node] += weights[row]
            if starts[node + 1] - starts[node] <= 8 * (end - start):
                for entry in range(starts[node], starts[node + 1]):
                    stack[top] = child_nodes[entry]
                    top += cell_of[child_columns[entry]] >= start
            else:
                for cell in range(start, end):
                    stack[top] = child(children, node, np.int64(columns[cell]))  # type: ignore[arg-type]
                    top += stack[top] >= 0


def _store_depth_first(levels: list[_Level], tree: Tree) -> None:
    """A node comes after its parent and the whole subtrees of its elder siblings."""
    sizes = [np.ones(len(level.counts), np.int64) for level in levels]
    for depth in range(len(levels) - 1, 0, -1):
        np.add.at(sizes[depth - 1], levels[depth].parents, sizes[depth])
    nodes = np.zeros(1, np.int64)
    for level, size in zip(levels, sizes, strict=True):
        parents, before = nodes[level.parents], offsets(size)
        nodes = parents + 1 + before[:-1] - before[np.searchsorted(level.parents, level.parents)]
        tree.nodes[nodes, PARENT], tree.nodes[nodes, COLUMN] = parents, level.columns
        tree.nodes[nodes, COUNT] = level.counts
