from itertools import pairwise

import pytest

import ruleveil
from ruleveil.errors import InvalidSpec, NotHidden
from tests.library.analyst import PARTNERS, SECRET, best_partners, link, shop_lines, totals
from tests.library.helpers import is_visible, read_rows, regroup, write_rows

LINES = list(shop_lines(1))
PRODUCT = [{"products": {"name": "ROAS*", "item": "*"}}]
each_secret = pytest.mark.parametrize("marks", [[SECRET], PRODUCT], ids=["rule", "product"])


def views(rows):
    sales = [row for row in rows if int(row["quantity"]) > 0]
    yield from (regroup(part, by, "item") for part in (rows, sales) for by in ("order", "customer"))
    for column, width in (("store", 9), ("date", 7)):
        for value in {row[column][:width] for row in rows}:
            yield regroup([row for row in rows if row[column][:width] == value], "order", "item")


def orders(rows):
    return {
        (row["order"], row["date"], row["customer"], row["store"], int(row["quantity"]) > 0) for row in rows
    }


@each_secret
def test_every_view_is_unlinked_undeclared_and_each_months_revenue_is_exact(hide, marks):
    output, result = hide(LINES, sensitive=marks)
    assert min(map(link, views(LINES))) > 3
    assert max(map(link, views(output))) <= 3
    assert totals(output, "month") == totals(LINES, "month")
    assert orders(output) == orders(LINES)  # So no sale is in a return, and no order is empty or mixed up.
    assert result.report.sales.totals_by == ["date:week", "date:month"]


def test_a_customers_other_orders_do_not_give_a_product_away(hide):
    lone = [row | {"order": f"lone{place}"} for place, row in enumerate(LINES) if row["item"] == "roast"]
    singles = [
        row | {"order": f"one{place}"} for place, row in enumerate(LINES[::4]) if "item" in row["item"]
    ]
    rows = [*(row for row in LINES if row["item"] != "roast"), *lone, *singles]
    output, _ = hide(rows, sensitive=PRODUCT)
    assert best_partners(regroup(rows, "customer", "item"), "roast") == PARTNERS
    assert link(regroup(output, "customer", "item")) < 3
    assert totals(output, "month") == totals(rows, "month")


@each_secret
def test_totals_stay_exact_within_the_groups_that_the_owner_names(hide, marks):
    output, _ = hide(LINES, sensitive=marks, totals_by=["store", "date:month"])
    assert link(regroup(output, "order", "item")) < 3
    assert totals(output, "store", "month") == totals(LINES, "store", "month")


@each_secret
def test_groups_that_leave_no_room_fail_the_job_and_are_named(hide, marks):
    with pytest.raises(NotHidden, match=r"totals by order leaves too little room.* groups 'o0\d+'"):
        hide(LINES, sensitive=marks, totals_by=["order"])


def test_the_cost_is_given_in_lines_units_and_money(hide):
    output, result = hide(LINES, sensitive=PRODUCT)
    held = {(row["order"], row["item"]) for row in output}
    own = [row for row in LINES if row["item"] == "roast"]
    moved = [row for row in own if (row["order"], "roast") not in held]
    cost = next(product for product in result.report.sales.products if product.item == "roast")
    for rows, part in ((own, "total"), (moved, "moved")):
        units, cents = totals(rows)["roast",]
        found = [getattr(amounts, part) for amounts in (cost.lines, cost.units, cost.money)]
        assert found == pytest.approx([len(rows), units, cents / 100])
    assert result.report.sales.money.removed == 0
    assert result.report.descriptions["roast"] == "ROAST"


def test_protect_takes_globs_by_column(hide):
    output, _ = hide(LINES, protect=[{"name": "CRI*"}])
    assert link(regroup(output, "order", "item")) < 3
    assert [row for row in output if row["item"] == "crib"] == [row for row in LINES if row["item"] == "crib"]


