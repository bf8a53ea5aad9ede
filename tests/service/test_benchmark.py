"""Every benchmark case through HTTP, PostgreSQL, Redis and Celery, judged by the independent referee."""

import json

import pytest

from tests.deployment import one_mode
from tests.support import SHARED, bench_case, referee

CASES = SHARED / "bench/cases.json"
NAMES = json.loads(CASES.read_text()) if CASES.exists() else ["missing"]
IN_CI = ("groceries-spread", "mushroom-brand")


@one_mode
@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.exhaustive] * (name not in IN_CI)) for name in NAMES]
)
def test_the_referee_agrees_with_the_report(api, name, tmp_path):
    judge, (case, data, spec) = referee(), bench_case(name)
    job = api.run("sanitize", api.upload(data.read_bytes())["id"], **spec, hider="mdsrrc")
    assert job["status"] == "succeeded", job["error"]
    (tmp_path / "output").write_bytes(api.get(job["links"]["output"]).content)
    counts = judge["score"](case, judge["read"](tmp_path / "output"))
    assert counts["surviving"] == 0
    assert api.read(job["links"]["report"])["counts"] == counts | {"moved": 0}
