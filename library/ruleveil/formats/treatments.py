"""What a treatment makes of a column's values: pseudonyms, coarser times or blanks."""

import hashlib
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import Literal

import numpy as np

from ruleveil._utils.arrays import Bools
from ruleveil.core.dates import HOUR, DateOrder, days, seconds_into_day
from ruleveil.formats import words
from ruleveil.formats.texts import Texts
from ruleveil.schemas.columns import Send, SentAs, Subject

CellKind = Literal["text", "date", "moment"]
"""What the new values of a column are, for a format that gives its cells a type."""

_ISO_DATE = r"\d{4}-\d\d-\d\d"
_ISO_MOMENT = rf"{_ISO_DATE} \d\d:\d\d:\d\d"

_PSEUDONYM_BYTES = 10
"""Among 100 million ids, two share a pseudonym with a chance of 4 in a billion."""
_PSEUDONYM = f"[a-z][0-9a-f]{{{2 * _PSEUDONYM_BYTES}}}"


@dataclass(frozen=True, eq=False)
class Treatment:
    send: Send
    subject: Subject | None = None
    """What its pseudonyms name."""
    key: bytes = field(default=b"", repr=False)
    """That of its pseudonyms."""
    blanked: Bools | None = None
    """By item, and last for a line without one: whether it is blank. None if all lines are treated alike."""
    because_of: str | None = None

    @property
    def blanks_all(self) -> bool:
        return self.send == "blank" and self.blanked is None

    def may_give(self, values: Texts) -> Bools:
        """Whether each value has the shape of a treated one."""
        if self.send == "pseudonym":
            return values.matches(_PSEUDONYM) | words.among(values, words.MISSING)
        hours = rf"|({_ISO_DATE} )?\d\d:00:00(\.000)?" if self.send == "hour" else ""
        return values.matches("" if self.send == "blank" else f"|{_ISO_DATE}{hours}")

    def described(self) -> SentAs:
        return SentAs(send=self.send, partly=self.blanked is not None, because_of=self.because_of)


def pseudonyms(ids: Texts, treatment: Treatment) -> Texts:
    """Keyed BLAKE2b, after a letter that keeps a reader from taking it for a number. A missing id stays."""
    keyed = hashlib.blake2b(key=treatment.key, digest_size=_PSEUDONYM_BYTES)
    digests = bytearray()
    for text in ids:
        digest = keyed.copy()  # Quicker than making one.
        digest.update(text.encode())
        digests += digest.digest()
    digits = Texts.cut(digests.hex().encode(), np.arange(len(ids) + 1) * 2 * _PSEUDONYM_BYTES)
    missing = np.flatnonzero(words.among(ids, words.MISSING))
    return digits.wrapped((treatment.subject or "x")[0]).put(missing, ids.take(missing))


def coarsened(times: Texts, step: Send, order: DateOrder | None) -> Texts:
    """The start of each value's hour, day or week, as ISO 8601 writes it. Blank for what is not a time."""
    codes, hours = times.rewritten(r":\d\d(:\d\d([.,]\d+)?)?", ":00").encoded()  # Far fewer than the times.
    values = list(hours)
    found = days(values, order)
    if step == "week":
        found = [day and day - timedelta(day.weekday()) for day in found]
    seconds = list(map(seconds_into_day, values)) if step == "hour" else []
    if all(each is None for each in seconds):
        return Texts.of(day.isoformat() if day else "" for day in found).take(codes)
    return Texts.of(map(_hour if any(found) else _hour_alone, found, seconds)).take(codes)


def kind_of(values: Texts) -> CellKind:
    if values.matches(f"({_ISO_DATE})?").all():
        return "date"
    return "moment" if values.matches(f"({_ISO_MOMENT}|{_ISO_DATE})?").all() else "text"


def _hour(day: date | None, seconds: int | None) -> str:
    return f"{day.isoformat()} {_hour_alone(day, seconds or 0)}" if day else ""


def _hour_alone(_: date | None, seconds: int | None) -> str:
    return "" if seconds is None else f"{seconds // HOUR:02}:00:00"
