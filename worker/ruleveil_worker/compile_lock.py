"""A lock by which one process compiles a kernel, while the others wait and then load it from disk."""

import os
import sys
import threading
from functools import cache
from pathlib import Path

from numba.core import event

from ruleveil._utils.jit import cache_root


class _CompileLock(event.Listener):  # type: ignore[misc]
    """Extends numba's compiler lock, under which it also looks in its cache, to other processes."""

    def __init__(self, path: Path) -> None:
        self._file = path.open("a")
        self._mutex = threading.Lock()
        self._depth = 0

    def on_start(self, _: object) -> None:
        with self._mutex:
            self._depth += 1
            if self._depth == 1:
                os.lockf(self._file.fileno(), os.F_LOCK, 0)

    def on_end(self, _: object) -> None:
        with self._mutex:
            self._depth -= 1
            if self._depth == 0:
                os.lockf(self._file.fileno(), os.F_ULOCK, 0)


@cache
def share_compile_lock() -> None:
    if sys.platform != "win32":
        folder = cache_root()
        folder.mkdir(parents=True, exist_ok=True)
        event.register("numba:compiler_lock", _CompileLock(folder / "compile.lock"))
