"""What History and a result say of a copy, and the ways on from a refusal or a failure."""

import csv
import io

import pytest
from playwright.sync_api import expect

from tests.library.helpers import is_visible, regroup, rule
from tests.service.console.browsing import FAST, as_csv, shop
from tests.service.routes.releasing import COFFEE, history, new_recipient, orders, output, release, succeeded


def outcomes(console):
    console.follow("History")
    return console.page.locator("tbody td:nth-child(3)")


@pytest.mark.exhaustive
def test_an_outdated_copy_is_red_at_once_and_has_two_ways_on(console, api):
    new_recipient(api, "Tolliver", COFFEE)
    dataset = orders(api, 1)
    first, second, third = (succeeded(api, dataset, recipient="Tolliver", seed=seed) for seed in range(3))
    output(api, first)
    expect(outcomes(console)).to_contain_text(["Outdated", "Outdated", "Hidden from an analystSent"])
    expect(console.page.locator(".badge.good")).to_have_count(1)
    console.open(second)
    expect(console.heading("This copy can no longer be sent")).to_be_visible()
    expect(console.page.locator(".verdict.good")).to_be_hidden()
    expect(console.button("Download the file")).to_be_disabled()
    assert console.speaks_plainly()
    assert console.fits_a_phone()
    console.press("Withdraw the earlier release")
    console.confirm("It was never sent")

    late = console.another_tab(f"/jobs/{third['id']}")
    expect(late.button("Download the file")).to_be_enabled()
    _, sent = console.download("Download the file")
    assert history(api, "Tolliver") == [second["id"]]
    late.press("Download the file")
    late.press("Hide the secrets again")
    late.shows("Builds on\ndataset, sent")
    assert late.download("Download the file")[1] == sent
    late.follow("Tolliver")
    late.button("Withdraw").first.click()
    late.confirm("It was never sent")
    expect(late.button("Withdraw")).to_have_count(1)
    assert history(api, "Tolliver") == [second["id"]]


@pytest.mark.exhaustive
def test_a_copy_behind_its_policy_is_made_again_under_the_new_version(console, api):
    policy = new_recipient(api, "Tolliver", COFFEE)["policy"]
    job = succeeded(api, orders(api, 1), recipient="Tolliver")
    api.put(f"/v1/policies/{policy}", json={"name": "monthly", "spec": COFFEE | {"keep_columns": ["Store"]}})
    console.open(job)
    console.shows("Its policy has been made stricter since")
    console.press("Hide the secrets again")
    assert console.download("Download the file")[1].startswith("Order,Store,Item\n")


def test_a_month_that_hid_nothing_is_not_green(console, api):
    new_recipient(api, "Tolliver", {"sensitive": [{"products": "tea"}]})
    release(api, api.upload(as_csv(shop(100)))["id"], recipient="Tolliver")
    without_tea = [[*basket[::-1], "rice"] for basket in shop(150) if "tea" not in basket]
    succeeded(api, api.upload(as_csv(without_tea), layout="basket", header=False)["id"], recipient="Tolliver")
    expect(outcomes(console)).to_contain_text(["Nothing was hiddenNot sent", "Hidden from an analystSent"])


@pytest.mark.exhaustive
def test_each_way_out_of_an_exposing_column(console, api):
    """Each customer buys tea in one order and jam in the next."""
    visits = [
        (f"c{n}", items)
        for n in range(20)
        for items in (["tea", "jam" if n < 12 else "eggs"], ["jam", "milk"])
    ]
    rows = [[f"o{order}", item, who] for order, (who, items) in enumerate(visits) for item in items]
    text = as_csv([["Order", "Item", "Customer"], *rows])
    thresholds, secret = {"min_support": 0.2, "min_confidence": 0.9}, rule("tea => jam")
    spec = {
        **thresholds,
        **FAST,
        "sensitive": [secret],
        "keep_columns": "all",
        "secrecy": "thresholds",
        "max_edits": 0,
    }

    def fail_for(name):
        """Gives a function that reads the recipient's policy."""
        policy = new_recipient(api, name, spec)["policy"]
        dataset = api.upload(text, transaction="Order", item="Item")
        console.open(api.submit("sanitize", dataset["id"], recipient=name))
        console.shows("Do not share: the column Customer would give a secret away")
        expect(console.button("Download the file")).to_have_count(0)
        return lambda: api.read(f"/v1/policies/{policy}")["spec"]

    def released():
        return list(csv.DictReader(io.StringIO(console.download("Download the file")[1])))

    policy = fail_for("Less")
    console.press("Leave out Customer")
    expect(console.field("Keep these choices for later files to Less")).to_be_checked()
    console.confirm("Leave it out")
    assert (list(released()[0]), policy()["keep_columns"]) == (["Order", "Item"], [])

    policy = fail_for("Risk")
    console.press("Release anyway")
    console.field("Keep these choices").check()
    console.confirm("Accept the risk")
    assert is_visible(regroup(released(), "Customer", "Item"), secret, **thresholds)
    assert policy()["accept_exposure"] == ["Customer"]
    expect(outcomes(console).first).to_contain_text("Shows through a column")

    fail_for("More edits")
    console.press("Raise the limit on edits")
    console.field("Most edits in all").fill("")
    console.field("Keep these choices").check()
    console.press("Hide the secrets")
    assert not is_visible(regroup(released(), "Customer", "Item"), secret, **thresholds)


def test_the_advice_after_a_failure_is_about_its_cause(console, api):
    dataset = orders(api, 1)
    console.open(api.submit("sanitize", dataset, **COFFEE, protect=["coffee"], max_item_loss=1))
    expect(console.page.locator(".advice button")).to_have_text(["Change the protected items"])
    assert console.speaks_plainly()
    console.press("Change the protected items")
    expect(console.button("Remove coffee")).to_be_visible()

    console.open(api.submit("mine", dataset, min_count=1, min_confidence=0.1, max_itemsets=5))
    expect(console.button("Change the thresholds")).to_be_visible()
    assert console.speaks_plainly()
