"""An owner's limits and usage, and the record of what its keys and links have done."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field

from ruleveil.core.model import Model
from ruleveil_service.http.auth import Admin, Anyone
from ruleveil_service.http.pagination import Page, PageQuery, newest_first
from ruleveil_service.http.quotas import MB, stored_bytes
from ruleveil_service.http.resource import Resource
from ruleveil_store import models
from ruleveil_store.events import Action
from ruleveil_store.queue import count_jobs

router = APIRouter(prefix="/v1", tags=["account"])


class Usage(Model):
    storage_bytes: int
    queued_jobs: int
    """Reading a dataset counts as a job."""
    running_jobs: int


class Limits(Usage):
    upload_bytes: int
    requests_per_minute: int
    retention_days: float | None
    """Null if nothing expires."""


class Me(Model):
    owner: str
    """The owner's name."""
    key_id: str
    scopes: list[models.Scope]
    limits: Limits
    usage: Usage
    public_url: str | None
    """What links begin with, if the operator has set that."""


class Event(Resource):
    id: str = Field(examples=["evt_1e6b0d83a5c92f47b8e3d0a6"])
    action: Action
    target: str
    """The id of what was acted on. For a download, the job's."""
    actor: str
    """The id of the key, link, feed or sign-in that acted; or `operator`, `retention` or `worker`."""
    detail: str | None
    """Such as the code of a refusal, the number of a policy's version, or the digest that was approved."""
    created_at: datetime


class EventQuery(PageQuery):
    action: Action | None = None
    target: str | None = None
    actor: str | None = None


@router.get("/me")
def get_me(caller: Anyone) -> Me:
    """Whose key this is, what it may do, and how much of its limits the owner has used."""
    settings, owner_id = caller.store.settings, caller.owner_id
    limits = Limits(
        storage_bytes=settings.max_storage_mb * MB,
        queued_jobs=settings.max_queued_jobs,
        running_jobs=settings.max_running_jobs,
        upload_bytes=settings.max_upload_mb * MB,
        requests_per_minute=settings.requests_per_minute,
        retention_days=settings.retention_days,
    )
    with caller.store.reading() as session:
        name = session.get_one(models.Owner, owner_id).name
        usage = Usage(
            storage_bytes=stored_bytes(session, owner_id),
            queued_jobs=count_jobs(session, owner_id, "queued"),
            running_jobs=count_jobs(session, owner_id, "running"),
        )
    return Me(
        owner=name,
        key_id=caller.key.id,
        scopes=caller.key.scopes,
        limits=limits,
        usage=usage,
        public_url=settings.public_url or None,
    )


@router.get("/events")
def list_events(caller: Admin, query: Annotated[EventQuery, Query()]) -> Page[Event]:
    """Who uploaded, ran, downloaded and deleted what, newest first."""
    filters = query.model_dump(include={"action", "target", "actor"})
    return newest_first(caller, models.Event, query, Event.of, **filters)
