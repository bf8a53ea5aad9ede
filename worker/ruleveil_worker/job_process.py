"""What happens inside a job's own process."""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from sqlalchemy.exc import OperationalError

from ruleveil.core.progress import Progress
from ruleveil.errors import NotHidden, RuleveilError
from ruleveil_store.blobs import BlobsUnreachable
from ruleveil_store.bundles import scratch_folder
from ruleveil_store.logs import log
from ruleveil_store.models import Job, Upload
from ruleveil_store.queue import AttemptResult, Claim, failure
from ruleveil_store.store import Store
from ruleveil_worker.compile_lock import share_compile_lock
from ruleveil_worker.handlers import handle
from ruleveil_worker.job_context import JobContext


def work(store: Store, claim: Claim, send: Callable[[object], None]) -> None:
    """Send (stage, share done) pairs and then an `AttemptResult`, unless the job should be retried."""
    share_compile_lock()
    try:
        send(_run_handler(store, claim, _throttled(send)))
    except MemoryError:
        send(
            AttemptResult(
                failure("memory_exceeded", "the job needed more memory than its machine could give")
            )
        )
    except (OperationalError, store.engine.dialect.loaded_dbapi.OperationalError):
        log.exception("database_unreachable")
    except BlobsUnreachable:
        log.exception("blobs_unreachable")
    except BaseException:  # Includes a parser's panic, whose message Python would print.
        log.exception("handler_failed")
        send(
            AttemptResult(
                failure("internal_error", "the job failed unexpectedly; the operator's log says where")
            )
        )


def _run_handler(store: Store, claim: Claim, progress: Progress) -> AttemptResult:
    with store.reading() as session:
        job = session.get_one(Job, claim.job_id)
        dataset = session.get_one(Upload, job.dataset_id)
    context = JobContext(store, dataset, job, claim.bundle, _enter_scratch(store, claim), progress)
    try:
        result = handle(context)
    except RuleveilError as error:
        if isinstance(error, NotHidden):
            context.save_report(error.report)
        kept = ["report"] if context.report else []
        cause = failure(error.code, str(error))
        return AttemptResult(cause, report=context.report, products=kept, based_on=context.based_on)
    saved = context.report, context.output, context.products, context.size, context.basis, context.based_on
    return AttemptResult(None, result, *saved)


def _enter_scratch(store: Store, claim: Claim) -> Path:
    folder = scratch_folder(store, claim.bundle).absolute()
    folder.mkdir(0o700)
    tempfile.tempdir = str(folder)  # Libraries' temporary files hold the owner's data too.
    return folder


def _throttled(send: Callable[[object], None]) -> Progress:
    last_stage, last_time = "", 0.0

    def progress(stage: str, done: float) -> None:
        nonlocal last_stage, last_time
        if stage != last_stage or time.monotonic() - last_time > 0.1:
            last_stage, last_time = stage, time.monotonic()
            send((stage, float(done)))

    return progress
