"""A recipient who deletes the listed rows before loading a file holds each sale once."""

from io import BytesIO

import pandas as pd
import pytest

import ruleveil
from benchmarks.derived_columns import SECRET

COLUMNS = {"Order": "pseudonym", "Time": "day"}


def loaded(held, sent, result):
    listed = pd.read_csv(BytesIO(result.replaced_keys() or b"Order,Product"))
    whole, lines = listed[listed.Product.isna()], listed.dropna()
    is_listed = pd.MultiIndex.from_frame(held[["Order", "Product"]]).isin(pd.MultiIndex.from_frame(lines))
    return pd.concat([held[~held.Order.isin(whole.Order) & ~is_listed], sent])


def units(lines):
    return lines[lines.Product != SECRET].groupby("Product").Quantity.sum().to_dict()


@pytest.mark.parametrize("orders_with", [None, ["p01", "p04", "p05"]])
def test_late_lines_are_added_and_a_correction_replaces(release, lines, orders_with):
    is_early = lines.Time < "2025-03-10"
    is_late = is_early & (lines.groupby("Order").cumcount() == 3) & (lines.Order % 6 == 0)
    is_late &= ~lines.Product.isin([SECRET, *(orders_with or ())])
    first, second = lines[is_early & ~is_late], lines[~is_early | is_late]
    held, result = release(first, COLUMNS, "1", orders_with=orders_with)
    assert (result.data_note.replaces, result.replaced_keys()) == (None, None)
    sent, result = release(second, COLUMNS, "2", based_on="1", orders_with=orders_with)
    assert result.data_note.replaces is None
    held = loaded(held, sent, result)

    cancelled = second[~is_late[second.index] & (second.Product == "p01")].Order.iloc[3]
    corrected = second[second.Order != cancelled].copy()
    corrected.loc[corrected.Product == "p04", "Quantity"] += 1
    sent, result = release(corrected, COLUMNS, "3", based_on="2", orders_with=orders_with)
    held = loaded(held, sent, result)
    true = units(pd.concat([first, corrected]))
    names = orders_with or true
    assert {name: units(held)[name] for name in names} == {name: true[name] for name in names}
    assert not held.duplicated(["Order", "Product"]).any()
    assert b",p" in result.replaced_keys()
    listed = pd.read_csv(BytesIO(result.replaced_keys()))
    assert listed.Order.is_monotonic_increasing
    assert listed.Order.nunique() == result.data_note.replaces.transactions


def test_orders_that_drop_out_of_a_window_are_not_replaced(release, lines):
    start = lines.Time.dt.normalize().iloc[0]
    lines.loc[lines.Order < lines.Order.min() + 5, "Time"] = start - pd.Timedelta(days=1)
    held, _ = release(lines, COLUMNS, "1", totals_by=[])
    sent, result = release(lines[lines.Time >= start], COLUMNS, based_on="1", totals_by=[])
    assert units(loaded(held, sent, result)) == units(lines)


def test_a_file_without_keys_says_that_it_repeats_rows(tmp_path, lines):
    (tmp_path / "in.dat").write_text("\n".join(lines.groupby("Order").Product.agg(" ".join)))
    spec = {"sensitive": [{"products": SECRET}], "output": tmp_path / "out.dat"}
    ruleveil.sanitize(tmp_path / "in.dat", **spec).save_report(tmp_path / "1.json")
    result = ruleveil.sanitize(tmp_path / "in.dat", based_on=tmp_path / "1.json", **spec)
    replaces = result.data_note.replaces
    assert (replaces.key_columns, result.replaced_keys()) == ([], None)
    assert replaces.transactions == len(result.output.read_text().splitlines())


def test_orders_that_are_numbered_one_after_another_are_listed_too(tmp_path, lines):
    baskets = lines.groupby("Order").Product.agg("|".join)
    spec = {"sensitive": [{"products": SECRET}], "output": tmp_path / "out.csv"}
    for name, part, based_on in (("1", baskets[:200], None), ("2", baskets, tmp_path / "1.json")):
        part.to_csv(tmp_path / "in.csv")
        result = ruleveil.sanitize(tmp_path / "in.csv", based_on=based_on, **spec)
        result.save_report(tmp_path / f"{name}.json")
        if not based_on:
            held = pd.read_csv(result.output)
    assert set(pd.read_csv(BytesIO(result.replaced_keys())).Order) == set(held.Order)


def test_the_data_note_does_not_tell_whether_a_cancelled_order_held_the_secret(release, lines):
    release(lines, COLUMNS, "1")
    middle = lines[lines.Order.between(lines.Order.min() + 100, lines.Order.max() - 100)]
    holds = middle.Product.eq(SECRET).groupby(middle.Order).any()
    notes, held_back = [], []
    for cancelled in (*holds[holds].index[:2], *holds[~holds].index[:2]):
        _, result = release(lines[lines.Order != cancelled], COLUMNS, based_on="1")
        notes.append(result.data_note.model_dump(exclude={"sha256", "rows", "replaces"}))
        held_back.append(result.report.sales.held_back)
    assert any(held_back)
    assert not all(held_back)
    assert all(note == notes[0] for note in notes)
    assert notes[0]["exact_totals"]["orders"] == "new"
    assert release(lines, COLUMNS, based_on="1")[1].data_note.exact_totals.orders == "all"
