"""One job on one worker with a folder for its files, and on two with S3. Each worker has one core.

python -m benchmarks.workers [LINES]
"""

import os
import signal
import sys
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.order_lines import FAMILY, secret_rules, write_order_lines
from ruleveil import Client
from tests.chaos import servers
from tests.deployment import Deployment, deployment
from tests.s3 import s3_bucket

LINES = 20_000_000
WARM_UP_LINES = 100_000
READING = {"transaction": ["order_id"], "item": "product_id"}
SPEC = {"sensitive": [*secret_rules(), {"products": FAMILY}], "keep_columns": "all"}


def start_worker(stack: Deployment, core: int) -> None:
    """It inherits this process's cores, so its libraries size their thread pools for one."""
    usual = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {core})
    try:
        worker = stack.start_worker(concurrency=1, data_dir=stack.folder / f"worker-{core}")
    finally:
        os.sched_setaffinity(0, usual)
    worker.wait_for("worker_warm")
    assert psutil.Process(worker.popen.pid).cpu_affinity() == [core]


def timed_job(stack: Deployment, file: Path) -> tuple[float, int, str]:
    """Its seconds, parts and output's digest. Each has a new owner, so that none builds on another."""
    api = stack.new_owner()
    with Client(stack.service.url, api.key) as client, client.uploaded(file, READING) as dataset:
        job = client.run("sanitize", dataset, SPEC)
        times = client.request("GET", f"/v1/jobs/{job.id}")
        started, finished = (datetime.fromisoformat(times[name]) for name in ("started_at", "finished_at"))
    assert job.result
    return (finished - started).total_seconds(), job.parts, job.result["output_sha256"]


def timed_on(cores: list[int], file: Path, settings: dict[str, str]) -> tuple[float, int, str]:
    with TemporaryDirectory() as name, servers.postgres() as postgres, servers.redis() as redis:
        shared = {"database_url": postgres.url, "broker_url": redis.url, "blob_url": f"file://{name}/blobs"}
        # As "embedded", so that it takes these servers and does not look for the machine's own.
        with deployment("embedded", Path(name), start=False, **shared | settings) as stack:
            stack.start_service()
            for core in cores:
                start_worker(stack, core)
            timed_job(stack, write_order_lines(Path(name, "small.parquet"), WARM_UP_LINES))
            return timed_job(stack, file)


def main(lines: int) -> bool:
    cores = sorted(os.sched_getaffinity(0))[:2]
    if len(cores) < 2:
        sys.exit("This needs two cores.")
    with TemporaryDirectory() as folder, s3_bucket() as s3:
        file = write_order_lines(Path(folder, "lines.parquet"), lines)
        (one, parts, first), (two, _, second) = (
            timed_on(cores[:1], file, {}),
            timed_on(cores, file, s3.settings),
        )
    print("| Lines | Parts | One worker, s | Two workers, s | Ratio |\n| ---: | ---: | ---: | ---: | ---: |")
    print(f"| {lines:,} | {parts} | {one:.1f} | {two:.1f} | {one / two:.2f} |")
    print(f"\nThe two releases {'are the same' if first == second else 'DIFFER'}.")
    return first == second


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the servers are stopped
    sys.exit(not main(int(sys.argv[1]) if sys.argv[1:] else LINES))
