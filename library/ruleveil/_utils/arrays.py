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


def distinct(values: Ints) -> Ints:
    """Sorted, without repeats. Faster than `np.unique`, which hashes, on nearly sorted integers."""
    values = np.sort(values)
    return values[np.concatenate([[True], values[1:] != values[:-1]])] if len(values) else values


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


def positions(ordered: Ints, wanted: Ints) -> Ints:
    """The index of each of `wanted` in the sorted array `ordered`, or -1."""
    if not len(ordered):
        return np.full(len(wanted), -1)
    at = np.minimum(np.searchsorted(ordered, wanted), len(ordered) - 1)
    return np.where(ordered[at] == wanted, at, -1)
