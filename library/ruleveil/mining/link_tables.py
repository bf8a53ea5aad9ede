"""Fills the two-by-two tables of many link tests, one table for each class of size, from bitsets.

Transactions are in order of length, so that a class is a range of bits. Tests with the same `given` itemset
share short bitsets, of just its transactions.
"""

import math
from typing import NamedTuple

import numpy as np

from ruleveil._utils.arrays import Floats, Ints
from ruleveil._utils.jit import kernel, kernel_part
from ruleveil.mining.bitsets import popcount
from ruleveil.mining.patterns import Patterns
from ruleveil.mining.tree import MAX_DEPTH

_FEW_ROWS = 128
"""Up to here, it is quicker to visit each row than each class."""


class Tests(NamedTuple):
    """`other` and `given` are itemsets, and `given` is -1 if empty."""

    rule: Ints
    column: Ints
    other: Ints
    given: Ints


class Layout(NamedTuple):
    bits: Ints
    """The first half has each column's transactions from `starts[column]`. The second is free."""
    starts: Ints
    lengths: Ints
    """By transaction, ascending."""
    classes: Ints
    """By size."""
    least_sizes: Ints
    """By class, and for one more than there are."""


@kernel
def set_bits(patterns: Patterns, firsts: Ints, starts: Ints, bits: Ints) -> None:
    """Row `r` stands for the transactions from `firsts[r]` on. `starts` is by item, and -1 leaves one out."""
    indptr, items, weights = patterns
    for row in range(len(weights)):
        for cell in range(indptr[row], indptr[row + 1]):
            start = starts[items[cell]]
            if start >= 0:
                for bit in range(firsts[row], firsts[row] + weights[row]):
                    bits[start + (bit >> 6)] |= 1 << (bit & 63)


@kernel_part
def z_terms(n: int, a: int, b: int, both: int) -> tuple[float, float]:
    """One table's excess and variance."""
    if n < 2:
        return 0.0, 0.0
    expected = float(a) * b / n
    return both - expected, expected * (n - a) * (n - b) / (float(n) * (n - 1))


@kernel_part
def z_score(excess: float, variance: float) -> float:
    return excess / math.sqrt(variance) if variance > 1e-9 else 0.0


@kernel
def lower_links(layout: Layout, parents: Ints, columns: Ints, tests: Tests, links: Floats) -> None:
    """Lower each rule's link to that of each of its tests, which come in order of `given`."""
    bits, starts, lengths, classes, least_sizes = layout
    rules, tested, others, givens = tests
    n, n_classes = len(lengths), len(least_sizes) - 1
    # The given itemset's ancestor of k items is chain[k], and its transactions are rows[ends[k]:ends[k + 1]].
    chain, ends = np.zeros(MAX_DEPTH + 1, np.int64), np.zeros(MAX_DEPTH + 2, np.int64)
    rows, path = np.empty(2 * n + 1, np.int32), np.zeros(MAX_DEPTH + 1, np.int64)
    for row in range(n):
        rows[row] = row
    ends[1] = n
    local_starts, gathered_for = np.zeros(len(starts), np.int64), np.zeros(len(starts), np.int64)
    for column in range(len(starts)):
        local_starts[column], gathered_for[column] = starts[column], -1
    holding = np.empty((MAX_DEPTH + 1, (n + 63) >> 6), np.int64)
    cuts = np.empty((MAX_DEPTH + 1, n_classes + 1), np.int64)
    tables = np.zeros((4, n_classes), np.int64)
    given, depth, first, size, free, shifts_cut = -1, 0, 0, n, len(bits) // 2, 0
    for test in range(len(rules)):
        if givens[test] != given:
            given, known, free, shifts_cut = givens[test], depth, len(bits) // 2, 0
            depth = _spell(parents, given, path)
            for k in range(1, depth + 1):
                if k > known or chain[k] != path[depth - k]:
                    chain[k], known = path[depth - k], 0
                    if ends[k] + ends[k] - ends[k - 1] >= len(rows):
                        rows = np.concatenate((rows, rows))
                    ends[k + 1] = _select(bits, starts[columns[chain[k]]], rows, ends[k - 1], ends[k])
            first, size = ends[depth], ends[depth + 1] - ends[depth]
        if not size:
            continue

        width, words = _spell(parents, others[test], path), (size + 63) >> 6
        for place in range(width + 1):
            column = columns[path[place]] if place < width else tested[test]
            if gathered_for[column] != given:
                _gather(bits, starts[column], rows, first, size, free)
                local_starts[column], gathered_for[column], free = free, given, free + words
            path[place] = local_starts[column]
        _count_held(bits, path, width, size, holding)

        # A row's size leaves out the rule's items, except that the whole of the other side counts as one.
        while size > _FEW_ROWS and shifts_cut <= width:
            for c in range(n_classes + 1):
                cuts[shifts_cut, c] = _shorter(
                    lengths, rows, first, size, least_sizes[c] + depth + shifts_cut
                )
            shifts_cut += 1
        for held in range(width + 1):
            for has_item in range(2):
                shift, cell = min(held, width - 1) + has_item, 2 * (held == width) + has_item
                item, flip = path[width], has_item - 1
                if size > _FEW_ROWS:
                    for c in range(1, n_classes):
                        start, end = cuts[shift, c], cuts[shift, c + 1]
                        if start < end:
                            tables[cell, c] += _ones(holding, held, bits, item, flip, start, end)
                    continue
                for word in range(words):
                    left = holding[held, word] & (bits[item + word] ^ flip)
                    while left:
                        row = rows[first + (word << 6) + popcount(~left & (left - 1))]
                        tables[cell, classes[lengths[row] - depth - shift]] += 1
                        left &= left - 1
        links[rules[test]] = min(links[rules[test]], _take_score(tables))


