"""From frequent itemsets to the rules that reach a confidence."""

import numpy as np

from ruleveil._utils.arrays import Ints
from ruleveil._utils.jit import kernel
from ruleveil.core.thresholds import Thresholds
from ruleveil.errors import BudgetExceeded
from ruleveil.mining.itemsets import Itemsets
from ruleveil.mining.rules import Rules
from ruleveil.mining.tree import MAX_DEPTH, Children, child


def derive_rules(itemsets: Itemsets, thresholds: Thresholds, max_rules: int) -> Rules:
    """Every rule visible at `thresholds`: the most confident first, and of those the commonest.

    `itemsets` may have been mined at a lower support. The rules index them as given.
    """
    min_count = thresholds.min_count(itemsets.n)
    frequent = np.flatnonzero((itemsets.counts >= min_count) & (itemsets.parents >= 0))
    itemsets.check_covers(min_count)
    found = np.empty((max_rules, 3), np.int32)  # room that is never written takes no memory
    tree = itemsets.parents, itemsets.columns, itemsets.counts, itemsets.children
    size = _split_all(*tree, frequent, *thresholds.confidence_ratio, found)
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
    size = 0
    for index in range(len(frequent)):
        itemset = ancestor = frequent[index]
        length = moved = 0
        while ancestor >= 0:
            path[length], ancestor = columns[ancestor], parents[ancestor]
            length += 1
        places[0], kept[0], right[0] = length - 1, 0, 0
        while moved >= 0:
            place = places[moved]
            if place < 0 or moved == length - 1:
                moved -= 1
                continue
            left = before = kept[moved]
            for later in range(place - 1, -1, -1):
                left = child(children, left, path[later])
            places[moved], kept[moved] = place - 1, child(children, before, path[place])
            if counts[itemset] * denominator < counts[left - 1] * numerator:
                continue
            if size == len(found):
                return size + 1
            consequent = child(children, right[moved], path[place])
            found[size, 0], found[size, 1], found[size, 2] = itemset, left - 1, consequent - 1
            size += 1
            moved += 1
            places[moved], kept[moved], right[moved] = place - 1, before, consequent
    return size
