import hashlib
import json

import pytest

from tests.deployment import is_alive, one_mode, problem, until
from tests.support import EXAMPLE_A_SPEC, EXAMPLE_A_TEXT

MINE = {"min_count": 3, "min_confidence": 0.4}
HIDE = {**EXAMPLE_A_SPEC, "hider": "mdsrrc"}
PUBLISHED_OUTPUT = EXAMPLE_A_TEXT.replace("a b c d e\na c d\n", "a b c e\na d\n").encode()


def test_example_a_from_upload_to_download(api):
    dataset = api.upload(EXAMPLE_A_TEXT, name="example.dat")
    response = api.post("/v1/jobs", json={"kind": "sanitize", "dataset": dataset["id"], **HIDE})
    assert (response.status_code, response.json()["status"]) == (202, "queued")
    job = api.wait(response.json())
    assert api.read(response.headers["Location"]) == job
    assert (job["status"], job["attempts"], job["spec"]) == ("succeeded", 1, HIDE)

    output, report = api.get(job["links"]["output"]), api.read(job["links"]["report"])
    assert output.content == PUBLISHED_OUTPUT
    assert output.headers["ETag"].strip('"') == hashlib.sha256(PUBLISHED_OUTPUT).hexdigest()
    assert job["result"] == {
        "headline": "Hidden from the thresholds only. Secrets that an analyst can tell from chance: 0 of 3.",
        "still_linked": 0,
        "reservations": ["sales_lost"],
        **{name: report[name] for name in ("secrecy", "verified", "output_sha256", "counts")},
    }
    assert (report["counts"]["rules"], report["counts"]["lost"]) == (33, 8)
    edits = api.entries(job["links"]["edits"], limit=1)
    assert [(e["transaction"], e["action"], e["item"]) for e in edits] == [
        (1, "remove", "d"),
        (2, "remove", "c"),
    ]


def test_rules_marked_by_id_are_hidden_even_after_their_job_is_deleted(api, example):
    mining = api.run("mine", example["id"], **MINE)
    ids = {(*r["antecedent"], "=>", *r["consequent"]): r["id"] for r in api.entries(mining["links"]["rules"])}
    marks = [{"id": ids[*rule["antecedent"], "=>", *rule["consequent"]]} for rule in HIDE["sensitive"]]
    job = api.submit("sanitize", example["id"], **HIDE | {"sensitive": marks})
    api.delete(f"/v1/jobs/{mining['id']}")
    assert api.get(api.wait(job)["links"]["output"]).content == PUBLISHED_OUTPUT


@one_mode
def test_a_rule_marked_by_id_keeps_both_ways(api, example):
    rule = api.read(api.run("mine", example["id"], **MINE)["links"]["rules"])["data"][0]
    job = api.submit(
        "sanitize", example["id"], **HIDE | {"sensitive": [{"id": rule["id"], "both_ways": True}]}
    )
    sides = {side: rule[side] for side in ("antecedent", "consequent")}
    assert job["spec"]["sensitive"] == [{**sides, "both_ways": True}]


@pytest.mark.parametrize(
    ("change", "code", "named"),
    [
        ({"hider": "mdsrc"}, "invalid_spec", "mdsrrc"),
        ({"margn": 0}, "invalid_spec", "margn: unknown field"),
        ({"min_count": None, "min_support": 0}, "invalid_spec", "min_support"),
        ({"min_count": None, "min_support": 5}, "invalid_spec", "0.05"),
        ({"sensitive": [{"antecedent": ["a"], "consequent": ["a"]}]}, "invalid_spec", "overlap"),
        ({"sensitive": []}, "invalid_spec", "sensitive"),
        ({"sensitive": [{"id": "rule_0"}]}, "unknown_rule", "rule_0"),
        ({"sensitive": [{"id": "\0"}]}, "unknown_rule", "x00"),
        ({"kind": "shred"}, "invalid_spec", "shred"),
        ({"based_on": "report.json"}, "invalid_spec", "based_on"),
    ],
)
@one_mode
def test_a_bad_spec_is_refused_before_it_is_queued(api, change, code, named):
    body = {"kind": "sanitize", "dataset": api.upload(EXAMPLE_A_TEXT)["id"], **HIDE, **change}
    assert named in problem(api.post("/v1/jobs", json=body), 422, code)
    assert api.entries("/v1/jobs") == []


