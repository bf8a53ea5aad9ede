"""One search for frequent itemsets: its columns, its bounds, and how it runs on rows in memory."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, offsets
from ruleveil.core.progress import Progress, silent
from ruleveil.mining.apriori import apriori
from ruleveil.mining.conditional import Conditional
from ruleveil.mining.database import Database
from ruleveil.mining.fp_growth import fp_growth
from ruleveil.mining.limits import Limits
from ruleveil.mining.matrix_apriori import matrix_apriori
from ruleveil.mining.patterns import Patterns, column_counts, project
from ruleveil.mining.tree import COLUMN, COUNT, PARENT, Tree, costs_of, new_tree
from ruleveil.schemas.spec import Miner

# A miner fills the tree from the conditional database of the empty itemset.
_MINERS: dict[Miner, Callable[[Conditional, int, Tree, Progress], None]] = {
    "matrix-apriori": matrix_apriori,
    "apriori": apriori,
    "fp-growth": fp_growth,
}


class Found(NamedTuple):
    """Itemsets as `Itemsets` stores them. A search that ran out of room or steps has only the first ones."""

    parents: Ints
    columns: Ints
    counts: Ints
    overflowed: bool
    steps_left: int

    @staticmethod
    def in_tree(tree: Tree) -> "Found":
        nodes, overflowed = tree.nodes[1 : tree.size[0]], bool(tree.size[0] > len(tree.nodes))
        if overflowed:
            nodes = nodes[: np.count_nonzero(nodes[:, COUNT])]
        arrays = nodes[:, PARENT] - 1, nodes[:, COLUMN].copy(), nodes[:, COUNT].astype(np.int64)
        return Found(*arrays, overflowed, int(tree.steps[0]))


@dataclass(frozen=True, eq=False)
class Search:
    """It counts only the useful rows: those with an allowed item for each side, which can hold a rule."""

    column_items: Ints
    item_counts: Ints
    """By item id, in the useful rows of all the parts."""
    limits: Limits
    min_count: int
    max_itemsets: int
    steps: int
    miner: Miner

    @staticmethod
    def of(
        database: Database, limits: Limits, min_count: int, max_itemsets: int, steps: int, miner: Miner
    ) -> "Search":
        counts = useful = database.item_counts
        if limits.has_sides:
            useful = database.total(partial(_useful_counts, limits, len(counts)))
        left, right = limits.sides(np.arange(len(counts)))
        frequent = np.flatnonzero((useful >= min_count) & (left | right))
        column_items = frequent[np.argsort(-counts[frequent], kind="stable")].astype(np.int32)
        return Search(column_items, useful, limits, min_count, max_itemsets, steps, miner)

    def new_tree(self, n: int) -> Tree:
        costs = costs_of(*self.limits.sides(self.column_items))
        return new_tree(n, self.max_itemsets, self.limits.room, costs, self.steps)

    def useful(self, patterns: Patterns) -> Patterns:
        return rows_by_use(patterns, self.limits, useful=True)

    def projected(self, useful: Patterns, columns: Ints) -> Patterns:
        """The rows in just these columns, numbered anew, less those that hold no pair of them."""
        renamed = np.full(len(self.item_counts), -1, np.int32)
        renamed[self.column_items[columns]] = np.arange(len(columns))
        return project(useful, renamed, 2)

    def run(self, patterns: Patterns, progress: Progress = silent) -> Found:
        """On the whole, or on a part, where fewer of the columns may be frequent."""
        useful = self.useful(patterns)
        counts = column_counts(useful, len(self.item_counts))[self.column_items]
        names = np.flatnonzero(counts >= self.min_count)
        tree = self.new_tree(int(patterns.weights.sum()))
        tree = tree._replace(costs=tree.costs[names])
        matrix = Conditional(self.projected(useful, names), np.arange(len(names)), counts[names])
        _MINERS[self.miner](matrix, self.min_count, tree, progress)
        found = Found.in_tree(tree)
        is_narrower = len(names) < len(counts)
        return found._replace(columns=names.astype(np.int32)[found.columns]) if is_narrower else found


def rows_by_use(patterns: Patterns, limits: Limits, *, useful: bool) -> Patterns:
    """The rows that hold an allowed item of each side, or else the others."""
    indptr, items, weights = patterns
    chosen: Bools = np.ones(len(weights), np.bool_)
    for side in (side for side in (limits.antecedent, limits.consequent) if side is not None):
        chosen &= np.diff(np.append(0, side[items].cumsum())[indptr]) > 0
    chosen, lengths = chosen == useful, np.diff(indptr)
    if chosen.all():
        return patterns
    return Patterns(offsets(lengths[chosen]), items[np.repeat(chosen, lengths)], weights[chosen])


def _useful_counts(limits: Limits, width: int, patterns: Patterns) -> Ints:
    return column_counts(rows_by_use(patterns, limits, useful=True), width)
