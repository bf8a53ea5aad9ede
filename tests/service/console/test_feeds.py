"""Destinations, deliveries and feeds."""

import pytest
from playwright.sync_api import expect

from ruleveil_store.locations.records import create_location
from tests.service.console.browsing import FAST, IMAGE, SCRIPT
from tests.service.routes.releasing import COFFEE, history, key_with, new_recipient, orders, release
from tests.shop_lines import HEADER, month_lines


@pytest.fixture
def location(stack, api, tmp_path):
    def made(kind, name):
        (folder := tmp_path / name).mkdir()
        create_location(stack.store, api.read("/v1/me")["owner"], name, kind, str(folder))
        return folder

    return made


@pytest.mark.exhaustive
def test_a_feed_is_made_stops_with_its_reason_resumes_and_is_deleted(console, api, location):
    source, destination = location("source", "exports"), location("destination", "theirs")
    location("destination", "taken")
    new_recipient(api, "Other", destination="taken")
    recipient = new_recipient(api, SCRIPT, COFFEE | FAST | {"keep_columns": ["Region"]})
    (source / f"{IMAGE}.csv").write_text(HEADER + month_lines(1, orders=300))
    console.go(f"/recipients/{recipient['id']}")
    console.press("Change")
    expect(console.field("Destination").locator("option")).to_have_text(
        ["None: by download or URL", "theirs"]
    )
    console.field("Destination").select_option("theirs")
    console.confirm("Save")
    console.shows("Their destination is theirs")

    console.follow("Feeds")
    console.press("New feed")
    expect(console.field("Other")).to_be_disabled()
    console.field(SCRIPT).check()
    console.confirm("Start the feed")
    console.shows(f"Stopped at {IMAGE}.csv for {SCRIPT}")
    console.shows("The file has no column 'Region'")
    assert console.fits_a_phone()
    api.put(f"/v1/policies/{recipient['policy']}", json={"name": "mended", "spec": COFFEE | FAST})
    console.press(f"Resume for {SCRIPT}")
    console.shows("Delivered")
    console.press("Delete")
    console.confirm("Delete")
    console.shows("No feeds yet")

    [manifest] = destination.glob("*/manifest.json")
    console.go(f"/recipients/{recipient['id']}")
    console.shows(f"in the folder {manifest.parent.name}")
    expect(console.button("Withdraw")).to_have_count(0)


@pytest.mark.exhaustive
def test_a_correction_offers_its_replaced_rows_and_is_delivered_only_when_asked(console, api, location):
    destination = location("destination", "theirs")
    new_recipient(api, "Tolliver", COFFEE | FAST, destination="theirs")
    release(api, orders(api, 1), recipient="Tolliver", deliver=False)
    console.go(f"/files/{orders(api, 1, 2)}")
    console.choose("Tolliver")
    console.press("Hide the secrets")
    job = console.released_job(api)
    assert console.download("Save the list of replaced rows")[1] == api.get(job["links"]["replaces"]).text
    assert api.get(f"/v1/jobs/{job['id']}/delivery").status_code == 404
    console.press("Deliver")
    console.confirm("Deliver it")
    console.shows("Delivered to theirs")
    assert [path.parent.name for path in destination.glob("*/manifest.json")] == [f"000001-{job['id']}"]
    expect(console.button("Withdraw")).to_have_count(0)


@pytest.mark.exhaustive
def test_a_feed_takes_another_reading_and_a_file_that_awaits_approval_is_skipped(
    console, stack, api, location
):
    source, destination = location("source", "exports"), location("destination", "theirs")
    new_recipient(api, "Tolliver", COFFEE | FAST, destination="theirs", requires_approval=True)
    api.dataset(HEADER + month_lines(3, orders=20), name="model.csv", transaction="Order", item="Item")
    for month in (1, 2):
        (source / f"{month}.csv").write_text(HEADER + month_lines(month, orders=300))
    body = {"source": "exports", "recipients": ["Tolliver"], "reading": {"item": "Product"}}
    feed = api.post("/v1/feeds", json=body).json()
    console.go(f"/feeds/{feed['id']}")
    console.shows("Stopped at 1.csv")
    console.press("Change")
    console.field("How to read the files").select_option(label="Like model.csv")
    console.confirm("Save")
    console.press("Resume for Tolliver")
    console.shows("1.csv Awaits approval")
    console.press("Skip 1.csv for Tolliver")
    console.confirm("Skip it")
    console.shows("2.csv Awaits approval")

    console.press("Sign out")
    console.sign_in(key_with(stack, api, "read", "approve").key)
    console.follow("Feeds")
    console.follow("exports")
    console.page.get_by_role("link", name="Awaits approval").first.click()
    console.shows("To be delivered. It waits for approval.")
    console.download("Review the file")
    console.press("Approve")
    console.shows("Delivered to theirs")
    assert len(list(destination.iterdir())) == len(history(api, "Tolliver")) == 1
