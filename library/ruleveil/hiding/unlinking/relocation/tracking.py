"""Finds the rules that moves could lose or create."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, distinct
from ruleveil.core.parts import Counted
from ruleveil.core.transactions import Transactions
from ruleveil.errors import BudgetExceeded
from ruleveil.hiding.problem import Problem
from ruleveil.mining import Itemsets, MinedData
from ruleveil.mining.limits import Effort
from ruleveil.mining.mined_data import SHORT_LENGTHS, affordable_itemsets
from ruleveil.mining.recount import count_in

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
    places: Ints
    """Of the itemsets, among those that were mined."""

    @classmethod
    def none(cls, data: Transactions, *, complete: bool) -> "TrackedRules":
        nothing = np.empty(0, np.int64)
        return cls(data.take(nothing), nothing, nothing, nothing, complete, nothing)


def track_rules(problem: Problem, fullest: Transactions, changing: Bools) -> TrackedRules:
    """`fullest` has every moved line both at home and where it is now, and the counts are those in it.

    Only the rows that hold a changing item are mined, since no other row can hold an itemset that changes.
    If they have too many itemsets, only the short rules are tracked.
    """
    if whole := problem.whole:
        tracked = _split(whole.itemsets, whole.itemsets.counts, changing)
        counts = count_in(fullest, whole.itemsets)[tracked.places]
        return replace(tracked, counts=counts, complete=tracked.complete and whole.is_complete)
    rows = fullest.take(distinct(fullest.cell_rows[changing[fullest.items]]))
    min_count = problem.thresholds.min_count(problem.data.n)
    for max_length, reach in product((None, *SHORT_LENGTHS), _REACHES):
        with suppress(BudgetExceeded):
            mined = affordable_itemsets(
                rows, math.ceil(reach * min_count), _MAX_ITEMSETS, _EFFORT, max_length
            )
            in_all_rows = count_in(problem.data, mined)
            tracked = _split(mined, np.where(in_all_rows >= min_count, in_all_rows, -1), changing)
            return replace(tracked, complete=False) if max_length else tracked
    return TrackedRules.none(fullest, complete=False)


def _split(mined: Itemsets, elsewhere: Ints, changing: Bools) -> TrackedRules:
    """`elsewhere` has each itemset's count in the whole data, or -1 if it is not frequent there."""
    itemsets = mined.as_rows
    changes = np.bincount(itemsets.cell_rows, changing[itemsets.items], len(itemsets)) > 0
    counts = np.where(changes, mined.counts, elsewhere)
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
        itemsets.take(used), counts[used], itemset, antecedent, len(affordable) == len(wholes), used
    )


def whole_itemsets(data: Counted, min_count: int, known: MinedData | None) -> tuple[Itemsets, bool] | None:
    """For a file in parts: the itemsets to track, and whether they are of every length.

    `known` keeps what is mined of the data for others, if it can.
    """
    if known:
        with suppress(BudgetExceeded):
            effort = Effort.for_data(data)
            return known.itemsets(math.ceil(_REACHES[0] * min_count), _MAX_ITEMSETS, effort), True
    for max_length, reach in product((None, *SHORT_LENGTHS), _REACHES):
        with suppress(BudgetExceeded):
            mined = affordable_itemsets(data, math.ceil(reach * min_count), _MAX_ITEMSETS, 1, max_length)
            return mined, max_length is None
    return None
