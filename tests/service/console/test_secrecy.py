"""Whom the console hides from, and that it never lowers that unasked."""

import csv
import io
from collections import Counter

import pytest
from playwright.sync_api import expect

from tests.library.helpers import rule
from tests.service.console.test_flow import FAST, NARROW, SCRIPT, as_csv, shop

pytestmark = pytest.mark.xdist_group("console")

BASKETS = shop(300)
SPEC = {"min_support": 0.07, "min_confidence": 0.55, "sensitive": [rule("tea => jam")], **FAST}


@pytest.fixture
def order_lines(api):
    rows = [
        [f"o{order}", item, f"The {item}", f"s{order % 2}"]
        for order, basket in enumerate(BASKETS)
        for item in basket
    ]
    return api.upload(as_csv([["Order", "Item", "Name", "Store"], *rows]), transaction="Order", item="Item")


@pytest.fixture
def ready_to_hide(console, api):
    console.open(api.run("sanitize", api.upload(as_csv(BASKETS))["id"], **SPEC))
    console.press("Change the settings")
    expect(radio(console, "An analyst")).to_be_checked()


def radio(console, name):
    return console.page.get_by_role("radio", name=name).first


def released_spec(console, api):
    expect(console.button("Download the file")).to_be_visible()
    return api.read(f"/v1/jobs/{console.current_id()}")["spec"]


def test_products_are_hidden_without_thresholds(console, api, order_lines):
    console.open(order_lines)
    console.follow("Yes, choose thresholds")
    console.press("Go on without thresholds")
    console.field("Secret product").fill("tea")
    console.press("Add product")
    console.shows("1 product marked as secret")
    console.field("Column with the name").select_option("Name")
    console.field("Secret product").fill("the *script*")
    console.press("Add product")
    console.shows("2 products marked as secret")
    console.press("Continue")
    console.shows("Hiding 2 products means moving lines")
    expect(console.page.get_by_role("radio", name="The thresholds only")).to_be_disabled()
    console.unfold("Method")
    console.field("Hiding method").select_option("fhsar")
    console.shows("Marking a product needs a method that can")
    expect(console.field("Hiding method")).to_have_value("balanced")
    assert console.fits(NARROW)

    console.press("Hide the secrets")
    console.shows("The 2 secret products are hidden from an analyst")
    console.shows(f"The {SCRIPT}")
    assert console.fits(NARROW)
    spec = released_spec(console, api)
    assert spec["sensitive"] == [{"products": "tea"}, {"products": {"Name": "the *script*"}}]
    assert (spec["options"], spec["min_support"]) == ({}, None)
    released = csv.DictReader(io.StringIO(console.download("Download the file")[1]))
    assert Counter(row["Item"] for row in released) == Counter(item for basket in BASKETS for item in basket)
    console.follow("History")
    console.shows("Unlinked")


def test_a_policy_keeps_what_the_console_has_no_field_for(console, api, order_lines):
    spec = {
        "sensitive": [{"products": {"Name": "*tea"}}],
        "secrecy": "unlinked",
        "totals_by": ["Store"],
        "protect": [{"Name": "*milk"}, "eggs"],
        "keep_columns": ["Store"],
        "views": [{"where": {"Store": {"other_than": ["s1"]}}}],
    }
    api.post("/v1/policies", json={"name": "Monthly", "spec": spec}).raise_for_status()
    console.follow("Policies")
    console.shows("No thresholds")
    console.open(order_lines)
    console.follow("Yes, choose thresholds")
    console.press("Use this policy")
    console.shows("where Store is not s1")
    console.follow("Thresholds")
    console.shows("No thresholds")
    console.follow("Hide")
    console.unfold("Extra columns")
    console.page.get_by_role("checkbox", name="Name", exact=True).check()
    console.unfold("Limits on editing")
    console.press("Remove eggs")
    console.page.get_by_role("combobox", name="Items never to edit").fill("egg")
    console.page.get_by_role("option", name="eggs").click()
    console.press("Save to the policy")
    console.shows("now has these marks and settings")

    expected = spec | {"keep_columns": ["Store", "Name"], "min_support": None, "options": {}}
    [policy] = api.entries("/v1/policies")
    console.press("Hide the secrets")
    for saved in (policy["spec"], released_spec(console, api)):
        assert {name: saved[name] for name in expected} == expected


@pytest.mark.usefixtures("ready_to_hide")
def test_a_hider_that_cannot_unlink_is_taken_only_knowingly(console, api):
    console.unfold("Method")
    for answer, hider in (("Cancel", "balanced"), ("Use it anyway", "fhsar")):
        console.field("Hiding method").select_option("fhsar")
        console.shows("fhsar cannot hide from an analyst")
        console.confirm(answer)
        expect(console.field("Hiding method")).to_have_value(hider)
    expect(radio(console, "The thresholds only")).to_be_checked()

    radio(console, "An analyst").click()
    console.shows("the method is now balanced")
    console.press("Hide the secrets")
    spec = released_spec(console, api)
    assert (spec["hider"], spec["secrecy"]) == ("balanced", "unlinked")


@pytest.mark.usefixtures("ready_to_hide")
def test_no_margin_and_no_moves_say_what_they_give_up(console, api):
    console.unfold("Safety margin")
    console.field("Margin, in %").fill("0")
    console.page.keyboard.press("Tab")
    console.shows("With no margin")
    console.unfold("Method")
    removal = console.page.get_by_role("checkbox", name="remove", exact=True)
    removal.check()
    console.shows("No line may move")
    removal.uncheck()
    console.press("Hide the secrets")
    spec = released_spec(console, api)
    assert (spec["margin"], spec["secrecy"], spec["options"]) == (0, "unlinked", FAST["options"])


@pytest.mark.usefixtures("ready_to_hide")
def test_a_comparison_shows_what_each_hider_leaves_linked(console, api):
    console.press("Compare methods")
    console.unfold("Choose them")
    for hider in ("balanced", "fhsar"):
        console.page.get_by_role("checkbox", name=hider).first.check()
    console.confirm("Compare")
    console.shows("2 methods tried")
    for trial in api.read(f"/v1/jobs/{console.current_id()}/report")["ranking"]:
        cells = console.page.get_by_role("row", name=trial["hider"]).get_by_role("cell")
        assert trial["still_linked"] == (trial["hider"] == "fhsar")
        expect(cells.nth(1)).to_have_text(str(trial["still_linked"]))
        expect(cells.nth(5)).to_have_text(f"{trial['sales']['lines']['moved']:.0f}")

    console.press("Use fhsar")
    console.confirm("Use it anyway")
    console.shows("an analyst can still find it")
    console.follow("History")
    console.shows("1 secret still linked")
