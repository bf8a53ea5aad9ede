"""Finds the rules that moves could lose or create."""

import math
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, distinct
from ruleveil.core.transactions import Transactions
from ruleveil.errors import BudgetExceeded
from ruleveil.hiding.problem import Problem
from ruleveil.mining import Itemsets, frequent_itemsets

_REACHES = (0.7, 0.85, 1)
"""An itemset is tracked from the first of these shares of the support threshold that is affordable."""
_MAX_ITEMSETS = 150_000
_MAX_SPLITS = 1_500_000


@dataclass(frozen=True, eq=False)
class TrackedRules:
    """Rule `r` has the itemset `itemset[r]` and the antecedent `antecedent[r]`."""

    itemsets: Transactions
    counts: Ints
    itemset: Ints
    antecedent: Ints
    complete: bool

    @classmethod
    def none(cls, data: Transactions, *, complete: bool) -> "TrackedRules":
        nothing = np.empty(0, np.int64)
        return cls(data.take(nothing), nothing, nothing, nothing, complete)


def track_rules(problem: Problem, fullest: Transactions, changing: Bools) -> TrackedRules:
    """`fullest` has every moved line both at home and where it is now, and the counts are those in it.

    Only the rows that hold a changing item are mined, since no other row can hold an itemset that changes.
    """
    rows = fullest.take(distinct(fullest.cell_rows[changing[fullest.items]]))
    min_count = problem.thresholds.min_count(problem.data.n)
    for reach in _REACHES:
        with suppress(BudgetExceeded):
            mined = frequent_itemsets(
                rows, min_count=math.ceil(reach * min_count), max_itemsets=_MAX_ITEMSETS
            )
            return _split(mined, problem.itemsets, changing)
    return TrackedRules.none(fullest, complete=False)


def _split(mined: Itemsets, frequent: Itemsets, changing: Bools) -> TrackedRules:
    itemsets = mined.as_rows
    changes = np.bincount(itemsets.cell_rows, changing[itemsets.items], len(itemsets)) > 0
    elsewhere = frequent.find(mined.indptr, mined.items)
    counts = np.where(changes, mined.counts, np.append(frequent.counts, -1)[elsewhere])
    wholes = np.flatnonzero(changes & (mined.lengths > 1))
    wholes = wholes[np.argsort(mined.lengths[wholes], kind="stable")]
    affordable = wholes[np.cumsum(np.exp2(mined.lengths[wholes])) <= _MAX_SPLITS]
    parts = [np.empty((2, 0), np.int64)]
    for length in distinct(mined.lengths[affordable]).tolist():
        chosen = affordable[mined.lengths[affordable] == length]
        antecedents = mined.splits(chosen)[1]
        # A subset that no move changes, and that is not frequent, keeps the whole from ever being so.
        possible = (counts[antecedents] >= 0).all(axis=1)
        parts.append(
            np.stack(np.broadcast_arrays(chosen[possible, None], antecedents[possible])).reshape(2, -1)
        )
    rules = np.concatenate(parts, axis=1)
    used = distinct(rules.ravel())
    itemset, antecedent = np.searchsorted(used, rules)
    return TrackedRules(
        itemsets.take(used), counts[used], itemset, antecedent, len(affordable) == len(wholes)
    )
