"""One search for frequent itemsets: its columns, its bounds, and how it runs."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, offsets
from ruleveil.core.progress import Progress
from ruleveil.mining.apriori import apriori
from ruleveil.mining.conditional import Conditional
from ruleveil.mining.database import Database
from ruleveil.mining.fp_growth import fp_growth
from ruleveil.mining.limits import Limits
from ruleveil.mining.matrix_apriori import matrix_apriori
from ruleveil.mining.patterns import Patterns, column_counts, project_whole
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
        nodes, overflowed = tree.nodes[1 : tree.written[0]], bool(tree.size[0] > len(tree.nodes))
        arrays = nodes[:, PARENT] - 1, nodes[:, COLUMN].copy(), nodes[:, COUNT].astype(np.int64)
        return Found(*arrays, overflowed, int(tree.steps[0]))


@dataclass(frozen=True, eq=False)
class Search:
    """It counts only the useful rows: those with an allowed item for each side, which can hold a rule."""

    column_items: Ints
    item_counts: Ints
    """By item id, in the useful rows."""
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
            useful = column_counts(rows_by_use(database.patterns, limits, useful=True), len(counts))
        left, right = limits.sides(np.arange(len(counts)))
        frequent = np.flatnonzero((useful >= min_count) & (left | right))
        column_items = frequent[np.argsort(-counts[frequent], kind="stable")].astype(np.int32)
        return Search(column_items, useful, limits, min_count, max_itemsets, steps, miner)

    def run(self, database: Database, progress: Progress) -> Found:
        columns = np.arange(len(self.column_items))
        renamed = np.full(len(self.item_counts), -1, np.int32)
        renamed[self.column_items] = columns
        with_pairs = project_whole(rows_by_use(database.patterns, self.limits, useful=True), renamed, 2)
        costs = costs_of(*self.limits.sides(self.column_items))
        tree = new_tree(database.n, self.max_itemsets, self.limits.room, costs, self.steps)
        matrix = Conditional(with_pairs, columns, self.item_counts[self.column_items])
        _MINERS[self.miner](matrix, self.min_count, tree, progress)
        return Found.in_tree(tree)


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
