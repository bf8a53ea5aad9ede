"""What the owners do, and what they see."""

import hashlib
import random
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import httpx2

from ruleveil import RuleveilError
from ruleveil.schemas.rule import csv_lines
from tests.deployment import PATIENCE
from tests.support import random_baskets

THRESHOLDS = {"min_support": 0.05, "min_confidence": 0.4}
SECRETS = {"sensitive": [{"antecedent": ["a"], "consequent": ["b"]}]}
SPECS = [
    {"kind": "sanitize", **THRESHOLDS, **SECRETS, "hider": "mdsrrc"},
    {"kind": "mine", "min_count": 50, "min_confidence": 0.2},
    {"kind": "sanitize", **THRESHOLDS, **SECRETS, "options": {"effort": "fast"}},
    {"kind": "sanitize", **THRESHOLDS, **SECRETS, "options": {"effort": "fast"}, "secrecy": "thresholds"},
    {
        "kind": "sanitize",
        "sensitive": [{"products": "c"}, *SECRETS["sensitive"]],
        "options": {"effort": "fast"},
    },
    {"kind": "sanitize", **THRESHOLDS, **SECRETS, "hider": "fhsar"},
]
PART_CELLS = 8_000
SPEC_IN_PARTS = {"kind": "sanitize", **SECRETS, "options": {"effort": "fast"}}


@dataclass
class Errand:
    """An upload, a job on it, and a download."""

    file: Path
    spec: dict
    dataset_id: str | None = None
    job_id: str | None = None
    error: str | None = None
    digest: str | None = None
    """Of what the client delivered."""
    served: set = field(default_factory=set)
    """The digest of every body that the service sent as the job's product, whenever it was asked."""
    refusals: int = 0
    """How often it was asked too early."""

    def run(self, cluster, **meddling):
        deadline, pause = time.monotonic() + PATIENCE, 0.2
        try:
            with cluster.client(**meddling) as client, cluster.plain_client() as plain:
                self.dataset_id = client.upload(self.file).id
                self.job_id = client.submit(self.spec["kind"], self.dataset_id, self.spec).id
                while client.job(self.job_id).status in ("queued", "running"):
                    assert time.monotonic() < deadline, f"{self.job_id} is stuck"
                    self.peek(plain)
                    time.sleep(pause := min(1.3 * pause, 2))
                self.digest = hashlib.sha256(self._product(client, client.wait(self.job_id))).hexdigest()
        except RuleveilError as error:
            self.error = f"{error.code}: {error}"
        return self

    def peek(self, plain):
        product = "rules?format=csv" if self.spec["kind"] == "mine" else "output"
        with suppress(httpx2.TransportError):
            response = plain.get(f"/v1/jobs/{self.job_id}/{product}")
            self.refusals += response.status_code == 409
            if response.is_success:
                self.served.add(hashlib.sha256(response.content).hexdigest())

    def _product(self, client, job):
        if job.kind == "mine":
            return "".join(csv_lines(client.rules(job))).encode()
        return client.download(job, self.file.with_name(f"{job.id}.zip")).read_bytes()


def cases(folder):
    """A file for each spec. The last is a folder that makes many parts.

    It has other items, or it would hold every basket of the files, and so pass for a longer copy of them.
    """
    for seed, spec in enumerate(SPECS):
        yield _baskets(folder / f"{seed}.dat", seed), _standing_alone(spec)
    (folder / "weeks").mkdir()
    for week in range(40):
        _baskets(folder / "weeks" / f"{week}.dat", 100 + week, items="abijklmn")
    yield folder / "weeks", _standing_alone(SPEC_IN_PARTS)


def _baskets(file, seed, items="abcdefgh"):
    file.write_text("".join(" ".join(basket) + "\n" for basket in random_baskets(seed, 1500, items)))
    return file


def _standing_alone(spec):
    """The bytes must not depend on which files happened to be released first."""
    return spec | ({"based_on": False} if spec["kind"] == "sanitize" else {})


class Wave:
    """Errands that run at once."""

    def __init__(self, cluster, upcoming, in_parts):
        self.cluster, self.upcoming, self.in_parts = cluster, upcoming, in_parts
        self.pool, self.futures = ThreadPoolExecutor(100), []

    def add(self, case=None, **meddling):
        errand = Errand(*(case or next(self.upcoming)))
        self.futures.append(self.pool.submit(errand.run, self.cluster, **meddling))

    def catch(self, find):
        """What `find()` finds, at some moment of the wave; None if the wave ends first."""
        time.sleep(random.uniform(0, 0.05 * len(self.futures)))
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline and wait(self.futures, 0.02).not_done:
            if found := find():
                return found
        return None

    def finish(self):
        self.pool.shutdown(wait=False)
        assert not wait(self.futures, PATIENCE).not_done, "jobs are stuck"
        return [future.result() for future in self.futures]
