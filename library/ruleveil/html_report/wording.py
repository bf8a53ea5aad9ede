"""Numbers and names, for a reader who does not mine data."""

from collections.abc import Mapping
from datetime import UTC, datetime
from decimal import ROUND_HALF_UP, Context

from pydantic import TypeAdapter

from ruleveil.core.names import enumerated
from ruleveil.schemas.views import Conditions, as_tests


def percent(share: float) -> str:
    """Three digits, rounded as the console rounds them, and never up to the whole."""
    digits = Context(prec=3, rounding=ROUND_HALF_UP).create_decimal(str(share))
    text = f"{digits.scaleb(2).normalize():f}"
    return "99.9+%" if text == "100" and share < 1 else f"{text}%"


def plural(count: float, noun: str) -> str:
    return f"{amount(count)} {noun}{'' if count == 1 else 's'}"


def amount(value: float) -> str:
    """Lines, units or money. The file does not say its currency."""
    return _signed(f"{value:z,.2f}".removesuffix(".00"))


def score(link: float) -> str:
    return _signed(f"{link:z,.1f}")


def _signed(number: str) -> str:
    return number.replace("-", "\N{MINUS SIGN}")


def ordinal(rank: int) -> str:
    ending = "th" if rank % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(rank % 10, "th")
    return f"{rank:,}{ending}"


def moment(when: datetime) -> str:
    when = when.astimezone(UTC)
    return f"{when.day} {when:%b %Y, %H:%M} UTC"


def group(column: str) -> str:
    """An entry of `totals_by`, such as "month of Date"."""
    name, _, period = column.rpartition(":")
    return f"{period} of {name}" if name and period in ("day", "week", "month", "year") else column


def selector(items: str | Mapping[str, str]) -> str:
    if isinstance(items, str):
        return items
    return "those whose " + enumerated(f"{column} matches {glob}" for column, glob in items.items())


def chosen_rows(conditions: object) -> str:
    """A spec's `rows`, such as "those whose Store is North or South"."""
    tests = as_tests(TypeAdapter(Conditions).validate_python(conditions))
    return "those whose " + enumerated(f"{column} is {test}" for column, test in tests.items())
