"""Finds the slices that may be large enough to check, without listing a column's millions of values."""

from collections import Counter
from zlib import crc32

import numpy as np

from ruleveil._utils.arrays import Ints
from ruleveil.core.parts import Part, Parts
from ruleveil.views.definition import View

_FEWEST_BUCKETS, _ROWS_A_BUCKET = 1 << 12, 16


def possible_slices(file: Parts, view: View) -> tuple[str, ...]:
    """Every slice that reaches the view's floor, and perhaps a few more."""
    if not (view.spec and view.spec.slice_by):
        return ("",)
    # A power of two, so that a few rows more or less do not change the question.
    count = max(_FEWEST_BUCKETS, 1 << (file.n // _ROWS_A_BUCKET).bit_length())
    full = np.flatnonzero(file.total(_bucket_sizes, view, count) >= view.spec.min_transactions)
    return tuple(sorted(file.total(_values_in, view, count, tuple(full.tolist())))) if len(full) else ()


def _buckets(part: Part, name: str, count: int) -> tuple[Ints, Ints]:
    """By value of the column, its bucket; and by entry, its value."""
    column = part.rows.column(name)
    return np.array([crc32(text.encode()) for text in column.values], np.int64) % count, column.codes


def _bucket_sizes(part: Part, view: View, count: int) -> Ints:
    """Each run of entries that share a row, a slice and a group counts, so no basket is missed."""
    assert view.spec
    assert view.spec.slice_by
    buckets, codes = part.derived(_buckets, view.spec.slice_by, count)
    keys = [part.rows.entry_rows, codes, *(part.rows.column(name).codes for name in view.spec.group_by)]
    is_first = np.any([np.diff(key, prepend=-1) != 0 for key in keys], axis=0)
    return np.bincount(buckets[codes[is_first]], minlength=count).astype(np.int32)


def _values_in(part: Part, view: View, count: int, wanted: tuple[int, ...]) -> Counter[str]:
    assert view.spec
    assert view.spec.slice_by
    values = part.rows.column(view.spec.slice_by).values
    buckets, _ = part.derived(_buckets, view.spec.slice_by, count)
    return Counter(values[code] for code in np.flatnonzero(np.isin(buckets, wanted)).tolist())
