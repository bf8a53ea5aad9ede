"""Recipients, their approval, and what is left of their releases after a delete."""

import hashlib
import secrets

import pytest

from ruleveil_store.housekeeping import expire
from ruleveil_store.models import Key, SignIn, new_id
from ruleveil_store.owners import digest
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
)
from tests.shop_lines import HEADER, READING, baskets_of, lines_of, link, month_lines, takings


@one_mode
def test_a_recipient_is_named_changed_and_found_through_its_policy(api):
    recipient = new_recipient(api, "Tolliver A/S", COFFEE)
    assert (
        api.read("/v1/recipients/Tolliver%20A%2FS")
        == api.read(f"/v1/recipients/{recipient['id']}")
        == recipient
    )
    problem(api.post("/v1/recipients", json={"name": "Tolliver A/S"}), 409, "name_taken")
    dataset = orders(api, 1)
    assert api.submit("sanitize", dataset, policy=recipient["policy"])["recipient"] == recipient["id"]
    refusal(api, dataset, 404, "not_found", recipient="Toliver")
    assert "bound" in refusal(
        api, dataset, 422, "invalid_spec", recipient=recipient["id"], policy=save(api, COFFEE)
    )
    assert "only `sanitize`" in refusal(
        api, dataset, 422, "invalid_spec", kind="anonymize", recipient=recipient["id"]
    )
    renamed = api.patch(f"/v1/recipients/{recipient['id']}", json={"name": "Tolliver"}).json()
    assert renamed == recipient | {"name": "Tolliver"}
    created(api, "/v1/recipients", name="Second", policy=recipient["policy"])
    assert "'Second', 'Tolliver'" in refusal(api, dataset, 422, "invalid_spec", policy=recipient["policy"])
    api.delete(f"/v1/policies/{recipient['policy']}")
    assert "was deleted" in refusal(api, dataset, 404, "not_found", recipient="Tolliver", **COFFEE)


@one_mode
def test_renaming_the_default_recipient_gives_it_its_history(api):
    first, sent = release(api, orders(api, 1), **COFFEE)
    api.patch(
        "/v1/recipients/default", json={"name": "Tolliver", "policy": save(api, COFFEE)}
    ).raise_for_status()
    second, text = release(api, orders(api, 1, 2), recipient="Tolliver")
    assert text.startswith(sent)
    assert history(api, "Tolliver") == [second["id"], first["id"]]


@pytest.mark.sampled
def test_a_year_goes_on_though_each_upload_is_deleted_and_a_month_is_corrected(api):
    new_recipient(api, "Tolliver", COFFEE)
    sent = []
    for number in (1, 2, 3):
        job, text = release(api, orders(api, number), recipient="Tolliver")
        api.delete(f"/v1/datasets/{job['dataset']}").raise_for_status()
        sent.append(lines_of(text))
    february = month_lines(2, orders=300).splitlines(keepends=True)
    kept = (line for line in february if "-01" not in line[:7])
    corrected = HEADER + "".join(line.replace(",1,", ",7,") if line[5] in "0123" else line for line in kept)
    again = lines_of(release(api, api.upload(corrected, **READING)["id"], recipient="Tolliver")[1])
    assert takings(again) == takings(lines_of(corrected)) != takings(sent[1])
    assert link(baskets_of([line for lines in (*sent, again) for line in lines]), "nappies", "coffee") < 3
    assert len(history(api, "Tolliver")) == 4


@one_mode
def test_the_same_secrets_get_the_same_edits_even_if_submitted_at_once(api):
    for name, spec in (
        ("First", COFFEE),
        ("Second", COFFEE),
        ("Baker", {"sensitive": [{"products": "scones"}]}),
    ):
        new_recipient(api, name, spec)
    release(api, orders(api, 1), recipient="First")
    dataset = orders(api, 2)
    jobs = [api.submit("sanitize", dataset, recipient=name) for name in ("First", "Second", "Baker")]
    first, second, baker = map(api.wait, jobs)
    assert output(api, second) == output(api, first)
    pooling = api.read(baker["links"]["report"])["pooling"]
    assert [
        (each["recipient"], each["secrets_learned"], each["their_secrets_learned"]) for each in pooling
    ] == [(name, ["scones"], ["coffee"]) for name in ("First", "Second")]


