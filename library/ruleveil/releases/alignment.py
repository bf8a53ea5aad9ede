"""Lines up a file that has no keys with an earlier one, by the order of their baskets.

Baskets are given as hashes. A *match* has for each row the earlier row that it is, or -1.
"""

from collections.abc import Callable

import numpy as np

from ruleveil._utils.arrays import Bools, Ints
from ruleveil.releases.matching import by_key, mixed, pair_in_order, singles

_LONG_ODDS = 10_000
_RUN_LENGTHS = (3, 5, 8, 13, 21, 34)
LONGEST_RUN = _RUN_LENGTHS[-1]
_NEAR = 30
"""Farther from any row that is lined up, the files may have parted ways."""


def anchors(new: Ints, old: Ints) -> Ints:
    """Matches the first row of each run of baskets that is once in each file, and too unlikely for chance."""
    match = np.full(len(new), -1)
    _, kinds, counts = np.unique(new, return_inverse=True, return_counts=True)
    if np.count_nonzero(np.diff(kinds)) < len(counts) < len(new):
        return match  # Equal baskets stand together, so the file is sorted, and any month has the same runs.
    surprise = np.append(0, np.cumsum(np.log(len(new) / counts[kinds])))
    for length in _RUN_LENGTHS:
        runs = _runs(new, length)
        old_runs = _runs(old, length)
        unique = np.isin(runs, np.intersect1d(singles(runs), singles(old_runs), assume_unique=True))
        telling = surprise[length:] - surprise[:-length] > np.log(_LONG_ODDS * len(new) * len(old))
        starts = np.flatnonzero(unique & telling)
        match[starts] = by_key(runs[starts], old_runs)
    return match


def _runs(rows: Ints, length: int) -> Ints:
    """A hash of each run of this many rows."""
    runs = np.zeros(max(len(rows) - length + 1, 0), np.int64)
    for step in range(length):
        runs = mixed(runs, rows[step : step + len(runs)])
    return runs


def extended(match: Ints, releases: Ints, fits: Callable[[Ints], Bools]) -> Ints:
    """The match with the rows that follow or precede a matched one in both files, for as long as they fit.

    `releases` has the first release of each earlier row. Where that falls, the last file may have ended.
    """
    match = _each_once(match)
    rows = np.arange(len(match))
    for step in (1, -1):
        ahead = match[::step]
        last = _last(ahead >= 0)
        guess = ahead[last] + step * (rows - last)
        guess[(last < 0) | (guess < 0) | (guess >= len(releases))] = -1
        goes_on = (guess >= 0) & (releases[guess] >= releases[ahead[last]]) & fits(guess[::step])[::step]
        goes_on &= ~np.isin(guess, match)
        is_unbroken = _last(~goes_on & (ahead < 0)) < last
        match = _each_once(np.where(ahead >= 0, ahead, np.where(is_unbroken, guess, -1))[::step])
    return match


def with_gaps_filled(match: Ints, new: Ints, old: Ints, releases: Ints) -> Ints:
    """The match with equal baskets that lie near the same matched row, as between two cancelled orders."""
    match = match.copy()
    free = ~np.isin(np.arange(len(old)), match)
    claimed = np.where(free, -1, np.arange(len(old)))
    before, after = (_nearest(match, step) for step in (1, -1))
    old_before, old_after = (_nearest(claimed, step) for step in (1, -1))

    def pair(places: Ints, old_places: Ints, offered: Bools, step: int) -> None:
        # No basket is offered beside -1, so a row that is near nothing stays unmatched.
        wanted = mixed(places, new)[::step]
        rows = np.arange(len(old))[::step]
        pair_in_order(wanted, mixed(old_places, old)[::step], match[::step], (free & offered)[::step], rows)
        free[match[match >= 0]] = False

    pair(mixed(before, after), mixed(old_before, old_after), (old_before >= 0) & (old_after >= 0), 1)
    pair(before, old_before, (old_before >= 0) & (releases[old_before] == releases), 1)
    pair(after, old_after, (old_after >= 0) & (releases[old_after] == releases), -1)
    return match


def _nearest(match: Ints, step: int) -> Ints:
    """For each row, the match of the last matched row if that is near, or -1. A `step` of -1 looks ahead."""
    last = _last(match[::step] >= 0)
    is_near = (last >= 0) & (np.arange(len(match)) - last <= _NEAR)
    return np.where(is_near, match[::step][last], -1)[::step]


def _last(chosen: Bools) -> Ints:
    """For each row, the last chosen one up to it, or -1."""
    return np.maximum.accumulate(np.where(chosen, np.arange(len(chosen)), -1))


def _each_once(match: Ints) -> Ints:
    """Of the rows that claim one earlier row, the first keeps it."""
    return np.where(by_key(match, match) == np.arange(len(match)), match, -1)
