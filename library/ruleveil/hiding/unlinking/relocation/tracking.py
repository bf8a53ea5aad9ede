"""Finds the rules that moves could lose or create."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, distinct
from ruleveil.core.transactions import Transactions
from ruleveil.errors import BudgetExceeded
from ruleveil.hiding.problem import Problem
from ruleveil.mining import Itemsets
from ruleveil.mining.mined_data import SHORT_LENGTHS, affordable_itemsets
from ruleveil.mining.recount import count_some_in

_REACHES = (0.7, 0.85, 1)
"""An itemset is tracked from the first of these shares of the support threshold that is affordable."""
_MAX_ITEMSETS = 150_000
_MAX_SPLITS = 1_500_000
_EFFORT = 1 / 4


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
    If they have too many itemsets, only the short rules are tracked.
    """
    rows = fullest.take(distinct(fullest.rows_of(fullest.cells_with(np.flatnonzero(changing)))))
    min_count = problem.thresholds.min_count(problem.data.n)
    for max_length, reach in product((None, *SHORT_LENGTHS), _REACHES):
        with suppress(BudgetExceeded):
            mined = affordable_itemsets(
                rows, math.ceil(reach * min_count), _MAX_ITEMSETS, _EFFORT, max_length
            )
            tracked = _split(mined, problem.data, min_count, changing)
            return replace(tracked, complete=False) if max_length else tracked
    return TrackedRules.none(fullest, complete=False)


def _split(mined: Itemsets, data: Transactions, min_count: int, changing: Bools) -> TrackedRules:
    """An itemset that no move changes is counted in all the `data`."""
    itemsets = mined.as_rows
    changes = np.bincount(itemsets.cell_rows, changing[itemsets.items], len(itemsets)) > 0
    counts, fixed = mined.counts.copy(), np.flatnonzero(~changes)
    in_all_rows = count_some_in(data, mined, fixed)
    counts[fixed] = np.where(in_all_rows >= min_count, in_all_rows, -1)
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
