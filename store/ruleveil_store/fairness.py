"""Which job goes next, so that no owner's work keeps another's waiting."""

from collections.abc import Collection

from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from ruleveil_store.models import READ, Job, Owner, Upload
from ruleveil_store.queue import CAN_START

_SHORT_BYTES = 16 * 2**20

_RUNNING = select(Job.owner_id, func.count().label("jobs")).filter_by(status="running")
_BUSY = _RUNNING.group_by(Job.owner_id).subquery()
_LOAD = func.coalesce(_BUSY.c.jobs, 0)


def _waiting(max_running: int) -> Select[str]:
    """First the owner with the fewest jobs running; among equals, the one served longest ago."""
    jobs = select(Job.id).join(Owner).outerjoin(_BUSY, _BUSY.c.owner_id == Owner.id)
    return (
        jobs.where(CAN_START, max_running > _LOAD).order_by(_LOAD, Owner.served_at, Job.created_at).limit(1)
    )


def next_job(session: Session, max_running: int) -> str | None:
    return session.scalar(_waiting(max_running))


def next_short_job(session: Session, max_running: int) -> str | None:
    """One on a small file that has not proved long: a reading, or the job of an owner with none running."""
    on_small_file = _waiting(max_running).join(Upload, Upload.id == Job.dataset_id)
    is_short = ~Job.is_long, Upload.size <= _SHORT_BYTES, (Job.kind == READ) | (_LOAD == 0)
    return session.scalar(on_small_file.where(*is_short))


def job_in_the_way(session: Session, among: Collection[str]) -> tuple[str, str] | None:
    """A job that should give up its slot, and the job that waits for one while its owner has none.

    It is the newest of the owner who has the most running, and who keeps at least one.
    """
    if not (waiting := session.scalar(_waiting(1))):
        return None
    running = select(Job.id).join(_BUSY, _BUSY.c.owner_id == Job.owner_id).where(Job.status == "running")
    newest = session.scalar(running.where(_LOAD > 1).order_by(_LOAD.desc(), Job.started_at.desc()).limit(1))
    return (newest, waiting) if newest and newest in among else None
