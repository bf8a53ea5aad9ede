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


_AT_ONCE = (
    " for reading it in one piece; `sanitize` with the default hider, `audit` and `mine` work on a larger "
    "CSV or Parquet file in parts"
)
BYTES = Limit(2 << 30, "bytes", _AT_ONCE)
TEXT = Limit(2 << 30, "bytes of text once its repeats are spelled out", _AT_ONCE)
LINE = Limit(4 << 20, "bytes")
ROWS = Limit(50_000_000, "rows", _AT_ONCE)
COLUMNS = Limit(100_000, "columns")
CELLS = Limit(250_000_000, "cells", _AT_ONCE)
ITEMS = Limit(1_000_000, "distinct items")
PARTS = Limit(800, "parts")  # each is an open file while the input is cut

SAFE_CELLS = 14_000_000
"""What a job can hold in 2 GB: two million order lines of seven columns."""
PART_CELLS = SAFE_CELLS


def part_cells() -> int:
    given = os.environ.get("RULEVEIL_PART_CELLS") or str(PART_CELLS)
    if not given.isdecimal() or not int(given):
        raise InvalidSpec(f"RULEVEIL_PART_CELLS must be a whole number above 0, not {given!r}")
    return int(given)


def unpacked(size: int) -> Limit:
    """What `size` compressed bytes may grow to. Even a sparse one-hot table shrinks less than 300-fold."""
    return Limit(max(128 << 20, 300 * size), "bytes when decompressed")
