"""Policies, and releases that build on one another."""

from itertools import accumulate

import httpx2

from ruleveil_store.housekeeping import expire
from tests.deployment import one_mode, problem
from tests.support import EXAMPLE_A_SPEC, EXAMPLE_A_TEXT, brute_rules, random_baskets

pytestmark = one_mode

SECRET = {"antecedent": ["a"], "consequent": ["b"]}
THRESHOLDS = {"min_support": 0.1, "min_confidence": 0.3}
SPEC = {**THRESHOLDS, "secrecy": "thresholds", "sensitive": [SECRET]}


def month(number):
    baskets = random_baskets(number, n=60, items=list("abcdef"), longest=5)
    return "".join(" ".join(basket) + "\n" for basket in baskets)


def version(api, parent, number):
    return api.upload(month(number), f"/v1/datasets/{parent}/versions")["id"]


def save(api, spec, name="monthly"):
    response = api.post("/v1/policies", json={"name": name, "spec": spec})
    assert response.status_code == 201, response.text
    return response.json()["id"]


def release(api, dataset, **spec):
    job = api.run("sanitize", dataset, **spec)
    assert job["status"] == "succeeded", job["error"]
    return job, api.get(job["links"]["output"]).raise_for_status().text


def refusal(api, dataset, status, code, **spec):
    return problem(api.post("/v1/jobs", json={"kind": "sanitize", "dataset": dataset, **spec}), status, code)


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


def test_a_job_overrides_its_policy_but_cannot_drop_its_secrets(api, example):
    policy = save(api, SPEC | {"protect": ["c"], "options": {}})
    more = {"itemset": ["c", "d"]}
    job = api.submit(
        "sanitize", example["id"], policy=policy, min_count=3, hider="mdsrrc", sensitive=[more], protect=[]
    )
    assert job["policy"] == policy
    assert job["spec"] == {
        "min_count": 3,
        "min_confidence": 0.3,
        "secrecy": "thresholds",
        "hider": "mdsrrc",
        "sensitive": [SECRET, more],
        "protect": ["c"],
    }
    assert api.submit("mine", example["id"], policy=policy)["spec"] == THRESHOLDS
    assert "margin" in refusal(api, example["id"], 422, "invalid_spec", policy=policy, margin=2)
    assert "sensitive" in refusal(api, example["id"], 422, "invalid_spec", policy=policy, sensitive=None)


def test_a_later_version_builds_on_the_last_download_of_any_ancestor(api):
    january = api.upload(month(1))["id"]
    first, sent = release(api, january, **SPEC)
    api.run("sanitize", january, **SPEC, seed=1)  # Never downloaded.
    february = version(api, january, 2)
    march = api.wait({"id": version(api, february, 3)})["id"]
    api.delete(f"/v1/datasets/{february}")
    second, text = release(api, march, **SPEC)
    assert (first["based_on"], second["based_on"]) == (None, first["id"])
    assert text.startswith(sent)
    assert sent != month(1)
    rules = brute_rules([line.split() for line in text.splitlines()], min_count=18, min_confidence=0.3)
    assert (frozenset("a"), frozenset("b")) not in rules
    assert api.submit("sanitize", march, **SPEC, based_on=False)["based_on"] is None


def test_reruns_give_the_same_bytes_and_do_not_turn_the_chain_back(api):
    policy = save(api, SPEC)
    january, february = (api.upload(text)["id"] for text in (month(1), month(1) + month(2)))
    (first, sent), (second, text) = (release(api, data, policy=policy) for data in (january, february))
    assert (second["based_on"], text.startswith(sent)) == (first["id"], True)
    assert [release(api, data, policy=policy)[1] for data in (february, january)] == [text, sent]
    api.get(first["links"]["output"])
    again, uploaded_again = release(api, api.upload(month(1) + month(2))["id"], policy=policy)
    assert (again["based_on"], uploaded_again) == (second["id"], text)


