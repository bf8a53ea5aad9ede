"""Links that let a recipient download one output and its data note, and nothing else, without a key."""

from datetime import datetime
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field
from sqlalchemy import select, update
from sqlalchemy.orm import Session
from starlette.concurrency import run_in_threadpool

from ruleveil.core.model import Model
from ruleveil.schemas.data_note import DataNote
from ruleveil_service.data_notes import (
    NOTE_RESPONSES,
    REPLACES_RESPONSES,
    NoteFormat,
    note_response,
    replaces_response,
)
from ruleveil_service.http.auth import NOT_FOUND, Downloader, Reader
from ruleveil_service.http.conditions import prefers
from ruleveil_service.http.errors import ApiError, as_response, documented
from ruleveil_service.http.idempotency import CONFLICT, Idempotent
from ruleveil_service.http.pagination import Page, PageQuery, newest_first
from ruleveil_service.http.resource import Resource
from ruleveil_service.http.streaming import FILE_RESPONSES, download
from ruleveil_service.link_page import refusal_page
from ruleveil_service.products import output_for
from ruleveil_store import events, gate, models, recipients
from ruleveil_store.blobs import StoredFile
from ruleveil_store.database import now
from ruleveil_store.errors import ReleaseOutdated
from ruleveil_store.owners import digest
from ruleveil_store.store import Store

router = APIRouter(prefix="/v1", tags=["links"], responses=NOT_FOUND)
public = APIRouter(prefix="/downloads", tags=["links"])

_DAY = 24 * 3600
_GONE = "this download URL has expired or been revoked; ask its sender for another"


class LinkBody(Model):
    expires_in: int = Field(7 * _DAY, ge=1, le=90 * _DAY)
    """Seconds until the link stops working."""


class Link(Resource):
    id: str = Field(examples=["link_7a41c9d0e25b83f6a1d4e092"])
    job: str
    downloads: int
    """Requests that it has served."""
    created_at: datetime
    expires_at: datetime


class LinkQuery(PageQuery):
    recipient: str | None = None
    """Its id."""


class NewLink(Link):
    url: str
    """Whoever has it can download the output. It is not stored, so it cannot be shown again."""
    note_url: str | None
    """The same for the output's data note, if it has one."""
    replaces_url: str | None
    """The same for the keys of the orders whose earlier rows it replaces, if there are any."""


@router.post("/jobs/{job_id}/links", status_code=201, responses=CONFLICT)
def create_link(
    request: Request, caller: Downloader, creation: Idempotent, job_id: str, body: LinkBody | None = None
) -> NewLink:
    """Make a link to a job's output. The output passes the gate now, and counts as released."""
    job = output_for(caller, job_id)
    creation.depends_on(caller.key.id)
    with gate.releasing(caller.store, job, caller.key.id) as record:

        def build(session: Session) -> models.Link:
            if caller.one(session, models.Job, job_id, lock=True).released_at is None and job.released_at:
                raise ApiError("release_outdated", "the release has just been withdrawn")
            record(session)
            ends = now() + (body or LinkBody()).expires_in
            return models.Link(
                id=models.new_id("link"), job_id=job.id, sha256=digest(creation.secret), expires_at=ends
            )

        link = creation.create(models.Link, "link.created", build)
    base = caller.store.settings.public_url or str(request.base_url)
    url = f"{base.rstrip('/')}{public.prefix}/{creation.secret}"
    note_url = f"{url}/note" if models.NOTE in job.products else None
    replaces_url = f"{url}/replaces" if models.REPLACES in job.products else None
    return NewLink.of(link, job=job.id, url=url, note_url=note_url, replaces_url=replaces_url)


@router.get("/jobs/{job_id}/links")
def list_links(caller: Reader, job_id: str, query: Annotated[PageQuery, Query()]) -> Page[Link]:
    """A job's links that have not been revoked, newest first."""
    job = caller.find(models.Job, job_id)
    return newest_first(caller, models.Link, query, _as_resource, job_id=job.id)


