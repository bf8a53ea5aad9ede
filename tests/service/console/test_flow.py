"""From a file to a release, and on to the next month, in headless Chromium."""

import csv
import io
from collections import Counter

import httpx2
import pytest
from playwright.sync_api import expect

from tests.library.helpers import is_visible, rule
from tests.service.console.browsing import IMAGE, SCRIPT, as_csv, shop
from tests.service.routes.releasing import history, key_with
from tests.shop_lines import HEADER, baskets_of, lines_of, link, month_lines, takings
from tests.support import EXAMPLE_A_SPEC, EXAMPLE_A_TEXT, brute_rules


def test_two_months_for_a_recipient_whose_files_need_approval(console, stack, api):
    page, months = console.page, [month_lines(number, orders=300) for number in (1, 2)]
    console.upload("january.csv", HEADER + months[0])
    console.press("Choose the secrets")
    console.field("A second person must approve").check()
    console.name_recipient(SCRIPT)
    console.shows(f"What must {SCRIPT} not learn?")
    console.pick("Secret product", "Coffee")
    expect(page.get_by_role("table", name="Best partners").get_by_role("row").nth(1)).to_contain_text(
        "nappies"
    )
    console.field("Secret product").fill("regency")
    page.get_by_role("option", name="Every product whose Description contains").click()
    console.shows("3 products marked as secret")
    assert console.fits_a_phone()
    console.press("Continue")
    console.shows("Builds on\nNo earlier release")
    console.field("All that can be vouched for").check()
    assert console.fits_a_phone()
    console.press("Hide the secrets")
    console.shows("All 3 secret products are hidden from an analyst")
    for cost in ("Lines moved", "Units moved", "Money moved"):
        console.shows(cost)
    expect(console.button("Download the file")).to_be_disabled()
    first = console.released_job(api)

    approver = key_with(stack, api, "read", "approve", "download")
    approver.post(f"/v1/jobs/{first['id']}/approve", json={"output_sha256": first["result"]["output_sha256"]})
    console.press("Check again")
    _, january = console.download("Download the file")

    console.follow("Files")
    console.upload("to-february.csv", HEADER + "".join(months))
    console.choose(SCRIPT)
    console.press("Hide the secrets")
    console.shows("Builds on\njanuary.csv, sent")
    second = console.released_job(api)
    console.press("Sign out")
    console.sign_in(approver.key)
    console.follow("Recipients")
    console.follow("A file awaits approval")
    expect(console.button("Approve")).to_be_disabled()
    name, reviewed = console.download("Review the file")
    assert "DO-NOT-SEND" in name
    console.press("Approve")
    console.shows("Approved on")
    assert history(api, first["recipient"]) == [first["id"]]
    _, february = console.download("Download the file")
    assert (february, history(api, first["recipient"])) == (reviewed, [second["id"], first["id"]])

    original, held = lines_of(HEADER + "".join(months)), lines_of(january) + lines_of(february)
    assert february.startswith(january)
    assert takings(lines_of(february)) == takings(original)
    for pair in (("nappies", "coffee"), ("teacup", "scones")):
        assert abs(link(baskets_of(held), *pair)) < 3 < link(baskets_of(original), *pair)

    name, saved = console.download("Save report")
    assert "to-february" in name
    page.goto("about:blank")
    page.set_content(saved)
    for fact in (
        "to-february.csv",
        f"{SCRIPT}, version 1",
        "january.csv, sent",
        second["result"]["output_sha256"],
    ):
        console.shows(fact)
    expect(page.locator(".verdict")).to_have_css("display", "grid")


