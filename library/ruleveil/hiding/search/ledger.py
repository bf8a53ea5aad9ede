"""The rules whose loss or appearance the search counts."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from ruleveil._utils.arrays import Bools, Floats, Ints, distinct, offsets
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.errors import BudgetExceeded
from ruleveil.hiding.problem import Problem
from ruleveil.hiding.search.demand import Demand
from ruleveil.hiding.search.incidence import contained, only
from ruleveil.hiding.search.menu import Menu
from ruleveil.hiding.search.records import RULE, Records, records
from ruleveil.mining import Itemsets, frequent_itemsets

MAX_SPLITS = 1_000_000
"""Ways of splitting the tracked itemsets into two sides."""
MAX_ENTRIES = 25_000_000
"""Occurrences of tracked itemsets in the rows that may be edited."""
FALLBACK_ITEMSETS = 200_000


@dataclass(frozen=True, eq=False)
class Ledger:
    itemsets: Transactions
    counts: Ints
    rules: Records
    """`whole` and `left` index `itemsets`; `left` is -1 where only support can decide."""
    editable: Bools
    """By item id: whether the effects of editing it are tracked."""
    complete: bool
    """False if there were too many rules, so that only the most exposed are here."""


def build_ledger(problem: Problem, demand: Demand, offers: Menu) -> Ledger:
    """Track every rule that removals, or the edits on offer, could flip."""
    added = Edits(added=offers.edits(problem.data).added)
    fullest = added.apply(problem.data) if len(added) else problem.data
    mined, complete = _mine(problem, demand, fullest)
    itemsets = mined.as_rows
    counts = mined.counts
    if len(added):
        counts = counts - _count(fullest, added.rows, itemsets) + _count(problem.data, added.rows, itemsets)
    offered = offers.added.item_counts > 0
    offered[problem.data.items[offers.removals()[1]]] = True
    wholes, editable, affordable = _choose(problem, demand, itemsets, mined.counts, offered)
    rules = [
        _rules(problem, mined, counts, wholes[mined.lengths[wholes] == length])
        for length in distinct(mined.lengths[wholes])
    ]
    merged = np.concatenate([records(RULE, 0), *rules])
    used = distinct(np.concatenate([merged["whole"], merged["left"][merged["left"] >= 0]]))
    merged["whole"] = np.searchsorted(used, merged["whole"])
    merged["left"] = np.where(merged["left"] < 0, -1, np.searchsorted(used, merged["left"]))
    return Ledger(itemsets.take(used), counts[used], merged, editable, complete and affordable)


def _count(data: Transactions, rows: Ints, itemsets: Transactions) -> Ints:
    return np.bincount(contained(data.take(rows), itemsets).values, minlength=len(itemsets))


def _mine(problem: Problem, demand: Demand, data: Transactions) -> tuple[Itemsets, bool]:
    """The itemsets that are or may become frequent; if too many, those over the items nearest the targets."""
    min_count = problem.thresholds.min_count(data.n)
    lowest = problem.thresholds.min_count(data.n - demand.drops)
    with suppress(BudgetExceeded):
        if data is problem.data:
            return problem.mine(lowest), True
        return frequent_itemsets(data, min_count=lowest, max_itemsets=problem.max_itemsets), True
    nearness = data.take(demand.rows).item_counts + len(data) * (demand.by_item > 0)
    ranked = np.argsort(-nearness, kind="stable")
    ranked = ranked[data.item_counts[ranked] >= min_count]
    while True:
        part = only(data, np.isin(data.items, ranked))
        with suppress(BudgetExceeded):
            return frequent_itemsets(part, min_count=min_count, max_itemsets=FALLBACK_ITEMSETS), False
        ranked = ranked[: len(ranked) * 2 // 3]


def _choose(
    problem: Problem, demand: Demand, itemsets: Transactions, counts: Ints, offered: Bools
) -> tuple[Ints, Bools, bool]:
    """The itemsets whose rules to track, the items that may then be edited, and whether that is all of them.

    Editing an item that merely occurs in rules with a sensitive one can repair those rules, so such
    items are editable too where the budget allows.
    """
    splits = np.exp2(itemsets.lengths)
    entries = np.minimum(counts * min(1, 2 * demand.pool_size / max(problem.data.n, 1)), demand.pool_size)

    def holding(items: Bools) -> Ints:
        return np.flatnonzero((_sums(itemsets, items) > 0) & (itemsets.lengths > 1))

    def affordable(wholes: Ints) -> Ints:
        return wholes[(np.cumsum(splits[wholes]) <= MAX_SPLITS) & (np.cumsum(entries[wholes]) <= MAX_ENTRIES)]

    sensitive = demand.items | problem.whole_rows | offered
    neighbours = sensitive | (itemsets.take(holding(sensitive)).item_counts > 0)
    for editable in (neighbours, sensitive):
        wholes = holding(editable)
        if len(affordable(wholes)) == len(wholes):
            return wholes, editable, True
    loss = _sums(itemsets, demand.by_item / np.maximum(problem.data.item_counts, 1))
    slack = np.abs(1 - problem.thresholds.min_count(problem.data.n) / counts)
    exposure = loss / (slack + 0.05) / itemsets.lengths
    wholes = wholes[splits[wholes] <= MAX_SPLITS / 16]
    return affordable(wholes[np.argsort(-exposure[wholes], kind="stable")]), sensitive, False


def _sums(itemsets: Transactions, by_item: Floats | Bools) -> Floats:
    return np.bincount(itemsets.cell_rows, by_item[itemsets.items], len(itemsets)).astype(np.float64)


def _rules(problem: Problem, mined: Itemsets, counts: Ints, wholes: Ints) -> Records:
    """The rules over itemsets of one length. `counts` are the present ones, `mined.counts` the highest."""
    length = int(mined.lengths[wholes[0]])
    items = mined.items[mined.indptr[wholes, None] + np.arange(length)]
    on_left = np.arange(1, 2**length - 1)[:, None] >> np.arange(length) & 1 > 0
    sides = items[:, np.nonzero(on_left)[1]].ravel()
    lefts = mined.find(offsets(np.tile(on_left.sum(axis=1), len(wholes))), sides).reshape(len(wholes), -1)
    whole = np.broadcast_to(wholes[:, None], lefts.shape)

    top, bottom = problem.thresholds.confidence_ratio
    min_count = problem.thresholds.min_count(problem.data.n)
    visible = (counts[whole] >= min_count) & (counts[whole] * bottom >= counts[lefts] * top)
    tracked = ~_imply_a_target(problem, items, on_left)
    by_support = mined.counts[lefts] * top <= mined.min_count * bottom

    weights = np.where(visible, 1, -1) * tracked
    joint = (weights * by_support).sum(axis=1)
    single, merged = tracked & ~by_support, joint != 0
    return np.concatenate(
        [
            records(RULE, single.sum(), whole=whole[single], left=lefts[single], weight=weights[single]),
            records(RULE, merged.sum(), whole=wholes[merged], left=-1, weight=joint[merged]),
        ]
    )


def _imply_a_target(problem: Problem, items: Ints, on_left: Bools) -> Bools:
    """By itemset and split: whether the rule cannot hold unless a target does, so that its loss is free."""
    implied = np.zeros((len(items), len(on_left)), np.bool_)
    present = set(np.unique(items).tolist())
    for target in problem.targets:
        if present.issuperset(target.items):
            rows = np.flatnonzero(np.isin(items, target.items).sum(axis=1) == len(target.items))
            outside = ~np.isin(items[rows], target.antecedent) & bool(target.antecedent)
            implied[rows] |= ~(outside @ on_left.T)
    return implied
