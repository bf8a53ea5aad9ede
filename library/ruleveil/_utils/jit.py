"""The decorator of every numba kernel."""

import ast
import hashlib
import inspect
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from platformdirs import user_cache_dir

from ruleveil._utils.precompiled import copy_precompiled, target_common_processor

target_common_processor()

F = TypeVar("F", bound=Callable[..., Any])

as_int = cast(Callable[[int], int], np.int64)
as_bool = cast(Callable[[bool], bool], np.bool_)
"""These wrap constant arguments, since numba would compile a function again for each literal value."""


def kernel(function: F) -> F:
    """Compile on first call and cache on disk. A kernel may call only kernels of its own folder.

    Kernels release the GIL, so that threads run them in parallel and a job's watchdog keeps running.
    """
    with _caching_for(function):
        return cast(F, numba.njit(nogil=True, cache=True, error_model="numpy")(function))


def c_function(function: Callable[..., Any], signature: Any) -> Any:
    """Compile a function that C code calls, or load it from the disk. The result has its `address`."""
    with _caching_for(function):
        return numba.cfunc(signature, cache=True, error_model="numpy", _nrt=False)(function)


@contextmanager
def _caching_for(function: Callable[..., Any]) -> Iterator[None]:
    shared_setting = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = _cache_folder(Path(inspect.getfile(function)).parent)
    try:
        yield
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
def _cache_folder(folder: Path) -> str:
    """Where a folder's kernels are cached. It is named after the compiler and every source they depend on.

    Numba compiles callees and constants into a kernel, but notices a change only in the kernel's own file.
    """
    compiler = f"{sys.implementation.cache_tag} {numba.__version__}".encode()
    sources = b"".join(path.read_bytes() for path in _kernel_sources(folder))
    cache_folder = cache_root() / hashlib.sha256(compiler + sources).hexdigest()[:16]
    copy_precompiled(cache_folder)
    return str(cache_folder)


def _kernel_sources(folder: Path) -> list[Path]:
    """The folder's files with kernels, and all that they import from our package, directly or not."""
    found: set[Path] = set()
    queue = [path for path in folder.glob("*.py") if b"@kernel" in path.read_bytes()]
    while queue:
        if (path := queue.pop()) not in found:
            found.add(path)
            queue += _imported_files(path)
    return sorted(found)


@cache
def _imported_files(path: Path) -> list[Path]:
    """The modules of its own top-level package that a file imports."""
    packages = list(takewhile(lambda folder: (folder / "__init__.py").exists(), path.parents))
    if not packages:
        return []
    top = packages[-1]
    modules = (module for module in _imports(path, top.parent) if module.is_relative_to(top))
    files = (file for module in modules for file in (module.with_suffix(".py"), module / "__init__.py"))
    return [file for file in files if file.exists()]


def _imports(path: Path, root: Path) -> Iterator[Path]:
    """Each name that the file imports at its top level, as a path without a suffix. Not all are modules."""
    for node in ast.parse(path.read_bytes()).body:
        if isinstance(node, ast.Import):
            yield from (root.joinpath(*alias.name.split(".")) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            start = path.parents[node.level - 1] if node.level else root
            module = start.joinpath(*(node.module or "").split("."))
            yield module
            yield from (module / alias.name for alias in node.names)
