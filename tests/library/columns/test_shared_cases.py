"""The cases of ../shared/columns, each recounted with pandas."""

import json

import numpy as np
import pandas as pd
import pytest

import ruleveil
from tests.support import shared

READINGS = {
    "parent_item_id": {"transaction": ["order_id"], "item": "name"},
    "line_transaction_id": {"transaction": ["Order ID"], "item": "Product"},
    "date_is_key": {"transaction": ["Till[datetime]"], "item": "Till[Name]"},
}


@pytest.fixture
def run(tmp_path):
    def released(case, ending=".csv"):
        source = shared(f"columns/{case}{ending}")
        data = ruleveil.read(source, **READINGS.get(case, {}))
        result = ruleveil.sanitize(
            data, output=tmp_path / source.name, sensitive=[{"products": "kettle"}], keep_columns="all"
        )
        assert result.report.counts.moved > 10
        assert result.report.reservations == []
        if ending != ".csv":
            return result
        return pd.read_csv(source), pd.read_csv(result.output), result.report

    return released


def sums(lines, key="Order ID", quantity="Quantity", price="Unit Price"):
    return (lines[quantity] * lines[price]).groupby(lines[key]).transform("sum")


def agree(first, second, cents=0):
    return bool((np.abs(first - second).dropna() < 0.005 + cents / 100).all())


def stays_zero(before, after, key, column):
    was, now = (lines.groupby(key)[column].first() for lines in (before, after))
    return bool((now[was == 0] == 0).all() and (now >= 0).all())


def test_a_shopify_orders_figures_add_up(run):
    before, after, _ = run("zero_refund_first_line")
    assert all(
        stays_zero(before, after, "Name", name)
        for name in ("Refunded Amount", "Outstanding Balance", "Total")
    )
    assert agree(
        after.Subtotal + after["Discount Amount"], sums(after, "Name", "Lineitem quantity", "Lineitem price")
    )


@pytest.mark.parametrize(
    ("case", "column"), [("zero_refund_every_line", "Refunded"), ("zero_balance_refused", "Balance Due")]
)
def test_a_figure_that_is_mostly_nothing_stays_so(run, case, column):
    before, after, _ = run(case)
    assert stays_zero(before, after, "Order ID", column)
    assert agree(after[column].where(after[column] > 0), sums(after))


@pytest.mark.parametrize(
    ("case", "amount"), [("amount_titled_sales", "Sales"), ("line_discount_by_coupon", "Line Total")]
)
def test_an_amount_stays_with_its_line_and_fits_its_order(run, case, amount):
    before, after, _ = run(case)
    assert agree(*(lines.groupby("Product")[amount].sum() for lines in (before, after)))
    assert agree(
        after[amount], after.Quantity * after["Unit Price"] * (1 - after.get("Discount %", 0) / 100), cents=1
    )


@pytest.mark.parametrize(
    ("case", "column"),
    [
        ("line_ref_holds_order", "Line Ref"),
        ("refund_names_order", "Original Order"),
        ("order_weight", "Weight"),
        ("spread_discount", "Discount"),
    ],
)
def test_a_column_that_would_show_the_edits_is_left_out_and_named(run, case, column):
    before, after, report = run(case)
    assert list(after) == [name for name in before if name != column]
    assert f"Left out: {column}, which" in report.headline


def test_nested_ids_are_left_out(run):
    result = run("nested_item_id", ".jsonl")
    orders = list(map(json.loads, result.output.read_text().splitlines()))
    assert {field for order in orders for line in order["items"] for field in line} == {
        "name",
        "qty_ordered",
        "price",
        "row_total",
    }
    assert all(
        order["subtotal"] == pytest.approx(sum(line["row_total"] for line in order["items"]))
        for order in orders
    )


def test_a_child_line_names_its_parent(run):
    before, after, _ = run("parent_item_id")
    children = after.merge(after, left_on="parent_item_id", right_on="item_id")
    assert len(children) == before.parent_item_id.count()
    assert ((children.order_id_x == children.order_id_y) & (children.name_x == children.name_y)).all()


def test_a_total_holds_the_new_tax(run):
    _, after, _ = run("total_with_old_tax")
    net = after.groupby("Order ID").Subtotal.transform("sum")
    assert agree(after["Order Total"], net + after["Order Taxes"])
    assert agree(after["Order Taxes"], 0.07 * net, cents=3)


@pytest.mark.parametrize(
    ("case", "part", "sign"),
    [("order_tax_by_region", "Order Tax", 1), ("order_discount_by_coupon", "Order Discount", -1)],
)
def test_each_order_keeps_its_rate(run, case, part, sign):
    before, after, _ = run(case)
    rates = (before[part] / before["Order Subtotal"]).groupby(before["Order ID"]).first()
    assert agree(after["Order Subtotal"], sums(after))
    assert ((after[part] / after["Order Subtotal"] - after["Order ID"].map(rates)).abs() < 0.006).all()
    assert agree(after["Order Total"], after["Order Subtotal"] + sign * after[part])


def test_line_ids_and_times_do_not_repeat(run):
    assert run("line_transaction_id")[1]["Transaction ID"].is_unique
    before, after, _ = run("line_time")
    assert not after.duplicated(["Order ID", "Sent At"]).any()
    gaps = [pd.to_datetime(lines["Sent At"]).groupby(lines["Order ID"]).diff() for lines in (before, after)]
    assert gaps[1].max() <= gaps[0].max()


def test_no_line_crosses_a_currency(run):
    before, after, _ = run("currency_price")
    assert agree(
        *(
            (lines.Quantity * lines["Unit Price"]).groupby([lines.Product, lines.Currency]).sum()
            for lines in (before, after)
        )
    )


@pytest.mark.parametrize(
    ("case", "column", "how"),
    [
        ("date_weekday", "Order Date", {"format": "%A, %d %B %Y"}),
        ("date_serial", "Order Date", {"unit": "D", "origin": "1899-12-30"}),
        ("date_is_key", "Till[datetime]", {"dayfirst": True}),
        ("two_dates", "Order Date", {}),
        ("date_compact", "Order Date", {"format": "%Y%m%d%H%M%S"}),
    ],
)
def test_the_months_are_those_of_the_sale(run, case, column, how):
    _, after, _ = run(case)
    after = after.rename(columns={"Till[Name]": "Product", "Till[Quantity]": "Quantity"})
    kettles = after[after.Product == "kettle"]
    assert kettles.Quantity.groupby(pd.to_datetime(kettles[column], **how).dt.month).sum().tolist() == [
        51,
        31,
    ]
