"""No copy leaves that would undo an earlier one to the same recipient."""

from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest

from tests.deployment import one_mode, problem
from tests.service.routes.releasing import (
    COFFEE,
    SPEC,
    created,
    events,
    history,
    key_with,
    month,
    new_recipient,
    orders,
    output,
    refusal,
    release,
    save,
    succeeded,
    version,
)
from tests.shop_lines import HEADER, READING, RULE, month_lines
from tests.support import EXAMPLE_A_SPEC, EXAMPLE_A_TEXT, brute_rules

pytestmark = one_mode


def by_link(url, method="GET"):
    return httpx2.request(method, url, trust_env=False)


def test_the_same_file_uploaded_twice_is_sent_the_same(api):
    _, sent = release(api, orders(api, 1), **COFFEE)
    assert release(api, orders(api, 1), **COFFEE, seed=7)[1] == sent


@pytest.mark.parametrize("erased", [False, True])
@pytest.mark.parametrize("other", [{"seed": 7, "margin": 0.4}, {"hider": "mdsrrc"}], ids=str)
@pytest.mark.sampled
def test_of_two_copies_of_the_same_transactions_only_one_can_leave(api, other, erased):
    first, second = (succeeded(api, api.upload(month(1))["id"], **SPEC | own) for own in ({}, other))
    sent = output(api, first)
    assert api.get(f"/v1/jobs/{second['id']}/review").text != sent
    if erased:
        api.delete(f"/v1/datasets/{first['dataset']}").raise_for_status()
    for refused in (api.get(second["links"]["output"]), api.post(f"/v1/jobs/{second['id']}/links")):
        detail = problem(refused, 409, "release_outdated")
        assert f"would undo {first['id']}" in detail
        assert "Submit the job again" in detail
    assert api.head(second["links"]["output"]).status_code == 409
    assert events(api, "release.refused") == [(second["id"], "release_outdated")] * 2
    assert history(api) == [first["id"]]


def test_two_downloads_at_once_do_not_both_pass(api):
    dataset = orders(api, 1)
    jobs = [succeeded(api, dataset, **COFFEE, seed=seed) for seed in range(4)]
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda job: api.get(job["links"]["output"]).status_code, jobs))
    assert sorted(answers) == [200, 409, 409, 409]


def test_orders_that_were_sent_by_code_cannot_go_again_by_description(api):
    by_description = api.upload(HEADER + month_lines(1, orders=300), **READING | {"item": "Description"})[
        "id"
    ]
    spec = {"sensitive": [{"products": "PLAIN COFFEE"}]}
    first, side_by_side = succeeded(api, orders(api, 1), **COFFEE), succeeded(api, by_description, **spec)
    output(api, first)
    assert first["id"] in problem(api.get(side_by_side["links"]["output"]), 409, "release_outdated")
    assert "other names for their items" in api.run("sanitize", by_description, **spec)["error"]["detail"]
    new_recipient(api, "Baker")
    release(api, by_description, **spec, recipient="Baker")


def test_a_policy_edited_between_two_jobs_sends_the_same_or_nothing(api):
    policy, dataset = save(api, SPEC), api.upload(month(1))["id"]
    _, sent = release(api, dataset, policy=policy)
    api.put(f"/v1/policies/{policy}", json={"name": "new", "spec": SPEC | {"protect": ["a"]}})
    assert release(api, dataset, policy=policy)[1] == sent
    api.put(f"/v1/policies/{policy}", json={"name": "new", "spec": SPEC | {"margin": 0.5}})
    assert api.run("sanitize", dataset, policy=policy)["error"]["code"] == "not_hidden"


def test_starting_afresh_is_no_way_round(api):
    first, _ = release(api, orders(api, 1), **COFFEE)
    afresh = succeeded(api, orders(api, 1, 2), **COFFEE, based_on=False)
    assert first["id"] in problem(api.get(afresh["links"]["output"]), 409, "release_outdated")


def test_a_hider_that_cannot_build_on_a_release_is_warned_of_it(api, example):
    first, _ = release(api, example["id"], **EXAMPLE_A_SPEC)
    second = succeeded(api, example["id"], **EXAMPLE_A_SPEC, hider="mdsrrc")
    assert first["id"] in api.read(second["links"]["report"])["notes"][0]


def test_unrelated_files_that_name_no_recipient_do_not_get_in_each_others_way(api):
    side_by_side = succeeded(api, api.upload(EXAMPLE_A_TEXT)["id"], **EXAMPLE_A_SPEC, hider="mdsrrc")
    release(api, orders(api, 1), **COFFEE)
    output(api, side_by_side)
    later, _ = release(api, orders(api, 2), sensitive=[RULE], min_support=0.02, min_confidence=0.3, margin=0)
    assert later["based_on"] is None


