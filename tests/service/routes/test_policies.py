"""Policies bind their jobs, and have versions."""

import pytest

from tests.deployment import one_mode, problem
from tests.service.routes.releasing import (
    COFFEE,
    SECRET,
    SPEC,
    THRESHOLDS,
    events,
    orders,
    refusal,
    release,
    save,
)
from tests.shop_lines import RULE, baskets_of, lines_of, link

pytestmark = one_mode

STRICT = {
    "sensitive": [RULE],
    "min_support": 0.02,
    "min_confidence": 0.3,
    "margin": 0.2,
    "keep_columns": ["Store", "Date"],
    "views": [{"slice_by": "Store"}],
    "rows": {"Store": "North"},
    "max_edits": 1000,
}


def test_a_policy_is_saved_with_items_for_ids_and_can_be_replaced_and_deleted(api, example):
    rule = api.read(api.run("mine", example["id"], min_count=3, min_confidence=0.4)["links"]["rules"])[
        "data"
    ][0]
    path = f"/v1/policies/{save(api, SPEC | {'sensitive': [{'id': rule['id']}]})}"
    assert api.read(path)["spec"]["sensitive"] == [{side: rule[side] for side in SECRET}]
    replaced = api.put(path, json={"name": "new", "spec": SPEC}).json()
    assert (replaced["name"], replaced["spec"], api.entries("/v1/policies")) == ("new", SPEC, [replaced])
    for wrong, named in (({"margn": 0}, "spec.margn"), ({"based_on": "job_1"}, "spec.based_on")):
        assert named in problem(api.put(path, json={"name": "x", "spec": SPEC | wrong}), 422, "invalid_spec")
    assert api.delete(path).status_code == 204
    refusal(api, example["id"], 404, "not_found", policy=replaced["id"])


def test_a_job_tightens_its_policy_and_cannot_drop_its_secrets(api, example):
    policy = save(api, SPEC | {"protect": ["c"], "options": {}})
    more = {"itemset": ["c", "d"]}
    job = api.submit(
        "sanitize",
        example["id"],
        policy=policy,
        min_support=0.05,
        hider="mdsrrc",
        sensitive=[more],
        protect=[],
    )
    assert job["policy"] == policy
    assert job["spec"] == {
        "min_support": 0.05,
        "min_confidence": 0.3,
        "secrecy": "thresholds",
        "hider": "mdsrrc",
        "sensitive": [SECRET, more],
        "protect": ["c"],
    }
    assert api.submit("mine", example["id"], policy=policy)["spec"] == THRESHOLDS
    assert "margin" in refusal(api, example["id"], 422, "invalid_spec", policy=policy, margin=2)
    assert "sensitive" in refusal(api, example["id"], 422, "invalid_spec", policy=policy, sensitive=None)


@pytest.mark.parametrize(
    "looser",
    [
        {"min_support": 0.5},
        {"min_count": 1},
        {"min_support": None, "min_confidence": None},
        {"min_confidence": 0.31},
        {"margin": 0.1},
        {"secrecy": "thresholds"},
        {"keep_columns": "all"},
        {"keep_columns": ["Store", "Date", "Price"]},
        {"accept_exposure": ["Date"]},
        {"views": []},
        {"rows": {}},
        {"rows": {"Store": "*"}},
        {"totals_by": ["Store", "Date:day"]},
        {"max_edits": None},
        {"max_itemsets": 1},
        {"options": {"edits": ["remove"]}},
    ],
    ids=str,
)
def test_a_job_cannot_loosen_its_policy(api, example, looser):
    policy, dataset = save(api, STRICT), example["id"]
    assert "never loosen" in refusal(api, dataset, 422, "invalid_spec", policy=policy, **looser)
    assert events(api, "job.refused") == [(policy, None)]


@pytest.mark.parametrize("flip", [{"margin": 0}, {"hider": "mdsrrc"}], ids=str)
def test_a_job_cannot_flip_the_secrecy_by_the_back_door(api, example, flip):
    policy = save(api, THRESHOLDS | {"sensitive": [SECRET]})
    assert "must stay `unlinked`" in refusal(api, example["id"], 422, "invalid_spec", policy=policy, **flip)


def test_a_job_may_tighten_everything(api):
    tighter = {
        "min_support": 0.015,
        "min_confidence": 0.25,
        "margin": 0.3,
        "keep_columns": ["Store"],
        "views": [{"item": "Item"}, *STRICT["views"]],
        "rows": {"Store": ["North"], "Date": {"until": "2024-01-20"}},
        "max_edits": 900,
        "options": {"effort": "fast"},
    }
    job = api.submit("sanitize", orders(api, 1), policy=save(api, STRICT), **tighter)
    assert job["spec"] == STRICT | tighter


def test_each_spec_is_a_version_and_a_new_one_can_drop_a_mark(api):
    both = COFFEE | {"sensitive": [{"products": "coffee"}, {"products": "scones"}]}
    policy = save(api, both)
    first, sent = release(api, orders(api, 1), policy=policy)
    for name, spec in (("renamed", both), ("renamed", COFFEE)):
        api.put(f"/v1/policies/{policy}", json={"name": name, "spec": spec}).raise_for_status()
    second, text = release(api, orders(api, 1, 2), policy=policy)
    assert (first["policy_version"], second["policy_version"], text.startswith(sent)) == (1, 2, True)
    february = baskets_of(lines_of(text)[len(lines_of(sent)) :])
    assert link(february, "nappies", "coffee") < 3 < link(february, "scones", "teacup")
    versions = api.entries(f"/v1/policies/{policy}/versions")
    assert [(each["version"], each["spec"]) for each in versions] == [(2, COFFEE), (1, both)]
    assert events(api, "policy.updated") == [(policy, "1"), (policy, "2")]


def test_a_product_of_the_policy_with_no_sales_is_no_error(api):
    policy = save(
        api, {"sensitive": [{"products": "coffee"}, {"products": "mince pies"}], "protect": ["holly"]}
    )
    for number in (1, 2):
        release(api, orders(api, number), policy=policy)
