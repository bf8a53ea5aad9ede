"""Jobs on a deployed service over S3, and then on an embedded one, while their parts fail.

The exit code is 1 if the service did something wrong, and 2 if it did not, but a fault never hit any work.
Either way the logs are kept.
"""

import argparse
import math
import random
import shutil
import signal
import sys
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import mkdtemp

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
WRONG, NOT_TRIED = 1, 2


def trial(mode, folder, jobs, fills_disk):
    """Returns what the service did wrong, and the faults that missed."""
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
    findings = [f"WRONG: {violation}" for violation in violations]
    findings = findings or ["Every job ended once, with the digest of an undisturbed run."]
    findings += [f"NOT TRIED: {name} found no work to hit" for name in outcome.missed]
    (folder / "findings.txt").write_text("\n".join(findings) + "\n")
    print(*findings, "", sep="\n")
    return violations, outcome.missed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=1000)
    parser.add_argument("--logs", type=Path, help="a new folder to keep the logs in, even if all goes well")
    parser.add_argument("--mode", choices=list(SHARES), action="append")
    parser.add_argument("--no-full-disk", action="store_true")
    given = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the servers are stopped
    folder = (given.logs or Path(mkdtemp(prefix="ruleveil-chaos-"))).resolve()
    print(f"The logs are in {folder}.", flush=True)
    try:
        results = [
            trial(mode, folder / mode, SHARES[mode] * given.jobs, not given.no_full_disk)
            for mode in given.mode or SHARES
        ]
    except pytest.skip.Exception as missing:
        sys.exit(f"Cannot run: {missing}")
    violations, missed = map(any, zip(*results, strict=True))
    if violations or missed:
        print(f"The logs stay in {folder}.")
        sys.exit(WRONG if violations else NOT_TRIED)
    if not given.logs:
        shutil.rmtree(folder)


if __name__ == "__main__":
    main()
