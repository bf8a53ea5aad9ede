"""Refuses, before the work, an input that this machine has no room for."""

import os
import shutil
import tempfile

from ruleveil.errors import LimitExceeded
from ruleveil.formats import limits

_JOB_MEGABYTES = 8192
_BYTES_A_CELL = 32
"""About what the arrays of a job that sanitizes take."""


def check_room(cells: float) -> None:
    """Arrays that do not fit in memory go to the temporary folder, so that must have the room."""
    limits.ALL_CELLS.check(int(cells))
    needed = _BYTES_A_CELL * cells
    if needed > _job_bytes() and needed > (free := shutil.disk_usage(tempfile.gettempdir()).free):
        raise LimitExceeded(
            f"working on the file takes about {needed / 2**30:,.0f} GB of temporary space, and "
            f"{free / 2**30:,.0f} GB is free; leave out columns that are not needed, or make room"
        )


def check_memory(needed: float) -> None:
    """For a container whose parser keeps the whole file in memory."""
    if needed > _job_bytes():
        raise LimitExceeded(
            f"reading the file would take about {needed / 2**30:,.0f} GB of memory, and the limit is "
            f"{_job_bytes() / 2**30:,.0f} GB (RULEVEIL_JOB_MEMORY_MB){limits.AS_LINES}"
        )


def _job_bytes() -> int:
    """The service's cap on a job raises the limit, and is enforced by the service."""
    given = os.environ.get("RULEVEIL_JOB_MEMORY_MB", "")
    return max(_JOB_MEGABYTES, int(given) if given.isdecimal() else 0) << 20