@pytest.mark.sampled
def test_after_a_delete_only_what_was_sent_is_stored_and_it_goes_with_the_recipient(stack, api):
    withheld, unchosen, unreleased, sent = (f"x{secrets.token_hex(8)}" for _ in range(4))
    january = month_lines(1, orders=300).replace("coffee", withheld).replace("COFFEE", unreleased)
    january = january.replace("butter", sent) + f"B1,2024-01-05,West,{unchosen},,1,1\n"
    spec = {
        "sensitive": [{"products": {"Description": f"*{unreleased[:9]}*"}}],
        "options": {"edits": ["remove"]},
        "rows": {"Store": ["North", "South"]},
    }
    new_recipient(api, "Tolliver", spec)
    first, text = release(api, api.upload(HEADER + january, **READING)["id"], recipient="Tolliver")
    assert (withheld in text, unchosen in text, sent in text) == (False, False, True)
    second, _ = release(api, orders(api, 2), recipient="Tolliver", sensitive=[{"products": "coffee"}])
    assert second["based_on"] == first["id"]
    assert all(map(stack.holders, (withheld, unchosen, unreleased)))
    api.delete(f"/v1/datasets/{first['dataset']}").raise_for_status()
    assert [stack.holders(name) for name in (withheld, unchosen, unreleased)] == [[], [], []]
    assert stack.holders(sent)
    api.delete("/v1/recipients/Tolliver").raise_for_status()
    assert stack.holders(sent) == []
    assert api.entries("/v1/jobs") == []


@pytest.mark.exhaustive
@one_mode
def test_retention_spares_a_job_with_a_live_link_and_does_not_block_next_month(stack, api):
    new_recipient(api, "Tolliver", COFFEE)
    first, sent = release(api, orders(api, 1), recipient="Tolliver")
    linked = succeeded(api, orders(api, 2), recipient="Tolliver")
    link_id = created(api, f"/v1/jobs/{linked['id']}/links")["id"]
    expire(stack.store, 3600)
    assert len(api.entries("/v1/jobs")) == 2
    expire(stack.store, 0)
    assert [job["id"] for job in api.entries("/v1/jobs")] == [linked["id"]]
    api.delete(f"/v1/links/{link_id}")
    expire(stack.store, 0)
    assert api.entries("/v1/datasets") == []
    assert release(api, orders(api, 1, 2, 3), recipient="Tolliver")[1].startswith(sent)
    assert history(api, "Tolliver")[1:] == [linked["id"], first["id"]]


@one_mode
def test_a_second_key_must_approve_the_exact_bytes(stack, api):
    new_recipient(api, "Tolliver", COFFEE, requires_approval=True)
    job, approver = succeeded(api, orders(api, 1), recipient="Tolliver"), key_with(stack, api, "approve")
    path = f"/v1/jobs/{job['id']}"
    for refused in (api.get(f"{path}/output"), api.post(f"{path}/links")):
        problem(refused, 409, "approval_required")
    for not_an_approver in (api, key_with(stack, api, "read", "download")):
        problem(not_an_approver.get(f"{path}/review"), 403, "forbidden")
    reviewed = approver.get(f"{path}/review").content
    signed = {"output_sha256": hashlib.sha256(reviewed).hexdigest()}
    problem(api.post(f"{path}/approve", json=signed), 403, "forbidden")
    problem(approver.post(f"{path}/approve", json={"output_sha256": "0" * 64}), 409, "digest_mismatch")
    editor = key_with(stack, api, "read", "write", "delete")
    for way_round in (
        editor.patch("/v1/recipients/Tolliver", json={}),
        editor.delete("/v1/recipients/Tolliver"),
    ):
        assert "admin" in problem(way_round, 403, "forbidden")
    approver_id = approver.read("/v1/me")["key_id"]
    assert approver.post(f"{path}/approve", json=signed).json()["approved_by"] == approver_id
    assert api.get(f"{path}/output").content == reviewed
    [sent] = api.entries("/v1/recipients/Tolliver/releases")
    assert (sent["approved_by"], sent["sha256"], sent["policy_version"]) == (approver_id, *signed.values(), 1)
    assert events(api, "job.approved") == [(job["id"], signed["output_sha256"])]
    assert events(api, "release.refused") == [(job["id"], "approval_required")] * 2
    rerun = succeeded(api, job["dataset"], recipient="Tolliver")
    problem(api.get(rerun["links"]["output"]), 409, "approval_required")


