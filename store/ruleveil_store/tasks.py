"""The changes of state of a job's tasks. Workers that find no job in the queue claim these instead."""

import secrets
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, delete, exists, func, select, update
from sqlalchemy.orm import Session

from ruleveil_store import queue
from ruleveil_store.database import now
from ruleveil_store.models import Job, PartTask
from ruleveil_store.queue import Claim

_IS_WANTED = (Job.bundle == PartTask.attempt) & (Job.status == "running")
_IS_QUEUED = PartTask.status == "queued"
# A task's last attempt is kept for the job's own process, so that one faulty helper cannot fail the job.
_IS_FOR_HELPERS = _IS_QUEUED & (PartTask.attempts < queue.MAX_ATTEMPTS - 1)
_FREE = {"status": "queued", "holder": None, "due_at": None}


@dataclass(frozen=True)
class TaskClaim:
    """The right to run a task, until its lease lapses or its job's attempt is over."""

    batch: int
    number: int
    holder: int
    step: str
    task: str

    @property
    def holds(self) -> ColumnElement[bool]:
        return (
            (PartTask.batch == self.batch)
            & (PartTask.number == self.number)
            & (PartTask.holder == self.holder)
            & (PartTask.status == "running")
            & exists().where(_IS_WANTED)
        )


@dataclass(frozen=True)
class TaskOutcome:
    answer: str | None
    """Its digest, unless the job's own process has it."""


def add(session: Session, job: Claim, batch: int, number: int, step: str, task: str) -> None:
    """Queue a task. Notify a worker after the commit."""
    session.add(
        PartTask(
            batch=batch, number=number, bundle=job.parts_bundle, attempt=job.bundle, step=step, task=task
        )
    )


def drop_unfinished(session: Session, batch: int) -> None:
    session.execute(delete(PartTask).where(PartTask.batch == batch, PartTask.status != "succeeded"))


def job_to_help(session: Session, present: Claim | None = None) -> Claim | None:
    """Of the jobs with queued tasks, the one with the fewest helpers; among equals, the `present` one."""
    helpers = func.count(PartTask.due_at)
    open_tasks = select(Job.id, Job.bundle, Job.parts_bundle).join(PartTask, _IS_WANTED)
    waiting = (
        open_tasks.where(PartTask.status.in_(("queued", "running")))
        .group_by(Job.id)
        .having(func.count().filter(_IS_FOR_HELPERS) > 0)
    )
    is_other = Job.id != (present.job_id if present else "")
    found = session.execute(waiting.order_by(helpers, is_other, Job.created_at).limit(1)).first()
    return Claim(found.id, found.bundle or 0, found.parts_bundle) if found else None


def claim(
    session: Session,
    job: Claim,
    lease_seconds: float | None,
    batch: int | None = None,
) -> TaskClaim | None:
    """The first queued task. Only the job's own process claims without a lease."""
    is_open = _IS_QUEUED if lease_seconds is None else _IS_FOR_HELPERS
    queued = select(PartTask).where(PartTask.attempt == job.bundle, is_open)
    wanted = queued if batch is None else queued.where(PartTask.batch == batch)
    in_order = wanted.order_by(PartTask.number).limit(1)
    row = session.scalar(in_order.where(exists().where(job.holds)).with_for_update(skip_locked=True))
    if row is None:
        return None
    holder, due_at = secrets.randbits(63), None if lease_seconds is None else now() + lease_seconds
    which = (PartTask.batch == row.batch) & (PartTask.number == row.number)
    _change(session, which, status="running", holder=holder, due_at=due_at, attempts=PartTask.attempts + 1)
    return TaskClaim(row.batch, row.number, holder, row.step, row.task)


def renew(session: Session, claim: TaskClaim, lease_seconds: float) -> bool:
    return _change(session, claim.holds, due_at=now() + lease_seconds)


def finish(session: Session, claim: TaskClaim, outcome: TaskOutcome) -> bool:
    return _change(session, claim.holds, status="succeeded", due_at=None, answer=outcome.answer)


def give_up_claim(session: Session, claim: TaskClaim) -> None:
    _change(session, claim.holds, attempts=PartTask.attempts - 1, **_FREE)


def retry(session: Session, which: ColumnElement[bool]) -> bool:
    """Requeue running tasks whose helper was lost."""
    return _change(session, which & (PartTask.status == "running"), **_FREE)


def answers(session: Session, batch: int, numbers: Collection[int]) -> dict[int, str]:
    """The digests of the answers to those of these tasks that have finished."""
    rows = select(PartTask.number, PartTask.answer).where(
        PartTask.batch == batch, PartTask.number.in_(numbers)
    )
    return {number: answer for number, answer in session.execute(rows) if answer}


def _change(session: Session, which: ColumnElement[bool], **values: Any) -> bool:
    return session.connection().execute(update(PartTask).where(which).values(**values)).rowcount > 0
