"""Links for recipients, and the record of who did what."""

import pytest

from tests.deployment import one_mode, problem, until
from tests.support import EXAMPLE_A_SPEC


@pytest.fixture
def job(api, example):
    return api.run("sanitize", example["id"], **EXAMPLE_A_SPEC, hider="mdsrrc")


@pytest.fixture
def recipient(stack):
    client = stack.client("none")
    del client.headers["Authorization"]
    return client


def new_link(api, job, **body):
    response = api.post(f"/v1/jobs/{job['id']}/links", json=body)
    assert response.status_code == 201, response.text
    return response.json()


def test_a_link_gives_the_output_and_nothing_of_the_owners(stack, api, job, recipient):
    link = new_link(api, job, expires_in=600)
    response = recipient.get(link["url"])
    assert response.content == api.get(job["links"]["output"]).content
    assert recipient.get(link["url"], headers={"Range": "bytes=2-"}).content == response.content[2:]
    seen = link["url"] + str(response.headers.items())
    assert [text for text in ("example", job["id"], job["dataset"], link["id"]) if text in seen] == []

    token = link["url"].rpartition("/")[2]
    problem(recipient.get(f"{link['url']}/report"), 404, "not_found")
    problem(stack.client(token).get(job["links"]["report"]), 401, "unauthorized")
    assert stack.holders(token) == []
    del link["url"], link["note_url"], link["replaces_url"]
    assert api.entries(f"/v1/jobs/{job['id']}/links") == [link | {"downloads": 2}]


@one_mode
def test_a_link_ends_when_it_expires_is_revoked_or_loses_its_job(api, job, recipient):
    brief, revoked, lasting = (new_link(api, job, expires_in=seconds) for seconds in (1, 600, 600))
    assert api.delete(f"/v1/links/{revoked['id']}").status_code == 204
    problem(recipient.get(revoked["url"]), 404, "not_found")
    until(lambda: recipient.get(brief["url"]).status_code == 404, 30)
    assert recipient.get(lasting["url"]).is_success
    api.delete(f"/v1/jobs/{job['id']}")
    problem(recipient.get(lasting["url"]), 404, "not_found")


@one_mode
def test_a_job_without_an_output_has_no_link(api, example):
    job = api.run("sanitize", example["id"], **EXAMPLE_A_SPEC, hider="mdsrrc", protect=list("abcd"))
    problem(api.post(f"/v1/jobs/{job['id']}/links"), 409, "job_failed")


@one_mode
def test_events_say_who_did_what_and_outlive_it(api, job, recipient):
    key, link = api.read("/v1/me")["key_id"], new_link(api, job)
    api.get(job["links"]["report"])
    recipient.get(link["url"])
    api.get(job["links"]["output"])
    api.delete(f"/v1/datasets/{job['dataset']}")
    assert [(e["actor"], e["action"], e["target"]) for e in api.entries("/v1/events", limit=3)][::-1] == [
        ("operator", "key.created", key),
        (key, "dataset.created", job["dataset"]),
        (key, "job.created", job["id"]),
        ("worker", "job.verified", job["id"]),
        (key, "release.created", job["id"]),
        (key, "link.created", link["id"]),
        (key, "report.downloaded", job["id"]),
        (link["id"], "output.downloaded", job["id"]),
        (key, "output.downloaded", job["id"]),
        (key, "dataset.deleted", job["dataset"]),
    ]


@one_mode
def test_a_browser_gets_a_page_in_place_of_a_dead_link(api, job, recipient):
    browser = {"Accept": "text/html,application/xhtml+xml,*/*;q=0.8"}
    brief, revoked, lasting = (new_link(api, job, expires_in=seconds) for seconds in (1, 600, 600))
    api.delete(f"/v1/links/{revoked['id']}")
    page = recipient.get(revoked["url"], headers=browser)
    assert (page.status_code, page.headers["Content-Type"]) == (404, "text/html; charset=utf-8")
    assert "This address no longer works" in page.text
    assert recipient.get(lasting["url"], headers=browser).content == api.get(job["links"]["output"]).content

    until(lambda: recipient.get(brief["url"]).status_code == 404, 30)
    live = api.entries("/v1/links", recipient=job["recipient"])
    assert [(link["id"], link["job"]) for link in live] == [(lasting["id"], job["id"])]
    assert api.entries("/v1/links", recipient="rcp_other") == []
