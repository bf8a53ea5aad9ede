"""Starting, watching and killing the process of a job, or of a job's helper."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.context import BaseContext
from pathlib import Path
from queue import SimpleQueue
from typing import Any

import psutil
import structlog

from ruleveil_store.blobs import erase_folder
from ruleveil_store.logs import configure_logs, log
from ruleveil_store.queue import Claim
from ruleveil_store.settings import Settings
from ruleveil_store.store import Store
from ruleveil_store.tasks import TaskClaim


class JobProcess:
    def __init__(self, context: Any, settings: Settings, claim: Claim, scratch: Path, helps: bool) -> None:
        self._pipe, theirs = context.Pipe()
        with theirs:
            self._child = context.Process(target=_main, args=(settings, claim, scratch, helps, theirs))
            self._child.start()
        self.pid: int = self._child.pid

    def give(self, task: TaskClaim) -> None:
        with suppress(OSError):  # `receive` tells that the process is gone.
            self._pipe.send(task)

    def receive(self, timeout: float) -> Any:
        """The next message, or None. Raises `EOFError` if the process is gone."""
        try:
            return self._pipe.recv() if self._pipe.poll(timeout) else None
        except OSError:
            raise EOFError from None

    def memory_mb(self) -> float:
        """Its private memory. The system can take back the pages of the arrays that lie in files."""
        with suppress(psutil.NoSuchProcess):
            memory = psutil.Process(self.pid).memory_info()
            return float(memory.rss - getattr(memory, "shared", 0)) / 2**20
        return 0

    def kill(self) -> None:
        self._child.kill()
        self._pipe.close()
        self._child.join(timeout=10)


class Launcher:
    """Forks jobs from a fork server that has loaded the library and its kernels.

    Until that is ready, and on systems where forking is unsafe, a job starts in a new interpreter.
    """

    def __init__(self, settings: Settings, preload: Sequence[str]) -> None:
        # Otherwise a file such as `random.py` in the current folder would be imported by every job.
        os.environ["PYTHONSAFEPATH"] = "1"
        self._settings = settings
        self._context: BaseContext = multiprocessing.get_context("spawn")
        if sys.platform == "linux":
            threading.Thread(target=self._start_fork_server, args=(preload,), daemon=True).start()

    def launch(self, claim: Claim, scratch: Path, *, helps: bool = False) -> JobProcess:
        """The process runs the job or, if it `helps`, the tasks that it is given."""
        return JobProcess(self._context, self._settings, claim, scratch, helps)

    def _start_fork_server(self, preload: Sequence[str]) -> None:
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(["ruleveil_worker.preload", *preload])
        idle = context.Process()
        idle.start()  # Returns once the fork server has warmed up.
        idle.join()
        self._context = context
        log.info("worker_warm")


def leave_signals_to_the_worker() -> None:
    """Ctrl-C and service managers signal the whole group, but only the worker can requeue a job."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)


def _main(settings: Settings, claim: Claim, scratch: Path, helps: bool, pipe: Connection) -> None:
    leave_signals_to_the_worker()
    configure_logs(only_ours=True)
    structlog.contextvars.bind_contextvars(job_id=claim.job_id)
    given: SimpleQueue[TaskClaim] = SimpleQueue()
    scratch.mkdir(0o700)

    def listen_and_exit_with_the_worker() -> None:
        try:
            with suppress(EOFError, OSError):
                while True:
                    given.put(pipe.recv())
            # The job runs on meanwhile, and must find no folder to write to.
            erase_folder(scratch.rename(f"{scratch}-ended"))
        finally:
            os._exit(1)

    listener = threading.Thread(target=listen_and_exit_with_the_worker, daemon=True)
    listener.start()
    from ruleveil_worker import job_process  # The worker itself stays free of numba and pyarrow.

    try:
        if helps:
            job_process.help_with(Store(settings), claim, scratch, pipe.send, given.get)
        else:
            job_process.work(Store(settings), claim, scratch, pipe.send)
    except ConnectionError:  # The worker is gone. Ending now would cut the erasure short.
        listener.join()