@one_mode
def test_a_body_that_is_not_json_is_explained(api):
    as_json = {"Content-Type": "application/json"}
    assert "valid JSON" in problem(api.post("/v1/jobs", content="{", headers=as_json), 400, "bad_request")
    assert "Content-Type" in problem(api.post("/v1/jobs", data={"kind": "mine"}), 400, "bad_request")
    assert "8 MB" in problem(api.post("/v1/jobs", content=" " * 2**24, headers=as_json), 413, "too_large")
    for body in ([], {}, {"kind": []}):
        assert "`kind`" in problem(api.post("/v1/jobs", json=body), 422, "invalid_spec")


@one_mode
def test_broken_unicode_is_refused_and_cannot_spoil_the_list_of_jobs(api, example):
    body = json.dumps({"kind": "sanitize", "dataset": example["id"], **HIDE, "keep_columns": ["\ud800"]})
    problem(
        api.post("/v1/jobs", content=body, headers={"Content-Type": "application/json"}), 422, "invalid_spec"
    )
    assert api.entries("/v1/jobs") == []


@one_mode
def test_a_misspelt_item_fails_the_job_with_a_suggestion(api):
    dataset = api.upload("butter milk\nbutter milk tea\nmilk\n")
    rule = {"antecedent": ["buter"], "consequent": ["milk"]}
    job = api.run("sanitize", dataset["id"], **HIDE | {"sensitive": [rule]})
    assert (job["status"], job["error"]["code"], job["links"]) == ("failed", "unknown_item", {})
    assert "butter" in job["error"]["detail"]


def test_a_job_that_does_not_hide_has_a_report_and_no_output(api, example):
    job = api.run("sanitize", example["id"], **HIDE, protect=list("abcd"))
    assert (job["error"]["code"], list(job["links"])) == ("not_hidden", ["report"])
    assert api.read(job["links"]["report"])["verified"] is False
    for product in ("output", "edits"):
        assert "not_hidden" in problem(api.get(f"/v1/jobs/{job['id']}/{product}"), 409, "job_failed")


@one_mode
def test_too_many_itemsets_fail_the_job_with_advice(api):
    basket = " ".join(f"item{number}" for number in range(40)) + "\n"
    dataset = api.upload(basket * 2, layout="basket", header=False)
    assert api.run("mine", dataset["id"], min_count=2, min_confidence=1)["error"]["code"] == "budget_exceeded"


def test_a_running_job_shows_its_stage_and_can_be_cancelled(stack, api, example):
    with stack.stalling(example):
        job = api.submit("sanitize", example["id"], **HIDE)
        path, pid = f"/v1/jobs/{job['id']}", stack.job_pid(job)
        until(lambda: api.read(path, wait=0.1)["stage"] == "reading")
        problem(api.get(f"{path}/output"), 409, "not_ready")
        assert [api.post(f"{path}/cancel").json()["status"] for _ in range(2)] == ["cancelled"] * 2
        until(lambda: not is_alive(pid))
    problem(api.get(f"{path}/output"), 409, "job_cancelled")


def test_a_finished_job_cannot_be_cancelled(api, example):
    path = f"/v1/jobs/{api.run('mine', example['id'], **MINE)['id']}"
    problem(api.post(f"{path}/cancel"), 409, "job_ended")
    assert api.read(path)["result"] == {"rules": 33}
    problem(api.get(f"{path}/output"), 404, "not_found")


def test_jobs_are_listed_and_filtered(api, example):
    other = api.upload(EXAMPLE_A_TEXT)
    first, second = api.run("mine", example["id"], **MINE), api.run("sanitize", other["id"], **HIDE)
    assert api.entries("/v1/jobs", limit=1) == [second, first]
    assert api.entries("/v1/jobs", kind="mine") == api.entries("/v1/jobs", dataset=example["id"]) == [first]
    assert api.entries("/v1/jobs", status="failed") == []


