"""Unlinked chains that a released version stored, whole or in parts (see record_unlinked.py), go on."""

import hashlib
import os
import shutil
import subprocess
import sys

import httpx2
import pytest

from tests.library.analyst import PARTNERS, SECRET, totals, z_score
from tests.library.helpers import regroup
from tests.shop_lines import lines_of
from tests.upgrade.record_unlinked import PART_CELLS, READING, READING_FLAGS, SPECS, joined
from tests.upgrade.restoring import STATES, backups, lost_answers, restored

COMMIT = "7a9b461"
STATE = STATES / COMMIT


@pytest.fixture(scope="module", params=backups(COMMIT))
def upgraded(request, tmp_path_factory):
    with restored(request.param, tmp_path_factory.mktemp("upgrade"), part_cells=PART_CELLS) as running:
        yield running


def assert_goes_on(release, sent, original):
    """What was sent comes again, and in the new month roast or crib has lost its partners."""
    earlier = [line for text in sent for line in lines_of(text)]
    lines = lines_of(release)
    assert lines[: len(earlier)] == earlier
    before, after = (
        [line | {"price": "1"} for line in each[len(earlier) :]] for each in (lines_of(original), lines)
    )
    assert totals(after, "month") == totals(before, "month")

    def weaker_link(month):
        baskets = regroup(month, "order", "item")
        others = sorted(PARTNERS - {"crib"})
        return min(
            sum(z_score(baskets, item, [other]) for other in others) / len(others)
            for item in ("crib", "roast")
        )

    assert weaker_link(after) < 3 < weaker_link(before)


def test_everything_reads_and_downloads_as_it_did(upgraded):
    assert lost_answers(upgraded, SECRET) == []
    with httpx2.Client(base_url=upgraded.api.base_url, trust_env=False) as recipient:
        served = recipient.get(upgraded.handles["link"]).raise_for_status()
    output = f"/v1/jobs/{upgraded.handles['Parts']['job']}/output"
    assert hashlib.sha256(served.content).hexdigest() == upgraded.answers[output]


@pytest.mark.parametrize(("recipient", "is_green"), [("Parts", True), ("Whole", False)])
@pytest.mark.sampled
def test_a_chain_goes_on_under_its_stored_policy(upgraded, recipient, is_green):
    """The rule of "Whole" was sent with its stand-ins. Its new rows are cut, and the old ones stay shown."""
    api = upgraded.api
    original = joined(STATE, recipient, [1, 2, 3])
    job = api.run("sanitize", api.dataset(original, **READING)["id"], recipient=recipient)
    assert job["status"] == "succeeded", job["error"]
    assert_goes_on(
        api.get(job["links"]["output"]).text, upgraded.handles[recipient]["sent"], original.decode()
    )
    found = job["result"]["reservations"]
    assert found == [] if is_green else "shown_before" in found


@pytest.mark.parametrize("recipient", SPECS)
@pytest.mark.sampled
def test_the_command_builds_on_a_stored_ledger(tmp_path, recipient):
    shutil.copytree(STATE / "command", tmp_path, dirs_exist_ok=True)
    original = joined(STATE, recipient, [1, 2])
    (tmp_path / "orders.csv").write_bytes(original)
    command = [
        sys.executable,
        "-m",
        "ruleveil_cli",
        "sanitize",
        "orders.csv",
        *READING_FLAGS,
        "-o",
        "next.csv",
    ]
    options = [
        "--spec",
        f"{recipient}-spec.json",
        "--catalogue",
        "products.csv",
        "--based-on",
        f"{recipient}.json",
    ]
    environment = os.environ | {"RULEVEIL_PART_CELLS": PART_CELLS}
    ran = subprocess.run([*command, *options], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    sent, release = ((tmp_path / name).read_text() for name in (f"{recipient}.csv", "next.csv"))
    assert_goes_on(release, [sent], original.decode())
