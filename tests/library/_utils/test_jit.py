"""A cached kernel is used again only while everything compiled into it is unchanged."""

import os
import subprocess
import sys

import pytest
from llvmlite.binding import get_host_cpu_features

from tests.support import ROOT

KERNEL = """
from ruleveil._utils.jit import kernel
{statement}

@kernel
def answer():
    return {constant}
"""
RUN = "from sample.kernels.answer import answer; print(answer(), len(answer.stats.cache_hits))"


def write_package(root, statement, constant):
    package = root / "sample"
    (package / "kernels").mkdir(parents=True)
    for name, source in {
        "__init__.py": "",
        "constants.py": "LIMIT = 1",
        "derived.py": "from sample.constants import LIMIT\nSAME = LIMIT + 0",
        "kernels/__init__.py": "",
        "kernels/answer.py": KERNEL.format(statement=statement, constant=constant),
    }.items():
        (package / name).write_text(source)
    return package


def processor_without(feature):
    """Code that makes LLVM report this processor as lacking the feature."""
    return f"""
import llvmlite.binding as llvm
features = llvm.get_host_cpu_features()
features["{feature}"] = False
llvm.get_host_cpu_features = lambda: features
"""


def run_kernel(root, prelude="", cache="cache", **variables):
    """The kernel's result in a new process, and whether it came from the cache."""
    path = os.pathsep.join([str(root), str(ROOT / "library")])
    env = os.environ | {"NUMBA_CACHE_DIR": str(root / cache), "PYTHONPATH": path} | variables
    command = [sys.executable, "-B", "-c", prelude + RUN]
    result, hits = subprocess.check_output(command, cwd=root, env=env).split()
    return int(result), int(hits) > 0


@pytest.mark.exhaustive
@pytest.mark.slow
@pytest.mark.parametrize(
    ("statement", "constant"),
    [
        ("from sample.constants import LIMIT", "LIMIT"),
        ("import sample.constants as constants", "constants.LIMIT"),
        ("from .. import derived", "derived.SAME"),
    ],
)
def test_a_changed_constant_gives_a_fresh_cache(tmp_path, statement, constant):
    package = write_package(tmp_path, statement, constant)
    assert run_kernel(tmp_path) == (1, False)
    (package / "constants.py").write_text("LIMIT = 2")
    assert run_kernel(tmp_path) == (2, False)


@pytest.mark.slow
def test_a_change_to_a_file_that_no_kernel_imports_keeps_the_cache(tmp_path):
    package = write_package(tmp_path, "from sample.constants import LIMIT", "LIMIT")
    assert run_kernel(tmp_path) == (1, False)
    (package / "kernels" / "caller.py").write_text("OTHER = 2")
    assert run_kernel(tmp_path) == (1, True)


@pytest.mark.slow
@pytest.mark.exhaustive
def test_a_precompiled_kernel_is_used_only_by_a_processor_that_can_run_it(tmp_path):
    if not get_host_cpu_features().get("avx2"):
        pytest.skip("this processor has no AVX2")
    write_package(tmp_path, "from sample.constants import LIMIT", "LIMIT")
    image = {"RULEVEIL_PRECOMPILED_DIR": str(tmp_path / "built")}
    assert run_kernel(tmp_path, cache="built", **image) == (1, False)
    assert run_kernel(tmp_path, processor_without("avx512f"), cache="recent", **image) == (1, True)
    assert run_kernel(tmp_path, processor_without("avx2"), cache="old", **image) == (1, False)
