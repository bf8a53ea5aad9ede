"""Notifying a worker that a job is queued. A lost message only delays the job: the sweeper resends it."""

import os
from collections.abc import Callable
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from ruleveil_store.logs import log
from ruleveil_store.settings import Settings

NotifyWorker = Callable[[], bool]
"""Asks for one job to be started, and says whether the message was sent. The worker chooses the job."""

TASK_NAME = "ruleveil.run_job"


def celery_app(settings: Settings) -> Any:
    from celery import Celery  # Embedded mode never pays for this import.

    for name in [name for name in os.environ if name.startswith("CELERY_")]:
        del os.environ[name]  # They are some other program's, and Celery would put them before ours.
    app = Celery("ruleveil", broker=_verifying(settings.broker_url or ""), set_as_current=False)
    app.conf.update(task_default_queue=settings.queue, task_ignore_result=True, task_publish_retry=False)
    return app


def _verifying(url: str) -> str:
    """By itself, Celery would accept any certificate."""
    parts = urlsplit(url)
    if parts.scheme != "rediss":
        return url
    options = {"ssl_cert_reqs": "required", "ssl_check_hostname": "true", **dict(parse_qsl(parts.query))}
    return parts._replace(query=urlencode(options)).geturl()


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
