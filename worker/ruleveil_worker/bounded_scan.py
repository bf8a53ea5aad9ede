"""Refuses to read a large dataset whole, where the job would only run out of memory later."""

from collections.abc import Mapping
from pathlib import Path

from ruleveil.errors import LimitExceeded
from ruleveil.formats import Dataset, Scan, limits
from ruleveil.schemas.read_options import ReadOptions
from ruleveil_store.settings import Settings

_MB_A_PART = 450
"""About the least that a job needs for a part of the default size."""


class BoundedScan(Scan):
    def __init__(self, files: Mapping[str, Path], options: ReadOptions, settings: Settings) -> None:
        self._settings = settings
        super().__init__(files, options, owner=None)

    def whole(self) -> Dataset:
        check_fits(self.part_count, self._settings)
        return super().whole()


def check_fits(parts: int, settings: Settings) -> None:
    needed = _MB_A_PART * parts * limits.part_cells() / limits.SAFE_CELLS
    if parts > 1 and needed > settings.job_memory_mb:
        raise LimitExceeded(
            f"this job needs the whole dataset in memory, about {needed:,.0f} MB, and may use "
            f"{settings.job_memory_mb:,} MB. `sanitize` with the default hider, `audit`, `mine` and `count` "
            "work in parts. Otherwise use a sample, or ask the operator to raise RULEVEIL_JOB_MEMORY_MB"
        )
