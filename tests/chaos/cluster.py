"""The processes under test, and a load balancer in front of them."""

import os
import random
import sys
import time
from collections import Counter
from contextlib import ExitStack, contextmanager, suppress
from typing import NamedTuple

import httpx2
import psutil
from sqlalchemy import func, select

from ruleveil import Client
from ruleveil_store.models import Job, PartTask
from ruleveil_store.owners import create_key
from tests.chaos import servers
from tests.chaos.workload import PART_CELLS
from tests.deployment import PATIENCE, Process, deployment

URL = "http://127.0.0.1"
"""The balancer adds the port of an API process."""


class Running(NamedTuple):
    job_id: str
    attempt: int
    process: psutil.Process
    worker: Process


class Cluster:
    """Two API processes and two workers or, without servers, one embedded service that is both."""

    def __init__(self, stack, postgres, redis, s3):
        self.stack, self.postgres, self.redis, self.s3 = stack, postgres, redis, s3
        self.apis, self.workers = {}, []
        """Those in working order. Each API process has its port."""
        self.broken_requests = Counter()
        self.wire = httpx2.HTTPTransport(limits=httpx2.Limits(max_keepalive_connections=0))
        with stack.store.writing() as session:
            self.key = create_key(session, "owner")

    def replenish(self):
        size = 2 if self.redis else 1
        workers = [self.stack.start_worker() for _ in range(size - len(self.workers)) if self.redis]
        apis = [self.stack.start_service() for _ in range(size - len(self.apis))]
        self.apis = self.apis | {api: httpx2.URL(api.url).port for api in apis}
        for worker in workers if self.redis else apis:
            worker.wait_for("worker_warm" if sys.platform == "linux" else "")
            self.workers.append(worker)

    def withdraw(self, process):
        self.apis = {api: port for api, port in self.apis.items() if api is not process}
        self.workers = [worker for worker in self.workers if worker is not process]

    def client(self, **meddling):
        return Client(URL, self.key, transport=Balancer(self, **meddling))

    def plain_client(self):
        """One that repeats and checks nothing."""
        headers = {"Authorization": f"Bearer {self.key}"}
        return httpx2.Client(base_url=URL, headers=headers, timeout=PATIENCE, transport=Balancer(self))

    def row(self, job_id):
        with self.stack.store.reading() as session:
            return session.execute(select(Job.status, Job.attempts).where(Job.id == job_id)).one()

    def pause_a_job(self, wanted=None):
        """Stop the process of a job that is running, so that a fault is sure to find it at work."""
        for worker in random.sample(self.workers, len(self.workers)):
            latest = {e["job_id"]: e for e in worker.events() if e["event"] in ("job_started", "job_ended")}
            for job_id, event in (each for each in latest.items() if wanted in (None, each[0])):
                with suppress(ProcessLookupError, psutil.NoSuchProcess):
                    if event["event"] == "job_started" and os.getpgid(event["pid"]) == worker.popen.pid:
                        process = psutil.Process(event["pid"])
                        process.suspend()
                        time.sleep(0.1)  # If it had already sent its result, the worker now ends it.
                        status, attempts = self.row(job_id)
                        if status == "running" and process.status() == psutil.STATUS_STOPPED:
                            return Running(job_id, attempts, process, worker)
                        process.resume()
        return None

    def pause_a_helper(self):
        """Stop a process that has a task of another's job. That job waits, or it would do them all."""
        queued = (
            select(Job.id).join(PartTask, Job.bundle == PartTask.attempt).where(PartTask.status == "queued")
        )
        with self.stack.store.reading() as session:
            job_id = session.scalar(queued.group_by(Job.id).having(func.count() > 10))
        if not (job := job_id and self.pause_a_job(job_id)):
            return None
        deadline = time.monotonic() + 15
        while not (helper := self._pause_any_helper()) and time.monotonic() < deadline:
            time.sleep(0.01)
        with suppress(psutil.NoSuchProcess):
            job.process.resume()
        return helper

    def _pause_any_helper(self):
        for worker in self.workers:
            latest = {e["job_id"]: e for e in worker.events() if e["event"] in ("help_started", "help_ended")}
            for job_id, event in latest.items():
                with suppress(ProcessLookupError, psutil.NoSuchProcess):
                    if event["event"] == "help_started" and os.getpgid(event["pid"]) == worker.popen.pid:
                        process = psutil.Process(event["pid"])
                        process.suspend()
                        if self._is_held_up(job_id):
                            return Running(job_id, self.row(job_id).attempts, process, worker)
                        process.resume()
        return None

    def _is_held_up(self, job_id):
        """Whether one task stays under a helper's lease for half a second."""
        leased = select(PartTask.holder).join(Job, Job.bundle == PartTask.attempt)
        seen = []
        for _ in range(2):
            time.sleep(0.5)
            with self.stack.store.reading() as session:
                seen.append(set(session.scalars(leased.where(Job.id == job_id, PartTask.due_at > 0))))
        return bool(seen[0] & seen[1])


class Balancer(httpx2.BaseTransport):
    """Sends each request to any API process.

    `midway(api)` is called when half of the first upload has been sent. With `lost`, a list, the first
    answer that accepts an upload, and the first that accepts a job, go there and not to the client.
    """

    def __init__(self, cluster, midway=None, lost=None):
        self.cluster, self.midway, self.lost = cluster, midway, lost

    def handle_request(self, request):
        if not (apis := list(self.cluster.apis.items())):
            raise httpx2.ConnectError("no API process is up")
        api, port = random.choice(apis)
        request.url = request.url.copy_with(port=port)
        if self.midway and request.headers.get("Content-Type") == "application/octet-stream":
            request.stream, self.midway = _Halves(request.read(), self.midway, api), None
        try:
            response = self.cluster.wire.handle_request(request)
        except (httpx2.ReadError, httpx2.RemoteProtocolError):
            self.cluster.broken_requests[api] += 1
            raise
        if self.lost is not None and response.status_code == 202 and request.url.path not in self.lost:
            self.lost.append(request.url.path)
            response.close()
            raise httpx2.ReadError("the answer was lost")
        return response


class _Halves(httpx2.SyncByteStream):
    def __init__(self, body, between, api):
        self.body, self.between, self.api = body, between, api

    def __iter__(self):
        yield self.body[: len(self.body) // 2]
        time.sleep(0.3)  # for the service to start storing it
        self.between(self.api)
        yield self.body[len(self.body) // 2 :]


@contextmanager
def cluster(mode, folder, s3=None, **settings):
    settings |= s3.settings if s3 else {}
    with ExitStack() as cleanup:
        postgres = redis = None
        if mode == "deployed":
            postgres, redis = map(cleanup.enter_context, (servers.postgres(), servers.redis()))
            settings |= {"database_url": postgres.url, "broker_url": redis.url}
        # As "embedded", so that it takes these servers and does not look for the machine's own.
        stack = cleanup.enter_context(
            deployment("embedded", folder, start=False, part_cells=PART_CELLS, **settings)
        )
        running = Cluster(stack, postgres, redis, s3)
        cleanup.enter_context(running.wire)
        cleanup.callback(lambda: running.apis.clear())  # Errands that outlive the run must reach nothing.
        running.replenish()
        yield running
