"""Blanks, and the other columns that would give a treated value back."""

import json

import pandas as pd
import pytest

import ruleveil
from benchmarks.derived_columns import SECRET
from ruleveil.errors import ExposingColumn, InvalidSpec, UnknownItem
from ruleveil.releases import Background

OWN = ["p01", SECRET]
RIVALS_BLANK = {"Price": {"send": "blank", "except": OWN}}


def reasons(result):
    return {column.name: column.reason for column in result.report.columns if column.reason}


def by_order(lines, values):
    return pd.Series(values)[lines.Order - lines.Order.min()].to_numpy()


def test_only_the_chosen_products_keep_their_prices(release, lines):
    sent, result = release(lines, RIVALS_BLANK)
    assert sent.Price.notna().equals(sent.Product.isin(OWN))
    assert (result.report.sales.money, result.report.sales.units.total) == (None, lines.Quantity.sum())
    assert "only for the products that are not blank" in result.data_note.exact[-1]
    sent, _ = release(lines, {"Price": {"send": "blank", "for": OWN}})
    assert sent.Price.isna().equals(sent.Product.isin(OWN))


def test_a_product_that_the_catalogue_lacks_is_blank_either_way(release, lines):
    catalogue = pd.DataFrame({"Product": sorted(set(lines.Product) - {"p05"})})
    catalogue["Brand"] = catalogue.Product.map(lambda name: "Acme" if name in OWN else "Other")
    for way, priced in (("except", set(OWN)), ("for", set(catalogue.Product) - set(OWN))):
        sent, _ = release(lines, {"Price": {"send": "blank", way: {"Brand": "Acme"}}}, catalogue=catalogue)
        assert set(sent.dropna().Product) == priced
    with pytest.raises(UnknownItem):
        release(lines, {"Price": {"send": "blank", "for": {"Brand": "Acne"}}}, catalogue=catalogue)


def test_a_blank_that_matches_no_product_is_never_passed_over_in_silence(release, lines):
    columns = {"Price": {"send": "blank", "for": "quince"}}
    release(lines, {}, "first")
    with pytest.raises(UnknownItem):
        release(lines, columns, based_on="first")
    _, result = release(lines, columns, background=Background(under_policy=True))
    assert any("'quince', which this file lacks" in note for note in result.report.notes)


def test_no_figure_gives_a_blanked_price_back(release, lines, rng):
    amounts = (lines.Quantity * lines.Price).round(2)
    lines["Amount"] = amounts
    lines["Levy"] = (amounts * lines.Product.map(lambda name: [0.02, 0.2][int(name[1:]) % 2])).round(2)
    lines["Label"] = "at " + lines.Price.astype(str)
    lines["Subtotal"] = amounts.groupby(lines.Order).transform("sum").round(2)
    lines["Total"] = (lines.Subtotal * 1.2).round(2)
    lines["Basket size"] = lines.groupby("Order").Quantity.transform("sum")
    lines["Grams"] = lines.Product.map({name: rng.integers(50, 900) for name in sorted(set(lines.Product))})
    sent, result = release(lines, RIVALS_BLANK)
    assert list(reasons(result)) == ["Label", "Subtotal", "Total"]
    assert all("would give back what is blanked" in reason for reason in reasons(result).values())
    for name in ("Amount", "Levy"):
        assert sent[name].notna().equals(sent.Product.isin(OWN))
    assert sent.Grams.notna().all()
    assert sent["Basket size"].equals(sent.groupby("Order").Quantity.transform("sum"))
    with pytest.raises(ExposingColumn, match="'Total' would give back"):
        release(lines, RIVALS_BLANK, keep_columns=["Price", "Total"])
    with pytest.raises(ExposingColumn, match="'Amount' would give back"):
        release(lines, RIVALS_BLANK | {"Amount": "as_is"}, keep_columns=["Price", "Amount"])


def test_a_total_that_is_accepted_is_still_that_of_the_true_prices(release, lines):
    prices = lines.groupby("Product").Price.first()
    lines["Total"] = (lines.Quantity * lines.Price).groupby(lines.Order).transform("sum").round(2)
    sent, result = release(lines, {"Price": {"send": "blank", "for": SECRET}}, accept_exposure=["Total"])
    totals = (sent.Quantity * sent.Product.map(prices)).groupby(sent.Order).transform("sum")
    assert sent.Total.to_numpy() == pytest.approx(totals.to_numpy())
    assert result.report.reservations == ["exposure_accepted"]


