"""Counts known itemsets in further transactions."""

import numpy as np

from ruleveil._utils.arrays import Ints
from ruleveil._utils.jit import kernel
from ruleveil.core.transactions import Transactions
from ruleveil.mining.bitsets import as_bits, popcount
from ruleveil.mining.itemsets import Itemsets
from ruleveil.mining.patterns import Patterns, patterns_of, project
from ruleveil.mining.tree import MAX_DEPTH

_ROWS = 1 << 13
"""Rows to a pass, so that the bitsets stay small."""


def count_in(data: Transactions | Patterns, itemsets: Itemsets) -> Ints:
    """The count of each itemset in these rows, which use the same item ids."""
    counts, width = np.zeros(len(itemsets), np.int64), len(itemsets.column_items)
    column_of = np.full(len(itemsets.labels), -1, np.int32)
    column_of[itemsets.column_items] = np.arange(width)
    patterns = project(patterns_of(data) if isinstance(data, Transactions) else data, column_of, 1)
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
