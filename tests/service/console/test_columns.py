"""The table of columns."""

import io
import re
from itertools import product

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.derived_columns import DERIVED, PLAIN, SECRET, order_lines
from ruleveil.schemas.merge import merge_specs
from ruleveil.schemas.spec import SanitizeSpec
from ruleveil.schemas.tightening import loosenings
from tests.service.console.browsing import FAST
from tests.service.routes.releasing import COFFEE, new_recipient, release
from tests.shop_lines import HEADER, READING, lines_of, month_lines


@pytest.mark.exhaustive
def test_roles_are_shown_and_corrected(console, api):
    rng = np.random.default_rng(1)
    lines = order_lines(rng, 300)
    lines["Grams"] = DERIVED["weight"](lines, rng)
    lines["Tip"] = lines.Order * 37 % 499 / 100
    new_recipient(api, "Tolliver", {"sensitive": [{"products": SECRET}], "keep_columns": "all"})
    dataset = api.upload(lines.to_csv(index=False), transaction="Order", item="Product")
    api.put(
        f"/v1/datasets/{dataset['id']}/draft", json={"recipient": api.read("/v1/recipients")["data"][0]["id"]}
    )
    console.open(dataset, "/hide")

    expect(console.field("Role of Date")).to_have_value("date")
    console.shows("Grams is left out. It seems to rest on the order's lines")
    console.shows("Tip is left out.")
    console.field("Role of Tip").focus()
    console.field("Role of Tip").select_option("order_detail")
    expect(console.field("Role of Tip")).to_be_focused()
    console.lacks("Tip is left out.")
    assert console.fits_a_phone()
    console.field("Keep these choices").check()
    console.press("Hide the secrets")
    console.shows("Left out: Grams")
    assert list(pd.read_csv(io.StringIO(console.download("Download the file")[1]))) == [*PLAIN, "Tip"]
    name, note = console.download("Save the data note")
    assert name == "data-note.html"
    assert "Tip" in note
    assert "Grams" not in note


COLUMNS = [
    {},
    {"role": "unknown"},
    {"role": "date", "date_order": "dmy"},
    {"send": None, "date_order": "mdy"},
    {"send": "as_is"},
    {"send": "hour"},
    {"send": "week", "role": "date"},
    {"send": "pseudonym"},
    {"send": "pseudonym", "refers_to": "order"},
    {"send": "blank"},
    {"send": "blank", "for": "tea"},
    {"send": "blank", "except": {"brand": "Own"}},
]


def test_columns_merge_and_tighten_as_in_the_service(visitor):
    pairs = list(product(COLUMNS, repeat=2))
    answers = visitor.page.evaluate(
        """async (pairs) => {
            const { changedColumns, columnOf, mergedColumns, vouchesForNoMore } =
                await import("./console/spec/columns.js");
            return pairs.map(([was, own]) => {
                const [base, name] = [{ constructor: was }, "constructor"];
                const merged = mergedColumns(base, { [name]: own });
                const allowed = vouchesForNoMore(columnOf(base, name), columnOf(merged, name));
                return [merged[name], allowed, columnOf(changedColumns(merged, base), name)];
            });
        }""",
        pairs,
    )

    def job(was, own):
        policy = {"sensitive": [{"products": "tea"}], "columns": {"c": was}}
        return SanitizeSpec.checked(merge_specs(policy, {"columns": {"c": own}}))

    for (was, own), (merged, allowed, fewest) in zip(pairs, answers, strict=True):
        assert job({}, merged) == job(was, own) == job(was, fewest), (was, own)
        assert allowed == (not list(loosenings(job(was, {}), job(was, own)))), (was, own)


def timed_orders(api, month):
    text = re.sub(r"(2024-\d\d-\d\d)", r"\1 09:41:07", month_lines(month, orders=300))
    return api.upload(HEADER + text, **READING)


def open_for(console, api, dataset, recipient, **spec):
    api.put(f"/v1/datasets/{dataset['id']}/draft", json={"recipient": recipient["id"], "spec": spec})
    console.open(dataset, "/hide")


