"""A lock by which one process compiles a kernel, while the others wait and then load it from disk."""

import os
import sys
import threading
from functools import cache
from typing import TextIO

from numba.core import event

from ruleveil._utils.jit import cache_root


class _CompileLock(event.Listener):  # type: ignore[misc]
    """Extends numba's compiler lock, under which it also looks in its cache, to other processes."""

    def __init__(self) -> None:
        self.file: TextIO
        self._mutex = threading.Lock()
        self._depth = 0

    def on_start(self, _: object) -> None:
        with self._mutex:
            self._depth += 1
            if self._depth == 1:
                os.lockf(self.file.fileno(), os.F_LOCK, 0)

    def on_end(self, _: object) -> None:
        with self._mutex:
            self._depth -= 1
            if self._depth == 0:
                os.lockf(self.file.fileno(), os.F_ULOCK, 0)


def share_compile_lock(name: str = "compile") -> None:
    """From now on, wait for any other process that is compiling under the lock of this name."""
    if sys.platform != "win32":
        folder = cache_root()
        folder.mkdir(parents=True, exist_ok=True)
        _listener().file = (folder / f"{name}.lock").open("a")


@cache
def _listener() -> _CompileLock:
    listener = _CompileLock()
    event.register("numba:compiler_lock", listener)
    return listener
