"""The report's usual figures, against plain pandas on the written file."""

import numpy as np
import pandas as pd
import pytest

import ruleveil
from tests.library.html_report.pages import text

RANGE, RIVALS = ["own1", "own2"], ["rival1", "rival2"]
SPEC = {"sensitive": [{"products": "own*"}], "protect": RIVALS}
THRESHOLDS = {
    "sensitive": [{"antecedent": ["milk"], "consequent": ["own1"]}],
    "secrecy": "thresholds",
    "min_support": 0.05,
    "min_confidence": 0.3,
}


@pytest.fixture(scope="module")
def shop():
    """Loyal buyers of a range, some orders with no customer, and some items on two lines of an order."""
    rng, lines = np.random.default_rng(5), []
    for order in range(900):
        customer = int(rng.integers(90))
        items = [f"item{number}" for number in rng.choice(25, rng.integers(2, 7))]
        if rng.random() < (0.7 if customer < 20 else 0.03):
            items += [*rng.choice(RANGE, rng.integers(1, 3)), "milk"]
        if rng.random() < 0.25:
            items.append(rng.choice(RIVALS))
        shared = {
            "Order": f"A{order:03}",
            "Date": f"{pd.Timestamp('2024-01-01') + pd.Timedelta(days=order // 15):%Y-%m-%d}",
            "Store": f"S{rng.integers(4)}",
            "Customer": f"C{customer}" if order % 20 else None,
        }
        lines += [
            shared | {"Item": item, "Quantity": int(rng.integers(1, 5)), "Price": len(item) + 0.25}
            for item in items
        ]
    return pd.DataFrame(lines)


@pytest.fixture
def release(tmp_path):
    def make(lines, **spec):
        lines.to_csv(tmp_path / "in.csv", index=False)
        data = ruleveil.read(tmp_path / "in.csv", transaction=["Order"], item="Item")
        result = ruleveil.sanitize(data, output=tmp_path / "out.csv", options={"effort": "fast"}, **spec)
        return result, pd.read_csv(tmp_path / "out.csv")

    return make


def recount(true, sent, edited, protected=()):
    """By group and figure: the error in sales, or the values before and after."""
    true = true[sent.columns]
    sides = [side.assign(Sales=side.get("Quantity", 1) * side.get("Price", 1)) for side in (true, sent)]
    found = {}
    for group, items in {"edited": edited, "protected": protected}.items():
        if not items:
            continue
        was, now = (side[side.Item.isin(items)] for side in sides)
        found |= {(group, name): error for name, error in sales_errors(was, now)}
        before, after = (dict(averages(side, items, edited)) for side in sides)
        found |= {(group, name): (before[name], after[name]) for name in before}
    return found


def sales_errors(was, now):
    keys = {"sales_by_product": ["Item"]}
    if "Date" in was:
        was, now = (side.assign(Week=pd.to_datetime(side.Date).dt.to_period("W")) for side in (was, now))
        keys["sales_by_product_and_week"] = ["Item", "Week"]
    if "Store" in was:
        keys["sales_by_store"] = ["Store"]
    for name, by in keys.items():
        difference = was.groupby(by).Sales.sum().sub(now.groupby(by).Sales.sum(), fill_value=0)
        yield name, difference.abs().sum() / was.Sales.sum()


def averages(lines, items, edited):
    own, theirs = lines[lines.Item.isin(items)], lines[lines.Item.isin(edited)]
    baskets = lines[lines.Order.isin(own.Order)].groupby("Order")
    yield "basket_size", baskets.size().mean()
    if "Price" in lines:
        yield "basket_value", baskets.Sales.sum().mean()
    if items != edited:
        yield "baskets_shared", own.Order.drop_duplicates().isin(theirs.Order).mean()
    if "Customer" in lines:
        known = own.dropna(subset="Customer")
        yield "buyers", known.Customer.nunique()
        yield "frequency", known.Order.nunique() / known.Customer.nunique()
        yield "repeat_rate", (known.groupby(["Item", "Customer"]).Order.nunique() > 1).mean()
        if items != edited:
            yield "buyers_shared", known.Customer.drop_duplicates().isin(theirs.Customer).mean()


