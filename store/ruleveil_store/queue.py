"""A job's changes of state. Its row holds the state, and a message only tells a worker to query the rows."""

import random
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import ColumnElement, and_, exists, func, select, update
from sqlalchemy.orm import Session, aliased

from ruleveil.operations.registry import SANITIZE
from ruleveil_store import events, webhooks
from ruleveil_store.bundles import open_bundle
from ruleveil_store.database import now
from ruleveil_store.models import ACTIVE, READ, Job, Json, Owner, Upload, new_id
from ruleveil_store.owners import lock_owner

MAX_ATTEMPTS = 3
FIRST_RENOTIFY_SECONDS = 3
LONGEST_RENOTIFY_SECONDS = 60
_LONGEST_OUTAGE_PAUSE = 60

_earlier = aliased(Job)
# Copies of one file for two recipients are made in turn, so that the second can repeat the first's edits.
_goes_first = (
    (_earlier.dataset_id == Job.dataset_id)
    & (_earlier.kind == SANITIZE.kind)
    & (Job.kind == SANITIZE.kind)
    & (_earlier.recipient_id != Job.recipient_id)
    & (_earlier.created_at < Job.created_at)
)
CAN_START = and_(
    Job.status == "queued",
    Job.waits_until <= now(),
    *(
        ~exists().where(first, _earlier.status.in_(ACTIVE))
        for first in (_earlier.id == Job.after_id, _goes_first)
    ),
)


@dataclass(frozen=True)
class Claim:
    """The right to run a job, until its lease lapses or it is cancelled or deleted."""

    job_id: str
    bundle: int
    parts_bundle: int | None = None
    """None if the job cannot share its tasks."""

    @property
    def holds(self) -> ColumnElement[bool]:
        return (Job.id == self.job_id) & (Job.bundle == self.bundle) & (Job.status == "running")


@dataclass(frozen=True)
class AttemptResult:
    """The columns that a finished attempt fills in."""

    error: Json | None = None
    result: Json | None = None
    report: Json | None = None
    output: Json | None = None
    products: list[str] = field(default_factory=list)
    size: int = 0
    basis: Json | None = None
    based_on: str | None = None
    parts: int = 1


@dataclass(frozen=True)
class Position:
    """The columns that say how far a running job is."""

    stage: str = "starting"
    progress: float = 0
    parts: int = 1


def failure(code: str, detail: str) -> Json:
    return {"code": code, "detail": detail}


CRASHED = failure(
    "crashed", f"the job's process was lost {MAX_ATTEMPTS} times; its machine may be out of memory"
)


def new_job(dataset: Upload, kind: str, spec: Json, after_id: str | None, **more: Any) -> Job:
    """Notify a worker once the transaction that adds it has committed."""
    return Job(
        id=new_id("job"),
        owner_id=dataset.owner_id,
        dataset_id=dataset.id,
        kind=kind,
        spec=spec,
        after_id=after_id,
        due_at=now() + FIRST_RENOTIFY_SECONDS,
        **more,
    )


def count_jobs(session: Session, owner_id: str, status: str) -> int:
    query = select(func.count()).where(Job.owner_id == owner_id, Job.status == status)
    return session.execute(query).scalar_one()


def claim(
    session: Session, job_id: str, lease_seconds: float, max_running: int, shares_tasks: bool = False
) -> Claim | None:
    """None if the job is taken, over or waiting for another, or if its owner has enough running."""
    owner_id = session.scalar(select(Job.owner_id).where(Job.id == job_id))
    if owner_id is None:
        return None
    lock_owner(session, owner_id)
    free = session.scalar(select(Job.id).where(Job.id == job_id, CAN_START).with_for_update(key_share=True))
    if not free or count_jobs(session, owner_id, "running") >= max_running:
        return None
    session.execute(update(Owner).where(Owner.id == owner_id).values(served_at=now()))
    bundle = open_bundle(session)
    running = {"status": "running", "stage": None, "started_at": now(), "due_at": now() + lease_seconds}
    parts_bundle = session.scalar(select(Job.parts_bundle).where(Job.id == job_id))
    if shares_tasks and parts_bundle is None:
        parts_bundle = open_bundle(session)
    bundles = {"bundle": bundle, "parts_bundle": parts_bundle}
    _change(session, Job.id == job_id, attempts=Job.attempts + 1, **bundles, **running)
    return Claim(job_id, bundle, parts_bundle)


