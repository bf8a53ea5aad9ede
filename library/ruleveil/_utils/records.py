"""Structured arrays, in which kernels keep their state."""

from typing import Any

import numpy as np

Records = Any
"""A structured array. Kernels read its fields as attributes, which numpy's types cannot express."""


def record_type(**fields: type) -> np.dtype[np.void]:
    return np.dtype(list(fields.items()), align=True)


def records(dtype: np.dtype[np.void], length: int, **columns: Any) -> Records:
    table = np.zeros(length, dtype)
    for name, column in columns.items():
        table[name] = column
    return table
