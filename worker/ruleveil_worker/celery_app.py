"""Deployed mode: a Celery worker, whose one task is `run_job`."""

import os
from collections.abc import Sequence

from celery import signals

from ruleveil_store.broker import TASK_NAME, CeleryBroker, celery_app
from ruleveil_store.errors import SetupError
from ruleveil_store.logs import log
from ruleveil_store.store import Store
from ruleveil_worker.runner import Runner


def run_worker(store: Store, preload: Sequence[str] = ()) -> None:
    """Take jobs until SIGTERM or Ctrl-C, then requeue the unfinished ones."""
    settings = store.settings
    if not settings.broker_url:
        raise SetupError("a worker needs RULEVEIL_BROKER_URL; without one, `ruleveil serve` runs the jobs")
    runner = Runner(store, CeleryBroker(settings).notify_worker, preload, shares_tasks=True)
    app = celery_app(settings)
    app.conf.update(
        worker_prefetch_multiplier=1,
        worker_disable_prefetch=True,
        worker_enable_remote_control=False,
        broker_connection_max_retries=None,
    )

    def run_job() -> None:
        runner.run_job()

    app.task(run_job, name=TASK_NAME)
    signals.setup_logging.connect(lambda **_: None, weak=False)  # Any receiver makes Celery keep ours.
    signals.worker_ready.connect(lambda **_: log.info("worker_ready"), weak=False)
    signals.worker_shutting_down.connect(lambda **_: runner.stopping.set(), weak=False)
    # Threads suffice, as they only supervise; and Celery's own processes may not have children.
    worker = app.Worker(
        hostname=f"{settings.queue}-{os.getpid()}@{os.uname().nodename}",
        pool="threads",
        concurrency=settings.concurrency,
        quiet=True,
        redirect_stdouts=False,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    # A thread that finishes does not wake Celery's loop, which would leave its slot idle for a second.
    worker.timer.call_repeatedly(0.05, lambda: None)
    if settings.alive_file:
        worker.timer.call_repeatedly(1, settings.alive_file.touch)
    with runner.running():
        worker.start()
        if not runner.stopping.is_set():
            raise SystemExit(worker.exitcode)