@one_mode
def test_a_pipelines_key_does_its_work_and_reads_no_secret(stack, api):
    recipient = new_recipient(api, "Tolliver", {"sensitive": [{"products": {"Description": "*COFF??"}}]})
    pipeline, seen = key_with(stack, api, "write", "download"), []
    dataset = pipeline.wait({"id": orders(pipeline, 1)})["id"]
    pipeline.event_hooks["response"] = [lambda response: seen.append(response.read().decode())]
    failed = pipeline.run("sanitize", dataset, recipient="Tolliver", protect=["coffee"])
    job = succeeded(pipeline, dataset, recipient="Tolliver")
    assert (failed["error"]["code"], job["result"]["verified"]) == ("not_hidden", True)
    problem(pipeline.get(f"/v1/jobs/{failed['id']}/output"), 409, "job_failed")
    policy = f"/v1/policies/{recipient['policy']}"
    for path in (policy, job["links"]["report"], job["links"]["edits"], f"/v1/datasets/{orders(api, 2)}"):
        problem(pipeline.get(path), 403, "forbidden")
    problem(pipeline.put(policy, json={"name": "mine", "spec": COFFEE}), 403, "forbidden")
    problem(pipeline.patch("/v1/recipients/Tolliver", json={"policy": None}), 403, "forbidden")
    assert "coff" not in "".join(seen).lower()
    assert "coffee" in api.read(f"/v1/jobs/{failed['id']}")["error"]["detail"]
    assert output(pipeline, job)
    assert events(api, "job.failed") == [(failed["id"], "not_hidden")]
    assert events(api, "job.verified") == [(job["id"], None)]


@one_mode
def test_the_first_key_and_the_sign_in_links_are_one_person(stack, api):
    with stack.store.writing() as session:
        owner_id = session.get_one(Key, api.read("/v1/me")["key_id"]).owner_id
        session.add(SignIn(id=new_id("signin"), owner_id=owner_id, sha256=digest(owner_id)))
    by_link = stack.client(api.post("/v1/sign-in", json={"code": owner_id}).json()["key"])
    new_recipient(api, "Tolliver", SPEC, requires_approval=True)
    dataset = api.upload(month(1))["id"]
    colleague = key_with(stack, api, "read", "write", "approve")
    for submitter, other, status in ((api, by_link, 403), (by_link, api, 403), (colleague, api, 200)):
        job = succeeded(submitter, dataset, recipient="Tolliver")
        assert other.read(f"/v1/jobs/{job['id']}/gate")["may_approve"] == (status == 200)
        signed = {"output_sha256": job["result"]["output_sha256"]}
        assert other.post(f"/v1/jobs/{job['id']}/approve", json=signed).status_code == status


@one_mode
def test_a_job_that_cannot_run_is_not_told_to_loosen_its_policy(api):
    new_recipient(api, "Tolliver", SPEC)
    release(api, api.upload(month(1))["id"], recipient="Tolliver")
    inventing = {"options": {"edits": ["remove", "add"]}, "min_support": 0.2}
    reason = refusal(api, api.upload(month(2))["id"], 422, "invalid_spec", recipient="Tolliver", **inventing)
    assert "must build on" in reason


@one_mode
def test_the_report_of_an_outdated_copy_says_so_first(api):
    policy = new_recipient(api, "Tolliver", SPEC)["policy"]
    path = succeeded(api, api.upload(month(1))["id"], recipient="Tolliver")["links"]["report"]
    assert not api.read(path)["provenance"]["outdated"]
    stricter = SPEC | {"min_support": 0.05}
    api.put(f"/v1/policies/{policy}", json={"name": "monthly", "spec": stricter}).raise_for_status()
    assert api.read(path)["headline"].startswith("This copy can no longer be sent")
    assert "<h1>This copy can no longer be sent</h1>" in api.get(path, params={"format": "html"}).text
