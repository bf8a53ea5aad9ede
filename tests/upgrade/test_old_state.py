"""State that version 0.1.0 wrote (see record.py) opens whole, and its chain of releases goes on.

These tests use only what a user has: HTTP, the command and the documented Python names.
"""

import csv
import hashlib
import json
import shutil
import subprocess
import sys
from collections import defaultdict

import httpx2
import pytest

from ruleveil import Client
from ruleveil.html_report import render
from ruleveil.releases import load_ledger
from tests.deployment import problem
from tests.shop_lines import baskets_of, lines_of, link
from tests.support import brute_rules
from tests.upgrade.record import (
    MARCH_RULE,
    READING,
    READING_FLAGS,
    SENSITIVE_RULE,
    SPEC,
    THRESHOLDS,
    month_file,
    page_text,
    year_to,
)
from tests.upgrade.restoring import STATES, backups, losses, lost_answers, restored

COMMIT = "9eb1689"


@pytest.fixture(scope="module", params=backups(COMMIT))
def upgraded(request, tmp_path_factory):
    with restored(request.param, tmp_path_factory.mktemp("upgrade")) as running:
        yield running


def mined_by(column, content):
    """The rules of a file of order lines, counted without any of ruleveil's code."""
    baskets = defaultdict(set)
    for line in csv.DictReader(content.decode().splitlines()):
        baskets[line[column]].add(line["Item"])
    return brute_rules(baskets.values(), **THRESHOLDS)


def sides(rule):
    return frozenset(rule["antecedent"]), frozenset(rule["consequent"])


def assert_continues(release, earlier_release, state, hidden):
    """March's release is February's, byte for byte, and then March's own lines less some."""
    assert release.startswith(earlier_release)
    march_lines = set(release.removeprefix(earlier_release).splitlines())
    original_lines = set(month_file(state, "march").splitlines()[1:])
    assert march_lines < original_lines
    assert len(march_lines) > len(original_lines) / 2
    unedited = earlier_release + month_file(state, "march").partition(b"\n")[2]
    for column in ("Order", "Customer"):
        assert set(map(sides, hidden)) <= mined_by(column, unedited), "March must need edits of its own"
        assert not set(map(sides, hidden)) & mined_by(column, release)


def assert_unlinks_march(release, earlier_release, state, hidden):
    """February's release is sent the same again, and March's lines have moved until the rules are chance."""
    assert release.startswith(earlier_release)
    original = month_file(state, "march")
    march = original.splitlines(keepends=True)[0] + release.removeprefix(earlier_release)
    before, after = (baskets_of(lines_of(content.decode())) for content in (original, march))
    for rule in hidden:
        pair = rule["antecedent"] + rule["consequent"]
        assert link(before, *pair) > 3 >= link(after, *pair)
    assert {*march.splitlines()} - {*original.splitlines()}
    assert not set(map(sides, hidden)) & mined_by("Order", release)


def test_old_keys_open_what_they_did(upgraded):
    policies = [policy["id"] for policy in upgraded.answers["/v1/policies"]]
    reader = upgraded.stack.client(upgraded.handles["reading_key"])
    for api in (upgraded.api, reader):
        assert [policy["id"] for policy in api.entries("/v1/policies")] == policies
    problem(reader.get(f"/v1/jobs/{upgraded.handles['first_release']}/output"), 403, "forbidden")
    problem(upgraded.stack.client(upgraded.handles["revoked_key"]).get("/v1/me"), 401, "unauthorized")


def test_everything_reads_and_downloads_as_it_did(upgraded):
    assert lost_answers(upgraded, SENSITIVE_RULE) == []


def test_old_specs_and_edits_keep_their_meaning(upgraded):
    api, handles = upgraded.api, upgraded.handles
    assert api.read(f"/v1/policies/{handles['policy']}")["spec"]["secrecy"] == "thresholds"
    for job in upgraded.answers["/v1/jobs"]:
        hides = job["kind"] in ("sanitize", "preview", "audit", "compare")
        gained = {"secrecy": "thresholds"} if hides else {}
        assert api.read(f"/v1/jobs/{job['id']}")["spec"] == job["spec"] | gained
    path = f"/v1/jobs/{handles['first_release']}/edits"
    assert api.entries(path) == [
        edit | {"to_transaction": None, "to_key": None} for edit in upgraded.answers[path]
    ]
    rows = csv.DictReader(api.get(path, params={"format": "csv"}).text.splitlines())
    assert {(row["action"], row["to_transaction"], row["to_key"]) for row in rows} == {("remove", "", "")}