def test_another_secret_for_rows_that_were_sent_needs_a_recipient(api):
    dataset = orders(api, 1)
    release(api, dataset, **COFFEE)
    other = {"sensitive": [{"products": "scones"}]}
    job = api.run("sanitize", dataset, **other)
    assert (job["error"]["code"], "`recipient`" in job["error"]["detail"]) == ("not_hidden", True)
    new_recipient(api, "Baker")
    assert release(api, dataset, **other, recipient="Baker")[0]["result"]["still_linked"] == 0


@pytest.mark.parametrize(
    ("spec", "status"), [(COFFEE, 200), (COFFEE | {"min_support": 0.02, "min_confidence": 0.3}, 409)]
)
@pytest.mark.sampled
def test_months_made_side_by_side_both_leave_only_if_their_union_needs_no_check(api, spec, status):
    new_recipient(api, "Tolliver", spec)
    first, second = (succeeded(api, orders(api, number), recipient="Tolliver") for number in (1, 2))
    sent = output(api, first)
    assert api.get(second["links"]["output"]).status_code == status
    february = release(api, second["dataset"], recipient="Tolliver")[1]
    assert release(api, orders(api, 1, 2), recipient="Tolliver")[1] == sent + february.partition("\n")[2]


def test_a_policy_saved_after_the_first_download_goes_on_from_it(api):
    first, sent = release(api, orders(api, 1), **COFFEE)
    second, text = release(api, orders(api, 1, 2), policy=save(api, COFFEE))
    assert (second["based_on"], text.startswith(sent)) == (first["id"], True)


@pytest.mark.parametrize(
    ("tighter", "named"),
    [
        ({"sensitive": [*COFFEE["sensitive"], {"products": "scones"}]}, "`sensitive`"),
        ({"protect": ["scones"]}, "`protect`"),
        ({"keep_columns": ["Date"]}, "keep_columns"),
    ],
    ids=["mark", "protect", "columns"],
)
def test_a_copy_from_before_the_policy_was_tightened_cannot_leave(api, tighter, named):
    policy = new_recipient(api, "Tolliver", COFFEE)["policy"]
    january, sent = release(api, orders(api, 1), recipient="Tolliver")
    job = succeeded(api, orders(api, 2), recipient="Tolliver")
    api.put(f"/v1/policies/{policy}", json={"name": "new", "spec": COFFEE | tighter}).raise_for_status()
    for refused in (api.get(job["links"]["output"]), api.post(f"/v1/jobs/{job['id']}/links")):
        detail = problem(refused, 409, "release_outdated")
        assert all(words in detail for words in ("version 2", named, "Submit the job again"))
        assert "scones" not in detail
    assert output(api, january) == sent
    assert release(api, job["dataset"], recipient="Tolliver")[0]["policy_version"] == 2


def test_a_policy_given_since_binds_a_copy_too_and_one_that_it_meets_lets_it_leave(api):
    new_recipient(api, "Tolliver")
    job = succeeded(api, orders(api, 1), recipient="Tolliver", **COFFEE)
    policy = save(api, COFFEE | {"margin": 0.4})
    api.patch("/v1/recipients/Tolliver", json={"policy": policy}).raise_for_status()
    assert "margin" in problem(api.get(job["links"]["output"]), 409, "release_outdated")
    api.put(f"/v1/policies/{policy}", json={"name": "new", "spec": COFFEE}).raise_for_status()
    assert output(api, job)


def test_deleting_a_policy_frees_no_copy_that_it_refused_and_stops_no_other(api):
    policy = save(api, SPEC)
    dataset = api.upload(month(1))["id"]
    short = succeeded(api, dataset, policy=policy)
    api.put(f"/v1/policies/{policy}", json={"name": "new", "spec": SPEC | {"margin": 0.4}}).raise_for_status()
    good = succeeded(api, dataset, policy=policy)
    api.delete(f"/v1/policies/{policy}").raise_for_status()
    assert policy in problem(api.get(short["links"]["output"]), 409, "release_outdated")
    assert output(api, good)


@pytest.mark.parametrize("way", ["delete", "detach", "replace"])
def test_taking_a_policy_from_a_recipient_frees_no_copy_that_it_refused(api, way):
    new_recipient(api, "Tolliver")
    job = succeeded(api, api.upload(month(1))["id"], recipient="Tolliver", **SPEC)
    policy = save(api, SPEC | {"margin": 0.4})
    api.patch("/v1/recipients/Tolliver", json={"policy": policy}).raise_for_status()
    if way == "delete":
        api.delete(f"/v1/policies/{policy}").raise_for_status()
    else:
        other = save(api, SPEC) if way == "replace" else None
        api.patch("/v1/recipients/Tolliver", json={"policy": other}).raise_for_status()
    assert policy in problem(api.get(job["links"]["output"]), 409, "release_outdated")


def test_looking_releases_nothing_so_the_margin_can_still_be_raised(api):
    dataset = api.upload(month(1))["id"]
    job = succeeded(api, dataset, **SPEC)
    head, review = api.head(job["links"]["output"]), api.get(f"/v1/jobs/{job['id']}/review")
    unchanged = api.get(job["links"]["output"], headers={"If-None-Match": head.headers["ETag"]})
    assert (head.status_code, unchanged.status_code) == (200, 304)
    assert int(head.headers["Content-Length"]) == len(review.content)
    assert "DO-NOT-SEND" in review.headers["Content-Disposition"]
    assert (history(api), events(api, "output.downloaded")) == ([], [])
    assert events(api, "output.reviewed") == [(job["id"], None)]
    assert release(api, dataset, **SPEC, margin=0.4)[1] != review.text


