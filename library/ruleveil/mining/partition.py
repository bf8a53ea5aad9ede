"""Exact mining in parts: an itemset that is frequent in the whole reaches its share in at least one part.

So one pass mines each part for candidates, and a second counts those everywhere. Where a share is so small
that chance alone would give too many candidates, the parts are counted level by level.
"""

from dataclasses import replace
from functools import partial

import numpy as np

from ruleveil._utils.arrays import Ints
from ruleveil._utils.jit import kernel
from ruleveil.core.progress import silent
from ruleveil.mining.apriori import CANDIDATES_AT_ONCE, count_tree, level_by_level
from ruleveil.mining.database import Database
from ruleveil.mining.patterns import Patterns
from ruleveil.mining.recount import count_nodes
from ruleveil.mining.search import Found, Search
from ruleveil.mining.tree import Children

_CHANCE_COUNT = 4
"""However small a part is, it offers no itemset that it holds only this often, if the threshold allows."""
_LEAST_SHARE = 3
"""Of the threshold, for the average part."""
_SPARE_CANDIDATES = 200_000
_STEPS_PER_VISIT, _STEPS_PER_CANDIDATE = 10, 200


def search_parts(search: Search, database: Database) -> Found:
    if not len(search.column_items):
        return Found.in_tree(search.new_tree(database.n))
    if search.min_count >= _LEAST_SHARE * database.part_count:
        candidates = _candidates(search, database)
        if candidates.steps_left < 0:
            return candidates
        found = _frequent(candidates, search, database)
        if found.overflowed or not candidates.overflowed:
            return found
        search = replace(search, steps=found.steps_left)
    return _by_levels(search, database)


def _candidates(search: Search, database: Database) -> Found:
    """Those of all the parts, without counts. It stops as soon as they are too many."""
    room = search.max_itemsets + search.max_itemsets // 2 + _SPARE_CANDIDATES
    mine_part = partial(_mine_part, replace(search, max_itemsets=room), database.n, database.part_count)
    parents, columns = np.empty((2, 0), np.int32)
    steps, overflowed = search.steps, False
    for found, spent in database.each(mine_part):
        parents, columns = _union(parents, columns, found.parents, found.columns)
        steps = steps - spent if found.steps_left >= 0 else -1
        overflowed = found.overflowed or len(parents) > room
        if overflowed or steps < 0:
            break
    return Found(parents[:room], columns[:room], np.empty(0, np.int64), overflowed, steps)


def _mine_part(search: Search, n: int, part_count: int, patterns: Patterns) -> tuple[Found, int]:
    """The counts that the parts pass over add up to less than `min_count`. Also returns the steps spent."""
    own = int(np.count_nonzero(np.diff(patterns.indptr)))
    least = min(_CHANCE_COUNT, (search.min_count - 1) // part_count)
    passed_over = least + (search.min_count - 1 - least * part_count) * own // n
    steps = (search.steps // part_count + search.steps * own // n) // 2
    found = replace(search, min_count=passed_over + 1, steps=steps).run(patterns)
    return found._replace(counts=found.counts[:0]), steps - found.steps_left


def _frequent(candidates: Found, search: Search, database: Database) -> Found:
    counts = database.total(partial(_count_candidates, search, candidates.parents, candidates.columns))
    kept = counts >= search.min_count
    renumbered = np.append(np.cumsum(kept) - 1, -1).astype(np.int32)
    arrays = renumbered[candidates.parents[kept]], candidates.columns[kept], counts[kept]
    return Found(*arrays, len(arrays[0]) > search.max_itemsets, candidates.steps_left)


def _count_candidates(search: Search, parents: Ints, columns: Ints, patterns: Patterns) -> Ints:
    counts = count_nodes(
        search.column_items, len(search.item_counts), parents, columns, search.useful(patterns)
    )
    return counts.astype(np.int32)


def _by_levels(search: Search, database: Database) -> Found:
    """One pass for each length, or more where the candidates do not fit in memory together."""
    width, pairs = len(search.column_items), None
    if width * (width - 1) // 2 > CANDIDATES_AT_ONCE and search.limits.max_length > 1:
        # Pairs cannot multiply as longer itemsets do, so the parts can name them at any threshold.
        short = replace(search, limits=replace(search.limits, max_length=2))
        offered = _candidates(
            replace(short, max_itemsets=max(search.max_itemsets, CANDIDATES_AT_ONCE)), database
        )
        search = replace(search, steps=offered.steps_left)
        if not offered.overflowed:
            is_pair = offered.parents >= 0
            pairs = offered.columns[offered.parents[is_pair]].astype(np.int64), offered.columns[is_pair]
    tree = search.new_tree(database.n)

    def count(children: Children) -> Ints:
        counts = database.total(partial(_count_level, search, children))
        visits = int(counts.sum() + search.item_counts.sum())
        tree.steps[0] -= _STEPS_PER_VISIT * visits + _STEPS_PER_CANDIDATE * database.part_count * len(counts)
        return counts

    level_by_level(search.item_counts[search.column_items], count, search.min_count, tree, silent, pairs)
    return Found.in_tree(tree)


def _count_level(search: Search, children: Children, patterns: Patterns) -> Ints:
    width = len(search.column_items)
    rows = search.projected(search.useful(patterns), np.arange(width))
    return count_tree(rows, width, children).astype(np.int32)


@kernel
def _union(parents: Ints, columns: Ints, other_parents: Ints, other_columns: Ints) -> tuple[Ints, Ints]:
    """Merge two trees in their common order. Of the next nodes, the one with the later parent comes first."""
    size, other_size = len(parents), len(other_parents)
    new_parents, new_columns = np.empty(size + other_size, np.int32), np.empty(size + other_size, np.int32)
    places, other_places = np.empty(size + 1, np.int32), np.empty(other_size + 1, np.int32)
    places[0] = other_places[0] = -1
    node = other = merged = 0
    while node < size or other < other_size:
        key = other_key = -1 << 62
        if node < size:
            key = (np.int64(places[parents[node] + 1]) << 32) - columns[node]
        if other < other_size:
            other_key = (np.int64(other_places[other_parents[other] + 1]) << 32) - other_columns[other]
        if key >= other_key:
            new_parents[merged], new_columns[merged] = places[parents[node] + 1], columns[node]
            node += 1
            places[node] = merged
        if other_key >= key:
            new_parents[merged], new_columns[merged] = (
                other_places[other_parents[other] + 1],
                other_columns[other],
            )
            other += 1
            other_places[other] = merged
        merged += 1
    return new_parents[:merged], new_columns[:merged]
