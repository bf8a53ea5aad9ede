"""The rules at risk: visible rules that edits could lose, and invisible ones that could become ghosts."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from ruleveil._utils.arrays import Bools, Floats, Ints, distinct
from ruleveil._utils.records import Records, records
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.errors import BudgetExceeded
from ruleveil.hiding.problem import Problem
from ruleveil.hiding.search.model.candidate_edits import CandidateEdits
from ruleveil.hiding.search.model.estimate import EditEstimate
from ruleveil.hiding.search.model.incidence import contained, keep_cells
from ruleveil.hiding.search.model.records import RULE
from ruleveil.mining import Itemsets
from ruleveil.mining.limits import Effort
from ruleveil.mining.mined_data import affordable_itemsets

MAX_SPLITS = 1_000_000
"""The most ways of splitting the tracked itemsets into an antecedent and a consequent."""
MAX_ENTRIES = 25_000_000
"""The most occurrences of tracked itemsets in the rows that may be edited."""
FALLBACK_ITEMSETS = 200_000
_FALLBACK_EFFORT = 1 / 8


@dataclass(frozen=True, eq=False)
class TrackedRules:
    itemsets: Transactions
    counts: Ints
    rules: Records
    """`RULE` records that index `itemsets`. The `antecedent` is -1 where only support can decide."""
    editable: Bools
    """By item id: whether the effects of editing it are tracked."""
    complete: bool
    """False if there were too many rules, so that only those most at risk are here."""


def track_rules(problem: Problem, estimate: EditEstimate, proposed: CandidateEdits) -> TrackedRules:
    """Track every rule that removals, or the `proposed` edits, could damage."""
    added = Edits(added=proposed.edits(problem.data).added)
    with_additions = added.apply(problem.data) if len(added) else problem.data
    mined, complete = _mine(problem, estimate, with_additions)
    itemsets = mined.as_rows
    counts = mined.counts
    if len(added):
        counts = (
            counts - _count(with_additions, added.rows, itemsets) + _count(problem.data, added.rows, itemsets)
        )
    proposed_items = proposed.added.item_counts > 0
    proposed_items[problem.data.items[proposed.removals()[1]]] = True
    chosen, editable, affordable = _choose(problem, estimate, itemsets, mined.counts, proposed_items)
    rules = [
        _rules(problem, mined, counts, chosen[mined.lengths[chosen] == length])
        for length in distinct(mined.lengths[chosen])
    ]
    merged = np.concatenate([records(RULE, 0), *rules])
    used = distinct(np.concatenate([merged["itemset"], merged["antecedent"][merged["antecedent"] >= 0]]))
    merged["itemset"] = np.searchsorted(used, merged["itemset"])
    merged["antecedent"] = np.where(merged["antecedent"] < 0, -1, np.searchsorted(used, merged["antecedent"]))
    return TrackedRules(itemsets.take(used), counts[used], merged, editable, complete and affordable)


def _count(data: Transactions, rows: Ints, itemsets: Transactions) -> Ints:
    return np.bincount(contained(data.take(rows), itemsets).values, minlength=len(itemsets))


def _mine(problem: Problem, estimate: EditEstimate, data: Transactions) -> tuple[Itemsets, bool]:
    """The itemsets that are or may become frequent, and whether that is all of them.

    If they are too many or too slow to find, only the items that occur most with the targets are mined.
    """
    min_count = problem.thresholds.min_count(data.n)
    lowest = problem.thresholds.min_count(data.n - estimate.drops)
    with suppress(BudgetExceeded):
        if data is problem.data and problem.mined:
            return problem.mined.itemsets(lowest, effort=Effort.for_data(data)), True
        return affordable_itemsets(data, lowest, problem.max_itemsets), True
    nearness = data.take(estimate.rows).item_counts + len(data) * (estimate.by_item > 0)
    ranked = np.argsort(-nearness, kind="stable")
    ranked = ranked[data.item_counts[ranked] >= min_count]
    while True:
        part = keep_cells(data, np.isin(data.items, ranked))
        with suppress(BudgetExceeded):
            return affordable_itemsets(part, min_count, FALLBACK_ITEMSETS, _FALLBACK_EFFORT), False
        ranked = ranked[: len(ranked) * 2 // 3]


def _choose(
    problem: Problem, estimate: EditEstimate, itemsets: Transactions, counts: Ints, proposed_items: Bools
) -> tuple[Ints, Bools, bool]:
    """The itemsets whose rules to track, the items that may be edited, and whether all at risk are tracked.

    Removing an item that shares a rule with a sensitive item can repair that rule, so such items are editable
    too, if the size limits allow.
    """
    splits = np.exp2(itemsets.lengths)
    entries = np.minimum(
        counts * min(1, 2 * estimate.max_candidate_rows / max(problem.data.n, 1)), estimate.max_candidate_rows
    )

    def holding(items: Bools) -> Ints:
        return np.flatnonzero((_sums(itemsets, items) > 0) & (itemsets.lengths > 1))

    def affordable(chosen: Ints) -> Ints:
        return chosen[(np.cumsum(splits[chosen]) <= MAX_SPLITS) & (np.cumsum(entries[chosen]) <= MAX_ENTRIES)]

    sensitive = estimate.items | problem.whole_rows | proposed_items
    neighbours = sensitive | (itemsets.take(holding(sensitive)).item_counts > 0)
    for editable in (neighbours, sensitive):
        chosen = holding(editable)
        if len(affordable(chosen)) == len(chosen):
            return chosen, editable, True
    loss = _sums(itemsets, estimate.by_item / np.maximum(problem.data.item_counts, 1))
    slack = np.abs(1 - problem.thresholds.min_count(problem.data.n) / counts)
    exposure = loss / (slack + 0.05) / itemsets.lengths
    chosen = chosen[splits[chosen] <= MAX_SPLITS / 16]
    return affordable(chosen[np.argsort(-exposure[chosen], kind="stable")]), sensitive, False


def _sums(itemsets: Transactions, by_item: Floats | Bools) -> Floats:
    return np.bincount(itemsets.cell_rows, by_item[itemsets.items], len(itemsets)).astype(np.float64)


def _rules(problem: Problem, mined: Itemsets, counts: Ints, chosen: Ints) -> Records:
    """The `RULE` records for some itemsets of one length.

    `counts` are the counts before any edit, and `mined.counts` those with every candidate addition made.
    """
    length = int(mined.lengths[chosen[0]])
    items = mined.items[mined.indptr[chosen, None] + np.arange(length)]
    in_antecedent, antecedents = mined.splits(chosen)
    itemset = np.broadcast_to(chosen[:, None], antecedents.shape)

    thresholds = problem.thresholds
    min_count = thresholds.min_count(problem.data.n)
    visible = (counts[itemset] >= min_count) & thresholds.confident(counts[itemset], counts[antecedents])
    tracked = ~_imply_a_target(problem, items, in_antecedent)
    # These are confident whenever they are frequent, so one record stands for all those of an itemset.
    by_support = thresholds.confident(np.asarray(mined.min_count), mined.counts[antecedents])

    weights = np.where(visible, 1, -1) * tracked
    joint = (weights * by_support).sum(axis=1)
    single, merged = tracked & ~by_support, joint != 0
    return np.concatenate(
        [
            records(
                RULE,
                single.sum(),
                itemset=itemset[single],
                antecedent=antecedents[single],
                weight=weights[single],
            ),
            records(RULE, merged.sum(), itemset=chosen[merged], antecedent=-1, weight=joint[merged]),
        ]
    )


def _imply_a_target(problem: Problem, items: Ints, in_antecedent: Bools) -> Bools:
    """By itemset and split: whether the rule is visible only if a target is.

    Losing such a rule is unavoidable, so it does not count as damage.
    """
    implied = np.zeros((len(items), len(in_antecedent)), np.bool_)
    present = set(np.unique(items).tolist())
    for target in problem.targets:
        if present.issuperset(target.items):
            rows = np.flatnonzero(np.isin(items, target.items).sum(axis=1) == len(target.items))
            outside = ~np.isin(items[rows], target.antecedent) & bool(target.antecedent)
            implied[rows] |= ~(outside @ in_antecedent.T)
    return implied
