"""Browsing rules: the table, its filters and the plot."""

import pytest
from playwright.sync_api import expect

from tests.service.console.browsing import PHONE, as_csv
from tests.support import brute_rules, random_baskets

BASKETS = random_baskets(1, n=100)
THRESHOLDS = {"min_support": 0.02, "min_confidence": 0.1}


@pytest.fixture
def dataset(api):
    return api.upload(as_csv(BASKETS), layout="basket", header=False)


def marks_of(api, dataset):
    return api.read(f"/v1/datasets/{dataset['id']}/draft")["spec"].get("sensitive", [])


@pytest.mark.exhaustive
def test_many_rules_are_paged_sorted_filtered_and_sampled(console, api, dataset):
    rules = brute_rules(BASKETS, **THRESHOLDS)
    assert len(rules) > 1200
    api.run("mine", dataset["id"], **THRESHOLDS, max_length=2)  # It has too few to stand for them all.
    console.open(dataset, "/thresholds")
    console.press(f"{len(rules):,} rules at 2% support and 10% confidence")
    console.press("Find the rules")
    console.shows(f"A sample of the {len(rules):,} rules")
    console.press("Next")
    console.shows(f"13\N{EN DASH}24 of {len(rules):,}")

    job = api.entries("/v1/jobs", kind="mine")[0]
    for order in ("desc", "asc"):
        console.press("Lift")
        expected = api.read(job["links"]["rules"], sort="lift", order=order, limit=12)["data"]
        for index in (0, -1):
            label = " leads to ".join(
                ", ".join(expected[index][side]) for side in ("antecedent", "consequent")
            )
            expect(console.page.locator("tbody input").nth(index)).to_have_accessible_name(label)
    console.field("Every rule on this page").check()
    console.shows("12 rules marked as secret")
    assert len(console.download("Export CSV")[1].splitlines()) == len(rules) + 1
    console.press("Clear all")
    console.confirm("Clear them")
    console.shows("Nothing is marked yet")

    first, second = sorted(BASKETS[0])[:2]
    console.pick("Leads to", first)
    console.shows(f" of {sum(first in right for _, right in rules):,}\n")
    console.pick("Starts from", second)
    both = sum(second in left and first in right for left, right in rules)
    console.shows(f" of {both:,}\n")
    assert len(console.download("Export CSV")[1].splitlines()) == both + 1


@pytest.mark.exhaustive
def test_the_plot_works_by_keyboard_and_a_tap_only_shows_a_rule(console, api, dataset):
    page, thresholds = console.page, {"min_support": 0.1, "min_confidence": 0.3}
    console.open(api.run("mine", dataset["id"], **thresholds))
    console.press("Browse them")
    console.shows("Each dot is a rule")
    plot, tip = page.get_by_role("application"), page.locator(".tip")
    plot.press("ArrowDown")
    expect(tip).to_contain_text("confidence")
    plot.press("Space")
    console.shows("1 rule marked as secret")
    console.shows("Saved")
    [mark] = marks_of(api, dataset)
    confidences = {
        (*rule["antecedent"], "", *rule["consequent"]): rule["confidence"]
        for rule in api.entries(api.entries("/v1/jobs", kind="mine")[0]["links"]["rules"])
    }
    assert confidences[*mark["antecedent"], "", *mark["consequent"]] == max(confidences.values())

    height = float(tip.evaluate("(tip) => parseFloat(tip.style.top)")) - 12
    plot.press("Space")
    plot.press("Escape")
    for across in range(44, int(plot.bounding_box()["width"]), 10):
        plot.tap(position={"x": across, "y": height})
        if tip.is_visible():
            break
    console.shows("Nothing is marked yet")
    console.button("Mark it").tap()
    console.shows("1 rule marked as secret")

    page.set_viewport_size({"width": PHONE, "height": 800})
    expect(console.button("Lift")).to_be_in_viewport()
