"""Whatever is typed or ticked is applied, or stops the step with a reason."""

import pytest
from playwright.sync_api import expect

from tests.deployment import until
from tests.library.helpers import rule
from tests.service.console.browsing import as_csv, shop
from tests.service.routes.releasing import new_recipient, orders

BASKETS = [
    [*basket, "hamburger meat", *["ham"] * (number % 20 == 0)] for number, basket in enumerate(shop(200))
]
SPEC = {"min_support": 0.07, "min_confidence": 0.55, "sensitive": [rule("tea => jam")]}


@pytest.fixture
def dataset(api):
    """With a draft for a recipient that has no policy yet."""
    dataset = api.upload(as_csv(BASKETS), layout="basket", header=False)
    draft = {"recipient": new_recipient(api, "Tolliver")["id"], "spec": SPEC}
    api.put(f"/v1/datasets/{dataset['id']}/draft", json=draft).raise_for_status()
    return dataset


@pytest.fixture
def stored(api, dataset):
    return lambda: api.read(f"/v1/datasets/{dataset['id']}/draft")["spec"]


def slow_click(console, name):
    """As a person clicks: where the button is now, and not at once."""
    console.button(name).scroll_into_view_if_needed()
    box, mouse = console.button(name).bounding_box(), console.page.mouse
    mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, delay=600)


@pytest.mark.exhaustive
def test_a_setting_that_cannot_be_applied_stops_the_step(console, api, dataset):
    console.open(dataset, "/hide/limits")
    protected = console.page.get_by_role("combobox", name="Items never to edit")
    protected.fill("ha")
    protected.press("Enter")
    console.press("Hide the secrets")
    console.shows("“ha” is typed but not picked")
    console.follow("Secrets")
    expect(protected).to_be_focused()
    console.pick("Items never to edit", "Ham")
    expect(console.button("Remove ham")).to_be_visible()

    console.unfold("Safety margin")
    console.field("Margin, in %").fill("80")
    console.press("Hide the secrets")
    console.shows("Give a number from 0 to 50.")
    expect(console.field("Margin, in %")).to_be_focused()
    assert api.entries("/v1/jobs", kind="sanitize") == []
    console.field("Margin, in %").fill("0")
    slow_click(console, "Hide the secrets")
    spec = console.released_job(api)["spec"]
    assert (spec["protect"], spec["margin"], spec["secrecy"]) == (["ham"], 0, "unlinked")


@pytest.mark.exhaustive
def test_thresholds_out_of_range_stop_the_step(console, dataset, stored):
    console.open(dataset, "/thresholds")
    for support, confidence in ((0, 55), (7, 150)):
        console.set_thresholds(support, 55)
        console.field("Confidence, in %").fill("")
        console.field("Confidence, in %").press_sequentially(str(confidence))
        console.press("Find the rules")
        expect(console.page.locator("input:invalid")).to_be_focused()
    console.shows("Saved")
    assert stored() == SPEC | {"min_count": None}
    console.set_thresholds(8, 45)
    slow_click(console, "Find the rules")
    console.shows("rules at 8% support and 45% confidence. Tick")


@pytest.mark.exhaustive
def test_a_pattern_names_one_item_and_is_kept_by_going_on_at_once(console, api, dataset, stored):
    console.open(dataset, "/rules")
    pattern = console.page.get_by_label("Pattern", exact=True)
    pattern.fill("nappis")
    console.press("Add pattern")
    console.shows("nearest: 'nappies'")
    expect(pattern).to_have_value("nappis")
    console.press("Continue")
    console.shows("What you typed is not marked yet")
    console.shows("1 rule marked as secret")

    with console.page.route("**/v1/jobs", lambda route: None):  # No check is answered.
        pattern.fill("Ham")
        console.press("Add pattern")
        console.press("Continue")
        expect(console.heading("Ready to hide")).to_be_visible()
    assert until(lambda: stored()["sensitive"][1:]) == [{"match": {"consequent": "Ham"}}]
    console.page.reload()
    console.shows("Hiding 1 rule and 1 product")
    expect(console.page.get_by_role("list", name="Secrets")).not_to_contain_text("hamburger")


def test_a_product_with_a_wildcard_in_its_name_is_marked_alone(console, api):
    baskets = [[*basket, "2*3 ply" if n % 2 else "2 by 3 ply"] for n, basket in enumerate(shop(60))]
    console.open(api.upload(as_csv(baskets), layout="basket", header=False), "/secrets")
    console.pick("Secret product", "2*3 ply")
    offers = console.page.get_by_role("option")
    expect(offers).to_contain_text(["2*3 ply", "Every product whose name matches"])
    console.shows("Nothing is marked yet")
    offers.first.click()
    console.shows("Whatever goes with exactly “2*3 ply”")
    console.shows("1 product marked")
    console.pick("Secret product", "2*ply")
    console.shows("2 products marked")


