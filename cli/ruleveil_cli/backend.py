"""Where a command's work is done: in its own process or, with --url, by a service."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, Protocol

from ruleveil.catalogue.hider import HiderInfo
from ruleveil.schemas.compare import CompareSpec, Comparison
from ruleveil.schemas.preview import Preview
from ruleveil.schemas.read_options import ReadOptions, Summary
from ruleveil.schemas.report import Audit, Report
from ruleveil.schemas.rule import Rule
from ruleveil.schemas.spec import MineSpec, PreviewSpec, SanitizeSpec


class Mined(Protocol):
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Rule]: ...
    def write_csv(self, path: Path) -> None: ...


class Released(Protocol):
    @property
    def report(self) -> Report: ...

    def record(self, report: Path | None) -> str:
        """Save the report, if one is wanted, with whatever a later release needs. Says what is where."""


class Data(Protocol):
    """A file that has been read."""

    @property
    def summary(self) -> Summary: ...
    def mine(self, spec: MineSpec) -> Mined: ...
    def preview(self, spec: PreviewSpec) -> Preview: ...
    def audit(self, spec: SanitizeSpec) -> Audit: ...
    def compare(self, spec: CompareSpec) -> Comparison: ...
    def sanitize(self, spec: SanitizeSpec, output: Path) -> Released: ...


class Backend(Protocol):
    keeps_ledgers: bool
    """Whether it holds the records of releases itself, so that none lies beside a report."""

    def hiders(self) -> list[HiderInfo]: ...

    def policy(self) -> dict[str, Any]:
        """The saved spec that --policy names; without one, no fields."""

    def opened(self, file: Path, reading: ReadOptions, *, keep: bool = False) -> AbstractContextManager[Data]:
        """Shows progress while the block lasts. With `keep`, a service retains what the block made."""
