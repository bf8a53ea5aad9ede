"""What the texts of a column mean as numbers, and how a period of a column is named."""

import math
import re
from collections.abc import Sequence

import numpy as np

from ruleveil._utils.arrays import Floats
from ruleveil.core.dates import PERIODS

FILE = "(file)"
"""The name of the column that says which file of a folder a row is in."""

_AMOUNT = re.compile(r"(\(?)(-?)[^\w.,-]{0,2}(-?)(\d[\d.,' ]*|[.,]\d+)([eE][-+]?\d+)?[^\w.,-]{0,3}(-?)")
_DECIMAL_COMMA = re.compile(r",(\d{1,2}|\d{4,})\D*$|\.\d{3},")


def numbers(values: Sequence[str]) -> Floats:
    """NaN for what is not a number. Takes amounts as tills write them: `$1,200.50`, `3,50 €`, `(4.00)`."""
    point = "," if any(map(_DECIMAL_COMMA.search, values)) else "."
    return np.array([_number(value, point) for value in values], np.float64)


def _number(text: str, point: str) -> float:
    if not (match := _AMOUNT.fullmatch(text)):
        return math.nan
    bracket, minus, inner_minus, digits, exponent, last_minus = match.groups()
    whole, _, fraction = digits.partition(point)
    if not fraction.strip().isdigit() and fraction.strip():
        return math.nan
    size = float(re.sub(r"\D", "", whole) + "." + (fraction.strip() or "0") + (exponent or ""))
    return -size if bracket or minus or inner_minus or last_minus else size


def split_period(name: str, columns: Sequence[str]) -> tuple[str, str | None]:
    """`Date:week` is the week of the column `Date`, unless a column has that very name."""
    column, _, period = name.rpartition(":")
    return (column, period) if column and period in PERIODS and name not in columns else (name, None)


def underlying(names: Sequence[str], columns: Sequence[str]) -> list[str]:
    """The columns of the file that these names read, each once."""
    return list(dict.fromkeys(split_period(name, columns)[0] for name in names))
