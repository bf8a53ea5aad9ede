"""An output's way out: the gate's verdict, review, approval, download, data note, and withdrawal."""

from functools import partial
from pathlib import PurePosixPath

from fastapi import APIRouter, Request, Response
from pydantic import Field
from sqlalchemy import update
from starlette.concurrency import run_in_threadpool

from ruleveil.core.model import Model
from ruleveil.errors import RuleveilError
from ruleveil.schemas.data_note import DataNote
from ruleveil_service.data_notes import (
    NOTE_RESPONSES,
    REPLACES_RESPONSES,
    NoteFormat,
    note_response,
    replaces_response,
)
from ruleveil_service.erasing import erasing
from ruleveil_service.http.auth import NOT_FOUND, Anyone, Approver, Caller, Deleter, Downloader, Reader
from ruleveil_service.http.errors import ApiError, Problem, documented
from ruleveil_service.http.streaming import FILE_RESPONSES, download
from ruleveil_service.products import output_for, require_product
from ruleveil_service.routes import jobs
from ruleveil_store import deliveries, gate, leases, recipients
from ruleveil_store.blobs import StoredFile
from ruleveil_store.database import now
from ruleveil_store.errors import OutdatedBy, ReleaseOutdated
from ruleveil_store.models import Dataset, Delivery, Job, Recipient, Release
from ruleveil_store.owners import lock_owner

router = APIRouter(
    prefix="/v1/jobs/{job_id}",
    tags=["releases"],
    responses=NOT_FOUND | documented({409: "It cannot be done as things stand; `code` says why."}),
)


class Approval(Model):
    output_sha256: str = Field(pattern="^[0-9a-f]{64}$")
    """Of the file that was reviewed."""


class GateVerdict(Model):
    refusal: Problem | None = None
    """What a download would get now. Null if it would pass, or has."""
    outdated_by: OutdatedBy | None = None
    """`other_edits` if a release holds the same transactions with other edits, `other_release` if one was
    never verified together with this, `withdrawal` of one that this builds on, a stricter `policy`, or
    another `catalogue`."""
    release: str | None = None
    """The one that is in the way."""


@router.get("/gate")
def check_gate(caller: Reader, job_id: str) -> GateVerdict:
    """Whether the output could be released now. This releases nothing."""
    job = require_product("output", caller.find(Job, job_id), caller)
    try:
        gate.check(caller.store, job)
    except ReleaseOutdated as error:
        refusal = Problem.of(error.code, str(error))
        return GateVerdict(refusal=refusal, outdated_by=error.cause, release=error.release_id)
    except RuleveilError as error:
        return GateVerdict(refusal=Problem.of(error.code, str(error)))
    return GateVerdict()


@router.get("/output", response_class=Response, responses=FILE_RESPONSES)
async def download_output(request: Request, caller: Downloader, job_id: str) -> Response:
    """The verified file. It is the only result that is meant to be shared, and now counts as released.

    It is refused if it would undo an earlier release to the same recipient, falls short of the policy or
    the catalogue as they are now, or still needs approval.
    """
    job, file, stem = await run_in_threadpool(_output, caller, job_id)

    def release() -> None:
        with gate.releasing(caller.store, job, caller.key.id) as record, caller.store.writing() as session:
            record(session)
            caller.record(session, "output.downloaded", job.id)
            recipients.note_download_begun(session, job.id)

    if request.method == "HEAD":
        await run_in_threadpool(gate.check, caller.store, job)
    ended = partial(recipients.note_download_ended, caller.store, job.id)
    return await download(
        request, caller.store.blobs, file, f"{stem}-release{file.extension}", release, ended
    )


@router.get("/note", response_model=DataNote, responses=NOTE_RESPONSES)
def get_data_note(request: Request, caller: Anyone, job_id: str, format: NoteFormat = None) -> Response:
    """What to tell the recipient of a `sanitize` job's output. Fetching it releases nothing.

    It takes the scope `read`, or a key that could download the output now. `format=html` or
    `Accept: text/html` gives one printable page. A job that an earlier version ran has none.
    """
    return note_response(request, caller.store, _job_with_note(caller, job_id), format)


