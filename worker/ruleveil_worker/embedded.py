"""Embedded mode: a pool of threads in the service's process takes the place of Celery."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from sqlalchemy import true

from ruleveil_store import queue
from ruleveil_store.broker import NotifyWorker
from ruleveil_store.database import is_sqlite
from ruleveil_store.store import Store
from ruleveil_worker.runner import Runner


@contextmanager
def embedded_workers(store: Store, preload: Sequence[str] = ()) -> Iterator[NotifyWorker]:
    """Run jobs while the block lasts, and requeue the unfinished ones at its end."""
    if is_sqlite(store.engine):
        # No other process runs these jobs, so there is no need to wait for their leases to lapse.
        with store.writing() as session:
            queue.retry(session, true())
    pool = ThreadPoolExecutor(store.settings.concurrency, "job")

    def notify_worker() -> bool:
        try:
            pool.submit(runner.run_job)
        except RuntimeError:  # The pool has been shut down.
            return False
        return True

    runner = Runner(store, notify_worker, preload)
    with pool, runner.running():
        yield notify_worker
