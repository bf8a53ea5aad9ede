"""`discover`, and the names of mined rules, with and without a service."""

import csv
import json
import runpy
from pathlib import Path

import pytest

from ruleveil import Client
from tests.deployment import deployment, problem
from tests.support import ROOT

pytestmark = pytest.mark.xdist_group("discover-commands")

TOLLIVER = ["--products", "supplier:=Tolliver"]
CATALOGUE = ["--catalogue", "products.csv"]
THRESHOLDS = ["--min-support", "0.03", "--min-confidence", "0.7"]


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    with deployment("embedded", tmp_path_factory.mktemp("discover")) as running:
        yield running


@pytest.fixture(autouse=True)
def shop(ruleveil):
    example = runpy.run_path(str(ROOT / "examples" / "shop.py"))
    example["write_months"](Path(), months=1)
    example["write_order_lines"](Path("described.csv"), months=1)
    example["write_catalogue"](Path("products.csv"))


@pytest.fixture
def api(stack):
    return stack.new_owner()


@pytest.fixture
def remote(ruleveil, stack, api, monkeypatch):
    monkeypatch.setenv("RULEVEIL_API_KEY", api.key)
    return lambda *arguments: ruleveil(*arguments, "--url", stack.service.url)


def test_a_printed_mark_can_be_pasted_into_a_spec(ruleveil):
    out = ruleveil("discover", "2025-01.csv", *CATALOGUE, *TOLLIVER, "--top", "1").out
    assert "all their products + biscuits [P014]" in out
    [mark] = [line.partition("Mark: ")[2] for line in out.splitlines() if "Mark: " in line]
    Path("spec.json").write_text(f'{{"sensitive": [{mark}]}}')
    again = ruleveil(
        "discover", "2025-01.csv", *CATALOGUE, *TOLLIVER, "--top", "2", "--spec", "spec.json"
    ).out
    assert (again.count("already hidden"), again.count("not hidden")) == (1, 1)


def test_a_recipient_s_policy_gives_the_question_and_only_a_reader_gets_the_answer(
    ruleveil, remote, stack, api
):
    policy = {"sensitive": [{"products": "P014"}], "protect": [{"supplier": "Tolliver"}]}
    Path("spec.json").write_text(json.dumps(policy))
    remote("catalogues", "upload", "products.csv")
    remote("policies", "save", "tea", "--spec", "spec.json")
    remote("recipients", "create", "Tolliver", "--policy", "tea")
    local = json.loads(ruleveil("discover", "2025-01.csv", *CATALOGUE, "--spec", "spec.json", "--json").out)
    assert json.loads(remote("discover", "2025-01.csv", "--recipient", "Tolliver", "--json").out) == local

    client = Client(stack.service.url, api.key)
    dataset = client.upload("2025-01.csv")
    assert client.discover(dataset, recipient="Tolliver").model_dump(mode="json") == local
    [job] = api.entries("/v1/jobs", kind="discover")
    assert job["result"] == {"findings": len(local["findings"])}
    pipeline = api.post("/v1/keys", json={"scopes": ["write", "download"]}).json()["key"]
    as_pipeline = {"Authorization": f"Bearer {pipeline}"}
    problem(api.get(job["links"]["report"], headers=as_pipeline), 403, "forbidden")
    problem(api.get(f"/v1/jobs/{job['id']}/output"), 404, "not_found")
    asked = {"kind": "discover", "dataset": dataset.id, "recipient": "Tolliver"}
    problem(api.post("/v1/jobs", json=asked, headers=as_pipeline), 403, "forbidden")


@pytest.mark.parametrize(("file", "flags"), [("2025-01.csv", CATALOGUE), ("described.csv", [])])
def test_mined_rules_have_names(ruleveil, remote, file, flags):
    names = {row["Sku"]: row["Description"] for row in read_rows("products.csv")}
    if flags:
        remote("catalogues", "upload", "products.csv")
    for run, own in ((ruleveil, flags), (remote, [])):
        assert "nappies [P041]" in run("mine", file, *THRESHOLDS, *own, "--names", "-o", "rules.csv").out
        rules = read_rows("rules.csv")
        assert rules
        for rule in rules:
            for side in ("antecedent", "consequent"):
                assert json.loads(rule[f"{side}_names"]) == [names[item] for item in json.loads(rule[side])]
    remote("mine", file, *THRESHOLDS, "-o", "rules.csv")
    assert "antecedent_names" not in read_rows("rules.csv")[0]


def read_rows(name):
    return list(csv.DictReader(Path(name).read_text().splitlines()))
