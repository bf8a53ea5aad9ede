"""What the service answers. Fields that the client has no use for are ignored."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar

from pydantic import BaseModel

from ruleveil.schemas.read_options import Summary
from ruleveil.schemas.report import Report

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
    status: Literal["reading", "ready", "failed"]
    sha256: str | None
    error: Problem | None


class Dataset(BaseModel, frozen=True):
    """A file that the service has read."""

    id: str
    name: str
    sha256: str
    summary: Summary


class Job(BaseModel, frozen=True):
    id: str
    kind: str
    dataset: str
    status: Literal["queued", "running", "succeeded", "failed", "cancelled"]
    stage: str | None
    progress: float
    attempts: int
    result: dict[str, Any] | None
    error: Problem | None
    links: dict[str, str]


@dataclass(frozen=True)
class Release:
    """What `Client.sanitize` made. Next month's release names `job.id` as `based_on`."""

    output: Path
    report: Report
    dataset: Dataset
    job: Job
