"""What a command can ask of any backend."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Protocol

from ruleveil.catalogue.hider import HiderInfo
from ruleveil.operations.registry import Operation, ResultT, SpecT
from ruleveil.schemas.read_options import ReadOptions, Summary

if TYPE_CHECKING:
    from ruleveil.client import Job
    from ruleveil.operations.result import Result


@dataclass(frozen=True)
class Finished(Generic[ResultT]):
    """An operation that has succeeded."""

    result: ResultT
    """Its report, or its rules. Read the rules before the file is closed: a service then erases them."""
    local_release: "Result | None" = None
    """Of a copy that was sanitized in this process. It gives the ledger for a later release."""
    kept_job: "Job | None" = None
    """The job, if a service keeps it."""


class OpenedFile(Protocol):
    """A file that has been read."""

    @property
    def summary(self) -> Summary: ...

    def run(
        self, operation: Operation[SpecT, ResultT], spec: SpecT, output: Path | None = None
    ) -> Finished[ResultT]:
        """An operation that leaves an output writes it to `output`."""


class Backend(Protocol):
    keeps_ledgers: bool
    """Whether it stores the ledgers of releases itself, so that none is written beside a report."""

    def hiders(self) -> list[HiderInfo]: ...

    def policy(self) -> dict[str, Any]:
        """The saved spec that --policy names; without one, no fields."""

    def opened(
        self, file: Path, reading: ReadOptions, *, keep: bool = False
    ) -> AbstractContextManager[OpenedFile]:
        """Shows progress while the block lasts. With `keep`, a service retains what the block made."""
