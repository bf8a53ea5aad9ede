import subprocess
import sys

# The job notices first that its worker is gone, while the erasure is still under way.
ORPHAN = """
import sys, time
from multiprocessing import Pipe
from pathlib import Path
from types import SimpleNamespace

import ruleveil_worker
from ruleveil_store.queue import Claim
from ruleveil_worker import processes

def work(store, claim, scratch, send):
    (scratch / "part").write_text("nappies")
    workers_end.close()
    send("progress")

def erase_slowly(folder, erase=processes.erase_folder):
    time.sleep(0.5)
    erase(folder)

ruleveil_worker.job_process = SimpleNamespace(work=work)
processes.erase_folder, processes.Store = erase_slowly, str
workers_end, pipe = Pipe()
processes._main(None, Claim("job", 1, None), Path(sys.argv[1]), False, pipe)
"""


def test_a_process_that_has_lost_its_worker_erases_its_files_before_it_ends(tmp_path):
    ran = subprocess.run([sys.executable, "-c", ORPHAN, tmp_path / "scratch"], capture_output=True, text=True)
    assert list(tmp_path.iterdir()) == []
    assert (ran.returncode, ran.stderr) == (1, "")
