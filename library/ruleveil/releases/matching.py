"""Ways to pair the transactions of a file with those of an earlier one."""

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, positions
from ruleveil._utils.hashing import hashes
from ruleveil.core.transactions import Transactions

_ODD = 0x5851F42D4C957F2D
_LONG_ODDS = 100


def mixed(first: Ints, second: Ints) -> Ints:
    """One hash of two, which depends on their order."""
    return first * _ODD + second


def by_key(keys: Ints, old_keys: Ints) -> Ints:
    """For each row, the earlier row with its key, or -1. Of several, the first, which is the latest sent."""
    order = np.argsort(old_keys, kind="stable")
    return np.append(order, -1)[positions(old_keys[order], keys)]


def by_content(data: Transactions, old: Transactions) -> Ints:
    """For each row, an earlier row with the same items, or -1.

    Equal baskets are told apart by the nearest basket that occurs once in each file, so that each is
    still edited as it was when rows before it have gone.
    """
    new, earlier = contents(data), contents(old)
    landmarks = np.intersect1d(singles(new), singles(earlier), assume_unique=True)
    match = np.full(len(new), -1)
    free = np.ones(len(earlier), np.bool_)
    for way in (slice(None), slice(None, None, -1)):
        wanted, offered = _in_context(new[way], landmarks), _in_context(earlier[way], landmarks)
        pair_in_order(wanted, offered, match[way], free[way], np.arange(len(earlier))[way])
    pair_in_order(new, earlier, match, free, np.arange(len(earlier)))
    return match


def unusual_rows(data: Transactions, among: int) -> Bools:
    """The rows whose items are too rare to come together again by chance, among so many transactions."""
    surprise = np.bincount(data.cell_rows, np.log(data.n / data.item_counts[data.items]), len(data))
    return surprise > np.log(_LONG_ODDS * among)


def contents(data: Transactions) -> Ints:
    """A hash of each row's items."""
    sums = np.concatenate([[0], np.cumsum(hashes(data.labels)[data.items])])
    return np.diff(sums[data.indptr])


def singles(values: Ints) -> Ints:
    """The values that occur once."""
    found, counts = np.unique(values, return_counts=True)
    return found[counts == 1]


def _in_context(rows: Ints, landmarks: Ints) -> Ints:
    """Each row's hash, mixed with that of the last landmark up to it."""
    last = np.maximum.accumulate(np.where(positions(landmarks, rows) >= 0, np.arange(len(rows)), -1))
    return mixed(np.append(rows, 0)[last], rows)


def pair_in_order(new: Ints, old: Ints, match: Ints, free: Bools, old_rows: Ints) -> None:
    """Pair the k-th unmatched new row of each hash with the k-th free old one, in `match` and `free`."""
    wanting, offered = np.flatnonzero(match < 0), np.flatnonzero(free)
    # Spread out, or the second row with one number would pass for the first with the next number.
    found = by_key(with_rank(new[wanting] * _ODD), with_rank(old[offered] * _ODD))
    taken = offered[found[found >= 0]]
    match[wanting[found >= 0]] = old_rows[taken]
    free[taken] = False


def with_rank(values: Ints) -> Ints:
    """Tells equal hashes apart, by the order in which they come."""
    order = np.argsort(values, kind="stable")
    ranks = np.empty_like(order)
    ranks[order] = np.arange(len(values)) - np.searchsorted(values[order], values[order])
    return values + ranks