@router.get("/links")
def list_live_links(caller: Reader, query: Annotated[LinkQuery, Query()]) -> Page[Link]:
    """The owner's links that still work, newest first."""
    conditions = [models.Link.expires_at > now()]
    if query.recipient:
        jobs = select(models.Job.id).filter_by(recipient_id=query.recipient)
        conditions.append(models.Link.job_id.in_(jobs))
    return newest_first(caller, models.Link, query, _as_resource, *conditions)


@router.delete("/links/{link_id}", status_code=204)
def revoke_link(caller: Downloader, link_id: str) -> None:
    """The link stops working at once."""
    caller.remove(models.Link, link_id, "link.revoked")


@public.get(
    "/{token}",
    response_class=Response,
    responses=FILE_RESPONSES | documented({404: "The link is unknown, expired or revoked."}),
)
async def download_by_link(request: Request, token: str) -> Response:
    """The output that a link stands for. It needs no key. A browser gets a refusal as a page."""
    try:
        return await _serve(request, token)
    except Exception as error:
        if not prefers(request, "text/html"):
            raise
        return refusal_page(as_response(error))


@public.get(
    "/{token}/note",
    response_model=DataNote,
    responses=NOTE_RESPONSES | documented({404: "The link no longer works, or its output has no note."}),
)
def data_note_by_link(request: Request, token: str, format: NoteFormat = None) -> Response:
    """The data note of the output that a link stands for. A browser gets a page. It counts as no download."""
    store: Store = request.app.state.store
    try:
        link, job = _follow(store, token)
        request.app.state.rate_limit.spend(link.id)
        return note_response(request, store, job, format)
    except Exception as error:
        if not prefers(request, "text/html"):
            raise
        return refusal_page(as_response(error))


@public.get(
    "/{token}/replaces",
    response_class=Response,
    responses=REPLACES_RESPONSES | documented({404: "The link no longer works, or nothing is replaced."}),
)
def replaced_keys_by_link(request: Request, token: str) -> Response:
    """The keys of the orders whose earlier rows the link's output replaces. It counts as no download."""
    link, job = _follow(request.app.state.store, token)
    request.app.state.rate_limit.spend(link.id)
    return replaces_response(request.app.state.store, job)


async def _serve(request: Request, token: str) -> Response:
    store: Store = request.app.state.store
    link, job = await run_in_threadpool(_follow, store, token)
    request.app.state.rate_limit.spend(link.id)
    file = StoredFile.model_validate(job.output)
    begun = partial(_count_download, store, link)
    ended = partial(recipients.note_download_ended, store, job.id)
    return await download(request, store.blobs, file, f"release{file.extension}", begun, ended)


def _as_resource(row: models.Link) -> Link:
    return Link.of(row, job=row.job_id)


def _follow(store: Store, token: str) -> tuple[models.Link, models.Job]:
    alive = models.Link.sha256 == digest(token), models.Link.expires_at > now()
    with store.reading() as session:
        found = session.execute(select(models.Link, models.Job).join(models.Job).where(*alive)).first()
    if found is None:
        raise ApiError("not_found", _GONE)
    link, job = found
    try:
        gate.check(store, job)
    except ReleaseOutdated:  # Its reason is for the owner.
        raise ApiError("not_found", _GONE) from None
    return link, job


def _count_download(store: Store, link: models.Link) -> None:
    counting = update(models.Link).filter_by(id=link.id).values(downloads=models.Link.downloads + 1)
    with store.writing() as session:
        if not session.connection().execute(counting).rowcount:
            raise ApiError("not_found", _GONE)
        first_time = update(models.Release).filter_by(id=link.job_id, fetched_at=None)
        session.execute(first_time.values(fetched_at=now()))
        recipients.note_download_begun(session, link.job_id)
        events.record(session, link.owner_id, link.id, "output.downloaded", link.job_id)
