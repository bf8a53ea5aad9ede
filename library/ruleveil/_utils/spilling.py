"""Lets the same array code work on files of any size, by keeping large arrays in a temporary file."""

import ctypes
import mmap
import os
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

from numpy._core import _multiarray_umath  # type: ignore[attr-defined]

MEMORY_BUDGET = 384 << 20
"""The bytes of large arrays that a process keeps in its own memory."""
_FILE_BYTES = 1 << 40
_SET_HANDLER = 304
"""The place of `PyDataMem_SetHandler` in NumPy's C interface, which does not change."""
_CAPSULE_NAME = b"mem_handler"

_changing_scopes = threading.Lock()


@contextmanager
def spilling() -> Iterator[None]:
    """Within this scope, arrays beyond the budget are memory-mapped, on Linux.

    Their file has no name, so no other user can open it, and it vanishes with the process.
    """
    with _changing_scopes:
        if heaps := _heaps(os.getpid(), MEMORY_BUDGET):
            heaps.add_scopes(1)
    if not heaps:
        yield
        return
    usual = _set_handler()(heaps.capsule)
    try:
        yield
    finally:
        _set_handler()(usual)
        with _changing_scopes:
            heaps.add_scopes(-1)


class _Handler(ctypes.Structure):
    """NumPy's `PyDataMem_Handler`."""

    _fields_ = (
        ("name", ctypes.c_char * 127),
        ("version", ctypes.c_uint8),
        ("state", ctypes.c_void_p),
        ("functions", ctypes.c_void_p * 4),
    )


class _Heaps:
    """The maps and the state that the allocator works on."""

    def __init__(self, process: int, budget: int) -> None:
        from ruleveil._utils import allocator  # It loads numba.

        self._allocator, self._maps = allocator, list[mmap.mmap]()
        self._state = (ctypes.c_ssize_t * allocator.STATE_WORDS)()
        self._state[allocator.PROCESS] = process
        self._add(allocator.IN_MEMORY, mmap.mmap(-1, budget, mmap.MAP_PRIVATE), -1)
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._file.truncate(_FILE_BYTES)
        self._add(allocator.IN_FILE, mmap.mmap(self._file.fileno(), _FILE_BYTES), self._file.fileno())
        addresses = tuple(function.address for function in allocator.functions())
        self._handler = _Handler(b"ruleveil", 1, ctypes.addressof(self._state), addresses)
        new = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p)
        self.capsule = new(("PyCapsule_New", ctypes.pythonapi))(
            ctypes.addressof(self._handler), _CAPSULE_NAME, None
        )
        # Arrays may be freed as late as the interpreter's last moment, so all this is never freed.
        ctypes.pythonapi.Py_IncRef(ctypes.py_object((self, allocator.functions(), _CAPSULE_NAME)))

    def _add(self, first_word: int, space: mmap.mmap, file: int) -> None:
        with suppress(OSError):  # Not every kernel has huge pages. Without them, a spilled job is slower.
            space.madvise(mmap.MADV_HUGEPAGE)
        units = len(space) // self._allocator.UNIT
        table = mmap.mmap(-1, 8 * units, mmap.MAP_PRIVATE)
        ctypes.c_ssize_t.from_buffer(table).value = units
        start, table_start = (ctypes.addressof(ctypes.c_char.from_buffer(each)) for each in (space, table))
        self._state[first_word : first_word + 4] = [start, units, table_start, file]
        self._maps += [space, table]

    def add_scopes(self, count: int) -> None:
        self._state[self._allocator.SCOPES] += count
        if not self._state[self._allocator.SCOPES]:
            self._allocator.give_back_free_blocks(ctypes.addressof(self._state))


@cache
def _heaps(process: int, budget: int) -> _Heaps | None:
    """Those of this process. None if the system cannot give them, as under a limit on address space."""
    with suppress(OSError):
        return _Heaps(process, budget) if sys.platform == "linux" else None
    return None


@cache
def _set_handler() -> Any:
    pointer_of = ctypes.PYFUNCTYPE(ctypes.POINTER(ctypes.c_void_p), ctypes.py_object, ctypes.c_char_p)
    interface = pointer_of(("PyCapsule_GetPointer", ctypes.pythonapi))(_multiarray_umath._ARRAY_API, None)
    return ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.py_object)(interface[_SET_HANDLER])
