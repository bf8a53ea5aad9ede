"""Kernels that were compiled when the container image was built.

Numba files each kernel under the processor and features that it was compiled for, and loads no other. So a
machine that cannot run the precompiled kernels compiles its own.
"""

import os
import shutil
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import numba
from llvmlite.binding import get_host_cpu_features

_FOLDER_VARIABLE = "RULEVEIL_PRECOMPILED_DIR"
_COMMON_PROCESSOR = {"NUMBA_CPU_NAME": "x86-64-v3", "NUMBA_CPU_FEATURES": ""}
"""Not numba's "generic", which has no instruction to count bits and so mines dense data slowly."""
_COMMON_FEATURES = (
    *("cx16", "sahf", "popcnt", "crc32", "sse3", "ssse3", "sse4.1", "sse4.2"),
    *("avx", "avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe", "xsave"),
)
"""What levels 2 and 3 add to x86-64. Numba does not check that a processor has what it is told to use."""


def target_common_processor() -> None:
    """Make numba use the precompiled kernels' instruction set, if this processor has all of it."""
    is_chosen_by_user = any(name in os.environ for name in _COMMON_PROCESSOR)
    if not os.environ.get(_FOLDER_VARIABLE) or is_chosen_by_user:
        return
    features = get_host_cpu_features()
    if all(features.get(name) for name in _COMMON_FEATURES):
        os.environ.update(_COMMON_PROCESSOR)
        numba.config.reload_config()


def copy_precompiled(cache_folder: Path) -> None:
    """Start a new cache folder as a copy of the precompiled one of its name, if there is one.

    Numba reads only from a folder that it can write to, and the image may be read-only.
    """
    precompiled = os.environ.get(_FOLDER_VARIABLE)
    if not precompiled or cache_folder.exists():
        return
    # After a failure, either another process has made the copy or numba compiles what is missing.
    with suppress(OSError):
        cache_folder.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=cache_folder.parent) as staging:
            copy = shutil.copytree(Path(precompiled, cache_folder.name), Path(staging, cache_folder.name))
            copy.rename(cache_folder)