@pytest.mark.exhaustive
def test_single_rules_under_thresholds_and_a_link(console, api):
    page, baskets = console.page, shop(200)
    thresholds = {"min_support": 0.07, "min_confidence": 0.55}
    console.upload(f"{IMAGE}.csv", as_csv(baskets))
    console.shows("Read as baskets")
    console.shows(IMAGE)
    console.press("New recipient")
    console.name_recipient("Tolliver")
    expect(page.get_by_role("radio", name="Tolliver")).to_be_checked()
    assert console.fits_a_phone()
    console.press("Choose the secrets")
    console.press("Continue")
    console.shows("Mark at least one")
    console.follow("Pick single rules")
    console.set_thresholds(7, 55)
    console.shows(f"{len(brute_rules(baskets, **thresholds))} rules at 7% support and 55% confidence")
    assert console.fits_a_phone()

    console.press("Find the rules")
    page.get_by_label("tea leads to jam", exact=True).press("Space")
    console.press("Continue")
    console.choose("The thresholds only")
    console.field("Also hide each rule in reverse").check()
    console.go(f"/files/{console.current_id()}/rules")
    page.get_by_label(f"nappies leads to {SCRIPT}", exact=True).check()
    assert console.fits_a_phone()
    console.press("Continue")
    page.reload()
    expect(console.field("Also hide each rule in reverse")).to_be_checked()
    console.unfold("Safety margin")
    console.field("Margin, in %").fill("20")
    console.shows("Hiding 4 rules means removing at least")

    console.press("Hide the secrets")
    console.shows("hidden from your thresholds, but an analyst can still find")
    assert console.fits_a_phone()
    assert console.speaks_plainly()
    name, released = console.download("Download the file")
    assert name.endswith("-release.csv")
    for secret in (f"nappies => {SCRIPT}", f"{SCRIPT} => nappies", "tea => jam", "jam => tea"):
        assert is_visible(baskets, rule(secret), **thresholds)
        assert not is_visible(csv.reader(io.StringIO(released)), rule(secret), **thresholds, margin=0.2)

    console.press("Make a download URL")
    console.confirm("Make the URL")
    url = page.get_by_role("textbox", name="URL for the recipient").input_value()
    assert httpx2.get(url, trust_env=False).text == released
    console.follow("Tolliver")
    console.shows("A URL with 1 download")
    console.shows("Fetched by URL")
    assert console.fits_a_phone()
    console.press("Revoke")
    console.shows("The URL no longer works")
    page.goto(url)
    expect(console.heading("This address no longer works")).to_be_visible()


def test_secrets_are_picked_from_a_catalogue(console, api):
    items = Counter(item for basket in shop(200) for item in basket)
    rows = [
        [item, f"Fine {item}", "Own" if item in ("tea", "jam", "milk") else "Other", item[0]]
        for item in items
    ]
    console.upload("products.csv", as_csv([["Sku", "Name", "Brand", "Aisle"], *rows]), "Add a catalogue")
    console.shows(f"products.csv describes {len(items)} products")
    console.open(dataset := api.upload(as_csv([*shop(200), ["quince", "eggs"]])), "/secrets")
    console.pick("Secret product", "fine nappies")
    console.shows("Whatever goes with Fine nappies nappies")
    console.shows(f"Fine {SCRIPT} {SCRIPT}")
    console.unfold("By description")
    console.page.get_by_label("Column", exact=True).select_option("Brand")
    console.page.get_by_label("Text", exact=True).fill("own")
    console.press("And another column")
    console.page.get_by_label("Column 2", exact=True).select_option("Aisle")
    console.page.get_by_label("Text 2", exact=True).fill("t")
    console.press("Add these products")
    console.shows("3 products marked as secret")
    console.shows("The catalogue lacks 1 product of this file, such as quince")
    assert api.read(f"/v1/datasets/{dataset['id']}/draft")["spec"]["sensitive"] == [
        {"products": "nappies"},
        {"products": {"Brand": "own", "Aisle": "t"}},
    ]


def test_a_dropped_file_is_read_unless_it_is_too_large(console):
    drop = """(copies) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File(["a b\\nb c d\\n".repeat(copies)], "dropped.dat"));
        document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
    }"""
    console.page.evaluate(drop, 2**17)
    console.shows("over this service's limit of 1 MB")
    console.page.evaluate(drop, 5)
    console.shows("Read as baskets")


def test_cancelling_and_deleting(console, api, stack):
    dataset = api.dataset(EXAMPLE_A_TEXT, name="old.dat")
    with stack.stalling(dataset):
        job = api.submit("sanitize", dataset["id"], **EXAMPLE_A_SPEC)
        console.open(job)
        expect(console.page.get_by_role("progressbar")).to_be_visible()
        console.press("Cancel")
        console.shows("Nothing was released")

    console.follow("History")
    console.shows("Cancelled")
    assert console.fits_a_phone()
    console.press("Delete this release")
    console.confirm("Delete")
    console.shows("Nothing here yet")
    assert api.entries("/v1/jobs") == []

    console.follow("Files")
    console.press("Delete old.dat")
    console.page.keyboard.press("Enter")
    expect(console.page.get_by_role("dialog")).to_have_count(0)
    assert len(api.entries("/v1/datasets")) == 1
    console.press("Delete old.dat")
    console.confirm("Delete")
    console.shows("No files yet")
    assert api.entries("/v1/datasets") == []

    console.open(job)
    console.shows("There is nothing here")
