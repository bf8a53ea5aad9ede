"""Array types, and the index arithmetic of ragged rows."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]


def offsets(lengths: Ints) -> Ints:
    """Where each row starts, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def spans(starts: Ints, lengths: Ints) -> Ints:
    """The ranges `start .. start + length`, one after another."""
    ends = offsets(lengths)
    return np.repeat(starts - ends[:-1], lengths) + np.arange(ends[-1])


def is_ascending(values: Ints) -> bool:
    return bool((values[1:] >= values[:-1]).all())


def distinct(values: Ints) -> Ints:
    """Sorted, without repeats. Faster than `np.unique`, which hashes, on nearly sorted integers."""
    values = values if is_ascending(values) else np.sort(values)
    return values[np.concatenate([[True], values[1:] != values[:-1]])] if len(values) else values.copy()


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


def numbered(*columns: Ints) -> Ints:
    """Numbers the distinct combinations of values from 0, in their sorted order. No value is negative."""
    numbers = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        width = int(column.max(initial=0)) + 1
        if width == 1:
            continue
        keys = numbers * width + column
        if keys.max(initial=0) < 4 * len(keys):  # A table is quicker than a sort.
            numbers = (np.cumsum(np.bincount(keys) > 0) - 1)[keys]
        else:
            numbers = np.unique(keys, return_inverse=True)[1]
    return numbers


def members(owners: Ints, count: int) -> tuple[Ints, Ints]:
    """The indices of `owners`, ordered by owner, and where those of each of the `count` owners start."""
    small = owners.astype(np.uint16) if count <= 2**16 else owners  # NumPy sorts those by radix.
    return np.argsort(small, kind="stable"), offsets(np.bincount(owners, minlength=count))


def positions(ordered: Ints, wanted: Ints) -> Ints:
    """The index of each of `wanted` in the sorted array `ordered`, or -1."""
    if not len(ordered):
        return np.full(len(wanted), -1)
    at = np.minimum(np.searchsorted(ordered, wanted), len(ordered) - 1)
    return np.where(ordered[at] == wanted, at, -1)
