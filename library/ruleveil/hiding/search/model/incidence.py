"""Finds which itemsets each transaction holds, and indexes the answer for the kernels."""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from ruleveil._utils.arrays import Bools, Ints, offsets, pack, unpack
from ruleveil._utils.jit import kernel
from ruleveil._utils.records import Records, records
from ruleveil.core.transactions import Transactions
from ruleveil.hiding.search.model.records import COUNTER_SLOT, GROUP

Words = NDArray[np.uint64]


class Ragged(NamedTuple):
    """Rows of differing lengths: row `r` is `values[starts[r] : starts[r + 1]]`."""

    starts: Ints
    values: Ints

    @classmethod
    def of(cls, rows: Transactions) -> "Ragged":
        return cls(rows.indptr.astype(np.int64), rows.items.astype(np.int32))


def keep_cells(rows: Transactions, cells: Bools) -> Transactions:
    return Transactions(
        offsets(np.bincount(rows.cell_rows[cells], minlength=len(rows))), rows.items[cells], rows.labels
    )


def row_hashes(rows: Transactions) -> Words:
    """Equal for equal rows, and almost certainly different otherwise."""
    keys = np.random.default_rng(0).integers(1 << 63, size=len(rows.labels), dtype=np.uint64)
    return np.diff(np.append(np.uint64(0), np.cumsum(keys[rows.items]))[rows.indptr])


def contained(rows: Transactions, itemsets: Transactions) -> Ragged:
    """For each row, the non-empty itemsets that it holds."""
    # An itemset is looked for only in the rows that hold its rarest item.
    filled = np.flatnonzero(itemsets.lengths)
    keys = pack(rows.item_counts[itemsets.items], itemsets.items)
    _, rarest = unpack(np.minimum.reduceat(keys, itemsets.indptr[filled]))
    by_rarest = Ragged(
        offsets(np.bincount(rarest, minlength=len(rows.labels))),
        filled[np.argsort(rarest, kind="stable")].astype(np.int32),
    )
    given = Ragged.of(rows), Ragged.of(itemsets), by_rarest, np.zeros(len(rows.labels), np.bool_)
    starts = np.zeros(len(rows) + 1, np.int64)
    _find_contained(*given, Ragged(starts, np.empty(0, np.int32)))
    found = Ragged(starts, np.empty(starts[-1], np.int32))
    _find_contained(*given, found)
    return found


def index_groups(groups: Transactions, itemsets: Transactions) -> tuple[Records, Ints, Words, Ints]:
    """A model's `groups`, `entries` and `words`, and for each group a number that equal groups share."""
    _, examples, kinds = np.unique(row_hashes(groups), return_index=True, return_inverse=True)
    patterns = groups.take(examples)
    entries = contained(patterns, itemsets)
    widths = (np.diff(entries.starts) + 63) // 64
    word_starts = offsets(widths * patterns.lengths)
    words = np.zeros(word_starts[-1], np.uint64)
    positions = np.zeros(len(groups.labels), np.int64)
    _set_bits(Ragged.of(patterns), Ragged.of(itemsets), entries, word_starts, positions, words)
    table = records(
        GROUP,
        len(groups),
        first_slot=groups.indptr[:-1],
        end_slot=groups.indptr[1:],
        first_entry=entries.starts[kinds],
        first_word=word_starts[kinds],
        words=widths[kinds],
    )
    return table, entries.values, words, kinds


def index_counter_slots(
    groups: Records, entries: Ints, words: Words, movable: Bools, order: Ints, capacity: Ints
) -> tuple[Ints, Records]:
    """A model's `counter_slot_starts` and `counter_slots`.

    Each counter gets up to `capacity` slots that edits can change, from the groups in this `order`.
    """
    given = groups, entries, words, movable, order
    ends = np.zeros(len(capacity), np.int64)
    _find_counter_slots(*given, ends, capacity, records(COUNTER_SLOT, 0))
    starts = offsets(ends)
    counter_slots = records(COUNTER_SLOT, starts[-1])
    _find_counter_slots(*given, starts[:-1].copy(), starts[1:], counter_slots)
    return starts, counter_slots


@kernel
def _find_contained(rows: Ragged, itemsets: Ragged, by_rarest: Ragged, held: Bools, found: Ragged) -> None:
    """Fill `found`. If its `values` are empty, fill only its `starts`, so that they can be allocated."""
    total = 0
    for row in range(len(rows.starts) - 1):
        items = rows.values[rows.starts[row] : rows.starts[row + 1]]
        for item in items:
            held[item] = True
        for item in items:
            for at in range(by_rarest.starts[item], by_rarest.starts[item + 1]):
                itemset = by_rarest.values[at]
                cell, end = itemsets.starts[itemset], itemsets.starts[itemset + 1]
                while cell < end and held[itemsets.values[cell]]:
                    cell += 1
                if cell == end:
                    if len(found.values):
                        found.values[total] = itemset
                    total += 1
        for item in items:
            held[item] = False
        found.starts[row + 1] = total


@kernel
def _set_bits(
    rows: Ragged, itemsets: Ragged, entries: Ragged, word_starts: Ints, positions: Ints, words: Words
) -> None:
    for row in range(len(rows.starts) - 1):
        for cell in range(rows.starts[row], rows.starts[row + 1]):
            positions[rows.values[cell]] = cell - rows.starts[row]
        count = entries.starts[row + 1] - entries.starts[row]
        for place in range(count):
            itemset = entries.values[entries.starts[row] + place]
            for cell in range(itemsets.starts[itemset], itemsets.starts[itemset + 1]):
                first = word_starts[row] + positions[itemsets.values[cell]] * ((count + 63) // 64)
                words[first + place // 64] |= np.uint64(1) << np.uint64(place % 64)


@kernel
def _find_counter_slots(
    groups: Records,
    entries: Ints,
    words: Words,
    movable: Bools,
    order: Ints,
    ends: Ints,
    limits: Ints,
    counter_slots: Records,
) -> None:
    """Fill `counter_slots`, advancing `ends`. If it is empty, only count, so that it can be allocated."""
    for index in order:
        group = groups[index]
        for slot in range(group.first_slot, group.end_slot):
            for word in range(group.words if movable[slot] else 0):
                bits = words[group.first_word + (slot - group.first_slot) * group.words + word]
                while bits:
                    place = 64 * word + np.int64(trailing_zeros(bits))
                    bits &= bits - np.uint64(1)
                    counter = entries[group.first_entry + place]
                    if ends[counter] < limits[counter]:
                        if len(counter_slots):
                            counter_slots[ends[counter]].slot = slot
                            counter_slots[ends[counter]].place = place
                        ends[counter] += 1