@kernel_part
def _spell(parents: Ints, itemset: int, path: Ints) -> int:
    """Write the itemset and its ancestors, and return their number."""
    length, node = 0, np.int64(itemset)
    while node >= 0:
        path[length], node, length = node, np.int64(parents[node]), length + 1
    return length


@kernel_part
def _select(bits: Ints, column_start: int, rows: Ints, start: int, end: int) -> int:
    """Append those of `rows[start:end]` that hold a column, and return the new end."""
    top = end
    if start == 0:  # all the rows
        for word in range((end + 63) >> 6):
            left = bits[column_start + word]
            while left:
                rows[top], top = (word << 6) + popcount(~left & (left - 1)), top + 1
                left &= left - 1
        return top
    for place in range(start, end):
        rows[top] = row = rows[place]
        top += bits[column_start + (row >> 6)] >> (row & 63) & 1
    return top


@kernel_part
def _gather(bits: Ints, column_start: int, rows: Ints, first: int, size: int, target: int) -> None:
    """Copy a column's bits for just these rows."""
    for word in range((size + 63) >> 6):
        gathered = 0
        for bit in range(min(64, size - (word << 6))):
            row = np.uint64(rows[np.uint64(first + (word << 6) + bit)])
            source = bits[np.uint64(column_start) + (row >> np.uint64(6))]
            gathered |= (source >> (np.int64(row) & 63) & 1) << bit
        bits[target + word] = gathered


@kernel_part
def _count_held(bits: Ints, column_starts: Ints, width: int, size: int, holding: Ints) -> None:
    """`holding[k]` becomes the rows that hold exactly `k` of `width` columns."""
    words = np.uint64((size + 63) >> 6)  # Unsigned indices need no check for wrapping, so loops vectorize.
    for word in range(words):
        holding[0, word] = -1
    holding[0, (size - 1) >> 6] = ~(-2 << ((size - 1) & 63))
    for place in range(width):
        start = np.uint64(column_starts[place])
        for word in range(words):
            holding[place + 1, word] = holding[place, word] & bits[start + np.uint64(word)]
        for k in range(place, 0, -1):
            for word in range(words):
                has = bits[start + np.uint64(word)]
                holding[k, word] = holding[k, word] & ~has | holding[k - 1, word] & has
        for word in range(words):
            holding[0, word] &= ~bits[start + np.uint64(word)]


@kernel_part
def _shorter(lengths: Ints, rows: Ints, first: int, size: int, length: int) -> int:
    """How many of these rows have fewer than `length` items."""
    low, high = 0, size
    while low < high:
        middle = (low + high) >> 1
        if lengths[rows[first + middle]] < length:
            low = middle + 1
        else:
            high = middle
    return low


@kernel_part
def _ones(holding: Ints, held: int, bits: Ints, item: int, flip: int, start: int, end: int) -> int:
    """The rows from `start` to `end` in `holding[held]` that have the item or, if `flip` is -1, lack it."""
    low, high, count = start >> 6, (end - 1) >> 6, 0
    for word in range(np.uint64(low), np.uint64(high + 1)):
        count += popcount(holding[held, word] & (bits[np.uint64(item) + np.uint64(word)] ^ flip))
    count -= popcount(holding[held, low] & (bits[item + low] ^ flip) & ~(-1 << (start & 63)))
    count -= popcount(holding[held, high] & (bits[item + high] ^ flip) & (-2 << ((end - 1) & 63)))
    return count


@kernel_part
def _take_score(tables: Ints) -> float:
    """The z score, leaving the tables empty. Class 0 holds nothing but the item, so it says nothing."""
    excess = variance = 0.0
    for c in range(tables.shape[1]):
        neither, item, other, both = tables[0, c], tables[1, c], tables[2, c], tables[3, c]
        tables[0, c] = tables[1, c] = tables[2, c] = tables[3, c] = 0
        if c and item + both and other + both:
            more_excess, more_variance = z_terms(
                neither + item + other + both, item + both, other + both, both
            )
            excess, variance = excess + more_excess, variance + more_variance
    return z_score(excess, variance)
