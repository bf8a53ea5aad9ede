"""Who gets a release's data note."""

import hashlib

import httpx2
from sqlalchemy import update

from ruleveil_store.models import Job
from tests.deployment import one_mode, problem
from tests.service.routes.releasing import (
    COFFEE,
    created,
    history,
    key_with,
    new_recipient,
    orders,
    output,
    succeeded,
)


def test_a_key_that_may_download_gets_the_note_but_not_the_report(stack, api):
    job = succeeded(api, orders(api, 1), **COFFEE)
    path, downloader = job["links"]["note"], key_with(stack, api, "download")
    note = downloader.read(path)
    assert history(api) == []
    assert note["sha256"] == hashlib.sha256(output(downloader, job).encode()).hexdigest()
    problem(downloader.get(job["links"]["report"]), 403, "forbidden")
    page = downloader.get(path, headers={"Accept": "text/html"})
    assert note["sha256"] in page.text
    assert "coffee" not in page.text.lower()
    assert page.headers["Content-Security-Policy"].startswith("default-src 'none'")
    assert downloader.get(path, params={"format": "html"}).text == page.text
    problem(key_with(stack, api, "write").get(path), 403, "forbidden")
    problem(stack.new_owner().get(path), 404, "not_found")
    api.delete(f"/v1/jobs/{job['id']}")
    problem(api.get(path), 404, "not_found")


@one_mode
def test_a_note_that_names_the_secrets_waits_for_approval(stack, api):
    new_recipient(api, "Tolliver", COFFEE | {"disclose_secrets": True}, requires_approval=True)
    path = succeeded(api, orders(api, 1), recipient="Tolliver")["links"]["note"]
    problem(key_with(stack, api, "download").get(path), 409, "approval_required")
    assert key_with(stack, api, "read").read(path)["changed_products"] == ["coffee"]


@one_mode
def test_a_link_gives_the_note_until_it_is_revoked(api):
    job = succeeded(api, orders(api, 1), **COFFEE)
    link = created(api, f"/v1/jobs/{job['id']}/links")
    with httpx2.Client(trust_env=False) as recipient:
        assert recipient.get(link["note_url"]).json() == api.read(job["links"]["note"])
        assert "<h1>Data note</h1>" in recipient.get(link["note_url"], headers={"Accept": "text/html"}).text
        assert api.entries("/v1/links")[0]["downloads"] == 0
        api.delete(f"/v1/links/{link['id']}")
        problem(recipient.get(link["note_url"]), 404, "not_found")


@one_mode
def test_the_note_needs_no_report_and_an_older_job_says_why_it_has_none(stack, api):
    job = succeeded(api, orders(api, 1), **COFFEE)
    note = api.read(job["links"]["note"])

    def keep_only(*products):
        with stack.store.writing() as session:
            session.execute(update(Job).filter_by(id=job["id"]).values(report=None, products=list(products)))

    keep_only("output", "note")
    assert api.read(job["links"]["note"]) == note
    keep_only("output")
    assert "earlier version" in problem(api.get(job["links"]["note"]), 404, "not_found")
    assert created(api, f"/v1/jobs/{job['id']}/links")["note_url"] is None
