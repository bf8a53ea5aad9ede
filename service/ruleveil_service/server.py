"""The HTTP server, and the periodic work that runs beside it."""

import socket
from collections.abc import Callable
from functools import partial
from types import FrameType

import uvicorn
from fastapi import FastAPI

from ruleveil_service.app import create_app
from ruleveil_service.delivering.courier import attempt_delivery, due_deliveries
from ruleveil_service.feeding.advancing import advance, recipients_to_advance
from ruleveil_service.feeding.watcher import Watcher
from ruleveil_service.webhook_sender import WebhookSender
from ruleveil_store.broker import NotifyWorker
from ruleveil_store.erasure import erase_unreferenced
from ruleveil_store.errors import SetupError
from ruleveil_store.housekeeping import erase_replaced_readings, run_housekeeping
from ruleveil_store.old_ledgers import convert_old_ledgers
from ruleveil_store.periodic import Dispatcher, repeating
from ruleveil_store.store import Store
from ruleveil_store.sweeper import Sweeper

HOUSEKEEPING_SECONDS = 600
DISPATCH_SECONDS = 0.5
SHUTDOWN_SECONDS = 8
"""For requests under way to finish. Docker kills a container 10 s after asking it to stop."""


class _Server(uvicorn.Server):
    def __init__(self, app: FastAPI) -> None:
        super().__init__(
            uvicorn.Config(app, log_config=None, access_log=False, timeout_graceful_shutdown=SHUTDOWN_SECONDS)
        )
        self._app = app

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Ends long polls. Unlike uvicorn's, it lets `run` return, so that jobs can then be requeued."""
        self.force_exit = self.should_exit
        self.should_exit = self._app.state.stopping = True


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise SetupError(f"cannot listen on {host}:{port}: {error.strerror}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Connections inherit it.
    return listener


def _dispatching_feeds(store: Store, notify_worker: NotifyWorker) -> Callable[[], None]:
    """Gives what starts the looks, the steps and the deliveries that are due."""
    watcher = Watcher(store, notify_worker)
    dispatchers = (
        Dispatcher(watcher.due_feeds, watcher.look),
        Dispatcher(partial(recipients_to_advance, store), partial(advance, store, notify_worker)),
        Dispatcher(partial(due_deliveries, store), partial(attempt_delivery, store)),
    )

    def dispatch() -> None:
        for dispatcher in dispatchers:
            dispatcher.dispatch()

    return dispatch


def run_server(store: Store, notify_worker: NotifyWorker, listener: socket.socket) -> None:
    """Serve until SIGTERM or Ctrl-C."""
    convert_old_ledgers(store)
    pause = store.settings.sweep_seconds
    with (
        repeating(Sweeper(store, notify_worker).sweep, pause),
        repeating(store.disks.keep_reserve, pause),
        repeating(partial(erase_unreferenced, store), pause),
        repeating(partial(erase_replaced_readings, store), pause),
        repeating(partial(run_housekeeping, store), HOUSEKEEPING_SECONDS),
        repeating(WebhookSender(store).dispatch, DISPATCH_SECONDS),
        repeating(_dispatching_feeds(store, notify_worker), DISPATCH_SECONDS),
    ):
        _Server(create_app(store, notify_worker)).run([listener])