def test_a_rerun_may_name_the_secrecy_that_its_release_had_by_default(api):
    spec = THRESHOLDS | {"sensitive": [SECRET], "margin": 0}
    january = api.upload(month(1))["id"]
    _, sent = release(api, january, **spec)
    second, _ = release(api, version(api, january, 2), **spec)
    rerun, text = release(api, january, **spec, secrecy="thresholds")
    assert (rerun["based_on"], text) == (None, sent)
    assert api.submit("sanitize", january, **spec, secrecy="unlinked")["based_on"] == second["id"]


def test_of_two_months_sanitized_side_by_side_only_one_can_be_downloaded(api):
    january = api.upload(month(1))["id"]
    february = version(api, january, 2)
    first, second = (api.run("sanitize", dataset, **SPEC) for dataset in (january, february))
    sent = api.get(first["links"]["output"]).text
    for refused in (api.get(second["links"]["output"]), api.post(f"/v1/jobs/{second['id']}/links")):
        assert "based_on: false" in problem(refused, 409, "release_outdated")
    assert release(api, february, **SPEC)[1].startswith(sent)


def test_a_second_copy_of_one_dataset_comes_with_a_warning(api, example):
    first, _ = release(api, example["id"], **EXAMPLE_A_SPEC, hider="mdsrrc")
    for spec, warned in ((EXAMPLE_A_SPEC | {"hider": "mdsrrc"}, False), (SPEC, True)):
        notes = api.read(api.run("sanitize", example["id"], **spec)["links"]["report"])["notes"]
        assert any(first["id"] in note for note in notes) == warned


def test_a_release_through_a_link_is_built_on_or_the_way_out_is_named(api):
    january = api.upload(month(1))["id"]
    first = api.run("sanitize", january, **SPEC)
    assert httpx2.get(api.post(f"/v1/jobs/{first['id']}/links").json()["url"], trust_env=False).is_success
    february = api.wait({"id": version(api, january, 2)})["id"]
    assert api.submit("sanitize", february, **SPEC)["based_on"] == first["id"]
    assert "based_on: false" in refusal(api, february, 422, "invalid_spec", **SPEC, hider="mdsrrc")
    api.delete(f"/v1/datasets/{january}")
    assert "based_on: false" in refusal(api, february, 409, "base_deleted", **SPEC)
    restart, _ = release(api, february, **SPEC, based_on=False)
    assert api.submit("sanitize", version(api, february, 3), **SPEC)["based_on"] == restart["id"]


def test_a_named_base_is_a_finished_release_of_the_same_owner(stack, api, example):
    failed = api.run("sanitize", example["id"], **EXAMPLE_A_SPEC, protect=["nothing"])
    refusal(api, example["id"], 409, "job_failed", **SPEC, based_on=failed["id"])
    first, other = api.run("sanitize", example["id"], **SPEC), stack.new_owner()
    refusal(other, other.upload(EXAMPLE_A_TEXT)["id"], 422, "invalid_spec", **SPEC, based_on=first["id"])
    second, text = release(api, version(api, example["id"], 2), **SPEC, based_on=first["id"])
    assert text.startswith(api.get(first["links"]["output"]).text)
    assert api.read(second["links"]["report"])["spec"]["based_on"] == first["id"]
    assert api.submit("sanitize", version(api, second["dataset"], 3), **SPEC)["based_on"] == second["id"]


def test_retention_spares_the_release_that_a_policy_builds_on(stack, api):
    policy = save(api, SPEC)
    *first_two, third = accumulate(map(month, (1, 2, 3)))
    _, last = (release(api, api.upload(text)["id"], policy=policy)[0] for text in first_two)
    expire(stack.store, 3600)
    assert len(api.entries("/v1/jobs")) == 2
    expire(stack.store, 0)
    assert api.entries("/v1/jobs") == [last]
    assert [dataset["id"] for dataset in api.entries("/v1/datasets")] == [last["dataset"]]
    assert release(api, api.upload(third)["id"], policy=policy)[0]["based_on"] == last["id"]
    api.delete(f"/v1/policies/{policy}")
    expire(stack.store, 0)
    assert api.entries("/v1/datasets") == []
    assert len(api.entries("/v1/events", actor="retention")) == 6
