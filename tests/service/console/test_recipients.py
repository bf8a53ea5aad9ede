"""Recipients, the gate and the catalogue, as the console shows them."""

import pytest
from playwright.sync_api import expect

from tests.service.console.test_flow import NARROW, SCRIPT, as_csv
from tests.service.routes.releasing import COFFEE, history, key_with, new_recipient, orders, output, succeeded

pytestmark = pytest.mark.xdist_group("console")


def test_a_recipient_brings_its_policy_and_may_need_approval(console, stack, api):
    scones, own = {"sensitive": [{"products": "scones"}]}, {"products": "butter"}
    new_recipient(api, "Baker", scones)
    roaster = new_recipient(api, SCRIPT, COFFEE, requires_approval=True)
    console.open(succeeded(api, orders(api, 1), sensitive=[own]))
    console.press("Change the settings")
    menu = console.page.get_by_role("combobox", name="Recipient")
    menu.select_option(label="Baker")
    console.shows("Whatever goes with\nscones")
    menu.select_option(label=SCRIPT)
    console.shows("Another key must approve it")
    assert console.fits(NARROW)

    console.press("Hide the secrets")
    console.shows(f"counts as sending the file to {SCRIPT}")
    job = api.read(f"/v1/jobs/{console.current_id()}")
    assert (job["recipient"], job["spec"]["keep_columns"]) == (roaster["id"], "all")
    assert sorted(mark["products"] for mark in job["spec"]["sensitive"]) == ["butter", "coffee"]
    console.press("Download the file")
    expect(console.heading("This file needs approval")).to_be_visible()
    console.expect_refusal(409)
    expect(console.button("Approve")).to_be_hidden()

    console.press("Sign out")
    console.sign_in(key_with(stack, api, "read", "approve", "download").key)
    console.open(job)
    expect(console.button("Approve")).to_be_disabled()
    name, reviewed = console.download("Review the file")
    assert "DO-NOT-SEND" in name
    console.press("Approve")
    console.shows("Approved on")
    assert history(api, roaster["id"]) == []
    assert console.download("Download the file")[1] == reviewed
    assert history(api, roaster["id"]) == [job["id"]]


def test_both_ways_on_from_a_refusal_by_the_gate(console, api):
    dataset = orders(api, 1)
    first, second, third = (succeeded(api, dataset, **COFFEE, seed=seed) for seed in range(3))
    output(api, first)
    console.open(second)
    console.press("Download the file")
    console.shows(f"This copy would undo {first['id']}")
    console.expect_refusal(409)
    assert console.fits(NARROW)
    console.press("Withdraw the earlier release")
    console.confirm("It was never sent")
    console.shows("The release is withdrawn")
    _, sent = console.download("Download the file")
    assert history(api) == [second["id"]]

    console.open(third)
    expect(console.button("Withdraw")).to_be_hidden()
    console.press("Make a link")
    console.confirm("Make the link")
    console.press("Hide the secrets again")
    console.expect_refusal(409)
    expect(console.heading("This file cannot be sent")).to_be_hidden()
    assert console.download("Download the file")[1] == sent
    console.press("Withdraw")
    console.confirm("It was never sent")
    console.shows("The release is withdrawn")
    assert history(api) == [second["id"]]


def test_the_catalogues_names_stand_beside_the_codes(console, api):
    table = as_csv([["Item", "Name"], ["coffee", SCRIPT], ["nappies", "Dry Nights"]])
    catalogue = api.upload(table, "/v1/catalogues")
    assert api.read(f"/v1/catalogues/{catalogue['id']}", wait=60)["status"] == "ready"
    page = console.page
    console.open(api.run("mine", orders(api, 1), min_support=0.05, min_confidence=0.5))
    console.press("Browse them")
    console.field("Filter by item").first.fill("napp")
    page.get_by_role("option", name="Dry Nights nappies").click()
    expect(page.locator(".item", has=console.button("Remove nappies"))).to_contain_text("Dry Nights")
    expect(page.get_by_role("table", name="Rules")).to_contain_text(f"{SCRIPT} coffee")
    page.get_by_label("nappies leads to coffee", exact=True).check()
    expect(page.locator(".marks")).to_contain_text("Dry Nights nappies")
    console.field("Secret product").fill("coffee")
    console.press("Add product")
    expect(page.locator(".marks")).to_contain_text(f"Whatever goes with {SCRIPT} coffee")
    assert console.fits(NARROW)
