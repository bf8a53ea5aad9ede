"""A file's draft, and the readings that share it."""

import pytest

from ruleveil_store.housekeeping import erase_replaced_readings
from tests.deployment import one_mode, problem, until
from tests.service.routes.releasing import key_with, succeeded

LINES = "Order,Code,Name\n" + "".join(f"{n // 2},c{n % 3},name{n % 5}\n" for n in range(40))
SECRET = "only-in-this-draft"
DRAFT = {
    "recipient": None,
    "policy": None,
    "spec": {"sensitive": [{"products": SECRET}]},
    "both_ways": True,
    "save_to_policy": False,
    "policy_change": {"job": "job_1", "kind": "first"},
}


def corrected(api, dataset, **options):
    path = f"/v1/datasets/{dataset['id']}/readings"
    return api.dataset(b"", path, replace=True, transaction="Order", **options)


def listed(api, **filters):
    return [dataset["id"] for dataset in api.entries("/v1/datasets", **filters)]


def test_a_draft_changes_only_under_its_tag_and_is_erased_with_its_file(stack, api, example):
    path = f"/v1/datasets/{example['id']}/draft"
    empty = api.get(path)
    assert empty.json()["spec"] == {}
    saved = api.put(path, json=DRAFT, headers={"If-Match": empty.headers["ETag"]})
    problem(api.put(path, json={}, headers={"If-Match": empty.headers["ETag"]}), 412, "precondition_failed")
    assert (api.read(path), api.get(path).headers["ETag"]) == (DRAFT, saved.headers["ETag"])
    assert "margn" in problem(api.put(path, json={"spec": {"margn": 1}}), 422, "invalid_spec")
    problem(key_with(stack, api, "write", "download").get(path), 403, "forbidden")

    assert stack.holders(SECRET)
    api.delete(f"/v1/datasets/{example['id']}")
    assert stack.holders(SECRET) == []


@pytest.mark.sampled
def test_a_correction_takes_the_place_of_its_reading_and_keeps_the_draft(stack, api):
    first = api.dataset(LINES, transaction="Order", item="Code")
    other = api.dataset(b"", f"/v1/datasets/{first['id']}/readings", transaction="Order", item="Name")
    api.put(f"/v1/datasets/{first['id']}/draft", json=DRAFT)
    api.run("mine", first["id"], min_count=1, min_confidence=0.5)

    failed = corrected(api, first, item="Nome")
    assert (failed["status"], failed["options"]) == ("failed", {"transaction": ["Order"], "item": "Nome"})
    assert listed(api, current=True) == [other["id"], first["id"]]
    assert listed(api, first_reading=first["id"]) == [failed["id"], first["id"]]

    second = corrected(api, failed, item="Name")
    assert listed(api, current=True) == [second["id"], other["id"]]
    until(lambda: listed(api, first_reading=first["id"]) == [second["id"]])
    erasures = api.entries("/v1/events", action="dataset.deleted")
    assert [event["actor"] for event in erasures] == [api.read("/v1/me")["key_id"]] * 2
    assert (second["first_reading"], second["items"]) == (first["id"], 5)
    assert api.read(f"/v1/datasets/{second['id']}/draft") == DRAFT
    assert api.read(f"/v1/datasets/{other['id']}/draft")["spec"] == {}
    api.delete(f"/v1/datasets/{second['id']}")
    assert stack.holders(SECRET) == []


@one_mode
@pytest.mark.exhaustive
def test_a_reading_that_made_a_copy_outlives_its_correction(stack, api):
    first = api.dataset(LINES, transaction="Order", item="Code")
    job = succeeded(api, first["id"], sensitive=[{"products": "c1"}])
    second = corrected(api, first, item="Name")
    third = corrected(api, second, item="Code")
    until(lambda: listed(api) == [third["id"], first["id"]])
    assert listed(api, current=True) == [third["id"]]
    assert api.get(job["links"]["output"]).is_success


@one_mode
def test_a_key_that_may_not_delete_corrects_a_reading_and_erases_none(stack, api):
    first = api.dataset(LINES, transaction="Order", item="Code")
    second = corrected(key_with(stack, api, "read", "write"), first, item="Name")
    erase_replaced_readings(stack.store)
    assert second["first_reading"] == first["id"]
    assert listed(api) == [second["id"], first["id"]]
    assert listed(api, current=True) == [second["id"]]


@one_mode
def test_cancelling_a_correction_that_has_ended_erases_nothing(api):
    first = api.dataset(LINES, transaction="Order", item="Code")
    second = corrected(api, first, item="Name")
    failed = corrected(api, second, item="Nothing")
    problem(api.delete(f"/v1/datasets/{second['id']}?unless_ready=true"), 409, "job_ended")
    assert api.delete(f"/v1/datasets/{failed['id']}?unless_ready=true").is_success
    until(lambda: listed(api) == [second["id"]])


@one_mode
def test_an_item_is_found_by_its_whole_name_however_rare(api):
    dataset = api.dataset("hamburger,tea\n" * 5 + "Ham,tea\n", layout="basket", header=False)
    found = api.entries(f"/v1/datasets/{dataset['id']}/items", q="ham", exact=True)
    assert found == [{"item": "Ham", "count": 1}]
