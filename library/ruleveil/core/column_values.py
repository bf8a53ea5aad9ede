"""What the texts of a column mean as numbers and as dates."""

import math
import re
from collections.abc import Sequence
from datetime import date

import numpy as np
from dateutil.parser import parse

from ruleveil._utils.arrays import Floats

FILE = "(file)"
"""The name of the column that says which file of a folder a row is in."""
PERIODS = {"day": "%Y-%m-%d", "week": "%G-W%V", "month": "%Y-%m", "year": "%Y"}

_AMOUNT = re.compile(r"(\(?)(-?)[^\w.,-]{0,2}(-?)(\d[\d.,' ]*|[.,]\d+)([eE][-+]?\d+)?[^\w.,-]{0,3}(-?)")
_DECIMAL_COMMA = re.compile(r",(\d{1,2}|\d{4,})\D*$|\.\d{3},")
_MONTH_NAME = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = re.compile(
    r"(?:(?:19|20)\d\d(?:[-/.]\d\d?[-/.]\d\d?|[01]\d[0-3]\d)"
    r"|(?P<first>\d\d?)[-/.](?P<second>\d\d?)[-/.](?:\d\d)?\d\d"
    rf"|\d\d?[- ]{_MONTH_NAME}[- ,]+(?:\d\d)?\d\d|{_MONTH_NAME} \d\d?,? \d{{4}})(?=$|[ T,])",
    re.IGNORECASE,
)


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


def periods(values: Sequence[str], period: str) -> list[str]:
    """The day, week, month or year of each value, or `""` for one that is not a date.

    If the column does not settle whether 01/02 is in January or February, each date stands for itself.
    What holds for every day then holds for the periods of both readings.
    """
    hours = [value[: value.find(":") + 1 or None] for value in values]  # Far fewer than the moments.
    matches = {hour: _DAY.match(hour) for hour in set(hours)}
    days = {match[0]: match for match in matches.values() if match}
    numeric = [match for match in days.values() if match["first"]]
    day_first = any(int(match["first"]) > 12 for match in numeric)
    is_settled = day_first != any(int(match["second"]) > 12 for match in numeric)
    names = {}
    for text, match in days.items():
        if day := _parsed(text, day_first=day_first and bool(match["first"])):
            names[text] = day.strftime(PERIODS[period]) if is_settled or not match["first"] else text
    by_hour = {hour: names.get(match[0], "") if match else "" for hour, match in matches.items()}
    return list(map(by_hour.__getitem__, hours))


def _parsed(text: str, *, day_first: bool) -> date | None:
    try:
        return parse(text, dayfirst=day_first).date()
    except ValueError:
        return None


def split_period(name: str, columns: Sequence[str]) -> tuple[str, str | None]:
    """`Date:week` is the week of the column `Date`, unless a column has that very name."""
    column, _, period = name.rpartition(":")
    return (column, period) if column and period in PERIODS and name not in columns else (name, None)


def underlying(names: Sequence[str], columns: Sequence[str]) -> list[str]:
    """The columns of the file that these names read, each once."""
    return list(dict.fromkeys(split_period(name, columns)[0] for name in names))
