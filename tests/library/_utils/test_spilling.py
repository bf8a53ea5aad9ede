import os
import sys

import numpy as np
import psutil
import pytest

from ruleveil._utils import spilling as module
from ruleveil._utils.spilling import spilling
from ruleveil._utils.threads import in_threads
from tests.library.large_files.grocer import PRODUCT, RULE, month, release

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="arrays spill only on Linux")
MEGABYTE = 1 << 20


@pytest.fixture(autouse=True)
def small_budget(monkeypatch):
    monkeypatch.setattr(module, "MEMORY_BUDGET", 4 * MEGABYTE)


def private_bytes():
    memory = psutil.Process().memory_info()
    return memory.rss - memory.shared


def test_arrays_beyond_the_budget_take_no_private_memory():
    with spilling():
        before = private_bytes()
        arrays = [np.full(16 * MEGABYTE, number, np.uint8) for number in range(8)]
        assert private_bytes() - before < 32 * MEGABYTE
    assert [(array.min(), array.max()) for array in arrays] == [(number, number) for number in range(8)]


def test_arrays_stay_in_memory_once_their_file_is_full(monkeypatch):
    monkeypatch.setattr(module, "MEMORY_BUDGET", 2 * MEGABYTE)
    monkeypatch.setattr(module, "_FILE_BYTES", 20 * MEGABYTE)
    with spilling():
        arrays = [np.full(16 * MEGABYTE, number, np.uint8) for number in range(3)]
    assert [(array.min(), array.max()) for array in arrays] == [(number, number) for number in range(3)]


def test_arrays_keep_their_values_while_threads_make_resize_and_free_others():
    def churn(seed):
        rng, held = np.random.default_rng(seed), {}
        for step in range(1, 150):
            array = np.zeros(rng.choice([100, MEGABYTE // 2, MEGABYTE, 9 * MEGABYTE]), np.uint8)
            assert not array.any()
            array[:] = step
            array.resize(len(array) * rng.integers(1, 5) // 2, refcheck=False)
            held[rng.integers(6)] = step, array
        return all(set(np.unique(array[::50])) - {0} == {step} for step, array in held.values())

    with spilling():
        assert all(in_threads(churn, range(4)))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_neither_frees_nor_overwrites_its_parents_arrays():
    with spilling():
        array = np.ones(16 * MEGABYTE, np.uint8)
        if not (child := os.fork()):
            del array
            np.full(16 * MEGABYTE, 7, np.uint8)
            os._exit(0)
        assert os.waitpid(child, 0)[1] == 0
        assert (array == 1).all()


@pytest.mark.slow
def test_the_budget_changes_no_byte_of_a_release(tmp_path, monkeypatch):
    lines, spec = month(1, orders=30_000), {"sensitive": [RULE, PRODUCT], "options": {"effort": "fast"}}
    monkeypatch.setattr(module, "MEMORY_BUDGET", MEGABYTE // 4)
    spilled, _ = release(lines, tmp_path, "a", **spec)
    monkeypatch.setattr(module, "MEMORY_BUDGET", 1000 * MEGABYTE)
    assert release(lines, tmp_path, "b", **spec)[0].output.read_bytes() == spilled.output.read_bytes()