def test_the_link_still_serves_its_file(upgraded):
    job = f"/v1/jobs/{upgraded.handles['second_release']}"
    [old] = upgraded.answers[f"{job}/links"]
    with httpx2.Client(base_url=upgraded.api.base_url, trust_env=False) as recipient:
        served = recipient.get(upgraded.handles["link"]).raise_for_status()
    assert hashlib.sha256(served.content).hexdigest() == upgraded.answers[f"{job}/output"]
    counted = old | {"downloads": old["downloads"] + 1}
    assert list(losses([counted], upgraded.api.entries(f"{job}/links"), "links")) == []


@pytest.mark.sampled
def test_a_job_that_was_left_in_the_queue_runs(upgraded):
    api, handles = upgraded.api, upgraded.handles
    job = api.wait(api.read(f"/v1/jobs/{handles['queued_job']}"))
    assert (job["status"], job["based_on"]) == ("succeeded", handles["second_release"]), job["error"]
    assert (job["result"]["secrecy"], job["result"]["counts"]["moved"]) == ("thresholds", 0)
    # Judged by its edits, since a download would make it a release.
    edits = api.entries(job["links"]["edits"])
    january_edits = [edit for edit in edits if edit["key"].startswith("jan")]
    old_edits = upgraded.answers[f"/v1/jobs/{handles['first_release']}/edits"]
    assert list(losses(old_edits, january_edits, "edits")) == []
    assert len(edits) > len(january_edits)


def test_the_old_chain_is_a_recipient_with_the_old_policy(upgraded):
    api, handles = upgraded.api, upgraded.handles
    recipient = api.read("/v1/recipients/Monthly file")
    assert (recipient["policy"], recipient["requires_approval"]) == (handles["policy"], False)
    releases = {each["id"]: each for each in api.entries(f"/v1/recipients/{recipient['id']}/releases")}
    for name, is_fetched in (("first_release", False), ("second_release", True)):
        job, sent = api.read(f"/v1/jobs/{handles[name]}"), releases[handles[name]]
        assert (job["recipient"], job["policy_version"]) == (recipient["id"], 1)
        assert job["submitted_by"] == api.read("/v1/me")["key_id"]
        assert (sent["sha256"], bool(sent["fetched_at"])) == (job["result"]["output_sha256"], is_fetched)


def test_a_rerun_under_the_old_policy_gives_the_old_bytes(upgraded):
    api, handles = upgraded.api, upgraded.handles
    for month, old in (("january", "first_release"), ("february", "second_release")):
        job = api.run("sanitize", handles[month], policy=handles["policy"])
        assert job["result"]["output_sha256"] == upgraded.answers[f"/v1/jobs/{handles[old]}/output"]


def test_the_old_body_of_a_policy_now_unlinks_and_its_moves_are_listed(upgraded):
    api, handles = upgraded.api, upgraded.handles
    path, body = f"/v1/policies/{handles['policy']}", {"name": "Monthly file", "spec": SPEC}
    march = api.dataset(year_to(upgraded.state, "march"), name="orders.csv", **READING)
    migrated = api.read(path)["spec"]
    api.put(path, json=body).raise_for_status()
    job = api.run("sanitize", march["id"], policy=handles["policy"], based_on=handles["second_release"])
    api.put(path, json=body | {"spec": migrated}).raise_for_status()
    assert job["status"] == "succeeded", job["error"]
    assert (job["result"]["secrecy"], job["result"]["still_linked"]) == ("unlinked", 0)
    moves = [edit for edit in api.entries(job["links"]["edits"]) if edit["action"] == "move"]
    assert {(edit["key"][:3], edit["to_key"][:3]) for edit in moves} == {("mar", "mar")}


