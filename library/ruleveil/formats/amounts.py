"""Numbers as shops write them: `1,234.50`, `12,5` or `-£3.00`."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ruleveil._utils.arrays import Floats
from ruleveil.formats.texts import Texts

_CURRENCY = r"(?:[A-Z]{0,2}\p{Sc}|[A-Z]{3}\pZ|kr\.?|zł|Kč|Ft|Fr\.)"
_BEFORE = rf"[-+(]?(?:{_CURRENCY}\pZ?-?)?"
_DIGITS = r"(?:\d+|\d{1,3}(?:[.,'\pZ]\d{3})+)(?:[.,]\d+)?"
_AFTER = rf"(?:\pZ?(?:{_CURRENCY}|[A-Z]{{3}}|%))?\)?"
_TERSE = r"[-+]?([.,]\d+|\d+([.,]\d+)?[eE][-+]?\d\d?)"
_SAMPLE = 2000


@dataclass(frozen=True, eq=False)
class Notation:
    """How one column writes its amounts."""

    sample: Texts
    point: str

    @staticmethod
    def of(values: Texts, *, decimal_comma: bool) -> "Notation":
        """`decimal_comma` settles a column that has nothing clearer than `1,234`."""
        amounts = np.flatnonzero(values.matches(_BEFORE + _DIGITS + _AFTER))
        sample = values.take(amounts[:_SAMPLE])
        commas, points = (
            sample.matches(rf".*\d[{mark}](\d\d?|\d{{4,}})\D*|\D*0[{mark}].*").sum() for mark in ",."
        )
        return Notation(sample, "," if commas > points or (commas == points and decimal_comma) else ".")

    def read(self, values: Texts) -> Floats:
        """NaN for what is not an amount."""
        values = values.normalized()
        digits = _digits(values).without(rf"[^\d{self.point}]").replace(",", ".")
        found = np.flatnonzero(
            values.matches(f"{_BEFORE}{_DIGITS}{_AFTER}-?") & digits.matches(r"\d+(\.\d+)?")
        )
        numbers = np.full(len(values), np.nan)
        numbers[found] = digits.take(found).floats()
        numbers[values.matches(r"\D*[-(].*|.*-")] *= -1
        terse = np.flatnonzero(values.matches(_TERSE))
        numbers[terse] = values.take(terse).replace(",", ".").floats()
        return numbers

    @cached_property
    def decimals(self) -> tuple[int, int]:
        """The fewest and the most."""
        counts = [len(text.partition(self.point)[2]) for text in _digits(self.sample)]
        return min(counts, default=0), max(counts, default=0)

    def write(self, numbers: Floats, models: Texts) -> Texts:
        """Each number in full, with the currency of its model."""
        sizes, which = np.unique(np.abs(numbers), return_inverse=True)
        marks = re.findall(rf"[^\d{self.point}]", _digits(self.sample).whole())
        punctuation = str.maketrans({",": marks[0] if marks else "", ".": self.point})
        digits = Texts.of(self._padded(size).translate(punctuation) for size in sizes.tolist()).take(which)
        before, after = models.without(r"\d.*|[-+(]"), models.without(r".*\d|\)")
        negative = np.flatnonzero(numbers < 0)
        if self.sample.starts_with("(").any():
            before = before.put(negative, before.take(negative).wrapped("("))
            after = after.put(negative, after.take(negative).wrapped("", ")"))
        else:
            sign = ("", "-") if self.sample.matches(r"\D+-.*").any() else ("-", "")
            before = before.put(negative, before.take(negative).wrapped(*sign))
        return Texts.zipped([before, digits, after])

    def _padded(self, size: float) -> str:
        shortest = f"{size:,}"
        whole, _, fraction = (f"{size:,.12f}" if "e" in shortest else shortest).partition(".")
        return f"{whole}.{fraction.rstrip('0').ljust(self.decimals[0], '0')}".removesuffix(".")


def _digits(values: Texts) -> Texts:
    return values.without(r"^\D+|\D+$")