def test_a_new_recipient_gets_the_proposal_and_the_treatments_that_are_chosen(console, api):
    recipient = new_recipient(api, "Tolliver")
    open_for(console, api, timed_orders(api, 1), recipient, sensitive=[{"products": "coffee"}], **FAST)
    console.shows("Order (as a pseudonym), Item, Date (as its day), Quantity, Price")
    console.page.get_by_role("checkbox", name="Store", exact=True).check()
    console.field("How to send Price").select_option("except")
    console.press("Hide the secrets")
    console.shows("Pick the products for Price")
    console.pick("Products for Price", "bread")
    console.shows("Sent, blank for some products")
    assert console.fits_a_phone()
    console.press("Hide the secrets")
    expect(console.page.locator(".card.actions").first).to_contain_text("This is not anonymity")
    sent = lines_of(console.download("Download the file")[1])
    assert list(sent[0]) == ["Order", "Date", "Store", "Item", "Quantity", "Price"]
    assert not any(line["Order"].startswith("A1") or ":" in line["Date"] for line in sent)
    assert not {line["Store"] for line in sent} & {"North", "South"}
    assert {line["Item"] for line in sent if line["Price"]} == {"bread"}
    policy = api.read(f"/v1/policies/{api.read('/v1/recipients/Tolliver')['policy']}")
    assert list(policy["spec"]["columns"]) == ["Order", "Date", "Store", "Price"]


@pytest.mark.exhaustive
def test_a_file_cannot_loosen_a_treatment_and_its_choices_keep_the_policys(console, api):
    before = {
        "Order": {"send": "pseudonym"},
        "Date": {"send": "day"},
        "Price": {"send": "blank", "except": ["bread"]},
    }
    recipient = new_recipient(api, "Tolliver", COFFEE | FAST | {"columns": before})
    policy = f"/v1/policies/{recipient['policy']}"
    open_for(console, api, timed_orders(api, 2), recipient)
    allowed = console.field("How to send Date").locator("option:enabled")
    expect(allowed).to_have_text(["As its day", "As its week", "Blank"])
    console.field("How to send Quantity").select_option("blank")
    console.field("Keep these choices").check()
    console.press("Hide the secrets")
    console.released_job(api)
    assert api.read(policy)["spec"]["columns"] == before | {"Quantity": {"send": "blank"}}


@pytest.mark.exhaustive
def test_a_policys_page_keeps_treatments_and_ends_one_only_when_told(console, api):
    columns = {
        "Order": {"send": "pseudonym", "refers_to": "order"},
        "Date": {"send": "day"},
        "Price": {"send": "blank", "for": {"Description": "REGENCY*"}},
    }
    recipient = new_recipient(api, "Tolliver", COFFEE | FAST | {"columns": columns})
    release(api, timed_orders(api, 1)["id"], recipient="Tolliver")
    console.go(f"/policies/{recipient['policy']}")
    console.field("How to send Quantity").select_option("for")
    console.field("Products for Quantity: how").select_option("Description")
    console.pick("Products for Quantity", "REGNECY*")
    expect(console.page.get_by_role("region", name="Columns").get_by_role("alert")).to_contain_text(
        "REGNECY*"
    )
    console.field("How to send Quantity").select_option("")
    console.field("Order of Date").select_option("ymd")
    console.field("How to send Date").select_option("as_is")
    console.field("All that can be vouched for").uncheck()
    console.unfold("Orders sent")
    console.pick("Only the orders with", "bread")
    console.unfold("Secrets in the data note")
    console.field("Name the products").check()
    console.press("Save a new version")
    console.shows("Date: as it is from now on")
    console.confirm("Save")
    console.shows("The policy is saved")
    spec = api.read(f"/v1/policies/{recipient['policy']}")["spec"]
    assert spec["columns"] == columns | {"Date": {"send": "as_is", "date_order": "ymd"}}
    assert (spec["orders_with"], spec["disclose_secrets"]) == (["bread"], True)


@pytest.mark.exhaustive
def test_without_a_policy_the_last_treatments_go_on_and_a_refused_proposal_stays_refused(console, api):
    recipient, secret = new_recipient(api, "Tolliver"), {"sensitive": [{"products": "coffee"}], **FAST}
    open_for(console, api, timed_orders(api, 1), recipient, **secret)
    for name in ("Date", "Quantity", "Price"):
        console.page.get_by_role("checkbox", name=name, exact=True).uncheck()
    console.field("Keep these choices").uncheck()
    console.press("Hide the secrets")
    console.press("Change the settings")
    console.shows("Order (as a pseudonym), Item Change")
    release(
        api,
        timed_orders(api, 1)["id"],
        recipient="Tolliver",
        columns={"Order": {"send": "pseudonym"}},
        **secret,
    )

    open_for(console, api, timed_orders(api, 2), recipient, **secret)
    console.shows("Those of their last file are proposed")
    console.field("How to send Order").select_option("")
    console.shows("Earlier releases had 'Order' as a pseudonym")
    assert console.speaks_plainly()
    console.field("How to send Order").select_option("as_is")
    console.shows("Hiding 1 product")