def test_an_old_dataset_takes_a_new_version_that_can_be_mined(upgraded):
    api, state = upgraded.api, upgraded.state
    version = api.dataset(month_file(state, "march"), f"/v1/datasets/{upgraded.handles['february']}/versions")
    assert version["status"] == "ready", version["error"]
    job = api.run("mine", version["id"], **THRESHOLDS)
    assert job["status"] == "succeeded", job["error"]
    assert set(map(sides, api.entries(job["links"]["rules"]))) == mined_by("Order", year_to(state, "march"))


def test_a_third_month_under_the_old_policy_builds_on_the_second_release(upgraded):
    api, handles = upgraded.api, upgraded.handles
    # A new upload and not a version, so that only the policy ties it to the chain.
    march = api.dataset(year_to(upgraded.state, "march"), name="orders.csv", **READING)
    job = api.run("sanitize", march["id"], policy=handles["policy"])
    assert (job["status"], job["based_on"]) == ("succeeded", handles["second_release"]), job["error"]
    second, third = (
        api.get(f"/v1/jobs/{job_id}/output").raise_for_status().content
        for job_id in (handles["second_release"], job["id"])
    )
    assert_continues(third, second, upgraded.state, [SENSITIVE_RULE])


def test_a_report_that_the_command_saved_opens(upgraded):
    # No documented path leads to the report's model, but the client returns one.
    with Client(upgraded.stack.service.url, upgraded.handles["key"]) as client:
        report_model = type(client.report(upgraded.handles["first_release"]))
    saved = json.loads((upgraded.state / "command" / "february.json").read_bytes())
    report = report_model.model_validate(saved)
    assert list(losses(saved, report.model_dump(mode="json"), "report")) == []
    assert saved["output_sha256"] in page_text(render(report))


def test_the_chain_goes_on_from_what_was_sent_once_the_old_uploads_are_erased(upgraded):
    """It changes the state, so it comes after the other tests of the service."""
    api, handles = upgraded.api, upgraded.handles
    second = api.get(f"/v1/jobs/{handles['second_release']}/output").content
    for later in api.entries("/v1/recipients/Monthly file/releases")[:-2]:
        api.post(f"/v1/jobs/{later['id']}/withdraw").raise_for_status()
    for dataset in api.entries("/v1/datasets"):
        api.delete(f"/v1/datasets/{dataset['id']}").raise_for_status()
    for path in (upgraded.stack.data_dir / "blobs").glob("*/*"):
        assert (path.name, len(load_ledger(path).edits)) == ("sent", 0)
    march = api.dataset(year_to(upgraded.state, "march"), **READING)
    job = api.run("sanitize", march["id"], recipient="Monthly file")
    assert_continues(api.get(job["links"]["output"]).content, second, upgraded.state, [SENSITIVE_RULE])


@pytest.mark.parametrize(
    ("flags", "check"),
    [([], assert_unlinks_march), (["--secrecy", "thresholds"], assert_continues)],
    ids=["default", "thresholds"],
)
@pytest.mark.sampled
def test_the_command_builds_on_an_old_report_and_ledger(tmp_path, flags, check):
    state = STATES / COMMIT
    shutil.copytree(state / "command", tmp_path, dirs_exist_ok=True)
    (tmp_path / "orders.csv").write_bytes(year_to(state, "march"))
    # With another rule in the spec, only the ledger says that the first must stay hidden.
    spec = json.loads((tmp_path / "spec.json").read_text()) | {"sensitive": [MARCH_RULE]}
    (tmp_path / "spec.json").write_text(json.dumps(spec))
    command = [sys.executable, "-m", "ruleveil_cli", "sanitize", "orders.csv", *READING_FLAGS]
    options = ["--spec", "spec.json", "--based-on", "february.json", "-o", "march-release.csv"]
    ran = subprocess.run([*command, *options, *flags], cwd=tmp_path, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    february, march = ((tmp_path / f"{month}-release.csv").read_bytes() for month in ("february", "march"))
    check(march, february, state, [SENSITIVE_RULE, MARCH_RULE])