def stage_of(session: Session, claim: Claim) -> str | None:
    """None if the claim no longer holds."""
    return session.scalar(select(func.coalesce(Job.stage, Position.stage)).where(claim.holds))


def renew(session: Session, claim: Claim, lease_seconds: float, position: Position) -> bool:
    return _change(session, claim.holds, due_at=now() + lease_seconds, **vars(position))


def finish(session: Session, claim: Claim, result: AttemptResult) -> bool:
    """Publish the attempt, if the claim still holds. A failed job keeps no file."""
    if result.error:
        return _end(session, claim.holds, status="failed", bundle=None, **vars(result))
    return _end(session, claim.holds, status="succeeded", stage=None, progress=1, **vars(result))


def give_up_claim(session: Session, claim: Claim, **values: Any) -> None:
    """Requeue the job through no fault of its own, which does not count as an attempt."""
    _requeue(session, claim.holds, attempts=Job.attempts - 1, **values)


def outage_pause(outages: int) -> float:
    """Seconds to wait after so many earlier outages. The pauses double, and differ, to spread the load."""
    return min(2 ** (outages + 1), _LONGEST_OUTAGE_PAUSE) * random.uniform(0.5, 1)


def wait_out(session: Session, claim: Claim, cause: str) -> None:
    """Requeue the job after an outage."""
    outages = session.scalar(select(Job.outages).where(claim.holds)) or 0
    resume = now() + outage_pause(outages)
    waiting = {"waits_until": resume, "due_at": resume, "stage": f"waiting, as {cause}"}
    give_up_claim(session, claim, outages=outages + 1, **waiting)


def retry(session: Session, which: ColumnElement[bool], error: Json = CRASHED) -> bool:
    """Requeue running jobs whose attempt came to nothing, or fail those that have used up their attempts."""
    lost = which & (Job.status == "running")
    failed = _end(session, lost & (Job.attempts >= MAX_ATTEMPTS), status="failed", bundle=None, error=error)
    return _requeue(session, lost) or failed


def cancel(session: Session, job_id: str) -> bool:
    return _end(session, (Job.id == job_id) & Job.status.in_(ACTIVE), status="cancelled", bundle=None)


def startable(session: Session, most: int) -> int:
    """How many jobs wait only for a worker, up to `most`."""
    return len(session.scalars(select(Job.id).where(CAN_START).limit(most)).all())


def overdue(session: Session) -> list[tuple[str, float]]:
    """The ids and ages of the oldest jobs that should have started. Their message may have been lost."""
    query = select(Job.id, now() - Job.created_at).where(CAN_START, Job.due_at <= now())
    return [(job_id, age) for job_id, age in session.execute(query.order_by(Job.created_at).limit(200))]


def schedule_next_notification(session: Session, job_id: str, age: float) -> None:
    """The pauses grow, so that a long queue does not fill the broker."""
    pause = min(age, LONGEST_RENOTIFY_SECONDS)
    _change(session, (Job.id == job_id) & (Job.status == "queued"), due_at=now() + pause)


def _requeue(session: Session, which: ColumnElement[bool], **values: Any) -> bool:
    fresh = {"bundle": None, "stage": None, "progress": 0, "started_at": None, "due_at": 0}
    return _change(session, which, status="queued", **fresh | values)


def _end(session: Session, which: ColumnElement[bool], **values: Any) -> bool:
    change = update(Job).where(which).values(finished_at=now(), parts_bundle=None, **values)
    columns = Job.id, Job.owner_id, Job.dataset_id, Job.kind, Job.status, Job.finished_at
    ended = session.connection().execute(change.returning(*columns)).all()
    for job in ended:
        if job.kind != READ:
            ids = {"job": job.id, "dataset": job.dataset_id}
            webhooks.enqueue(session, job.owner_id, f"job.{job.status}", ids, job.finished_at)
        if job.kind == SANITIZE.kind and job.status == "succeeded":
            events.record(session, job.owner_id, events.WORKER, "job.verified", job.id)
        elif job.kind == SANITIZE.kind and job.status == "failed":
            events.record(session, job.owner_id, events.WORKER, "job.failed", job.id, values["error"]["code"])
    return bool(ended)


def _change(session: Session, which: ColumnElement[bool], **values: Any) -> bool:
    return session.connection().execute(update(Job).where(which).values(**values)).rowcount > 0
