"""Detectors of the one-hot layout."""

import numpy as np

from ruleveil.formats import words
from ruleveil.formats.detection.cells import ENOUGH_ROWS, MOST, NEARLY_ALL, SOME
from ruleveil.formats.detection.evidence import Evidence, row_readings
from ruleveil.formats.detection.sample import Columns, Sample

_ZEROS = {"", "0", "0.0", "false", "no"}
_SIGN = "each column is an item, present where it says yes or is above zero"


def flag_columns(sample: Sample) -> list[Evidence]:
    """Titled columns of yes and no, or of quantities with many zeros."""
    sides, flags = _sides(sample), _flags(sample)
    amounts = sample.numeric - flags - sides
    texts, counted = sample.free - sides - flags - amounts, sorted((flags | amounts) & sample.used - sides)
    names_items = sample.item | sample.called(words.ITEM_COLUMN, words.SLOT) - flags
    if names_items or not sample.among([*words.OPPOSITES, "0"])[:, counted].any():
        return []
    only_flags = not amounts and len(texts) <= (1 - NEARLY_ALL) * len(flags)
    is_sparse = len(counted) > max(1, len(texts)) and sample.among(_ZEROS)[:, counted].mean() > SOME
    is_pivot = bool(sample.called(words.SUM_COLUMN)) and not texts
    sign = _SIGN + _first_stranger(sample, sorted(texts | amounts))
    found = row_readings(sample, "onehot", sides | texts, sign, is_clear=only_flags or is_pivot)
    return found if only_flags or is_sparse else []


def flag_matrix(sample: Sample) -> list[Evidence]:
    """Rows of one length that repeat 0 and 1, with no header to name the items."""
    sides = _sides(sample)
    rest = sample.free - sides
    fits = sample.n > 1 and sample.is_even and rest <= _flags(sample) and sample.share_repeating(rest) > MOST
    return row_readings(sample, "onehot", sides, _SIGN, is_clear=False) if fits else []


def given_flags(sample: Sample) -> list[Evidence]:
    return row_readings(sample, "onehot", _sides(sample), _SIGN, is_clear=True)


def _first_stranger(sample: Sample, columns: list[int]) -> str:
    """A single spoiled cell may be all that raises the question."""
    for row, place in np.argwhere(~sample.among(words.FLAGS)[:, columns])[:1]:
        cell, name = sample.values[sample.codes[row, columns[place]]], sample.frame.names[columns[place]]
        return f"; but line {sample.lines[row]} has {cell[:60]!r} in the column {name!r}"
    return ""


def _flags(sample: Sample) -> Columns:
    return sample.where(sample.among(words.FLAGS).all(axis=0))


def _sides(sample: Sample) -> Columns:
    """In a short file, a first column of numbers that all differ may still be quantities."""
    row_names = sample.first - (sample.numeric & sample.where(sample.distinct < ENOUGH_ROWS))
    unique = set(filter(sample.is_unique, sample.ids | row_names - _flags(sample)))
    return sample.described - _flags(sample) | unique
