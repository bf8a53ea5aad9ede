"""Jobs on a deployed service over S3, and then on an embedded one, while their parts fail."""

import argparse
import math
import random
import signal
import sys
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from sqlalchemy import func, select

from ruleveil_store.models import Job
from tests.chaos.cluster import cluster
from tests.chaos.disk import small_disk
from tests.chaos.faults import FAULTS, fill_disk, s3_outage
from tests.chaos.run import FAULTS_A_WAVE, run
from tests.s3 import s3_bucket

ROUNDS = {"deployed": 4, "embedded": 3}
SHARES = {"deployed": 0.9, "embedded": 0.1}


def trial(mode, folder, jobs, fills_disk):
    """Returns what went wrong."""
    kinds = [*FAULTS[mode], *[s3_outage] * (mode == "deployed"), *[fill_disk] * fills_disk]
    faults = [fault for _ in range(ROUNDS[mode]) for fault in random.sample(kinds, len(kinds))]
    wave_size, started = math.ceil(jobs * FAULTS_A_WAVE / len(faults)), time.monotonic()
    folder.mkdir(parents=True)
    with ExitStack() as cleanup:
        if fills_disk:
            cleanup.enter_context(small_disk(folder / "ruleveil-data"))
        s3 = cleanup.enter_context(s3_bucket()) if mode == "deployed" else None
        running = cleanup.enter_context(cluster(mode, folder, s3, lease_seconds=5, concurrency=2))
        outcome = run(running, faults, wave_size, partial(print, flush=True))
        violations = list(outcome.violations(running))
        with running.stack.store.reading() as session:
            counts = select(func.count().filter(Job.attempts > 1), func.count().filter(Job.outages > 0))
            again, waited = session.execute(counts).one()
    print(
        f"\n{len(outcome.errands) - len(outcome.expected)} {mode} jobs in {time.monotonic() - started:.0f} s."
    )
    print("Faults that hit:", ", ".join(f"{name} {count}" for name, count in sorted(outcome.hits.items())))
    print(f"{again} jobs and readings needed another attempt, and {waited} waited out an outage.")
    print(f"{sum(errand.refusals for errand in outcome.errands)} downloads were refused as too early.")
    print(*violations or ["Every job ended once, with the digest of an undisturbed run."], "", sep="\n")
    return violations


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=1000)
    parser.add_argument("--logs", type=Path, help="a new folder to keep the logs in")
    parser.add_argument("--mode", choices=list(SHARES), action="append")
    parser.add_argument("--no-full-disk", action="store_true")
    given = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the servers are stopped
    with TemporaryDirectory() as temporary:
        folder, violations = (given.logs or Path(temporary)).resolve(), []
        try:
            for mode in given.mode or SHARES:
                violations += trial(mode, folder / mode, SHARES[mode] * given.jobs, not given.no_full_disk)
        except pytest.skip.Exception as missing:
            sys.exit(f"Cannot run: {missing}")
    sys.exit(bool(violations))


if __name__ == "__main__":
    main()
