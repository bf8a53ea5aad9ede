"""The deployed service under load: two API processes and two workers, on servers of its own.

python -m benchmarks.load [UPLOAD_MB]
"""

import hashlib
import http.client
import random
import signal
import statistics
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from ruleveil import Client
from tests.chaos.cluster import Cluster, cluster
from tests.deployment import Api, until
from tests.support import EXAMPLE_A_SPEC, EXAMPLE_A_TEXT, ROOT

CLIENTS = 200
HEALTH_CLIENTS = 10
POLL_SECONDS = 1
SETTLING_SECONDS = 8
MOST_GROWTH_MB = 100
BUSY_SPEC = {
    "min_support": 0.005,
    "min_confidence": 0.2,
    "secrecy": "thresholds",  # Unlinking products needs no search, so it would not keep the workers busy.
    "sensitive": [{"match": {"consequent": "Larkfield*"}}],
    "options": {"effort": "thorough"},
}
RULE_FILTER = {"antecedent": ["a", "b"], "consequent": "c"}

Rows = Iterator[tuple[str, str]]
Samples = list[tuple[float, float]]
"""When each was begun, and its value."""


def milliseconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return 1000 * (time.perf_counter() - start)


def median_ms(call: Callable[[], object], times: int) -> str:
    return f"{statistics.median(milliseconds(call) for _ in range(times)):,.0f} ms"


def small_job(api: Api, folder: Path) -> Rows:
    (folder / "a.dat").write_text(EXAMPLE_A_TEXT)
    with Client(str(api.base_url), api.key) as client:
        job = partial(client.sanitize, folder / "a.dat", EXAMPLE_A_SPEC, output=folder / "a.out")
        yield "Example A, from upload to download", median_ms(job, 15)


def rule_pages(api: Api) -> Rows:
    rng = random.Random(1)
    baskets = "".join(" ".join(rng.sample("abcdefghijklm", rng.randint(4, 12))) + "\n" for _ in range(2000))
    job = api.run("mine", api.upload(baskets)["id"], min_count=1, min_confidence=0.1)
    assert job["result"]["rules"] >= 1_000_000, job
    for order, query in (("", RULE_FILTER), (", sorted by lift", RULE_FILTER | {"sort": "lift"})):
        page = partial(api.read, job["links"]["rules"], **query)
        seen, passed = page(limit=1000), 1000
        while passed < 0.9 * seen["total"]:
            seen, passed = page(limit=1000, cursor=seen["next_cursor"]), passed + 1000
        deep = partial(page, cursor=seen["next_cursor"])
        title = f"{job['result']['rules']:,} rules filtered to {seen['total']:,}{order}"
        yield f"{title}: first page, page at 90%", f"{median_ms(page, 5)}, {median_ms(deep, 5)}"


class Crowd:
    """Threads that each take a sample at intervals, until the block ends."""

    def __init__(self, key: str) -> None:
        self.errors: list[str] = []
        self._headers = {"Authorization": f"Bearer {key}"}
        self._done = threading.Event()
        self._threads: list[threading.Thread] = []

    def close(self) -> None:
        self._done.set()
        for thread in self._threads:
            thread.join()

    def repeat(self, measure: Callable[[], float], seconds: float, samples: Samples) -> None:
        def loop() -> None:
            self._done.wait(random.uniform(0, seconds))
            while not self._done.wait(seconds):
                try:
                    samples.append((time.monotonic(), measure()))
                except Exception as error:
                    self.errors.append(repr(error))

        self._threads.append(threading.Thread(target=loop, daemon=True))
        self._threads[-1].start()

    def poll(self, port: int, path: str, samples: Samples) -> None:
        # The lightest client there is, since it shares its cores with the service.
        connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)

        def get() -> None:
            connection.request("GET", path, headers=self._headers)
            response = connection.getresponse()
            response.read()
            assert response.status == 200, response.status

        self.repeat(partial(milliseconds, get), POLL_SECONDS, samples)


@contextmanager
def busy_workers(api: Api) -> Iterator[list[str]]:
    """The paths of more jobs than can end before the block does."""
    shop = api.dataset((ROOT / "examples/shop.csv").read_bytes())["id"]
    yield [f"/v1/jobs/{api.submit('sanitize', shop, **BUSY_SPEC)['id']}" for _ in range(CLIENTS)]
    until(lambda: api.read("/v1/jobs", dataset=shop, status="running")["total"], 10)
    assert api.read("/v1/jobs", dataset=shop, status="queued")["total"], "the workers ran out of jobs"
    assert not api.read("/v1/jobs", dataset=shop, status="failed")["total"], "jobs failed"
    api.delete(f"/v1/datasets/{shop}").raise_for_status()


def upload(api: Api, megabytes: int) -> str:
    block, digest = random.randbytes(2**20), hashlib.sha256()

    def chunks() -> Iterator[bytes]:
        for _ in range(megabytes):
            digest.update(block)
            yield block

    dataset = api.upload(chunks())
    assert dataset["sha256"] == digest.hexdigest(), "the stored file differs"
    return dataset["id"]


def polling(running: Cluster, api: Api, megabytes: int) -> Rows:
    status, health, memory = [], [], []
    ports, receiver = cycle(running.apis.values()), psutil.Process(running.stack.service.popen.pid)
    with busy_workers(api) as jobs, closing(Crowd(api.key)) as crowd:
        for path in jobs:
            crowd.poll(next(ports), path, status)
        for _ in range(HEALTH_CLIENTS):
            crowd.poll(next(ports), "/healthz", health)
        crowd.repeat(lambda: receiver.memory_info().rss / 2**20, 0.1, memory)
        time.sleep(SETTLING_SECONDS)
        start, dataset, end = time.monotonic(), upload(api, megabytes), time.monotonic()
        api.delete(f"/v1/datasets/{dataset}").raise_for_status()
    before = max(value for when, value in memory if when < start)
    status, health, memory = ([v for when, v in s if start <= when <= end] for s in (status, health, memory))
    yield (
        f"Upload of {megabytes:,} MB, while {CLIENTS} clients poll and the workers are busy",
        f"{end - start:.1f} s",
    )
    yield "Status requests meanwhile, errors", f"{len(status):,}, {len(crowd.errors)}"
    for name, latencies in (("A job's status", status), ("`/healthz`", health)):
        cuts = statistics.quantiles(latencies, n=20, method="inclusive")
        yield f"{name}: median, 95th percentile", f"{cuts[9]:,.0f} ms, {cuts[18]:,.0f} ms"
    yield (
        "Memory of the API process that takes the upload: before, peak",
        f"{before:.0f} MB, {max(memory):.0f} MB",
    )
    assert not crowd.errors, set(crowd.errors)
    assert max(memory) - before < MOST_GROWTH_MB, "memory grows with the upload"


def main(megabytes: int = 1024) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the servers are stopped
    with TemporaryDirectory() as name, cluster("deployed", Path(name)) as running:
        api = running.stack.new_owner()
        print("| Measure | Result |\n| --- | ---: |")
        for rows in (small_job(api, Path(name)), polling(running, api, megabytes), rule_pages(api)):
            for measure, result in rows:
                print(f"| {measure} | {result} |", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
