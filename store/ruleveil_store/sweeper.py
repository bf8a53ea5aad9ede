"""Repairs after crashes. Any number of processes may sweep at once."""

from sqlalchemy import false, update

from ruleveil_store import queue, tasks
from ruleveil_store.broker import NotifyWorker
from ruleveil_store.database import now
from ruleveil_store.logs import log
from ruleveil_store.models import Job, PartTask
from ruleveil_store.store import Store


class Sweeper:
    """No lease can be renewed while the database is down. So when it returns, the workers go first."""

    def __init__(self, store: Store, notify_worker: NotifyWorker) -> None:
        self._store, self._notify_worker, self._has_failed = store, notify_worker, False

    def sweep(self) -> None:
        had_failed, self._has_failed = self._has_failed, True
        if had_failed:
            with self._store.writing() as session:
                session.connection().execute(update(Job).where(false()).values(due_at=0))
        else:
            recover_jobs(self._store, self._notify_worker)
        self._has_failed = False


def recover_jobs(store: Store, notify_worker: NotifyWorker) -> None:
    """Requeue jobs and tasks whose lease has lapsed, and notify the workers again of those left waiting."""
    with store.writing() as session:
        lost_tasks = tasks.retry(session, PartTask.due_at < now())
    if lost_tasks:
        log.warning("leases_lapsed")
        notify_worker()
    with store.writing() as session:
        if queue.retry(session, Job.due_at < now()):
            log.warning("leases_lapsed")
        overdue = queue.overdue(session)
    for job_id, age in overdue:
        if not notify_worker():
            return
        with store.writing() as session:
            queue.schedule_next_notification(session, job_id, age)
