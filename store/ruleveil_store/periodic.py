"""Background work that repeats at an interval."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ruleveil_store.logs import log
from ruleveil_store.outages import logged_outage


def pauses() -> Iterator[float]:
    """Seconds between looks at the database: a tenth of the wait so far, within bounds."""
    started = time.monotonic()
    while True:
        yield min(max((time.monotonic() - started) / 10, 0.01), 0.25)


@contextmanager
def repeating(function: Callable[[], None], seconds: float) -> Iterator[None]:
    """Call a function on a thread, at once and then at intervals, while the block lasts."""
    done = threading.Event()

    def loop() -> None:
        while not done.is_set():
            try:
                function()
            except Exception as error:
                if not logged_outage(error):
                    log.exception("chore_failed")
            done.wait(seconds)

    thread = threading.Thread(target=loop, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join(timeout=2)
