"""GPARH's own choice of sensitive rules: those made of common items."""

import numpy as np

from ruleveil.mining.rules import Rules


def cohesive_rules(
    rules: Rules, item_threshold: float | None = None, min_cohesion: float = 1.0, top_k: int | None = None
) -> Rules:
    """The rules in which at least the share `min_cohesion` of the items is cohesive.

    An item is cohesive if its count reaches `item_threshold`, by default the mean count of the frequent
    items. The order is by cohesion, then count, then confidence, and only the first `top_k` are kept.
    """
    if not len(rules):
        return rules
    itemsets = rules.itemsets
    singles = np.flatnonzero(itemsets.lengths == 1)
    counts = itemsets.counts[singles]
    cohesive = singles[counts >= (counts.mean() if item_threshold is None else item_threshold)]
    is_cohesive = np.isin(itemsets.items, itemsets.items[itemsets.indptr[cohesive]])
    cohesion = (np.add.reduceat(is_cohesive, itemsets.indptr[:-1]) / itemsets.lengths)[rules.itemset]
    order = np.lexsort((-rules.confidence, -rules.counts, -cohesion))
    return rules.take(order[cohesion[order] >= min_cohesion][:top_k])
