"""Watching a process that runs a job or a task: its lease, its memory and its time."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from sqlalchemy.orm import Session

from ruleveil_store.broker import NotifyWorker
from ruleveil_store.outages import logged_outage
from ruleveil_store.queue import AttemptResult, Position, failure
from ruleveil_store.store import Store
from ruleveil_worker.processes import JobProcess
from ruleveil_worker.shared_steps import HELP_WANTED

HEARTBEAT_SECONDS = 0.3
WATCH_SECONDS = 0.05

_USUAL_ADVICE = "raise the thresholds, mark fewer secrets"
_ADVICE = {
    "reading": "save the data as CSV or Parquet with only the columns that you need",
    "mining": "raise the thresholds or set max_length",
}
"""By the stage that the job was in."""

Renew = Callable[[Session, Position], bool]


class Interrupted(Enum):
    claim_lost = auto()
    """The job was cancelled, deleted or taken over."""
    process_lost = auto()
    worker_stopping = auto()
    too_long = auto()
    """For the short lane."""


@dataclass(frozen=True)
class Supervisor:
    store: Store
    notify_worker: NotifyWorker
    stopping: threading.Event

    def watch(
        self, process: JobProcess, renew: Renew, helped_stage: str | None = None, *, is_short: bool = False
    ) -> Any:
        """What the process answers, an `AttemptResult` if it passes a limit, or why it was `Interrupted`.

        A helper reports no stage of its own, and leaves the time limit to the job's own worker.
        """
        started = renewed = time.monotonic()
        position = Position(helped_stage) if helped_stage else Position()
        while not self.stopping.is_set():
            try:
                message = process.receive(WATCH_SECONDS)
            except EOFError:
                return Interrupted.process_lost
            if isinstance(message, Position):
                position = message
            elif message == HELP_WANTED:
                self.notify_worker()
            elif message is not None:
                return message
            seconds = time.monotonic() - started if helped_stage is None else 0
            if over := self._over_a_limit(position, seconds, process.memory_mb()):
                return over
            if is_short and seconds > self.store.settings.short_seconds:
                return Interrupted.too_long
            if time.monotonic() - renewed > HEARTBEAT_SECONDS:
                if not self._renew(renew, position):
                    return Interrupted.claim_lost
                renewed = time.monotonic()
        return Interrupted.worker_stopping

    def _over_a_limit(self, position: Position, seconds: float, memory_mb: float) -> AttemptResult | None:
        settings = self.store.settings
        advice = f"{_ADVICE.get(position.stage, _USUAL_ADVICE)}, or ask the operator to raise"
        if seconds > (allowed := settings.job_seconds * position.parts):
            detail = f"the job ran for over {allowed:g} s; {advice} RULEVEIL_JOB_SECONDS"
            return AttemptResult(failure("deadline_exceeded", detail))
        if memory_mb > settings.job_memory_mb:
            detail = f"the job needed over {settings.job_memory_mb} MB; {advice} RULEVEIL_JOB_MEMORY_MB"
            return AttemptResult(failure("memory_exceeded", detail))
        return None

    def _renew(self, renew: Renew, position: Position) -> bool:
        try:
            with self.store.writing() as session:
                return renew(session, position)
        except Exception as error:
            if not logged_outage(error):
                raise
            return True  # The work may outlast the outage, and publishing checks the claim again.
