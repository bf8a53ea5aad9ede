"""Depth-first mining of a small, dense matrix, with each column as a set of bits."""

from typing import Any

import numpy as np
from numba.extending import intrinsic

from ruleveil._utils.arrays import Ints
from ruleveil._utils.jit import kernel
from ruleveil.mining.conditional import Conditional
from ruleveil.mining.patterns import Patterns
from ruleveil.mining.tree import MAX_DEPTH, Tree, add_node, is_limited, overflowed

_WEIGHT_BITS = 31
_MAX_WORDS = 1 << 17
_WORDS_PER_STEP = 16
"""Words that can be intersected in the time of one step along a linked row."""
_LINKING_STEPS = 20_000
"""The fixed cost of linking a matrix, in such steps."""
_STEPS_PER_PAIR = 6
"""The fixed cost of intersecting two bitsets, in words."""


@intrinsic  # type: ignore[untyped-decorator]
def popcount(typing_context: Any, word: Any) -> Any:
    return word(word), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


@kernel
def suits_bitsets(matrix: Conditional) -> bool:
    """Whether bitsets fit the cache, and count all pairs of columns in less time than linked rows would."""
    rows, cells, width = len(matrix.patterns.weights), len(matrix.patterns.columns), len(matrix.names)
    words = rows // 64 + _WORDS_PER_STEP
    linked_steps = cells * cells / (rows + 1) + _LINKING_STEPS
    return width * words <= _MAX_WORDS and width * width * words <= linked_steps * _WORDS_PER_STEP


@kernel
def mine_bitsets(matrix: Conditional, min_count: int, tree: Tree) -> None:
    """Add the descendants of the tree's last node, given its conditional database.

    Extensions wait on a stack of slots, each with a column, a count and the bits of its rows. Those of the
    node at `depth` fill the slots `first[depth]:first[depth + 1]`.
    """
    patterns, names, counts = matrix
    width = len(names)
    slots = width * min(width, MAX_DEPTH)
    bits, scales = as_bits(patterns, width, slots)
    slot_names, slot_counts = np.empty(slots, np.int64), np.empty(slots, np.int64)
    for slot in range(width):
        slot_names[slot], slot_counts[slot] = names[slot], counts[slot]
    first, upcoming = np.empty(MAX_DEPTH + 1, np.int64), np.empty(MAX_DEPTH, np.int64)
    parents, totals = np.empty(MAX_DEPTH, np.int64), np.empty(MAX_DEPTH, np.int64)
    first[0], first[1], upcoming[0], parents[0], totals[0] = 0, width, 0, tree.size[0] - 1, -1
    depth, copies_perfect = 0, not is_limited(tree)
    tree.steps[0] -= 4 * len(patterns.columns) + width * len(scales)
    while depth >= 0 and not overflowed(tree):
        slot, top = upcoming[depth], first[depth + 1]
        if slot == top:
            depth -= 1
            continue
        upcoming[depth] += 1
        if not add_node(tree, parents[depth], slot_names[slot], slot_counts[slot]):
            continue
        tree.steps[0] -= (slot - first[depth]) * (len(scales) + _STEPS_PER_PAIR)
        for other in range(first[depth], slot):
            count = slot_counts[slot]
            if slot_counts[other] != totals[depth]:  # else it is in every row, and its bits are never needed
                count = 0
                for word in range(len(scales)):
                    both = bits[slot, word] & bits[other, word]
                    bits[top, word] = both
                    count += popcount(both) << (scales[word] & 63)
            slot_names[top], slot_counts[top] = slot_names[other], count
            top += count >= min_count
        depth += 1
        first[depth + 1], upcoming[depth] = top, first[depth]
        parents[depth], totals[depth] = tree.size[0] - 1, slot_counts[slot] if copies_perfect else -1


@kernel
def as_bits(patterns: Patterns, width: int, slots: int) -> tuple[Ints, Ints]:
    """A bit of word `w` stands for `2 ** scales[w]` transactions: a row takes one per 1 in its weight."""
    indptr, columns, weights = patterns
    sizes, upcoming = np.empty(_WEIGHT_BITS, np.int64), np.empty(_WEIGHT_BITS, np.int64)
    for scale in range(_WEIGHT_BITS):
        sizes[scale] = 0
    for row in range(len(weights)):
        weight = weights[row]
        while weight:
            sizes[popcount(~weight & (weight - 1))] += 1
            weight &= weight - 1
    words = 0
    for scale in range(_WEIGHT_BITS):
        upcoming[scale] = words * 64
        words += (sizes[scale] + 63) >> 6
    bits, scales = np.empty((slots, words), np.int64), np.empty(words, np.int64)
    for column in range(width):
        for word in range(words):
            bits[column, word] = 0
    for row in range(len(weights)):
        weight = weights[row]
        while weight:
            scale = popcount(~weight & (weight - 1))
            word, bit = upcoming[scale] >> 6, 1 << (upcoming[scale] & 63)
            upcoming[scale] += 1
            scales[word] = scale
            for cell in range(indptr[row], indptr[row + 1]):
                bits[columns[cell], word] |= bit
            weight &= weight - 1
    return bits, scales
