import os
import subprocess
import sys

KERNEL = """
import sys
from ruleveil._utils.jit import kernel
from ruleveil_worker.compile_lock import share_compile_lock

@kernel
def double(x):
    return 2 * x

share_compile_lock()
print(flush=True)
sys.stdin.read()
print(double(21), sum(double.stats.cache_misses.values()))
"""


def test_processes_that_start_together_compile_a_kernel_once(tmp_path):
    (tmp_path / "job.py").write_text(KERNEL)
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    jobs = [subprocess.Popen([sys.executable, tmp_path / "job.py"], env=environment, **options) for _ in "ab"]
    for job in jobs:
        job.stdout.readline()
    for job in jobs:
        job.stdin.close()
    assert sorted(job.stdout.read() for job in jobs) == ["42 0\n", "42 1\n"]
    assert [job.wait() for job in jobs] == [0, 0]
