"""Background work that repeats at an interval."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial

from ruleveil_store.logs import log
from ruleveil_store.outages import logged_outage


def pauses() -> Iterator[float]:
    """Seconds between looks at the database: a tenth of the wait so far, within bounds."""
    started = time.monotonic()
    while True:
        yield min(max((time.monotonic() - started) / 10, 0.01), 0.25)


@contextmanager
def repeating(function: Callable[[], object], seconds: float, *, at_once: bool = True) -> Iterator[None]:
    """Call a function on a thread, at intervals, while the block lasts."""
    done = threading.Event()

    def loop() -> None:
        done.wait(0 if at_once else seconds)
        while not done.is_set():
            _do_chore(function)
            done.wait(seconds)

    thread = threading.Thread(target=loop, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join(timeout=2)


class Dispatcher:
    """Gives each id that is due a thread, so that a slow receiver or location delays only itself."""

    def __init__(self, due: Callable[[], Iterable[str]], work: Callable[[str], None]) -> None:
        self._due, self._work = due, work
        self._threads: dict[str, threading.Thread] = {}

    def dispatch(self) -> None:
        self._threads = {key: thread for key, thread in self._threads.items() if thread.is_alive()}
        for key in set(self._due()) - self._threads.keys():
            self._threads[key] = threading.Thread(
                target=_do_chore, args=[partial(self._work, key)], daemon=True
            )
            self._threads[key].start()


def _do_chore(function: Callable[[], object]) -> None:
    try:
        function()
    except Exception as error:
        if not logged_outage(error):
            log.exception("chore_failed")