def test_a_total_that_was_given_a_role_is_left_out_too(release, lines, rng):
    totals = (lines.Quantity * lines.Price).groupby(lines.Order).transform("sum")
    lines["Paid"] = (totals + by_order(lines, rng.random(400) * 9)).round(2)
    _, result = release(lines, RIVALS_BLANK | {"Paid": {"role": "order_detail"}})
    assert reasons(result) == {"Paid": "would give back what is blanked in 'Price'"}


def test_a_nested_price_is_blanked(tmp_path, lines):
    records = lines.rename(columns={"Product": "sku", "Quantity": "quantity", "Price": "price"})
    orders = [
        {"id": int(key), "items": own[["sku", "quantity", "price"]].to_dict("records")}
        for key, own in records.groupby("Order")
    ]
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, orders)))
    columns = {"items.price": {"send": "blank", "except": OWN}, "id": {"send": "pseudonym"}}
    result = ruleveil.sanitize(
        tmp_path / "in.jsonl",
        output=tmp_path / "out.jsonl",
        sensitive=[{"products": SECRET}],
        columns=columns,
    )
    sent = pd.json_normalize(list(map(json.loads, result.output.read_text().splitlines())), "items", "id")
    assert len(sent) == len(lines)
    assert sent.price.notna().equals(sent.sku.isin(OWN))
    assert sent.id.is_monotonic_increasing


def test_no_detail_gives_back_a_time_or_an_id(release, lines, rng):
    telling = {
        "Hour": lines.Time.dt.hour,
        "Paid": lines.Time + pd.to_timedelta(by_order(lines, rng.integers(300, size=400)), "s"),
        "Line": range(5000, 5000 + len(lines)),
        "Receipt": "R-" + lines.Order.astype(str),
        "Town": lines.Store.map({31: "Ash", 32: "Birch", 33: "Cedar"}),
        "Card": lines.Customer.map({name: f"K{rng.integers(10**6)}" for name in sorted(set(lines.Customer))}),
        "Referrer": by_order(lines, rng.choice(lines.Customer, 400)),
    }
    harmless = {
        "Weekday": lines.Time.dt.day_name(),
        "Channel": by_order(lines, rng.choice(["web", "app", "till"], 400)),
        "Region": lines.Store.map({31: "North", 32: "North", 33: "South"}),
    }
    lines = lines.assign(**telling, **harmless)
    columns = dict.fromkeys(["Order", "Customer", "Store"], "pseudonym")
    _, result = release(lines, columns | {"Time": "day"})
    assert {name for name, reason in reasons(result).items() if "give back" in reason} == set(telling)
    assert reasons(result).keys() == telling.keys()
    _, result = release(lines, {"Time": "week", "Paid": "week"})
    assert reasons(result).keys() >= {"Weekday", "Hour"}
    assert "Paid" not in reasons(result)


def test_a_key_or_a_file_name_that_gives_a_value_back_stops_the_job(release, lines, tmp_path):
    with pytest.raises(InvalidSpec, match="the key 'Order' would give back what is cut from 'Time'"):
        release(lines.assign(Order=lines.Time.dt.strftime("T%Y%m%d%H%M%S")), {"Time": "day"})
    _, result = release(lines, {"Time": "day"})
    assert any("rises with time" in note for note in result.report.notes)
    (tmp_path / "stores").mkdir()
    for store, own in lines.groupby("Store"):
        own.to_csv(tmp_path / "stores" / f"{store}.csv", index=False)
    spec = {"sensitive": [{"products": SECRET}], "keep_columns": "all", "output": tmp_path / "out.zip"}
    with pytest.raises(InvalidSpec, match="names of the folder's files would give back"):
        ruleveil.sanitize(tmp_path / "stores", columns={"Store": {"send": "pseudonym"}}, **spec)
    assert ruleveil.sanitize(tmp_path / "stores", columns={"Order": {"send": "pseudonym"}}, **spec)