@pytest.mark.exhaustive
def test_two_tabs_lose_neither_choice_and_a_stale_tab_makes_no_job(console, api, dataset, stored):
    console.open(dataset, "/secrets")
    second, stale = (console.another_tab(f"/files/{dataset['id']}/{step}") for step in ("secrets", "hide"))
    stale.shows("Hiding 1 rule")
    second.pick("Secret product", "bread")
    second.shows("1 rule and 1 product marked")
    console.pick("Secret product", "nappies")
    console.shows("also changed elsewhere")
    console.shows("1 rule and 2 products marked")
    assert until(lambda: stored()["sensitive"][2:]) == [{"products": "nappies"}]

    stale.press("Hide the secrets")
    stale.shows("also changed elsewhere")
    stale.shows("Hiding 1 rule and 2 products")
    assert api.entries("/v1/jobs", kind="sanitize") == []


@pytest.mark.exhaustive
def test_a_choice_outlasts_an_outage_and_a_reload(console, dataset, stored):
    def refuse_changes(route):
        return route.abort() if route.request.method == "PUT" else route.fallback()

    console.open(dataset, "/hide/limits")
    with console.page.route("**/draft", refuse_changes):
        console.field("Most edits in all").fill("500")
        console.shows("Your choices are not saved yet")
        console.press("Hide the secrets")
        expect(console.page.locator("#toast")).to_contain_text("not answering")
        console.accepts_leaving = True
        console.page.reload()
        expect(console.field("Most edits in all")).to_have_value("500")
    assert until(lambda: stored().get("max_edits")) == 500


def test_a_tab_closed_during_a_forecast_leaves_nothing_in_history(console, api, dataset, stack):
    with stack.stalling(api.wait(dataset)):
        tab = console.another_tab()
        with tab.page.expect_request("**/v1/jobs/*?wait=1"):
            tab.open(dataset, "/hide")
        assert [job["kind"] for job in api.entries("/v1/jobs")] == ["preview"]
        tab.page.close()
        until(lambda: api.entries("/v1/jobs") == [], 60)


@pytest.mark.exhaustive
def test_a_failed_request_can_be_tried_again(console, api, dataset, stack):
    page = console.page
    with page.route("**/v1/recipients*", lambda route: route.abort()):
        console.open(dataset, "/rules")
        console.shows("This page could not be shown")
    console.press("Try again")
    console.shows("1\N{EN DASH}12 of")
    with page.route("**/rules?*", lambda route: route.abort()):
        console.press("Lift")
        console.shows("The service is not answering")
        expect(page.locator("tbody.stale")).to_be_visible()
    console.press("Try again")
    expect(page.locator("tbody.stale")).to_have_count(0)

    with stack.stalling(api.wait(dataset)):
        job = api.submit("sanitize", dataset["id"], **SPEC)
        console.follow("History")
        console.shows("Running")
        watching = console.another_tab(f"/jobs/{job['id']}")
        expect(watching.page.get_by_role("progressbar")).to_be_visible()
        with watching.page.route("**/v1/jobs/*", lambda route: route.abort()):
            watching.shows("This page will go on when it does")
        api.post(f"/v1/jobs/{job['id']}/cancel")
        console.shows("Cancelled")
        watching.shows("Nothing was released")


@pytest.mark.exhaustive
def test_a_cut_is_foreseen_and_keeping_the_stand_ins_is_amber(console, api):
    dataset = {"id": orders(api, 1, 2)}
    draft = {
        "recipient": new_recipient(api, "Baker")["id"],
        "spec": {"sensitive": [rule("teacup => scones")]},
    }
    api.put(f"/v1/datasets/{dataset['id']}/draft", json=draft).raise_for_status()
    console.open(dataset, "/hide")
    console.shows("these will be cut from their partners")
    console.unfold("Stand-ins")
    console.page.get_by_role("checkbox", name="Cut the stand-ins").uncheck()
    console.lacks("these will be cut from their partners")
    console.press("Hide the secrets")
    console.shows("Only partly hidden: a recipient can find 1 of 1 secret rule through stand-ins")
    console.follow("History")
    console.shows("Found through stand-ins")


def test_a_catalogue_that_cannot_be_read_is_shown_until_it_is_deleted(console, api):
    console.upload("products.csv", as_csv([["Sku"], ["tea"]]), "Add a catalogue")
    console.shows("products.csv could not be read")
    console.press("Delete products.csv")
    console.lacks("could not be read")
    assert api.entries("/v1/catalogues") == []


@pytest.mark.exhaustive
def test_every_screen_names_the_products_and_counts_a_rule_and_its_reverse_once(console, api):
    dataset = {"id": orders(api, 1)}
    draft = {"recipient": new_recipient(api, "Baker")["id"], "spec": SPEC | {"sensitive": []}}
    api.put(f"/v1/datasets/{dataset['id']}/draft", json=draft).raise_for_status()
    console.open(dataset, "/rules")
    console.pick("Has on either side", "plain butter")
    expect(console.page.get_by_role("table", name="Rules")).to_contain_text("PLAIN BREAD")
    for label in ("bread leads to butter", "butter leads to bread"):
        console.page.get_by_label(label, exact=True).check()
    console.shows("1 rule marked as secret")
    console.press("Continue")
    console.shows("Hiding 1 rule means")
    console.press("Hide the secrets")
    console.shows("The secret rule is hidden")
    console.follow("Policies")
    console.shows("PLAIN BUTTER")