@one_mode
def test_a_download_can_be_resumed_and_revalidated(api):
    dataset = api.upload(EXAMPLE_A_TEXT, name='ä"\r\nSet-Cookie: x.dat')
    path = api.run("sanitize", dataset["id"], **HIDE)["links"]["output"]
    whole, size = api.get(path), len(PUBLISHED_OUTPUT)
    assert "Set-Cookie" not in whole.headers
    assert whole.headers["Content-Disposition"].count('"') == 2
    for asked, (start, end) in {
        "2-5": (2, 6),
        "60-": (60, size),
        "-3": (size - 3, size),
        "9-999": (9, size),
    }.items():
        part = api.get(path, headers={"Range": f"bytes={asked}", "If-Range": whole.headers["ETag"]})
        assert (part.status_code, part.content) == (206, PUBLISHED_OUTPUT[start:end])
        assert part.headers["Content-Range"] == f"bytes {start}-{end - 1}/{size}"
    assert api.get(path, headers={"Range": "bytes=2-5", "If-Range": '"other"'}).content == PUBLISHED_OUTPUT
    assert api.get(path, headers={"If-None-Match": whole.headers["ETag"]}).status_code == 304
    problem(api.get(path, headers={"Range": f"bytes={size}-"}), 416, "range_not_satisfiable")


@one_mode
def test_the_catalogue_has_one_default_hider(api):
    hiders = api.entries("/v1/hiders")
    assert "mdsrrc" in [hider["id"] for hider in hiders]
    assert sum(hider["default"] for hider in hiders) == 1


@one_mode
def test_a_preview_tells_what_would_be_hidden(api, example):
    job = api.run("preview", example["id"], **EXAMPLE_A_SPEC)
    assert (job["result"]["rules"], job["result"]["selected"], list(job["links"])) == (33, 3, ["report"])
    assert [rule["measures"]["count"] for rule in api.read(job["links"]["report"])["selected"]] == [3, 4, 4]
    problem(api.get(job["links"]["report"], params={"format": "html"}), 406, "not_acceptable")


@one_mode
def test_an_audit_succeeds_with_either_verdict(api):
    jobs = [api.run("audit", api.upload(text)["id"], **HIDE) for text in (EXAMPLE_A_TEXT, PUBLISHED_OUTPUT)]
    assert [job["result"]["passed"] for job in jobs] == [False, True]
    assert [rule["visible"] for rule in api.read(jobs[0]["links"]["report"])["rules"]] == [True] * 3


@one_mode
def test_a_comparison_ranks_hiders_and_leaves_no_output(api, example):
    job = api.run("compare", example["id"], **EXAMPLE_A_SPEC, hiders=["mdsrrc", "balanced"])
    ranking = {trial["hider"]: trial for trial in api.read(job["links"]["report"])["ranking"]}
    assert (job["result"]["best"], list(job["links"])) == (next(iter(ranking)), ["report"])
    assert ranking["balanced"]["counts"]["lost"] <= ranking["mdsrrc"]["counts"]["lost"] == 8


@one_mode
def test_the_report_comes_as_a_page_under_its_own_policy(api, example):
    job = api.run("sanitize", example["id"], **HIDE)
    page = api.get(job["links"]["report"], headers={"Accept": "text/html"})
    assert page.headers["Content-Type"].startswith("text/html")
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]
    assert job["result"]["output_sha256"] in page.text
    assert api.get(job["links"]["report"], params={"format": "html"}).text == page.text


@pytest.mark.parametrize(
    ("extra", "named"),
    [
        ('"sensitive": [{"itemset": ["a"]}]', "'sensitive' is given twice"),
        ('"views": [{"item": "a", "item": "b"}]', "'item' is given twice"),
        ('"options": {"x": NaN}', "NaN"),
    ],
)
@one_mode
def test_json_that_says_two_things_is_refused(api, extra, named):
    body = json.dumps({"kind": "sanitize", "dataset": "any", **HIDE})[:-1] + f", {extra}}}"
    response = api.post("/v1/jobs", content=body, headers={"Content-Type": "application/json"})
    assert named in problem(response, 422, "invalid_spec")
