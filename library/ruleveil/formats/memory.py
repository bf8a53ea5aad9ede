"""How much memory an input takes, so that what cannot fit is cut into parts, or refused before the work."""

import os
from dataclasses import dataclass

from ruleveil.errors import LimitExceeded

_JOB_MEGABYTES = 8192


@dataclass(frozen=True)
class Size:
    """Counted, or estimated."""

    rows: float
    cells: float
    items: float = 0
    packed_items: float = 0
    """Those that share a cell, and are spelled out one by one."""
    records: float = 0
    """Line items in JSON or Parquet, each of which is parsed by itself."""
    distinct_text: float = 0
    """In bytes."""

    @property
    def to_read(self) -> float:
        """In bytes, and rather too few than too many."""
        spelled = 40 * self.packed_items + 100 * self.records + 3 * self.distinct_text
        return 45 * self.rows + 10 * self.cells + 32 * self.items + spelled

    def to_sanitize(self, kept_columns: int) -> float:
        """In bytes. The input and the output are both held."""
        return max(2 * self.to_read, 90 * self.items, (350 + 170 * kept_columns) * self.rows)

    @property
    def in_cells(self) -> float:
        """How many cells of order lines cost a job as much."""
        return max(self.cells, 5 * self.rows, 2 * self.items, 5 * self.records) + self.distinct_text / 10


def job_megabytes() -> int:
    """The service's cap on a job raises the limit, and is enforced by the service."""
    given = os.environ.get("RULEVEIL_JOB_MEMORY_MB", "")
    return max(_JOB_MEGABYTES, int(given) if given.isdecimal() else 0)


def check_memory(needed: float, task: str, *, can_be_cut: bool) -> None:
    if needed > job_megabytes() << 20:
        advice = "" if can_be_cut else "save it as CSV or Parquet, with a row for each order line: then "
        raise LimitExceeded(
            f"{task} in one piece would take about {needed / 2**30:,.0f} GB of memory, and the limit is "
            f"{job_megabytes() / 2**10:,.0f} GB (RULEVEIL_JOB_MEMORY_MB); {advice}`sanitize` with the "
            "default hider, `audit` and `mine` work in parts, if they are given the file itself"
        )
