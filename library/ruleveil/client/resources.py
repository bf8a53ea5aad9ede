"""What the service answers. Fields that the client has no use for are ignored."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar

from pydantic import BaseModel

from ruleveil.errors import InvalidSpec
from ruleveil.reporting.data_note import page
from ruleveil.schemas.data_note import DataNote
from ruleveil.schemas.product_catalogue import CatalogueSummary
from ruleveil.schemas.read_options import Summary
from ruleveil.schemas.report import Report
from ruleveil.tables import read_table

T = TypeVar("T")


class Problem(BaseModel, frozen=True):
    status: int
    code: str
    detail: str


class Page(BaseModel, Generic[T], frozen=True):
    data: list[T]
    next_cursor: str | None


class Upload(BaseModel, frozen=True):
    """An upload that has been accepted, and perhaps not yet read."""

    id: str
    name: str = ""
    status: Literal["reading", "ready", "failed"]
    sha256: str | None
    error: Problem | None
    created_at: datetime | None = None


class Folder(BaseModel, frozen=True):
    """An upload of many files that has not been completed."""

    id: str
    name: str
    created_at: datetime


class FolderFile(BaseModel, frozen=True):
    name: str
    sha256: str


class Dataset(BaseModel, frozen=True):
    """A file, or several, that the service has read."""

    id: str
    name: str
    sha256: str
    files: int | None = None
    """How many, if it came from a folder."""
    parts: int = 1
    summary: Summary


class Catalogue(BaseModel, frozen=True):
    """A table of products that the service has read."""

    id: str
    name: str
    summary: CatalogueSummary


class Policy(BaseModel, frozen=True):
    id: str
    name: str
    version: int
    spec: dict[str, Any]


class Recipient(BaseModel, frozen=True):
    id: str
    name: str
    policy: str | None
    requires_approval: bool
    destination: str | None = None


class Location(BaseModel, frozen=True):
    """A source or a destination that the operator has given the owner."""

    name: str
    kind: Literal["source", "destination"]
    used_by: str | None


class Delivery(BaseModel, frozen=True):
    """The writing of a release to its recipient's destination. Its id is that of its job."""

    id: str
    status: Literal["waiting", "writing", "delivered", "failed", "cancelled"]
    waits_for: str | None
    destination: str | None
    folder: str | None
    sequence: int | None
    error: Problem | None
    delivered_at: datetime | None


class Step(BaseModel, frozen=True):
    """What becomes of one arrival for one recipient."""

    arrival: str
    file: str
    recipient: str
    state: str
    job: str | None
    error: Problem | None


class Arrival(BaseModel, frozen=True):
    """One version of a file, or of a completed folder, that a feed has seen."""

    id: str
    number: int
    name: str
    upload: str | None
    steps: list[Step]
    created_at: datetime


class RecipientProgress(BaseModel, frozen=True):
    name: str
    unfinished: int
    step: Step | None
    """The first that is unfinished."""


class NotTaken(BaseModel, frozen=True):
    name: str
    reason: str


class Feed(BaseModel, frozen=True):
    id: str
    source: str
    recipients: list[RecipientProgress]
    reading: dict[str, Any]
    catalogue: str | None
    is_busy: bool
    not_taken: list[NotTaken]
    problem: str | None
    looked_at: datetime | None

    @property
    def stopped(self) -> list[Step]:
        return self._steps("stopped")

    @property
    def awaiting_approval(self) -> list[Step]:
        return self._steps("awaiting_approval")

    def _steps(self, state: str) -> list[Step]:
        return [each.step for each in self.recipients if each.step and each.step.state == state]


class SentRelease(BaseModel, frozen=True):
    """An entry of a recipient's history. Its id is that of its job."""

    id: str
    dataset: str
    policy_version: int | None
    sha256: str | None
    approved_by: str | None
    created_at: datetime
    fetched_at: datetime | None
    dataset_name: str | None = None
    download: Literal["complete", "unfinished"] | None = None
    delivery: Delivery | None = None


class Caller(BaseModel, frozen=True):
    scopes: list[str]


class Link(BaseModel, frozen=True):
    id: str
    url: str
    note_url: str | None = None
    replaces_url: str | None = None
    expires_at: datetime


class Job(BaseModel, frozen=True):
    id: str
    kind: str
    dataset: str
    recipient: str | None = None
    policy_version: int | None = None
    based_on: str | None = None
    approved_by: str | None = None
    status: Literal["queued", "running", "succeeded", "failed", "cancelled"]
    stage: str | None
    progress: float
    parts: int = 1
    parts_done: int = 0
    attempts: int
    result: dict[str, Any] | None
    error: Problem | None
    links: dict[str, str]
    output_files: int | None = None
    created_at: datetime | None = None
    released_at: datetime | None = None

    @property
    def reservations(self) -> list[str] | None:
        """Why a `sanitize` job's verdict is amber. It is empty if that is green, and None if there is none.

        They name no item, so any key gets them.
        """
        return (self.result or {}).get("reservations")


@dataclass(frozen=True)
class Release:
    """What `Client.sanitize` made."""

    output: Path
    report: Report | None
    """None for a key without the scope `read`."""
    dataset: Dataset
    job: Job
    data_note: DataNote | None = None
    """For the recipient. None only from a service of an earlier version."""

    def save_data_note(self, path: str | Path) -> None:
        """Write the recipient's note: as a page if the name ends in `.html`, and otherwise as JSON."""
        if self.data_note is None:
            raise InvalidSpec("the service runs an earlier version, which writes no data note")
        page.save(self.data_note, path, others=[self.output])

    def table(self) -> Any:
        """The release as a `pyarrow.Table`, if the input was a table or Parquet."""
        return read_table(self.output)