def test_a_release_can_be_withdrawn_until_its_link_is_fetched(api):
    dataset = api.upload(month(1))["id"]
    first = succeeded(api, dataset, **SPEC)
    link = created(api, f"/v1/jobs/{first['id']}/links")
    assert by_link(link["url"], "HEAD").status_code == 200
    assert api.entries(f"/v1/jobs/{first['id']}/links")[0]["downloads"] == 0
    built_on_it = succeeded(api, version(api, dataset, 2), **SPEC)
    assert [api.post(f"/v1/jobs/{first['id']}/withdraw").status_code for _ in range(2)] == [204, 204]
    assert (history(api), by_link(link["url"]).status_code) == ([], 404)
    assert api.read(f"/v1/jobs/{first['id']}")["released_at"] is None
    assert "withdrawn" in problem(api.get(built_on_it["links"]["output"]), 409, "release_outdated")

    second = succeeded(api, dataset, **SPEC, margin=0.4)
    assert by_link(created(api, f"/v1/jobs/{second['id']}/links")["url"]).is_success
    problem(api.post(f"/v1/jobs/{second['id']}/withdraw"), 409, "already_sent")
    problem(api.get(first["links"]["output"]), 409, "release_outdated")
    assert len(api.entries(f"/v1/jobs/{second['id']}/links")) == 1


def test_a_later_version_builds_on_the_last_download_of_any_ancestor(api):
    january = api.upload(month(1))["id"]
    first, sent = release(api, january, **SPEC)
    february = version(api, january, 2)
    march = api.wait({"id": version(api, february, 3)})["id"]
    assert "default hider" in refusal(api, march, 422, "invalid_spec", **SPEC, hider="mdsrrc")
    for dataset in (january, february):
        api.delete(f"/v1/datasets/{dataset}").raise_for_status()
    second, text = release(api, march, **SPEC)
    assert (first["based_on"], second["based_on"]) == (None, first["id"])
    assert text.startswith(sent)
    assert sent != month(1)
    rules = brute_rules([line.split() for line in text.splitlines()], min_count=18, min_confidence=0.3)
    assert (frozenset("a"), frozenset("b")) not in rules


@pytest.mark.parametrize("hider", ["balanced", "mdsrrc"])
@pytest.mark.sampled
def test_a_rerun_gives_the_same_bytes(api, hider):
    policy, january = save(api, SPEC | {"hider": hider}), api.upload(month(1))["id"]
    _, sent = release(api, january, policy=policy)
    february = release(api, api.upload(month(1) + month(2))["id"], policy=policy, hider="balanced")
    assert release(api, january, policy=policy)[1] == sent
    assert release(api, february[0]["dataset"], policy=policy, hider="balanced")[1] == february[1]


def test_a_named_base_is_a_finished_job_of_the_same_owner_and_recipient(stack, api, example):
    failed = api.run("sanitize", example["id"], **EXAMPLE_A_SPEC, protect=["nothing"])
    refusal(api, example["id"], 409, "job_failed", **SPEC, based_on=failed["id"])
    first, other = api.run("sanitize", example["id"], **SPEC), stack.new_owner()
    refusal(other, other.upload(EXAMPLE_A_TEXT)["id"], 422, "invalid_spec", **SPEC, based_on=first["id"])
    new_recipient(api, "Tolliver")
    refusal(api, example["id"], 422, "invalid_spec", **SPEC, based_on=first["id"], recipient="Tolliver")
    second, text = release(api, version(api, example["id"], 2), **SPEC, based_on=first["id"])
    assert text.startswith(output(api, first))
    assert api.read(second["links"]["report"])["spec"]["based_on"] == first["id"]


def test_a_pipeline_sees_that_a_secret_added_to_the_policy_was_sent_before(stack, api):
    policy = new_recipient(api, "Tolliver", COFFEE)["policy"]
    pipeline = key_with(stack, api, "write", "download")
    first, _ = release(pipeline, orders(pipeline, 1), recipient="Tolliver")
    stricter = COFFEE | {"sensitive": [*COFFEE["sensitive"], {"products": "teacup"}]}
    api.put(f"/v1/policies/{policy}", json={"name": "monthly", "spec": stricter}).raise_for_status()
    assert first["result"]["reservations"] == []
    for months, is_in_the_file in (([1], True), ([1, 2], True), ([3], False)):
        result = release(pipeline, orders(pipeline, *months), recipient="Tolliver")[0]["result"]
        assert result["headline"].startswith("Only partly hidden.")
        assert "teacup" not in result["headline"]
        assert result["reservations"] == ["still_linked"] * is_in_the_file + ["shown_before"]
