"""Changing a recipient, and what the screens say of its files."""

import pytest
from playwright.sync_api import expect

from tests.service.routes.releasing import SPEC, key_with, month, new_recipient, save, succeeded


def test_renaming_from_an_old_page_keeps_what_was_set_since(console, api):
    path = f"/v1/recipients/{new_recipient(api, 'Toliver')['id']}"
    console.go(path.removeprefix("/v1"))
    expect(console.heading("Toliver")).to_be_visible()
    policy = save(api, SPEC)
    api.patch(path, json={"policy": policy})
    console.press("Change")
    console.page.get_by_role("dialog").get_by_label("Name").fill("Tolliver")
    api.patch(path, json={"requires_approval": True})
    console.confirm("Save")
    console.shows("Somebody else has just changed this recipient")
    console.confirm("Save")
    expect(console.heading("Tolliver")).to_be_visible()
    assert (api.read(path)["policy"], api.read(path)["requires_approval"]) == (policy, True)


@pytest.mark.exhaustive
def test_a_file_awaits_approval_though_a_newer_one_has_it(console, api, stack):
    new_recipient(api, "Tolliver", SPEC, requires_approval=True)
    older, newer = (succeeded(api, api.upload(month(n))["id"], recipient="Tolliver") for n in (1, 2))
    signed = {"output_sha256": newer["result"]["output_sha256"]}
    key_with(stack, api, "approve").post(f"/v1/jobs/{newer['id']}/approve", json=signed).raise_for_status()
    console.follow("Recipients")
    console.follow("A file awaits approval")
    console.shows("A second person must approve this file first")
    assert console.current_id() == older["id"]


@pytest.mark.exhaustive
def test_the_record_shows_a_broken_download_and_a_deleted_uploads_name(console, api):
    recipient = new_recipient(api, "Tolliver", SPEC)
    job = succeeded(api, api.upload(month(1), name="january.dat")["id"], recipient="Tolliver")
    assert api.get(job["links"]["output"], headers={"Range": "bytes=0-9"}).status_code == 206
    console.open(job)
    console.shows("The download did not finish")
    api.delete(f"/v1/datasets/{job['dataset']}").raise_for_status()
    console.go(f"/recipients/{recipient['id']}")
    sent = console.page.get_by_role("region", name="Sent")
    expect(sent).to_contain_text("january.dat")
    expect(sent).to_contain_text("Download not finished")