def assert_agrees(report, expected):
    reported = {
        (each.products, each.name): each.error if each.unit else (each.before, each.after)
        for each in report.figures
    }
    assert reported == {key: pytest.approx(value, abs=1e-4) for key, value in expected.items()}


def edited_items(result):
    return sorted({edit.item for edit in result.edit_list()})


@pytest.mark.parametrize(
    ("columns", "unit"),
    [("all", "money"), (["Quantity", "Store"], "units"), (["Customer"], "lines"), ([], "lines")],
)
def test_the_figures_are_those_that_the_released_columns_give(shop, release, columns, unit):
    result, sent = release(shop, keep_columns=columns, totals_by=[], **SPEC)
    assert_agrees(result.report, recount(shop, sent, RANGE, RIVALS))
    assert {figure.unit for figure in result.report.figures} == {unit, None}


def test_the_worst_figure_leads_and_leaves_the_verdict_green(shop, release):
    result, sent = release(shop, keep_columns="all", totals_by=["Date:month"], **SPEC)
    report = result.report
    errors = {
        key: abs(value[1] / value[0] - 1) if isinstance(value, tuple) else value
        for key, value in recount(shop, sent, RANGE, RIVALS).items()
    }
    assert [each.error for each in report.figures] == pytest.approx(sorted(errors.values())[::-1], abs=1e-4)
    assert (report.figures[0].products, report.figures[0].name) == max(errors, key=errors.get)
    assert report.worst_figure.startswith("The worst figure is ")
    assert report.worst_figure in report.headline
    assert text(report).count(report.worst_figure) == 2
    assert "The protected products Original Copy Error" in text(report)
    assert report.reservations == []


def test_a_small_error_stays_out_of_the_headline(shop, release):
    report = release(shop, sensitive=SPEC["sensitive"])[0].report
    assert 0 < report.figures[0].error < 0.1
    assert "figure" not in report.headline


def test_removed_lines_count_as_errors(shop, release):
    result, sent = release(shop, keep_columns="all", **THRESHOLDS)
    assert len(sent) < len(shop)
    assert_agrees(result.report, recount(shop, sent, edited_items(result)))


def test_invented_lines_are_counted_in_lines(shop):
    lines = shop.drop(columns="Price").assign(Quantity=shop.groupby("Order").Quantity.transform("first"))
    data = ruleveil.read(lines, transaction=["Order"], item="Item")
    spec = THRESHOLDS | {"hider": "verykios-1a", "min_confidence": 0.5}
    result = ruleveil.sanitize(data, keep_columns=["Quantity"], **spec)
    sent = result.table().to_pandas()
    assert len(sent) > len(lines)
    assert_agrees(result.report, recount(lines, sent.drop(columns="Quantity"), ["milk"]))


def test_lines_that_an_earlier_release_moved_here_are_counted(shop, release, tmp_path):
    spec = SPEC | {"keep_columns": "all", "totals_by": ["Date:month"]}
    release(shop, **spec)[0].save_report(tmp_path / "first.json")
    window = shop[shop.Date >= "2024-01-16"]
    result, sent = release(window, based_on=tmp_path / "first.json", **spec)
    assert (result.edits.moves.sources < 0).any()
    assert_agrees(result.report, recount(window, sent, RANGE, RIVALS))


def test_products_that_the_catalogue_lacks_do_not_blur_the_range(shop, release):
    items = [item for item in shop.Item.unique() if item != "item3"]
    catalogue = pd.DataFrame(
        {"Item": items, "Brand": ["Own" if item in RANGE else "Other" for item in items]}
    )
    marks = [{"products": {"Brand": "Own"}}]
    result, sent = release(shop, sensitive=marks, catalogue=catalogue, keep_columns="all")
    assert "item3" in edited_items(result)
    assert_agrees(result.report, recount(shop, sent, RANGE))


def test_weeks_are_the_files_own_if_it_has_them(shop, release):
    from_thursday = (pd.to_datetime(shop.Date) - pd.Timestamp("2023-12-28")).dt.days // 7
    result, _ = release(shop.assign(Week=from_thursday), keep_columns="all", totals_by=["Week"], **SPEC)
    errors = {each.name: each.error for each in result.report.figures if each.products == "edited"}
    assert errors["sales_by_product_and_week"] == 0 < errors["sales_by_store"]
