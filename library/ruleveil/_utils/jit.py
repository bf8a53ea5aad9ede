"""The decorator of every numba kernel."""

import hashlib
import inspect
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from platformdirs import user_cache_dir

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Compile on first call and cache on disk. A kernel may call only kernels of its own folder.

    Kernels release the GIL, so that threads run them in parallel and a job's watchdog keeps running.
    """
    shared_setting = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = _cache_folder(Path(inspect.getfile(function)).parent)
    try:
        return cast(F, numba.njit(nogil=True, cache=True, error_model="numpy")(function))
    finally:
        numba.config.CACHE_DIR = shared_setting


def kernel_part(function: F) -> F:
    """A function that only kernels call, and that allocates nothing.

    It counts no references, which would cost more than its work when it is passed a tuple of arrays.
    It is cached within its callers.
    """
    options = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True, "forceinline": True}
    return cast(F, numba.njit(error_model="numpy", **options)(function))


def cache_root() -> Path:
    return Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_dir("ruleveil"))


@cache
def _cache_folder(package: Path) -> str:
    """Named after the package's kernel sources, since numba misses a change to a callee in another file."""
    sources = (path.read_bytes() for path in sorted(package.glob("*.py")))
    digest = hashlib.sha256(b"".join(source for source in sources if b"@kernel" in source)).hexdigest()
    return str(cache_root() / digest[:16])
