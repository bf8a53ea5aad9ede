"""Counts known itemsets in further transactions."""

import numpy as np

from ruleveil._utils.arrays import Ints, positions
from ruleveil._utils.jit import as_int, kernel
from ruleveil.core.transactions import Transactions
from ruleveil.mining.bitsets import as_bits, popcount
from ruleveil.mining.database import Database, Minable
from ruleveil.mining.itemsets import Itemsets
from ruleveil.mining.matrix_apriori import STEPS_PER_CELL, prefixes
from ruleveil.mining.patterns import Links, Patterns, link, patterns_of, project, project_whole
from ruleveil.mining.tree import MAX_DEPTH

_ROWS = 1 << 13
"""Rows at a time, so that bitsets of all the columns stay small."""


def count_in(data: Minable, itemsets: Itemsets) -> Ints:
    """The count of each itemset in these rows, which use the same item ids."""
    tree = itemsets.column_items, len(itemsets.labels), itemsets.parents, itemsets.columns
    return count_nodes(*tree, Database.of(data).patterns)


def count_some_in(data: Transactions, itemsets: Itemsets, wanted: Ints) -> Ints:
    """As `count_in`, for only the wanted itemsets."""
    counts = data.item_counts[itemsets.column_items[itemsets.columns[wanted]]]
    is_longer = itemsets.parents[wanted] >= 0
    if not is_longer.any():
        return counts
    nodes = itemsets.with_ancestors(wanted[is_longer])
    used, columns = np.unique(itemsets.columns[nodes], return_inverse=True)
    parents = positions(nodes, itemsets.parents[nodes]).astype(np.int32)
    tree = itemsets.column_items[used], len(itemsets.labels), parents, columns.astype(np.int32)
    counts[is_longer] = count_nodes(*tree, patterns_of(data))[positions(nodes, wanted[is_longer])]
    return counts


def count_nodes(column_items: Ints, n_items: int, parents: Ints, columns: Ints, rows: Patterns) -> Ints:
    """For itemsets as `Itemsets` stores them, in rows of item ids."""
    counts, width = np.zeros(len(parents), np.int64), len(column_items)
    column_of = np.full(n_items, -1, np.int32)
    column_of[column_items] = np.arange(width)
    patterns = project_whole(rows, column_of, 1)
    lengths = np.diff(patterns.indptr).astype(np.float64)
    if STEPS_PER_CELL * (lengths * (lengths + 1)).sum() / 2 < (len(counts) + width) * len(lengths) / 64:
        _count_linked(patterns, link(patterns, width), parents, columns, np.full(width, -1, np.int32), counts)
        return counts
    for start in range(0, len(lengths), _ROWS):
        some = Patterns(
            patterns.indptr[start : start + _ROWS + 1], patterns.columns, patterns.weights[start:][:_ROWS]
        )
        _add_counts(some, np.arange(width, dtype=np.int32), width, parents, columns, 0, len(counts), counts)
    return counts


@kernel
def _count_linked(
    patterns: Patterns, links: Links, parents: Ints, columns: Ints, renamed: Ints, counts: Ints
) -> None:
    """The descendants of each single item are counted in just its rows, and in just their own columns."""
    root = 0
    while root < len(parents):
        for entry in range(links.starts[columns[root]], links.starts[columns[root] + 1]):
            counts[root] += patterns.weights[links.rows[entry]]
        end, width = root + 1, 0
        while end < len(parents) and parents[end] >= 0:
            if renamed[columns[end]] < 0:
                renamed[columns[end]], width = width, width + 1
            end += 1
        if width:
            rows = project(prefixes(patterns, links, as_int(columns[root])), renamed, as_int(1))
            _add_counts(rows, renamed, width, parents, columns, root + 1, end, counts)
        for node in range(root + 1, end):
            renamed[columns[node]] = -1
        root = end


@kernel
def _add_counts(
    rows: Patterns,
    renamed: Ints,
    width: int,
    parents: Ints,
    columns: Ints,
    start: int,
    end: int,
    counts: Ints,
) -> None:
    """For the nodes from `start` to `end`. Slot `width + k` has the rows of `path[k]`, an ancestor."""
    bits, scales = as_bits(rows, width, width + MAX_DEPTH + 1)
    path, depth = np.empty(MAX_DEPTH + 1, np.int64), 0
    for word in range(len(scales)):
        bits[width, word] = -1
    for node in range(start, end):
        while depth and path[depth] != parents[node]:
            depth -= 1
        depth += 1
        path[depth], slot, column, count = node, width + depth, renamed[columns[node]], 0
        for word in range(len(scales)):
            both = bits[slot - 1, word] & bits[column, word]
            bits[slot, word] = both
            count += popcount(both) << (scales[word] & 63)
        counts[node] += count