@router.get("/replaces", response_class=Response, responses=REPLACES_RESPONSES)
def get_replaced_keys(caller: Anyone, job_id: str) -> Response:
    """The keys of the orders whose earlier rows this output replaces, as CSV, for the recipient.

    It takes what the data note takes. A job that replaces nothing has none.
    """
    return replaces_response(caller.store, _job_with_note(caller, job_id))


@router.get("/review", response_class=Response, responses=FILE_RESPONSES)
async def review_output(request: Request, caller: Anyone, job_id: str) -> Response:
    """The same bytes as `/output`, to look at and not to send. This releases nothing.

    It takes the scope `approve` or, unless the output awaits approval, both `read` and `download`.
    """
    job, file, stem = await run_in_threadpool(_output, caller, job_id)
    await run_in_threadpool(_check_reviewer, caller, job)

    def record() -> None:
        with caller.store.writing() as session:
            caller.record(session, "output.reviewed", job.id)

    return await download(request, caller.store.blobs, file, f"{stem}-DO-NOT-SEND{file.extension}", record)


@router.post("/approve")
def approve_output(caller: Approver, job_id: str, body: Approval) -> jobs.Job:
    """Sign off the exact bytes of an output. The key that submitted the job cannot."""
    with caller.store.writing() as session:
        lock_owner(session, caller.owner_id)
        job = require_product("output", caller.one(session, Job, job_id, lock=True), caller)
        _check_second_key(caller, job)
        if body.output_sha256 != StoredFile.model_validate(job.output).sha256:
            raise ApiError("digest_mismatch", "output_sha256 is not the digest of this job's output")
        if job.approved_by is None:
            session.execute(
                update(Job).filter_by(id=job.id).values(approved_by=caller.key.id, approved_at=now())
            )
            caller.record(session, "job.approved", job.id, body.output_sha256)
            leases.wake(session, Delivery, job.id)
            session.refresh(job)
    return jobs.as_resource(caller, job)


@router.post("/withdraw", status_code=204)
def withdraw_release(caller: Deleter, job_id: str) -> None:
    """Say that a release was never sent. Its links stop working, and no later copy is checked against it.

    This works after the job has been deleted too. It also cancels a delivery that has not begun.
    """
    with erasing(caller, job_id), caller.store.writing() as session:
        lock_owner(session, caller.owner_id)
        if session.scalar(caller.own(Delivery).filter_by(id=job_id)):
            deliveries.cancel(session, job_id, caller.actor)
        release = session.scalar(caller.own(Release).filter_by(id=job_id))
        if release is None:
            caller.one(session, Job, job_id)  # It is not released, so a retry has only files to erase.
            return
        recipients.withdraw(session, release, caller.key.id)


def _job_with_note(caller: Caller, job_id: str) -> Job:
    may_read = "read" in caller.key.scopes
    if not may_read:
        caller.require("download")
    job = output_for(caller, job_id)
    if not may_read:  # The note may name the secrets, which must wait for approval as the output does.
        gate.check(caller.store, job)
    return job


def _output(caller: Caller, job_id: str) -> tuple[Job, StoredFile, str]:
    job = output_for(caller, job_id)
    name = caller.find(Dataset, job.dataset_id).name
    return job, StoredFile.model_validate(job.output), PurePosixPath(name.removesuffix(".gz")).stem


def _check_reviewer(caller: Caller, job: Job) -> None:
    with caller.store.reading() as session:
        recipient = session.get(Recipient, job.recipient_id or "")
    if recipient and recipient.requires_approval and job.approved_by is None:
        caller.require("approve")
        _check_second_key(caller, job)
    elif "approve" not in caller.key.scopes:
        caller.require("read", "download")


def _check_second_key(caller: Caller, job: Job) -> None:
    if job.submitted_by == caller.key.id:
        raise ApiError("forbidden", "this key submitted the job, so another must review and approve it")
