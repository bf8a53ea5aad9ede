"""The client against a real service."""

import pytest

from ruleveil import Client, NotHidden
from ruleveil.errors import InvalidSpec
from tests.deployment import deployment
from tests.support import EXAMPLE_A, EXAMPLE_A_SPEC, EXAMPLE_A_TEXT, brute_rules

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("client")]

THRESHOLDS = {"min_count": 3, "min_confidence": 0.4}


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    with deployment("embedded", tmp_path_factory.mktemp("client")) as running:
        yield running


@pytest.fixture
def client(stack):
    with Client(stack.service.url, stack.new_owner().key) as opened:
        yield opened


@pytest.fixture
def file(tmp_path):
    (tmp_path / "a.dat").write_text(EXAMPLE_A_TEXT)
    return tmp_path / "a.dat"


def test_one_call_takes_a_file_to_a_sanitized_file(client, file):
    release = client.sanitize(file, EXAMPLE_A_SPEC, output=file.with_name("out"), hider="mdsrrc")
    baskets = [line.split() for line in release.output.read_text().splitlines()]
    secrets = {(frozenset(r["antecedent"]), frozenset(r["consequent"])) for r in EXAMPLE_A_SPEC["sensitive"]}
    assert secrets & brute_rules(baskets, **THRESHOLDS) == set()
    removed = len("".join(EXAMPLE_A)) - sum(map(len, baskets))
    assert len(list(client.edits(release.job))) == release.report.counts.removed == removed


def test_not_hidden_brings_its_report_and_leaves_the_job_on_record(client, file):
    with pytest.raises(NotHidden) as raised:
        client.sanitize(file, EXAMPLE_A_SPEC, output=file.with_name("out"), protect=["a", "b", "d"])
    assert raised.value.report.verified is False
    assert list(file.parent.iterdir()) == [file]
    [job] = client.request("GET", "/v1/jobs")["data"]
    assert client.report(job["id"]) == raised.value.report
    assert job["id"] in raised.value.__notes__[0]


def test_a_job_that_is_refused_leaves_no_upload(client, file):
    with pytest.raises(InvalidSpec):
        client.sanitize(file, EXAMPLE_A_SPEC, output=file.with_name("out"), margin=2)
    assert client.request("GET", "/v1/datasets")["data"] == []


def test_the_input_is_never_overwritten(client, file):
    with pytest.raises(InvalidSpec, match="overwrite"):
        client.sanitize(file, EXAMPLE_A_SPEC, output=file)


def test_rules_are_filtered_and_paged(client, file):
    job = client.run("mine", client.upload(file, layout="basket"), THRESHOLDS)
    found = [
        (frozenset(rule.antecedent), frozenset(rule.consequent))
        for rule in client.rules(job, item=["a", "d"], limit=4)
    ]
    wanted = {rule for rule in brute_rules(EXAMPLE_A, **THRESHOLDS) if {"a", "d"} <= rule[0] | rule[1]}
    assert set(found) == wanted
    assert len(found) == len(wanted) > 4
