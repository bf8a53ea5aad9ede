"""Whom the console hides from, which it never lowers unasked, and comparisons of the methods."""

import csv
import io
import re

import pytest
from playwright.sync_api import expect

from tests.library.helpers import is_visible, rule
from tests.service.console.browsing import FAST, as_csv, shop
from tests.service.routes.releasing import new_recipient, release

BASKETS = shop(300)
THRESHOLDS = {"min_support": 0.07, "min_confidence": 0.55}
SPEC = {**THRESHOLDS, "sensitive": [rule("tea => jam")], **FAST}
UNDER_THRESHOLDS = SPEC | {"secrecy": "thresholds"}


@pytest.fixture
def ready_to_hide(console, api):
    console.open(api.run("sanitize", api.upload(as_csv(BASKETS))["id"], **SPEC))
    console.press("Change the settings")
    expect(radio(console, "An analyst")).to_be_checked()


def radio(console, name):
    return console.page.get_by_role("radio", name=name).first


def compare(console, *hiders):
    console.press("Compare methods")
    console.unfold("Choose them")
    for hider in hiders:
        console.page.get_by_role("checkbox", name=hider).first.check()
    console.confirm("Compare")
    console.shows(f"{len(hiders)} methods tried")


@pytest.mark.usefixtures("ready_to_hide")
@pytest.mark.exhaustive
def test_a_hider_that_cannot_unlink_and_edits_without_moves_are_taken_only_knowingly(console, api):
    console.unfold("Method")
    for answer, hider in (("Cancel", "balanced"), ("Use it anyway", "fhsar")):
        console.field("Hiding method").select_option("fhsar")
        console.shows("fhsar cannot hide from an analyst")
        console.confirm(answer)
        expect(console.field("Hiding method")).to_have_value(hider)
    expect(radio(console, "The thresholds only")).to_be_checked()

    radio(console, "An analyst").click()
    console.shows("the method is now balanced")
    console.unfold("Method")
    removal = console.page.get_by_role("checkbox", name="remove", exact=True)
    removal.check()
    console.shows("No line may move")
    removal.uncheck()
    console.follow("Secrets")
    console.pick("Secret product", "bread")
    console.shows("1 product marked")
    console.press("Continue")
    expect(radio(console, "The thresholds only")).to_be_disabled()
    console.unfold("Method")
    console.field("Hiding method").select_option("fhsar")
    console.shows("Marking a product needs a method that can")
    console.press("Hide the secrets")
    spec = api.read(console.released_job(api)["links"]["report"])["spec"]
    assert (spec["hider"], spec["secrecy"], spec["options"]["edits"]) == (
        "balanced",
        "unlinked",
        ["move", "remove"],
    )


@pytest.mark.usefixtures("ready_to_hide")
@pytest.mark.exhaustive
def test_a_comparison_shows_what_each_hider_leaves_linked_and_keeps_later_marks(console, api):
    dataset = console.current_id()
    compare(console, "balanced", "fhsar")
    comparing = console.current_id()
    for trial in api.read(f"/v1/jobs/{comparing}/report")["ranking"]:
        cells = console.page.get_by_role("row", name=trial["hider"]).get_by_role("cell")
        assert trial["still_linked"] == (trial["hider"] == "fhsar")
        expect(cells.nth(1)).to_have_text(str(trial["still_linked"]))
        expect(cells.nth(3)).to_have_text(re.compile(rf"^{trial['counts']['lost']}(\d+ must go)?$"))
        expect(cells.nth(5)).to_have_text(f"{trial['sales']['lines']['moved']:.0f}")
    assert console.fits_a_phone()

    console.go(f"/files/{dataset}/rules")
    console.page.get_by_label("bread leads to butter", exact=True).check()
    console.go(f"/jobs/{comparing}")
    console.press("Use fhsar")
    console.shows("Cannot build on a release. The figure")
    console.confirm("Use it anyway")
    console.shows("keeps the marks of both")
    console.confirm("Go on")
    console.confirm("Use it anyway")
    console.shows("an analyst can still find")
    spec = console.released_job(api)["spec"]
    assert (spec["hider"], spec["sensitive"]) == ("fhsar", [rule("tea => jam"), rule("bread => butter")])
    console.follow("History")
    console.shows("2 secrets still linked")


@pytest.mark.exhaustive
def test_a_comparison_used_in_another_tab_keeps_the_policy_and_the_earlier_release(console, api):
    policy = new_recipient(api, "Tolliver", UNDER_THRESHOLDS)["policy"]
    first, january = release(
        api, api.upload(as_csv(BASKETS[:200]), name="january")["id"], recipient="Tolliver"
    )
    console.open(dataset := api.upload(as_csv(BASKETS)))
    console.choose("Tolliver")
    console.follow("Review the secrets")
    console.shows("They already have 200 transactions")
    console.press("Compare methods")
    console.unfold("Choose them")
    expect(console.page.get_by_role("dialog").get_by_role("checkbox")).to_have_count(2)
    console.confirm("Compare")
    console.shows("The figures build on january, sent")
    api.put(f"/v1/datasets/{dataset['id']}/draft", json={})

    other = console.another_tab("/history")
    other.follow("Comparison for Tolliver")
    promised = other.page.get_by_role("row", name="balanced").get_by_role("cell").nth(6).inner_text()
    other.press("Use balanced")
    job = other.released_job(api)
    assert (job["policy"], job["based_on"], job["result"]["counts"]["removed"]) == (
        policy,
        first["id"],
        int(promised),
    )
    _, february = other.download("Download the file")
    assert february.startswith(january)
    assert not is_visible(csv.reader(io.StringIO(february)), rule("tea => jam"), **THRESHOLDS)


def test_a_method_that_invents_sales_or_cannot_build_on_a_release_is_not_recommended(console, api):
    options = {"balanced": {"edits": ["remove", "add"], "effort": "fast"}}
    fields = UNDER_THRESHOLDS | {"hiders": ["balanced", "fhsar"], "options": options}
    job = api.run("compare", api.upload(as_csv(BASKETS))["id"], **fields)
    assert job["result"]["best"] == "balanced"
    console.open(job)
    expect(console.heading("No method can be recommended")).to_be_visible()
    expect(console.page.get_by_role("row", name="fhsar")).to_contain_text("Cannot build on a release")
    console.press("Use balanced")
    expect(console.page.get_by_role("dialog")).to_contain_text("Invents sales")