def test_a_where_view_is_hidden_in(hide):
    def part(rows):
        return regroup(
            [row for row in rows if row["date"] < "2025-01-15" and int(row["quantity"]) > 1], "order", "item"
        )

    where = {"date": ["2025-01-0*", *(f"2025-01-1{day}" for day in range(5))], "quantity": {"above": 1}}
    spec = {
        "views": [{"where": where}],
        "min_support": 0.005,
        "min_confidence": 0.05,
        "secrecy": "thresholds",
    }
    assert is_visible(part(LINES), SECRET, 0.005, 0.05)
    assert not is_visible(part(hide(LINES, **spec)[0]), SECRET, 0.005, 0.05, margin=0.1)


def test_dropping_the_returns_brings_no_rule_back_over_the_thresholds(hide):
    def order(name, items, quantity):
        return [{"order": name, "item": item, "quantity": str(quantity)} for item in items]

    rows = [
        row
        for number in range(100)
        for row in order(f"s{number}", ["crib", "roast" if number < 50 else "tea"], 1)
    ]
    rows += [row for number in range(60) for row in order(f"r{number}", ["crib"], -1)]
    spec = {"min_support": 0.1, "min_confidence": 0.4, "secrecy": "thresholds"}
    assert not is_visible(regroup(rows, "order", "item"), SECRET, 0.1, 0.4, margin=0.15)
    sales = [row for row in hide(rows, **spec)[0] if row["quantity"] == "1"]
    assert not is_visible(regroup(sales, "order", "item"), SECRET, 0.1, 0.4)


def test_a_key_of_two_columns_is_hidden_in(tmp_path):
    rows = [{name: row[name] for name in ("customer", "date", "item")} for row in LINES if row["customer"]]
    dataset = ruleveil.read(
        write_rows(tmp_path / "in.csv", rows), layout="long", transaction=["customer", "date"], item="item"
    )
    result = ruleveil.sanitize(
        dataset, output=tmp_path / "out.csv", sensitive=[SECRET], min_support=0.02, min_confidence=0.4
    )
    by_customer = regroup(read_rows(result.output), "customer", "item")
    assert link(by_customer) < 3
    assert not is_visible(by_customer, SECRET, 0.02, 0.4)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ({"totals_by": ["store:week"]}, "do not read as dates"),
        ({"totals_by": ["branch"]}, "no column 'branch'"),
        ({"totals_by": ["store"], "options": {"edits": ["remove"]}}, "only moves can keep"),
        (
            {"sensitive": PRODUCT, "hider": "mdsrrc", "options": {}},
            "`products` mark needs secrecy `unlinked`",
        ),
        ({"secrecy": "thresholds"}, "leaving out min_support and min_confidence needs"),
        ({"secrecy": "unlinked", "hider": "exact"}, "exact cannot honour secrecy `unlinked`"),
        ({"sensitive": [{"cohesion": {}}]}, "needs min_support and min_confidence to select"),
        ({"min_confidence": 0.3}, "give exactly one of min_support"),
        ({"min_support": 0.3}, "min_confidence is needed"),
        ({"sensitive": [{"products": {"name": "ROAST", "store": "west"}}]}, "'west' matches no item"),
    ],
    ids=str,
)
def test_a_spec_that_cannot_be_kept_is_refused(hide, spec, message):
    with pytest.raises(InvalidSpec, match=message):
        hide(LINES[:300], **spec)


def test_a_customer_that_stands_on_an_orders_first_line_only_is_hidden_by_too(hide):
    def filled_in(rows):
        customers = {row["order"]: row["customer"] for row in reversed(rows)}
        return [row | {"customer": customers[row["order"]]} for row in rows]

    rows = [
        row | {"customer": ""} if row["order"] == before["order"] else row for before, row in pairwise(LINES)
    ]
    output, _ = hide(rows)
    assert link(regroup(filled_in(output), "customer", "item")) < 2.3
