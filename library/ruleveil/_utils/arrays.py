"""Array types, and the index arithmetic of ragged rows."""

from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]

Table = TypeVar("Table", bound=NDArray[Any])

_BLOCK = 1 << 16
_FEW_RUNS = 0.25
"""Where at most this share of the entries differ from the one before, only those are looked at."""
_TABLE_ENTRIES = 4
"""Up to this many for each key, a table is quicker than a sort."""


def offsets(lengths: Ints) -> Ints:
    """Where each row starts, and where the last one ends."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=starts[1:])
    return starts


def spans(starts: Ints, lengths: Ints) -> Ints:
    """The ranges `start .. start + length`, one after another."""
    ends = offsets(lengths)
    return np.repeat(starts - ends[:-1], lengths) + np.arange(ends[-1])


def is_ascending(values: Ints) -> bool:
    return bool((values[1:] >= values[:-1]).all())


def distinct(values: Ints) -> Ints:
    """Sorted, without repeats. Faster than `np.unique`, which hashes, on nearly sorted integers."""
    values = values if is_ascending(values) else np.sort(values)
    return values[run_starts(values)]


def pack(high: Ints, low: Ints | int) -> Ints:
    """One 64-bit key for each pair of 32-bit numbers. The keys sort as the pairs do."""
    keys = high.astype(np.int64)
    keys <<= 32
    keys |= low
    return keys


def unpack(keys: Ints) -> tuple[Ints, Ints]:
    return keys >> 32, keys & 0xFFFFFFFF


def distinct_pairs(first: Ints, second: Ints) -> tuple[Ints, Ints]:
    """Sorted, without repeats."""
    return unpack(distinct(pack(first, second)))


def gathered(table: Table, indices: Ints) -> Table:
    """`table[indices]`, for a long row of indices. NumPy widens them first, which is quicker in the cache."""
    if len(indices) <= _BLOCK or indices.ndim > 1:
        return cast(Table, table[indices])
    found = np.empty(len(indices), table.dtype)
    for start in range(0, len(indices), _BLOCK):
        found[start : start + _BLOCK] = table.take(indices[start : start + _BLOCK])
    return cast(Table, found)


def counts_of(values: Ints, count: int = 0) -> Ints:
    """`np.bincount`, without a widened copy of all the values."""
    counts = np.zeros(max(count, int(values.max(initial=-1)) + 1), np.int64)
    size = max(_BLOCK, 4 * len(counts))
    for start in range(0, len(values), size):
        counts += np.bincount(values[start : start + size], minlength=len(counts))
    return counts


def run_starts(*columns: Ints) -> Bools:
    """For each entry, whether it is the first or differs from the one before in some column."""
    is_start = np.zeros(len(columns[0]), np.bool_)
    is_start[:1] = True
    for column in columns:
        is_start[1:] |= column[1:] != column[:-1]
    return is_start


def counted(values: Ints) -> tuple[Ints, Ints]:
    """The distinct values, ascending, and how often each occurs."""
    values = np.sort(values)
    starts = np.flatnonzero(run_starts(values))
    return values[starts], np.diff(starts, append=len(values))


def sums_by(groups: Ints, amounts: NDArray[Any] | None, count: int = 0) -> Floats:
    """The sum of the amounts in each of at least `count` groups. With no amounts, it counts."""
    return np.bincount(groups, amounts, count).astype(np.float64, copy=False)


def sorted_order(keys: Ints) -> Ints:
    """The indices that sort the keys, with equal ones in their order. No key is negative."""
    bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + bits > 63:
        return np.argsort(keys, kind="stable")
    # Sorting numbers is several times as quick as sorting indices by them.
    packed = np.left_shift(keys, bits, dtype=np.int64)
    packed |= np.arange(len(keys), dtype=index_type(len(keys)))
    packed.sort()
    packed &= (1 << bits) - 1
    return packed


def index_type(count: int) -> type[np.signedinteger[Any]]:
    """The smaller of two types that can number this many things."""
    return np.int32 if count < 2**31 else np.int64


def numbered(*columns: Ints) -> Ints:
    """Numbers the distinct combinations of values from 0, in their sorted order. No value is negative."""
    if len(columns[0]) > _BLOCK and run_starts(*(column[:_BLOCK] for column in columns)).mean() < _FEW_RUNS:
        is_start = run_starts(*columns)
        runs = np.cumsum(is_start, dtype=index_type(len(is_start))) - 1
        return gathered(numbered(*(column[is_start] for column in columns)), runs)
    keys, extent = np.zeros(len(columns[0]), np.int64), 1
    for column in columns:
        width = int(column.max(initial=0)) + 1
        if extent * width > _TABLE_ENTRIES * len(keys) and extent > 1:
            keys = _ranks(keys, extent)
            extent = int(keys.max(initial=0)) + 1
        if width > 1:
            keys *= width
            keys += column
            extent *= width
    return _ranks(keys, extent) if extent > 1 else keys


def _ranks(keys: Ints, extent: int) -> Ints:
    if extent <= _TABLE_ENTRIES * len(keys):
        is_used = np.zeros(extent, np.bool_)
        is_used[keys] = True
        return keys if is_used.all() else (np.cumsum(is_used) - 1)[keys]
    order = sorted_order(keys)
    ranks = np.empty(len(keys), np.int64)
    ranks[order] = np.cumsum(run_starts(keys[order])) - 1
    return ranks


def in_use(codes: Ints, count: int) -> tuple[Ints, Ints]:
    """Which of `count` codes occur, ascending; and for each code that does, its place among those."""
    is_used = np.zeros(count, np.bool_)
    is_used[codes] = True
    used = np.flatnonzero(is_used)
    places = np.zeros(count, np.int32)
    places[used] = np.arange(len(used))
    return used, places


def first_appearances(keys: Ints) -> tuple[Ints, Ints]:
    """Numbers small keys in the order in which they first appear. Also returns where each does."""
    places = np.arange(len(keys), dtype=index_type(len(keys)))
    firsts = np.empty(int(keys.max(initial=0)) + 1, places.dtype)
    firsts[keys[::-1]] = places[::-1]  # The last write stands.
    is_first = firsts.take(keys) == places
    found = np.flatnonzero(is_first)
    firsts[keys[found]] = np.arange(len(found))
    return firsts.take(keys), found


def members(owners: Ints, count: int) -> tuple[Ints, Ints]:
    """The indices of `owners`, ordered by owner, and where those of each of the `count` owners start."""
    return sorted_order(owners), offsets(np.bincount(owners, minlength=count))


def positions(ordered: Ints, wanted: Ints) -> Ints:
    """The index of each of `wanted` in the sorted array `ordered`, or -1."""
    if not len(ordered):
        return np.full(len(wanted), -1)
    at = np.minimum(np.searchsorted(ordered, wanted), len(ordered) - 1)
    return np.where(ordered[at] == wanted, at, -1)
