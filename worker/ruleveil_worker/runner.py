"""`run_job`: claim a job, supervise its process, and record how it ended."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import Enum, auto
from functools import partial

import structlog
from sqlalchemy.exc import OperationalError

from ruleveil_store import erasure, queue
from ruleveil_store.broker import NotifyWorker
from ruleveil_store.logs import log
from ruleveil_store.periodic import repeating
from ruleveil_store.queue import AttemptResult, Claim, failure
from ruleveil_store.store import Store
from ruleveil_worker.processes import JobProcess, Launcher

HEARTBEAT_SECONDS = 0.3
WATCH_SECONDS = 0.05


class Interrupted(Enum):
    claim_lost = auto()
    """The job was cancelled, deleted or taken over."""
    process_lost = auto()
    worker_stopping = auto()


class Runner:
    """Shared by all the threads of a worker."""

    def __init__(self, store: Store, notify_worker: NotifyWorker, preload: Sequence[str]) -> None:
        self._store, self._settings, self._notify_worker = store, store.settings, notify_worker
        self._launcher = Launcher(store.settings, preload)
        self.stopping = threading.Event()
        """Once it is set, each `run_job` puts its job back in the queue and returns."""

    @contextmanager
    def running(self) -> Iterator[None]:
        try:
            with repeating(partial(erasure.erase_stale_scratch, self._store), self._settings.sweep_seconds):
                yield
        finally:
            self.stopping.set()

    def run_job(self) -> None:
        """Run the next job. There may be none, so a repeated message is harmless."""
        try:
            if claim := self._claim():
                with structlog.contextvars.bound_contextvars(job_id=claim.job_id):
                    self._record(claim, self._attempt(claim))
        except Exception:
            log.exception("job_left_to_sweeper")

    def _claim(self) -> Claim | None:
        lease, max_running = self._settings.lease_seconds, self._settings.max_running_jobs
        while not self.stopping.is_set():
            with self._store.writing() as session:
                job_id = queue.next_job(session, max_running)
                if job_id is None:
                    return None
                if claim := queue.claim(session, job_id, lease, max_running):
                    return claim
        return None

    def _attempt(self, claim: Claim) -> AttemptResult | Interrupted:
        process = self._launcher.launch(claim)
        try:
            log.info("job_started", pid=process.pid)
            return self._supervise(claim, process)
        except EOFError:
            return Interrupted.process_lost
        finally:
            process.kill()

    def _supervise(self, claim: Claim, process: JobProcess) -> AttemptResult | Interrupted:
        started = renewed = time.monotonic()
        stage, done = "starting", 0.0
        while not self.stopping.is_set():
            message = process.receive(WATCH_SECONDS)
            if isinstance(message, AttemptResult):
                return message
            stage, done = message or (stage, done)
            if over := self._over_a_limit(time.monotonic() - started, process.memory_mb()):
                return over
            if time.monotonic() - renewed > HEARTBEAT_SECONDS:
                if not self._renew(claim, stage, done):
                    return Interrupted.claim_lost
                renewed = time.monotonic()
        return Interrupted.worker_stopping

    def _over_a_limit(self, seconds: float, memory_mb: float) -> AttemptResult | None:
        advice = "raise the thresholds, or ask the operator to raise"
        if seconds > self._settings.job_seconds:
            detail = f"the job ran for over {self._settings.job_seconds:g} s; {advice} RULEVEIL_JOB_SECONDS"
            return AttemptResult(failure("deadline_exceeded", detail))
        if memory_mb > self._settings.job_memory_mb:
            detail = f"the job needed over {self._settings.job_memory_mb} MB; {advice} RULEVEIL_JOB_MEMORY_MB"
            return AttemptResult(failure("memory_exceeded", detail))
        return None

    def _renew(self, claim: Claim, stage: str, done: float) -> bool:
        try:
            with self._store.writing() as session:
                return queue.renew(session, claim, self._settings.lease_seconds, stage, done)
        except OperationalError:
            log.warning("database_unreachable")
            return True  # The work may outlast the outage, and publishing checks the claim again.

    def _record(self, claim: Claim, result: AttemptResult | Interrupted) -> None:
        erasure.erase_scratch(self._store, claim.bundle)
        published = False
        with self._store.writing() as session:
            if isinstance(result, AttemptResult):
                published = queue.finish(session, claim, result) and not result.error
            elif result is Interrupted.worker_stopping:
                queue.give_up_claim(session, claim)
            elif result is Interrupted.process_lost:
                queue.retry(session, claim.holds)
        log.info("job_ended", outcome=_outcome(result, published))
        # Jobs that had to wait need new messages. They are counted after the commit, so none is missed.
        with self._store.reading() as session:
            startable = queue.startable(session, self._settings.max_running_jobs)
        all(self._notify_worker() for _ in range(startable))
        if not published:
            erasure.erase(self._store, claim.bundle)


def _outcome(result: AttemptResult | Interrupted, published: bool) -> str:
    if isinstance(result, Interrupted):
        return result.name
    if result.error:
        return str(result.error["code"])
    return "succeeded" if published else Interrupted.claim_lost.name
