"""`run_job`: claim a job or else another job's tasks, supervise the process, and record how it ended."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from sqlalchemy.orm import Session
from structlog.contextvars import bound_contextvars

from ruleveil_store import erasure, fairness, queue, tasks
from ruleveil_store.blobs import erase_folder
from ruleveil_store.broker import NotifyWorker
from ruleveil_store.bundles import new_helper_folder, scratch_folder
from ruleveil_store.errors import DiskFull
from ruleveil_store.logs import log
from ruleveil_store.outages import Outage, logged_outage
from ruleveil_store.periodic import pauses, repeating
from ruleveil_store.queue import AttemptResult, Claim, Position, failure
from ruleveil_store.store import Store
from ruleveil_store.tasks import TaskClaim, TaskOutcome
from ruleveil_worker.processes import JobProcess, Launcher
from ruleveil_worker.slots import LOOK_SECONDS, Slots
from ruleveil_worker.supervision import Interrupted, Supervisor

Ending = AttemptResult | Interrupted | Outage
_OUTAGE_SECONDS = 1


class Runner:
    """Shared by all the threads of a worker."""

    def __init__(
        self, store: Store, notify_worker: NotifyWorker, preload: Sequence[str], *, shares_tasks: bool = False
    ) -> None:
        self._store, self._settings, self._notify_worker = store, store.settings, notify_worker
        self._launcher, self._shares_tasks = Launcher(store.settings, preload), shares_tasks
        self.stopping = threading.Event()
        """Once it is set, each `run_job` puts its job or task back in the queue and returns."""
        self._supervisor = Supervisor(store, notify_worker, self.stopping)
        self._slots = Slots(store)

    @contextmanager
    def running(self) -> Iterator[None]:
        with (
            repeating(partial(erasure.erase_stale_scratch, self._store), self._settings.sweep_seconds),
            repeating(self._slots.make_way, LOOK_SECONDS),
            repeating(self._run_short_jobs, LOOK_SECONDS),
        ):
            try:
                yield
            finally:
                self.stopping.set()

    def run_job(self) -> None:
        """Run the next job, or help others until there is one. A repeated message is harmless."""
        try:
            with self._slots.taken() as held:
                claim = self._claim()
                while not claim and (job := self._job_to_help()):
                    with bound_contextvars(job_id=job.job_id):
                        claim = self._help(job)
                if claim:
                    held.append(claim)
                    with bound_contextvars(job_id=claim.job_id):
                        self._record(claim, self._attempt(claim))
        except Exception as error:
            logged_outage(error)
            log.exception("job_left_to_sweeper")

    def _run_short_jobs(self) -> None:
        """The short lane, which is one more slot while the others are all taken."""
        while self._slots.is_short_job_stuck() and (claim := self._claim(fairness.next_short_job)):
            with bound_contextvars(job_id=claim.job_id):
                self._record(claim, self._attempt(claim, is_short=True))

    def _claim(self, choose: Callable[[Session, int], str | None] = fairness.next_job) -> Claim | None:
        lease, max_running = self._settings.lease_seconds, self._settings.max_running_jobs
        while self._can_work:
            with self._store.writing() as session:
                job_id = choose(session, max_running)
                if job_id is None:
                    return None
                if claim := queue.claim(session, job_id, lease, max_running, self._shares_tasks):
                    return claim
        return None

    @property
    def _can_work(self) -> bool:
        return not self.stopping.is_set() and self._store.disks.has_room()

    @contextmanager
    def _process(self, claim: Claim, scratch: Path, *, helps: bool) -> Iterator[JobProcess]:
        process = self._launcher.launch(claim, scratch, helps=helps)
        try:
            log.info("help_started" if helps else "job_started", pid=process.pid)
            yield process
        finally:
            process.kill()
            erase_folder(scratch)

    def _attempt(self, claim: Claim, *, is_short: bool = False) -> Ending:
        def renew(session: Session, position: Position) -> bool:
            return queue.renew(session, claim, self._settings.lease_seconds, position)

        with self._process(claim, scratch_folder(self._store, claim.bundle), helps=False) as process:
            return self._supervisor.watch(process, renew, is_short=is_short)

    def _end_attempt(self, claim: Claim, result: Ending) -> bool:
        """Whether it has succeeded."""
        with self._store.writing() as session:
            if isinstance(result, AttemptResult):
                return queue.finish(session, claim, result) and not result.error
            if result is Outage.disk_full and self._store.disks.has_room():  # The job itself has filled it.
                queue.retry(session, claim.holds, failure(DiskFull.code, str(DiskFull())))
            elif isinstance(result, Outage):
                queue.wait_out(session, claim, result.value)
            elif result is Interrupted.too_long:
                queue.give_up_claim(session, claim, is_long=True)
            elif result is Interrupted.worker_stopping:
                queue.give_up_claim(session, claim)
            elif result is Interrupted.process_lost:
                queue.retry(session, claim.holds)
        return False

    def _record(self, claim: Claim, result: Ending) -> None:
        while True:
            try:
                published = self._end_attempt(claim, result)
                break
            except Exception as error:
                if not logged_outage(error) or self.stopping.wait(_OUTAGE_SECONDS):
                    raise
        log.info("job_ended", outcome=_outcome(result, published))
        # Jobs that had to wait need new messages. They are counted after the commit, so none is missed.
        with self._store.reading() as session:
            startable = queue.startable(session, self._settings.max_running_jobs)
        all(self._notify_worker() for _ in range(startable + bool(self._job_to_help())))
        erasure.erase_if_unreferenced(self._store, claim.parts_bundle)
        if not published:  # A commit that seemed to fail may have gone through.
            erasure.erase_if_unreferenced(self._store, claim.bundle)

    def _job_to_help(self) -> Claim | None:
        if not (self._shares_tasks and self._can_work):
            return None
        with self._store.reading() as session:
            return tasks.job_to_help(session)

    def _help(self, job: Claim) -> Claim | None:
        """Run the job's tasks while it needs this worker most. A whole job goes first, and is returned.

        The helper leaves once the job has read its input.
        """
        self._notify_worker()  # Each helper calls the next, until no worker is idle or no task is left.
        done, waits, whole_job = 0, pauses(), None
        with self._process(job, new_helper_folder(self._store, job.bundle), helps=True) as process:
            while not (self.stopping.is_set() or (whole_job := self._claim())):
                with self._store.writing() as session:
                    stage, neediest = queue.stage_of(session, job), tasks.job_to_help(session, job)
                    may_queue_more = stage == "reading" and neediest is None
                    if stage is None or not (neediest == job or may_queue_more):
                        break
                    task = neediest and tasks.claim(session, job, self._settings.lease_seconds)
                if not task:
                    self.stopping.wait(next(waits))
                elif self._run_task(job, task, process, stage):
                    done, waits = done + 1, pauses()
                else:
                    break
        log.info("help_ended", tasks=done)
        erasure.erase_if_unreferenced(self._store, job.parts_bundle)
        return whole_job

    def _run_task(self, job: Claim, task: TaskClaim, process: JobProcess, stage: str) -> bool:
        """False if the process is of no more use."""
        process.give(task)
        result = self._supervisor.watch(
            process, lambda session, _: tasks.renew(session, task, self._settings.lease_seconds), stage
        )
        with self._store.writing() as session:
            if isinstance(result, TaskOutcome):
                tasks.finish(session, task, result)
            elif isinstance(result, AttemptResult):
                queue.finish(session, job, result)
            elif result is Interrupted.worker_stopping or isinstance(result, Outage):
                tasks.give_up_claim(session, task)
            elif result is Interrupted.process_lost:
                tasks.retry(session, task.holds)
        if not isinstance(result, TaskOutcome):
            log.info("task_failed", part=task.number, outcome=_outcome(result, False))
        if isinstance(result, Outage):  # The job's own process takes the task meanwhile.
            self.stopping.wait(self._settings.sweep_seconds)
        return isinstance(result, TaskOutcome)


def _outcome(result: Ending, published: bool) -> str:
    if not isinstance(result, AttemptResult):
        return result.name
    if result.error:
        return str(result.error["code"])
    return "succeeded" if published else Interrupted.claim_lost.name
