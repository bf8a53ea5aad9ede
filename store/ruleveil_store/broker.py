"""Notifying a worker that a job is queued. A lost message only delays the job: the sweeper resends it."""

from collections.abc import Callable
from typing import Any

from ruleveil_store.logs import log
from ruleveil_store.settings import Settings

NotifyWorker = Callable[[], bool]
"""Asks for one job to be started, and says whether the message was sent. The worker chooses the job."""

TASK_NAME = "ruleveil.run_job"


def celery_app(settings: Settings) -> Any:
    from celery import Celery  # Embedded mode never pays for this import.

    app = Celery("ruleveil", broker=settings.broker_url, set_as_current=False)
    app.conf.update(task_default_queue=settings.queue, task_ignore_result=True, task_publish_retry=False)
    return app


class CeleryBroker:
    def __init__(self, settings: Settings) -> None:
        self._app = celery_app(settings)
        # By default a frozen broker would block a request for ever.
        quick = {"max_retries": 0, "socket_timeout": 2, "socket_connect_timeout": 1}
        self._app.conf.broker_transport_options = quick

    def notify_worker(self) -> bool:
        try:
            self._app.send_task(TASK_NAME)
        except Exception as error:
            log.warning("broker_unreachable", error=type(error).__name__)
            return False
        return True
