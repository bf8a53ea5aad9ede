"""Picking secrets from what the recipient would learn."""

from collections import defaultdict

from playwright.sync_api import expect

from tests.service.console.browsing import SCRIPT, as_csv
from tests.shop_lines import HEADER, READING, lines_of, month_lines


def test_a_finding_shows_its_name_and_revenue_and_is_marked_with_a_click(console, api):
    text = HEADER + month_lines(1, orders=300)
    orders = defaultdict(dict)
    for line in lines_of(text):
        orders[line["Order"]][line["Item"]] = int(line["Quantity"]) * float(line["Price"])
    shared = [
        order["coffee"] + order["nappies"] for order in orders.values() if {"coffee", "nappies"} <= {*order}
    ]
    items = sorted({item for order in orders.values() for item in order})
    rows = [
        [item, SCRIPT if item == "nappies" else item.title(), "Tolliver" if item == "coffee" else item]
        for item in items
    ]
    catalogue = api.upload(as_csv([["Sku", "Name", "Supplier"], *rows]), "/v1/catalogues")
    assert api.read(f"/v1/catalogues/{catalogue['id']}", wait=30)["status"] == "ready"
    dataset = api.upload(text, **READING)
    console.open(dataset, "/secrets")

    console.pick("Their products", "Toliver")
    console.shows("nearest: 'Tolliver'")
    console.pick("Their products", "tolliver")
    first = console.page.get_by_role("list", name="Findings").get_by_role("listitem").first
    expect(first).to_contain_text(f"Revenue{sum(shared):,.2f}")
    expect(first).to_contain_text(f"Orders{len(shared)} ")
    console.press(f"Mark {SCRIPT}")
    console.shows("1 product marked")
    expect(console.button(f"Unmark {SCRIPT}")).to_be_focused()
    assert api.read(f"/v1/datasets/{dataset['id']}/draft")["spec"] == {
        "sensitive": [{"products": ["nappies"]}]
    }
    assert console.fits_a_phone()
    console.press(f"Unmark {SCRIPT}")
    console.shows("Nothing is marked yet")
