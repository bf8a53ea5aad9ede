"""Jobs: submit, watch, cancel and delete."""

from datetime import datetime
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field, JsonValue

from ruleveil_service.erasing import erasing
from ruleveil_service.http.auth import NOT_FOUND, Anyone, Caller, Deleter, Reader, Writer, not_found
from ruleveil_service.http.errors import ApiError, Problem, documented
from ruleveil_service.http.idempotency import CONFLICT, Idempotent
from ruleveil_service.http.long_poll import Wait, wait_for
from ruleveil_service.http.middleware import look_up
from ruleveil_service.http.pagination import Page, PageQuery, newest_first
from ruleveil_service.http.resource import Resource
from ruleveil_service.job_models import JobBody
from ruleveil_service.products import shown_error
from ruleveil_service.submissions import Submission, add_job, check_submission
from ruleveil_store import models, queue
from ruleveil_store.errors import PolicyLoosened

router = APIRouter(prefix="/v1/jobs", tags=["jobs"])

_RELEASE_RESULT = {
    "headline": "Unlinked. Secrets that an analyst can tell from chance: 0 of 2.",
    "secrecy": "unlinked",
    "still_linked": 0,
    "verified": True,
}


class Job(Resource):
    """Work on a dataset."""

    id: str = Field(examples=["job_9d2e6a41c07b5f83e1a4d692"])
    kind: str = Field(examples=["sanitize"])
    dataset: str = Field(examples=["ds_5f0c1b7e9a2d4c6b8e1f3a70"])
    policy: str | None
    """The policy that its spec came from."""
    policy_version: int | None
    recipient: str | None
    """Who the output of a `sanitize` job is for, or whose release a preview or a comparison foresees."""
    catalogue: str | None
    based_on: str | None
    """The newest of the releases that it builds on. It is final once the job has ended."""
    status: models.JobStatus
    stage: str | None = Field(examples=["hiding"])
    """What it is doing now."""
    progress: float
    """The share of that stage that is done, from 0 to 1."""
    parts: int
    """How many parts its data is read in. It is 1 until the job has looked at the data."""
    parts_done: int
    """How many of them that stage has finished."""
    attempts: int
    """More than 1 if a process was lost and the job began again."""
    spec: dict[str, JsonValue]
    """As submitted, with the policy filled in and rule ids replaced by their items.

    Empty for a key without the scope `read`, unless that key wrote all of it.
    """
    result: dict[str, JsonValue] | None = Field(examples=[_RELEASE_RESULT, {"rules": 33}])
    """Headline figures, which depend on the kind and name no item."""
    error: Problem | None
    """Why it failed."""
    links: dict[str, str]
    """The paths of whichever of `rules`, `output`, `note`, `replaces`, `report` and `edits` it has left."""
    output_files: int | None
    """If its dataset came from a folder, its output is a zip of this many files."""
    submitted_by: str | None
    """The id of a key, as is `approved_by`."""
    approved_by: str | None
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None
    approved_at: datetime | None
    released_at: datetime | None
    """When its output was first downloaded, linked or delivered. Null again if the release was withdrawn."""


class JobQuery(PageQuery):
    dataset: str | None = None
    """Only the jobs on this dataset."""
    policy: str | None = None
    recipient: str | None = None
    """Its id."""
    kind: str | None = None
    status: models.JobStatus | None = None


@router.post("", status_code=202, responses=NOT_FOUND | CONFLICT)
def create_job(response: Response, caller: Writer, creation: Idempotent, body: JobBody) -> Job:
    """Queue a job. Follow it at the path in `Location`."""
    try:
        with caller.store.reading() as session:
            job = creation.earlier(session, models.Job) or check_submission(session, caller, body)
    except PolicyLoosened as refusal:
        with caller.store.writing() as session:
            caller.record(session, "job.refused", refusal.policy_id)
        raise
    if isinstance(job, Submission):
        job = creation.create(models.Job, "job.created", partial(add_job, caller, job))
        caller.notify_queued(job)
    response.headers["Location"] = f"{router.prefix}/{job.id}"
    return as_resource(caller, job)


@router.get("")
def list_jobs(caller: Reader, query: Annotated[JobQuery, Query()]) -> Page[Job]:
    """The owner's jobs, newest first."""
    wanted = {"dataset_id": query.dataset, "policy_id": query.policy, "kind": query.kind}
    return newest_first(
        caller,
        models.Job,
        query,
        partial(as_resource, caller),
        status=query.status,
        recipient_id=query.recipient,
        **wanted,
    )


@router.get("/{job_id}", responses=NOT_FOUND)
async def get_job(request: Request, caller: Anyone, job_id: str, wait: Wait = 0) -> Job:
    """A job's status and progress and, once it has ended, its result or error. Any key may ask."""
    first = [request.state.polled_job]

    async def read() -> models.Job:
        job: models.Job | None = first.pop() if first else (await look_up(request))[1]
        if job is None:
            raise not_found(models.Job, job_id)
        return job

    return as_resource(
        caller, await wait_for(request, wait, read, lambda row: row.status not in models.ACTIVE)
    )


@router.post("/{job_id}/cancel", responses=NOT_FOUND | documented({409: "It has succeeded or failed."}))
def cancel_job(caller: Writer, job_id: str) -> Job:
    """Stop a job that is queued or running. It leaves no result."""
    with caller.store.writing() as session:
        job = caller.one(session, models.Job, job_id, lock=True)
        if queue.cancel(session, job.id):
            caller.record(session, "job.cancelled", job.id)
        session.refresh(job)
    if job.status != "cancelled":
        raise ApiError("job_ended", f"the job has already {job.status}")
    return as_resource(caller, job)


@router.delete("/{job_id}", status_code=204, responses=NOT_FOUND)
def delete_job(caller: Deleter, job_id: str) -> None:
    """Erase a job with its results and links, stopping it if it runs. What was sent stays recorded."""
    with erasing(caller, job_id):
        caller.remove(models.Job, job_id, "job.deleted")


def as_resource(caller: Caller, row: models.Job) -> Job:
    return Job.of(
        row,
        dataset=row.dataset_id,
        policy=row.policy_id,
        recipient=row.recipient_id,
        catalogue=row.catalogue_id,
        parts_done=int(row.progress * row.parts + 1e-6),
        output_files=(row.output or {}).get("files"),
        spec=row.spec if caller.may_see(row) else {},
        error=shown_error(row, caller),
        links={name: f"{router.prefix}/{row.id}/{name}" for name in row.products},
    )
