"""Columns that look like the names, emails, phone numbers or addresses of people."""

import numpy as np

from ruleveil.formats import words
from ruleveil.formats.lines import Cells
from ruleveil.formats.roles import titles

_EMAIL = r".*[^@\s]@[^@\s]+\.\pL+.*"
_PHONE = r"'?(\+\d[\d ()./-]{7,}|\(?\d{2,5}\)?[ ./-]\d{3,4}[ ./-]?\d{3,6}|0\d{9,10})"
_STREET = (
    r"(?i).*\d.*\b(street|st|road|rd|avenue|ave|lane|ln|drive|dr|way|court|close|place|boulevard|blvd|rue)\b.*"
    r"|.*(straße|strasse|str\.|weg|gasse|straat|gatan|calle|via) .*\d.*"
)
_NAME = r"\p{Lu}[\pL'’.-]*\p{Ll}[\pL'’.-]*,?( \pL[\pL'’.-]*){0,2} \p{Lu}[\pL'’.-]+"  # noqa: RUF001
_MANY = 20
"""Fewer names than this may be those of stores or carriers."""


def is_personal(name: str, cells: Cells, *, is_of_orders: bool) -> bool:
    values = cells.values.take(np.flatnonzero(~words.among(cells.values, words.MISSING)))
    if not len(values):
        return False
    if words.is_called(name, titles.PERSON) and len(values) > 2:  # Not `Accepts email`.
        return True
    if (
        values.matches(_EMAIL).mean() >= 0.2
        or max(values.matches(kind).mean() for kind in (_PHONE, _STREET)) >= 0.6
    ):
        return True
    may_be_names = len(values) >= _MANY or words.is_called(name, titles.CUSTOMER)
    return is_of_orders and may_be_names and bool(values.matches(_NAME).mean() >= 0.8)
