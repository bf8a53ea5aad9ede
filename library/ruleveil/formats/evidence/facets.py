"""The numbers by which a recipient could compare the values of a column."""

import re

import numpy as np

from ruleveil._utils.arrays import Floats, Ints, numbered, pack, run_starts, unpack
from ruleveil.core.dates import days
from ruleveil.formats.lines import Cells

_NUMBER = re.compile(r"\d{1,15}(?:\.\d+)?")
_TRIED = 20
_LEAST_REPEATS = 5
_UNTIDY = 0.1
"""The share of chance's disagreements that a column may have, and still follow another."""


def figures(cells: Cells) -> Floats:
    """By entry: its amount, its day, or the first number in a text such as `120 g`. NaN if it has none."""
    if cells.holds_numbers:
        return cells.numbers
    values = list(cells.values)
    if any(days(values[:_TRIED])):
        return np.array([day.toordinal() if day else np.nan for day in days(values)])[cells.codes]
    if len({_NUMBER.sub("0", value) for value in values}) > _TRIED:  # The digits of a code mean nothing.
        return np.full(len(cells), np.nan)
    found = map(_NUMBER.search, values)
    return np.array([float(number[0]) if number else np.nan for number in found])[cells.codes]


def ranks(numbers: Floats) -> Floats:
    """From 0 to 1. Equal numbers share their mean rank, and NaN stays."""
    known = np.isfinite(numbers)
    _, which, counts = np.unique(numbers[known], return_inverse=True, return_counts=True)
    found = np.full(len(numbers), np.nan)
    found[known] = (np.cumsum(counts) - counts / 2)[which] / max(len(which), 1)
    return found


def commonest_by(codes: Ints, groups: Ints) -> Ints:
    """For each entry, the code that most entries of its group have."""
    groups = numbered(groups - groups.min(initial=0))
    pairs, counts = np.unique(pack(groups, codes), return_counts=True)
    owners, held = unpack(pairs)
    order = np.lexsort([-counts, owners])
    return held[order][run_starts(owners[order])][groups]


def highest_by(numbers: Floats, groups: Ints) -> Floats:
    """For each entry, the highest number of its group, as a product's list price is of its prices."""
    groups = groups - groups.min(initial=0)
    highest = np.full(int(groups.max(initial=0)) + 1, -np.inf)
    np.fmax.at(highest, groups, numbers)
    return highest[groups]


def misfits(codes: Ints, groups: Ints) -> float:
    """How often an entry differs from the commonest of its group, as a share of how often chance would."""
    repeats = len(groups) - len(np.unique(groups))
    if repeats < _LEAST_REPEATS:
        return 1.0
    shuffled = np.random.default_rng(0).permutation(codes)
    own, by_chance = (np.count_nonzero(each != commonest_by(each, groups)) for each in (codes, shuffled))
    return own / by_chance if by_chance >= _LEAST_REPEATS else 1.0


def is_determined(codes: Ints, by: Ints, untidy: float = _UNTIDY) -> bool:
    """Whether the entries that agree in `by` agree in their codes, and enough of them to be sure."""
    return misfits(codes, by) <= untidy
