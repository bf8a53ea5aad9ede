"""What the texts of a column mean as dates."""

import re
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from datetime import date, timedelta
from typing import Literal, get_args

from dateutil.parser import parse

DateOrder = Literal["dmy", "mdy", "ymd"]
"""The order of day, month and year in a date such as `05/03/24`."""

PERIODS = {"day": "%Y-%m-%d", "week": "%G-W%V", "month": "%Y-%m", "year": "%Y"}
HOUR = 3600
DAY = 24 * HOUR

_TIME = re.compile(r"(?i)(?<![\d:+])(\d\d?):(\d\d)(?::(\d\d))?[\d.,]*\s?(?:([ap])\.?m)?")
_CLOCK = re.compile(r"(?i)(T|\b)\d\d?:[\d:.,]*( ?[ap]m)?( ?(z|utc|gmt|[a-z]{1,3}[sd]?t|[-+]\d\d:?\d\d))*")
_SHORT = re.compile(r"(?i)(?:[a-z]+\W+)?(\d\d?)[-/.](\d\d?)[-/.]((?:\d\d)?\d\d)")
_YEAR_FIRST = r"([a-z]+\W+)?(19|20)\d\d([-/.]\d\d?[-/.]\d\d?|[01]\d[0-3]\d)"
_NAMED_MONTH = r"(?=.*(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec))\D*\d+\D+\d+\D*"
_PLAIN = re.compile(rf"(?i){_YEAR_FIRST}|{_NAMED_MONTH}")
_COMPACT = re.compile(r"((?:19|20)\d\d[01]\d[0-3]\d)[T _]?[0-2]\d[0-5]\d(?:[0-5]\d)?")
_COUNT = re.compile(r"(\d{5}|\d{9,10}|\d{12,13})(?:[.,]\d+)?")
_UNIX, _SPREADSHEETS = date(1970, 1, 1), date(1899, 12, 30)
_FIRST_FEW = 200
_YEARS = range(1990, 2051)
"""In which a bare number is taken for a date."""


def days(values: Sequence[str], order: DateOrder | None = None) -> list[date | None]:
    """The day of each value, or None for one that is not a date. By default, in the first order that fits."""
    texts = _day_texts(values)
    distinct = set(texts)
    order = order or _fitting_orders(distinct)[0]
    by_text = {text: _parsed(text, order) for text in distinct}
    return list(map(by_text.__getitem__, texts))


def periods(values: Sequence[str], period: str, order: DateOrder | None = None) -> list[str]:
    """The day, week, month or year of each value, or `""` for one that is not a date."""
    found = days(values, order)
    names = {day: day.strftime(PERIODS[period]) if day else "" for day in set(found)}
    return list(map(names.__getitem__, found))


def seconds_into_day(value: str) -> int | None:
    """The time of day that a value holds, as its clock shows it, or None if it holds none."""
    if _COMPACT.fullmatch(value):
        digits = value[8:].lstrip("T _").ljust(6, "0")
        return int(digits[:2]) * HOUR + int(digits[2:4]) * 60 + int(digits[4:])
    if count := _COUNT.fullmatch(value):
        digits = count[1]
        if len(digits) > 5:
            return int(digits) // (1 if len(digits) <= 10 else 1000) % DAY
        return min(round(float(value.replace(",", ".")) % 1 * DAY), DAY - 1) if digits != value else None
    if not (clock := _TIME.search(value)) or int(clock[1]) > 23:
        return None
    hour = int(clock[1]) % 12 + 12 * (clock[4].lower() == "p") if clock[4] else int(clock[1])
    return hour * HOUR + int(clock[2]) * 60 + int(clock[3] or 0)


def date_orders(values: Sequence[str]) -> list[DateOrder]:
    """The orders in which the values can be read, or none if it makes no difference."""
    short = {text for text in set(_day_texts(values)) if _SHORT.fullmatch(text)}
    return _fitting_orders(short) if short else []


def is_ambiguous(values: Sequence[str], order: DateOrder | None) -> bool:
    """Whether the dates can be read in several orders, and none is given."""
    # The first few settle most columns, and are much quicker.
    return not order and all(len(date_orders(each)) > 1 for each in (values[:_FIRST_FEW], values))


def are_counted(values: Iterable[str]) -> bool:
    """Whether the values count days or seconds, which an id may seem to do as well."""
    return all(_COUNT.fullmatch(value) and not _COMPACT.fullmatch(value) for value in values if value)


def _fitting_orders(texts: Collection[str]) -> list[DateOrder]:
    """Those that read the most dates. The year comes first only if that puts them into fewer years."""
    short = [text for text in texts if _SHORT.fullmatch(text)]
    read = {order: [day for text in short if (day := _parsed(text, order))] for order in get_args(DateOrder)}
    most = max(map(len, read.values()))
    years = {order: len({day.year for day in found}) for order, found in read.items() if len(found) == most}
    year_last = [order for order in years if order != "ymd"]
    if year_last and years.get("ymd", most) >= years[year_last[0]]:
        return year_last
    return ["ymd"]


def _day_texts(values: Sequence[str]) -> list[str]:
    """The part of each value that names its day."""
    hours = [value[: value.find(":") + 1 or None] for value in values]  # Far fewer than the moments.
    by_hour = {hour: _day_text(hour) for hour in set(hours)}
    return [by_hour[hour] or _day_text(value) for hour, value in zip(hours, values, strict=True)]


def _day_text(value: str) -> str:
    if compact := _COMPACT.fullmatch(value):
        return compact[1]
    if count := _COUNT.fullmatch(value):
        return _counted_day(count[1])
    text = _CLOCK.sub("", value).strip(" ,")
    return text if _SHORT.fullmatch(text) or _PLAIN.fullmatch(text) else ""


def _counted_day(digits: str) -> str:
    """Five digits count days, as spreadsheets do. More count seconds or milliseconds, as Unix does."""
    if len(digits) == 5:
        day = _SPREADSHEETS + timedelta(int(digits))
    else:
        day = _UNIX + timedelta(int(digits) // (DAY if len(digits) <= 10 else 1000 * DAY))
    return day.isoformat() if day.year in _YEARS else ""


def _parsed(text: str, order: DateOrder) -> date | None:
    short = _SHORT.fullmatch(text)
    with suppress(ValueError, OverflowError):
        if not short:
            return parse(text).date() if text else None
        day = parse(text, dayfirst=order == "dmy", yearfirst=order == "ymd").date()
        parts = dict(zip(order, map(int, short.groups()), strict=True))
        if (day.day, day.month) == (parts["d"], parts["m"]):  # Else dateutil has tried another order.
            return day
    return None
