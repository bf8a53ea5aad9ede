"""What happens inside a job's own process, and inside that of a helper."""

import os
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from ruleveil._utils.threads import in_threads
from ruleveil.errors import NotHidden, RuleveilError
from ruleveil.formats.containers.streamed import Runner
from ruleveil_store.disk import is_disk_full
from ruleveil_store.errors import FileMissing
from ruleveil_store.logs import log
from ruleveil_store.models import Job, Upload
from ruleveil_store.outages import logged_outage
from ruleveil_store.queue import AttemptResult, Claim, Position, failure
from ruleveil_store.store import Store
from ruleveil_store.tasks import TaskClaim
from ruleveil_worker.compile_lock import share_compile_lock
from ruleveil_worker.handlers import handle
from ruleveil_worker.job_context import JobContext
from ruleveil_worker.shared_files import SharedFiles, StoredInput
from ruleveil_worker.shared_steps import HELP_WANTED, SharedSteps, run_task

Send = Callable[[object], None]

_NICENESS = 10
"""Requests and leases on the same machine go before the jobs."""


def work(store: Store, claim: Claim, scratch: Path, send: Send) -> None:
    """Send `Position`s and then an `AttemptResult` or an `Outage`."""
    with _sending_failures(send):
        send(_run_handler(store, claim, _enter(scratch), send))


def help_with(
    store: Store, job: Claim, scratch: Path, send: Send, next_task: Callable[[], TaskClaim]
) -> None:
    """Send a `TaskOutcome` for each task, or else an `Outage` or an `AttemptResult` that fails the job."""
    with _sending_failures(send):
        files = SharedFiles(store.blobs, job.parts_bundle, _enter(scratch) / "parts", {})
        while True:
            send(run_task(files, next_task()))
            files.trim()


@contextmanager
def _sending_failures(send: Send) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        detail = "the job needed more memory than its machine could give"
        send(AttemptResult(failure("memory_exceeded", detail)))
    except FileMissing as error:
        send(AttemptResult(failure(error.code, str(error))))
    except BaseException as error:  # Includes a parser's panic, whose message Python would print.
        if outage := logged_outage(error):
            return send(outage)
        log.exception("handler_failed")
        detail = "the job failed unexpectedly; the operator's log says where"
        send(AttemptResult(failure("internal_error", detail)))


def _run_handler(store: Store, claim: Claim, scratch: Path, send: Send) -> AttemptResult:
    with store.reading() as session:
        job = session.get_one(Job, claim.job_id)
        dataset = session.get_one(Upload, job.dataset_id)
    progress = _Reporter(send)

    def runner_for(parts: int, inputs: Mapping[Path, StoredInput]) -> Runner:
        progress.set_parts(parts)
        if parts == 1 or claim.parts_bundle is None:
            return in_threads
        files = SharedFiles(store.blobs, claim.parts_bundle, scratch / "parts", inputs)
        return SharedSteps(store, claim, files, lambda: send(HELP_WANTED))

    context = JobContext(store, dataset, job, claim.bundle, scratch, progress, runner_for)
    try:
        result = handle(context)
    except RuleveilError as error:
        if isinstance(error.__context__, OSError) and is_disk_full(error.__context__):
            raise
        if isinstance(error, NotHidden):
            context.save_report(error.report)
        kept = ["report"] if context.report else []
        cause = failure(error.code, str(error))
        return AttemptResult(cause, report=context.report, products=kept, based_on=context.based_on)
    saved = context.report, context.output, context.products, context.size, context.basis, context.based_on
    return AttemptResult(None, result, *saved, parts=progress.position.parts)


def _enter(scratch: Path) -> Path:
    os.nice(_NICENESS)
    share_compile_lock()
    folder = scratch.absolute()
    tempfile.tempdir = str(folder)  # Libraries' temporary files hold the owner's data too.
    return folder


class _Reporter:
    """The job's `Progress`. It sends a new stage or a finished part at once, and the rest now and then."""

    def __init__(self, send: Send) -> None:
        self._send, self._sent_at, self.position = send, 0.0, Position()

    def __call__(self, stage: str, done: float) -> None:
        old, new = self.position, Position(stage, float(done), self.position.parts)
        is_news = stage != old.stage or round(done * new.parts) != round(old.progress * old.parts)
        if is_news or time.monotonic() - self._sent_at > 0.1:
            self._report(new)

    def set_parts(self, parts: int) -> None:
        self._report(replace(self.position, parts=parts))

    def _report(self, position: Position) -> None:
        self.position, self._sent_at = position, time.monotonic()
        self._send(position)
