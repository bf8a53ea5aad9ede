"""The entry points: check a request, choose the columns, and run a miner."""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np

from ruleveil.core.progress import Progress, silent
from ruleveil.core.transactions import Transactions
from ruleveil.errors import BudgetExceeded
from ruleveil.mining.apriori import apriori
from ruleveil.mining.conditional import Conditional
from ruleveil.mining.derive import derive_rules
from ruleveil.mining.fp_growth import fp_growth
from ruleveil.mining.itemsets import Itemsets
from ruleveil.mining.matrix import Matrix
from ruleveil.mining.matrix_apriori import matrix_apriori
from ruleveil.mining.patterns import add_counts, patterns_of, project
from ruleveil.mining.rules import Rules
from ruleveil.mining.tree import COLUMN, COUNT, PARENT, Tree, new_tree, overflowed
from ruleveil.schemas.merge import merge_specs
from ruleveil.schemas.spec import ItemsetSpec, Miner, MineSpec


class HasTransactions(Protocol):
    @property
    def transactions(self) -> Transactions: ...


Minable = Transactions | Matrix | HasTransactions

# A miner fills the tree from the conditional database of the empty itemset.
_MINERS: dict[Miner, Callable[[Conditional, int, Tree, Progress], None]] = {
    "matrix-apriori": matrix_apriori,
    "apriori": apriori,
    "fp-growth": fp_growth,
}


def frequent_itemsets(data: Minable, *, progress: Progress = silent, **keywords: Any) -> Itemsets:
    """Every itemset that reaches `min_support` or `min_count`. The keywords are those of `ItemsetSpec`."""
    return run_miner(data, ItemsetSpec.checked(keywords), progress)


def mine(
    data: Minable, spec: MineSpec | None = None, /, *, progress: Progress = silent, **keywords: Any
) -> Rules:
    """Every rule that reaches the thresholds. The keywords are those of `MineSpec`, and override `spec`."""
    if spec is None or keywords:
        given = spec.model_dump(include=set(MineSpec.model_fields)) if spec else {}
        spec = MineSpec.checked(merge_specs(given, keywords))
    itemsets = run_miner(data, spec, progress)
    progress("rules", 0)
    rules = derive_rules(itemsets, spec.thresholds, spec.max_rules)
    progress("rules", 1)
    return rules


def run_miner(data: Minable, spec: ItemsetSpec, progress: Progress, min_count: int | None = None) -> Itemsets:
    """At the spec's own support, unless `min_count` gives another."""
    if isinstance(data, Matrix):
        patterns, labels, n = patterns_of(data.rows, data.weights), data.labels, data.n
    else:
        rows = data if isinstance(data, Transactions) else data.transactions
        patterns, labels, n = patterns_of(rows), rows.labels, rows.n
    min_count = min_count or spec.thresholds.min_count(n)
    counts = np.zeros(len(labels), np.int64)
    add_counts(patterns, counts)
    frequent = np.flatnonzero(counts >= min_count)
    column_items = frequent[np.argsort(-counts[frequent], kind="stable")].astype(np.int32)
    column_of = np.full(len(labels), -1, np.int32)
    column_of[column_items] = np.arange(len(column_items))

    matrix = Conditional(project(patterns, column_of, 2), np.arange(len(column_items)), counts[column_items])
    tree = new_tree(n, spec.max_itemsets)
    _MINERS[spec.miner](matrix, min_count, tree, progress)
    if overflowed(tree):
        threshold = "min_count" if spec.min_count else "min_support"
        raise BudgetExceeded(
            f"more than {spec.max_itemsets:,} itemsets occur in at least {min_count:,} of the {n:,} "
            f"transactions; raise {threshold}, or allow more with max_itemsets"
        )
    progress("itemsets", 1)
    nodes = tree.nodes[1 : tree.size[0]]
    found = nodes[:, PARENT] - 1, nodes[:, COLUMN].copy(), nodes[:, COUNT].astype(np.int64)
    return Itemsets(*found, column_items, labels, n, min_count)
