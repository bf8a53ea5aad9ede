"""Previews, comparisons, reports and the gate's verdict know what the recipient was sent."""

import pytest

from tests.deployment import one_mode
from tests.service.routes.releasing import (
    COFFEE,
    SPEC,
    events,
    history,
    month,
    new_recipient,
    orders,
    output,
    refusal,
    release,
    succeeded,
)


def report_of(api, kind, dataset, **fields):
    job = api.run(kind, dataset, **fields)
    assert job["status"] == "succeeded", job["error"]
    return job, api.read(job["links"]["report"])


def months(api, *numbers):
    return api.upload("".join(map(month, numbers)), name=f"to month {numbers[-1]}")["id"]


@pytest.mark.sampled
def test_a_forecast_counts_what_the_job_then_does(api):
    recipient = new_recipient(api, "Tolliver", SPEC)
    january, sent = release(api, months(api, 1), recipient="Tolliver")
    both = months(api, 1, 2)
    previewing, preview = report_of(api, "preview", both, recipient="Tolliver")
    comparing, comparison = report_of(api, "compare", both, recipient="Tolliver")
    job, copy = release(api, both, recipient="Tolliver")

    for forecast in (previewing, comparing):
        assert (forecast["recipient"], forecast["based_on"]) == (recipient["id"], january["id"])
    removed_then = len(month(1).split()) - len(sent.split())
    removed_now = len((month(1) + month(2)).split()) - len(copy.split())
    assert (preview["sent_before"], preview["repeated_edits"]) == (60, removed_then)
    assert removed_then < preview["least_edits"] <= removed_now
    [trial] = comparison["ranking"]
    assert (trial["hider"], trial["edits"], trial["counts"]) == (
        "balanced",
        removed_now,
        job["result"]["counts"],
    )
    assert [target for target, _ in events(api, "job.verified")] == [january["id"], job["id"]]


@one_mode
def test_a_hider_that_the_job_would_refuse_is_refused_in_a_forecast_too(api):
    new_recipient(api, "Tolliver", SPEC)
    release(api, months(api, 1), recipient="Tolliver")
    february = months(api, 2)
    _, comparison = report_of(api, "compare", february, recipient="Tolliver", hiders=["balanced", "fhsar"])
    assert [(trial["hider"], trial["verified"]) for trial in comparison["ranking"]] == [
        ("balanced", True),
        ("fhsar", False),
    ]
    for kind in ("sanitize", "preview"):
        fields = {"kind": kind, "recipient": "Tolliver", "hider": "fhsar"}
        assert "must build on" in refusal(api, february, 422, "invalid_spec", **fields)


@one_mode
def test_without_a_recipient_only_shared_transactions_rule_a_hider_out(api):
    report_of(api, "preview", january := months(api, 1), **SPEC)
    assert api.entries("/v1/recipients") == []
    release(api, january, **SPEC)
    for dataset, verified in ((months(api, 1, 2), False), (months(api, 2), True)):
        _, comparison = report_of(api, "compare", dataset, **SPEC, hiders=["fhsar"])
        job = succeeded(api, dataset, **SPEC, hider="fhsar")
        assert comparison["ranking"][0]["verified"] == api.head(job["links"]["output"]).is_success == verified


@one_mode
def test_a_report_names_its_file_policy_and_earlier_release_until_they_are_deleted(api):
    recipient = new_recipient(api, "Tolliver", SPEC)
    january, _ = release(api, months(api, 1), recipient="Tolliver")
    path = succeeded(api, months(api, 1, 2), recipient="Tolliver")["links"]["report"]
    origin, page = api.read(path)["provenance"], api.get(path, params={"format": "html"}).text
    named = [origin[name] for name in ("file", "recipient", "policy")] + [origin["based_on"]["file"]]
    assert named == ["to month 2", "Tolliver", "monthly", "to month 1"]
    assert all(name in page for name in named)
    assert (origin["policy_version"], origin["based_on"]["id"]) == (1, january["id"])

    api.delete(f"/v1/datasets/{january['dataset']}")
    api.delete(f"/v1/policies/{recipient['policy']}")
    page = api.get(path, params={"format": "html"}).text
    assert [name for name in named if name in page] == ["to month 2", "Tolliver"]


@one_mode
def test_the_gate_gives_its_verdict_without_releasing(api):
    recipient, dataset = new_recipient(api, "Tolliver", COFFEE), orders(api, 1)
    first, second = (succeeded(api, dataset, recipient="Tolliver", seed=seed) for seed in (1, 2))

    def verdict(job):
        found = api.read(f"/v1/jobs/{job['id']}/gate")
        return found["refusal"] and found["refusal"]["code"], found["outdated_by"], found["release"]

    assert verdict(first) == verdict(second) == (None, None, None)
    assert history(api, "Tolliver") == []
    output(api, first)
    assert verdict(second) == ("release_outdated", "other_edits", first["id"])
    api.post(f"/v1/jobs/{first['id']}/withdraw")
    api.patch("/v1/recipients/Tolliver", json={"requires_approval": True})
    assert verdict(second) == ("approval_required", None, None)
    stricter = COFFEE | {"protect": ["bread"]}
    api.put(f"/v1/policies/{recipient['policy']}", json={"name": "monthly", "spec": stricter})
    assert verdict(second) == ("release_outdated", "policy", None)
    assert events(api, "release.refused") == []
