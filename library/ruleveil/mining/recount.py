"""Counts known itemsets in further transactions."""

import numpy as np

from ruleveil._utils.arrays import Ints
from ruleveil._utils.jit import kernel
from ruleveil.mining.bitsets import as_bits, popcount
from ruleveil.mining.itemsets import Itemsets
from ruleveil.mining.patterns import Patterns
from ruleveil.mining.tree import MAX_DEPTH

_ROWS = 1 << 13
"""Rows to a pass, so that the bitsets stay small."""


def count_in(patterns: Patterns, itemsets: Itemsets) -> Ints:
    """The count of each itemset in these rows, which have the itemsets' columns."""
    counts, width = np.zeros(len(itemsets), np.int64), len(itemsets.column_items)
    for start in range(0, len(patterns.weights), _ROWS):
        rows = Patterns(
            patterns.indptr[start : start + _ROWS + 1], patterns.columns, patterns.weights[start:][:_ROWS]
        )
        bits, scales = as_bits(rows, width, width + MAX_DEPTH + 1)
        _add_counts(bits, scales, width, itemsets.columns, itemsets.lengths, counts)
    return counts


@kernel
def _add_counts(bits: Ints, scales: Ints, width: int, columns: Ints, lengths: Ints, counts: Ints) -> None:
    """Slot `width + k` has the rows of the latest itemset of `k` items, which is the next one's parent."""
    for word in range(len(scales)):
        bits[width, word] = -1
    for itemset in range(len(columns)):
        slot, column, count = width + lengths[itemset], columns[itemset], 0
        for word in range(len(scales)):
            both = bits[slot - 1, word] & bits[column, word]
            bits[slot, word] = both
            count += popcount(both) << (scales[word] & 63)
        counts[itemset] += count
