"""What a command can ask of any backend."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Protocol

from ruleveil.catalogue.hider import HiderInfo
from ruleveil.errors import RuleveilError
from ruleveil.operations.registry import Operation, ResultT, SpecT
from ruleveil.schemas.data_note import DataNote
from ruleveil.schemas.merge import Fields
from ruleveil.schemas.product_catalogue import CatalogueOptions
from ruleveil.schemas.read_options import ReadOptions, Summary
from ruleveil.schemas.report import Report

if TYPE_CHECKING:
    from ruleveil.client import Job
    from ruleveil.operations.result import Result


@dataclass(frozen=True)
class Finished(Generic[ResultT]):
    """An operation that has succeeded."""

    result: ResultT
    """Its report, or its rules. Read the rules before the file is closed: a service then erases them."""


@dataclass(frozen=True)
class Sanitized:
    """A copy that has passed."""

    report: Report | None
    """None if the service's key may not read secrets."""
    local_release: "Result | None" = None
    """Of a copy that was made in this process. It gives the ledger for a later release."""
    job: "Job | None" = None
    whereabouts: str = ""
    """Sentences that say what a service keeps."""
    held_back: RuleveilError | None = None
    """Why the copy has not been written, if it awaits approval."""
    data_note: DataNote | None = None
    """None if the copy is held back, or the service runs an earlier version."""
    replaced_keys: bytes | None = None


@dataclass(frozen=True)
class CatalogueFile:
    path: Path
    options: CatalogueOptions

    @property
    def upload_flags(self) -> list[str]:
        """The options, as `catalogues upload` takes them."""
        flags = []
        for name, value in self.options.model_dump(exclude_defaults=True).items():
            flag = name.replace("_", "-")
            if isinstance(value, bool):
                flags.append(f"--{flag}" if value else f"--no-{flag}")
                continue
            for each in value if isinstance(value, list) else [value]:
                flags += [f"--{flag}", str(each)]
        return flags


class OpenedFile(Protocol):
    """A file that has been read."""

    @property
    def summary(self) -> Summary: ...

    def run(
        self, operation: Operation[SpecT, ResultT], spec: SpecT, output: Path | None = None
    ) -> Finished[ResultT]:
        """An operation that leaves an output writes it to `output`."""

    def sanitize(self, fields: Fields, output: Path) -> Sanitized:
        """`fields` are only those that the user gave. A service lays them over the policy, and binds them."""


class Backend(Protocol):
    keeps_ledgers: bool
    """Whether it stores the ledgers of releases itself, so that none is written beside a report."""
    catalogue: "CatalogueFile | None"

    @property
    def shows_secrets(self) -> bool:
        """Whether it gives out policies and reports. A pipeline's key gets neither."""

    @property
    def is_addressed(self) -> bool:
        """Whether --policy or --recipient was given."""

    def hiders(self) -> list[HiderInfo]: ...

    def policy(self) -> dict[str, Any]:
        """The saved spec that --policy or --recipient leads to; without one, no fields."""

    def opened(
        self, file: Path, reading: ReadOptions, *, keep: bool = False
    ) -> AbstractContextManager[OpenedFile]:
        """Shows progress while the block lasts. With `keep`, a service retains what the block made."""
