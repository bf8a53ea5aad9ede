"""From frequent itemsets to the rules that reach a confidence."""

from typing import NamedTuple

import numpy as np

from ruleveil._utils.arrays import Bools, Ints
from ruleveil._utils.jit import kernel
from ruleveil.core.thresholds import Thresholds
from ruleveil.errors import BudgetExceeded
from ruleveil.mining.itemsets import Itemsets
from ruleveil.mining.limits import NO_LIMITS, Limits
from ruleveil.mining.rules import Rules
from ruleveil.mining.tree import MAX_DEPTH, Children, child


class _Sides(NamedTuple):
    """The arrays are by column."""

    may_be_left: Bools
    may_be_right: Bools
    max_left: int
    max_right: int


def derive_rules(
    itemsets: Itemsets, thresholds: Thresholds, max_rules: int, limits: Limits = NO_LIMITS
) -> Rules:
    """Every rule within the limits that is visible at `thresholds`: the most confident first, then the
    commonest.

    `itemsets` may have been mined at a lower support. The rules index them as given.
    """
    min_count = thresholds.min_count(itemsets.n)
    frequent = np.flatnonzero((itemsets.counts >= min_count) & (itemsets.parents >= 0))
    itemsets.check_covers(min_count)
    found = np.empty((max_rules, 3), np.int32)  # room that is never written takes no memory
    tree = itemsets.parents, itemsets.columns, itemsets.counts, itemsets.children
    if limits.max_length < MAX_DEPTH:
        frequent = frequent[itemsets.lengths[frequent] <= limits.max_length]
    sides = _Sides(*limits.sides(itemsets.column_items), limits.max_antecedent, limits.max_consequent)
    size = _split_all(*tree, frequent, *thresholds.confidence_ratio, sides, found)
    if size > max_rules:
        raise BudgetExceeded(
            f"more than {max_rules:,} rules reach these thresholds; "
            "raise min_confidence or the minimum support, or allow more with max_rules"
        )
    rules = Rules(itemsets, *found[:size].T)
    return rules.take(np.lexsort((-rules.counts, -rules.confidence)))


@kernel
def _split_all(
    parents: Ints,
    columns: Ints,
    counts: Ints,
    children: Children,
    frequent: Ints,
    numerator: int,
    denominator: int,
    sides: _Sides,
    found: Ints,
) -> int:
    """Write (itemset, antecedent, consequent) rows, and return their number, or one more than fit.

    Items move to the consequent one at a time, in the tree's order. Each move can only lower the confidence,
    so a split that fails is not taken further. With `moved` items on the right, `places[moved]` is the next
    to try, `kept[moved]` the node of the items before it that stayed, and `right[moved]` the consequent's.
    """
    path = np.empty(MAX_DEPTH, np.int64)  # the itemset's columns, from the leaf up
    places, kept = np.empty(MAX_DEPTH, np.int64), np.empty(MAX_DEPTH, np.int64)
    right = np.empty(MAX_DEPTH, np.int64)
    may_be_left, may_be_right, max_left, max_right = sides
    size = 0
    for index in range(len(frequent)):
        itemset = ancestor = frequent[index]
        length = moved = 0
        must_move = MAX_DEPTH  # the lowest place of an item that may not stay
        while ancestor >= 0:
            path[length], ancestor = columns[ancestor], parents[ancestor]
            if not may_be_left[path[length]]:
                must_move = min(must_move, length)
            length += 1
        places[0], kept[0], right[0] = length - 1, 0, 0
        while moved >= 0:
            place = places[moved]
            if place < 0 or moved == min(length - 1, max_right) or length - 1 - place - moved > max_left:
                moved -= 1
                continue
            left = before = kept[moved]
            places[moved] = place - 1 if may_be_left[path[place]] else -1
            kept[moved] = child(children, before, path[place])
            if not may_be_right[path[place]]:
                continue
            for later in range(place - 1, -1, -1):
                left = child(children, left, path[later])
            if counts[itemset] * denominator < counts[left - 1] * numerator:
                continue
            consequent = child(children, right[moved], path[place])
            moved += 1
            if place <= must_move and length - moved <= max_left:
                if size == len(found):
                    return size + 1
                found[size, 0], found[size, 1], found[size, 2] = itemset, left - 1, consequent - 1
                size += 1
            places[moved], kept[moved], right[moved] = place - 1, before, consequent
    return size
