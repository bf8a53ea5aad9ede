"""The largest files that are read. Each limit lies well above real use."""

import os
from dataclasses import dataclass

from ruleveil.errors import InvalidSpec, LimitExceeded


@dataclass
class Limit:
    most: int
    unit: str
    advice: str = ""

    def check(self, amount: int, subject: str = "the file") -> None:
        if amount > self.most:
            message = f"{subject} has more than {self.most:,} {self.unit}, which is the limit"
            raise LimitExceeded(message + self.advice)


LINE = Limit(4 << 20, "bytes")
COLUMNS = Limit(100_000, "columns")
ITEMS = Limit(1_000_000, "distinct items")

_LESS = "; leave out columns that are not needed, or release it in several periods"
ROWS = Limit(2_000_000_000, "rows", _LESS)
ALL_CELLS = Limit(11_200_000_000, "cells", _LESS)
ALL_TEXT = Limit(180_000_000_000, "bytes of text once its repeats are spelled out", _LESS)
SPELLINGS = Limit(2_000_000_000, "different cells", _LESS)

# These hold for the containers that cannot be read in parts.
AS_LINES = "; save it as CSV or Parquet, with a row for each order line"
BYTES = Limit(2 << 30, "bytes", AS_LINES)
TEXT = Limit(2 << 30, "bytes of text once its repeats are spelled out", AS_LINES)
CELLS = Limit(250_000_000, "cells", AS_LINES)

PART_CELLS = 14_000_000
"""What one task reads: two million order lines of seven columns."""
MOST_PARTS = 800


def part_cells() -> int:
    given = os.environ.get("RULEVEIL_PART_CELLS") or str(PART_CELLS)
    if not given.isdecimal() or not int(given):
        raise InvalidSpec(f"RULEVEIL_PART_CELLS must be a whole number above 0, not {given!r}")
    return int(given)


def unpacked(size: int) -> Limit:
    """What `size` compressed bytes may grow to. Even a sparse one-hot table shrinks less than 300-fold."""
    return Limit(max(128 << 20, 300 * size), "bytes when decompressed")
