"""Pseudonyms and coarser times, as a recipient with pandas finds them."""

import hashlib
import hmac
import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import ruleveil
from benchmarks.derived_columns import SECRET
from ruleveil.errors import AmbiguousFile, InvalidSpec
from ruleveil.formats.layouts import base, treating
from ruleveil.formats.texts import Texts
from ruleveil.formats.treatments import coarsened
from tests.support import KEY_FILE

IDS = dict.fromkeys(["Order", "Customer", "Store"], "pseudonym")
USUAL = IDS | {"Time": "day"}


def pseudonym(subject, text, seed):
    key = hmac.digest(
        KEY_FILE.read_bytes().strip(), json.dumps([f"seed {seed}", "pseudonym", subject]).encode(), "sha256"
    )
    return subject[0] + hashlib.blake2b(str(text).encode(), key=key, digest_size=10).hexdigest()


def public(lines):
    return sorted(map(tuple, lines[lines.Product != SECRET].astype(str).to_numpy().tolist()))


def treated_by_hand(lines, seed):
    named = {name: [pseudonym(name.lower(), text, seed) for text in lines[name]] for name in IDS}
    return lines.assign(**named, Time=lines.Time.dt.strftime("%Y-%m-%d"))


def test_the_release_is_the_original_with_keyed_hashes_and_days(release, lines):
    sent, result = release(lines, USUAL, seed=7)
    assert public(sent) == public(treated_by_hand(lines, 7))
    assert sent.groupby("Product").Quantity.sum().equals(lines.groupby("Product").Quantity.sum())
    assert result.report.reservations == []
    assert {edit.key for edit in result.edit_list()} <= set(lines.Order.astype(str))
    assert ruleveil.audit(result.output, **result.report.spec).passed


def test_rows_are_in_the_order_of_day_and_pseudonym(release, lines):
    sent, _ = release(lines, USUAL)
    assert sent.equals(sent.sort_values(["Time", "Order"], kind="stable"))
    sent, _ = release(lines, USUAL, keep_columns=[])
    assert sent.Order.is_monotonic_increasing


def test_a_file_without_keys_is_shuffled_within_its_days(tmp_path, lines):
    baskets = lines.groupby("Order").agg(Time=("Time", "first"), Items=("Product", ";".join))
    baskets["Items"] += [f";own{number:03}" for number in range(len(baskets))]
    baskets.to_csv(tmp_path / "in.csv", index=False)
    data = ruleveil.read(tmp_path / "in.csv", layout="basket", item="Items", item_separator=";")
    spec = {"sensitive": [{"products": SECRET}], "keep_columns": "all", "columns": {"Time": {"send": "day"}}}
    sent = pd.read_csv(ruleveil.sanitize(data, output=tmp_path / "out.csv", **spec).output)
    steps = sent.Items.str.extract(r"own(\d+)")[0].astype(int).groupby(sent.Time).diff().dropna()
    assert sent.Time.is_monotonic_increasing
    assert 0.4 < (steps > 0).mean() < 0.6


def test_pseudonyms_hold_across_a_chain_and_differ_outside_it(release, lines):
    is_early = lines.Time < "2025-03-08"
    first, _ = release(lines[is_early], USUAL, "first")
    later = lines[~is_early].assign(Store=lines.Store.astype(float))
    second, result = release(later, USUAL, "second", based_on="first")
    stranger, _ = release(later, USUAL)
    returning = set(lines.Customer[is_early]) & set(later.Customer)
    assert len(set(first.Customer) & set(second.Customer)) == len(returning) > 50
    assert set(first.Store) == set(second.Store)
    assert set(stranger.Customer).isdisjoint(second.Customer)
    assert not any("another form" in note for note in result.report.notes)


def test_a_chain_stops_where_its_treatment_or_its_key_is_missing(release, lines, tmp_path, monkeypatch):
    release(lines, USUAL, "first")
    with pytest.raises(InvalidSpec, match='earlier releases had \'Time\' with "send": "day"'):
        release(lines, IDS, based_on="first")
    release(lines, IDS, "narrow", based_on="first", keep_columns=["Store"])
    with pytest.raises(InvalidSpec, match="earlier releases had 'Time'"):
        release(lines, IDS, based_on="narrow")
    sent, result = release(lines, IDS | {"Time": "as_is"}, based_on="first")
    assert set(sent.Time) == set(lines.Time.astype(str))
    assert any("'Time' in another form" in note for note in result.report.notes)
    monkeypatch.setenv("RULEVEIL_KEY_FILE", str(tmp_path / "other.key"))
    with pytest.raises(InvalidSpec, match="another secret key"):
        release(lines, USUAL, based_on="first")


def test_columns_that_name_one_thing_share_its_pseudonyms_and_others_do_not(release, lines, rng):
    orders = lines.Order - lines.Order.min()
    lines["Referrer"] = rng.choice(lines.Customer, 400)[orders]
    lines["Pickup"] = rng.choice([31, 32, 33], 400)[orders]
    lines["Till"] = rng.choice([31, 32, 33], 400)[orders]
    pickup = {"send": "pseudonym", "refers_to": "store"}
    sent, _ = release(lines, IDS | {"Referrer": "pseudonym", "Pickup": pickup, "Till": "pseudonym"})
    assert set(sent.Referrer) <= set(sent.Customer)
    assert set(sent.Pickup) == set(sent.Store)
    assert set(sent.Till.str[1:]).isdisjoint(sent.Store.str[1:])


def test_a_missing_customer_stays_missing(release, lines):
    lines.loc[lines.Order % 5 == 0, "Customer"] = None
    sent, _ = release(lines, IDS)
    assert sent.groupby("Order").Customer.first().isna().sum() == 80


def test_a_receipt_number_that_restarts_gets_a_pseudonym_for_each_order(release, lines):
    lines["Order"] = lines.groupby("Store").Order.rank("dense").astype(int)
    sent, _ = release(lines, IDS, key=["Store", "Order"])
    assert (sent.Order.nunique(), sent.Store.nunique()) == (400, 3)


def test_a_treatment_may_not_merge_orders(release, lines):
    with pytest.raises(InvalidSpec, match="two orders the same key"):
        release(lines.drop(columns="Order"), {"Time": "week"}, key=["Customer", "Time"])


@pytest.mark.parametrize(
    ("text", "hour"),
    [
        ("2025-03-05 17:45:09.120", "17"),
        ("2025-03-05T17:45:09+01:00", "17"),
        ("05/03/2025 5:45 PM", "17"),
        ("5 Mar 2025 12:05 am", "00"),
        ("20250305174509", "17"),
        ("1741196709", "17"),
        ("1741196709120", "17"),
        ("45721.73969", "17"),
    ],
)
def test_a_time_is_cut_to_the_start_of_its_period(text, hour):
    values = Texts.of([text, "", "soon"])
    found = [list(coarsened(values, step, "dmy")) for step in ("hour", "day", "week")]
    assert found == [[start, "", ""] for start in (f"2025-03-05 {hour}:00:00", "2025-03-05", "2025-03-03")]


def test_a_time_of_day_is_cut_to_its_hour():
    assert list(coarsened(Texts.of(["9:05", "23:59:59", ""]), "hour", None)) == ["09:00:00", "23:00:00", ""]


def test_lines_with_their_own_times_all_get_that_of_their_order(release, lines):
    lines["Time"] += pd.to_timedelta(lines.groupby("Order").cumcount() * 200, "s")
    sent, _ = release(lines, IDS | {"Time": "hour"})
    assert sent.groupby("Order").Time.nunique().max() == 1
    assert sent.Time.str.endswith(":00:00").all()


@pytest.mark.parametrize(
    ("columns", "spec", "error", "message"),
    [
        ({"Product": "pseudonym"}, {}, InvalidSpec, "it holds the items"),
        ({"Price": "pseudonym"}, {}, InvalidSpec, "its role is price"),
        ({"Order": "blank"}, {}, InvalidSpec, "tells the orders apart"),
        ({"Customer": "day"}, {}, InvalidSpec, "do not read as dates"),
        ({"Customer": {"send": "blank", "for": "p01"}}, {}, InvalidSpec, "belongs to the whole order"),
        ({"Price": {"send": "day", "for": "p01"}}, {}, InvalidSpec, "go only with"),
        ({"Store": "pseudonym"}, {"views": [{"where": {"Store": "31"}}]}, InvalidSpec, "cannot test it"),
        ({"Store": "blank"}, {"totals_by": ["Store"]}, InvalidSpec, "is sent blank"),
        ({"Shipped": "day"}, {}, AmbiguousFile, "start with the day or the month"),
    ],
)
def test_a_treatment_that_cannot_be_kept_is_refused(release, lines, columns, spec, error, message):
    with pytest.raises(error, match=message):
        release(lines.assign(Shipped=lines.Time.dt.strftime("%d/%m/%Y")), columns, **spec)


def _save_arff(lines, path):
    stores = ",".join(map(str, sorted(set(lines.Store))))
    kinds = [
        "numeric",
        'date "yyyy-MM-dd HH:mm:ss"',
        "string",
        "string",
        "numeric",
        "numeric",
        f"{{{stores}}}",
    ]
    head = "".join(f"@attribute {name} {kind}\n" for name, kind in zip(lines, kinds, strict=True))
    rows = lines.assign(Time="'" + lines.Time.astype(str) + "'").to_csv(index=False, header=False)
    path.write_text(f"@relation sales\n{head}@data\n{rows}")


def _read_arff(path):
    head, _, _ = path.read_text().partition("@data\n")
    assert "31" not in head
    names = [line.split()[1] for line in head.splitlines()[1:]]
    return pd.read_csv(path, skiprows=len(names) + 2, names=names, quotechar="'", na_values="?")


def _save_parquet(lines, path):
    stores = pd.Categorical(lines.Store.astype(str), ordered=True)
    lines.assign(Time=lines.Time.dt.tz_localize("Europe/Paris"), Store=stores).to_parquet(path)


FORMATS = {
    "parquet": (_save_parquet, pd.read_parquet),
    "xlsx": (
        lambda lines, path: lines.to_excel(path, index=False),
        lambda path: pd.read_excel(path, engine="openpyxl"),
    ),
    "jsonl": (
        lambda lines, path: lines.to_json(path, orient="records", lines=True, date_format="iso"),
        lambda path: pd.read_json(path, lines=True),
    ),
    "arff": (_save_arff, _read_arff),
}


@pytest.mark.parametrize("step", ["hour", "day"])
@pytest.mark.parametrize("kind", FORMATS)
def test_every_format_takes_the_treated_values(tmp_path, lines, kind, step):
    save, read = FORMATS[kind]
    save(lines, tmp_path / f"in.{kind}")
    columns = {name: {"send": how} for name, how in (IDS | {"Time": step}).items()}
    columns["Price"] = {"send": "blank", "except": ["p01"]}
    spec = {"sensitive": [{"products": SECRET}], "keep_columns": "all", "columns": columns, "seed": 1}
    sent = read(ruleveil.sanitize(tmp_path / f"in.{kind}", output=tmp_path / f"out.{kind}", **spec).output)
    expected = treated_by_hand(lines, 1).assign(Time=lines.Time.dt.floor({"hour": "h", "day": "D"}[step]))
    expected["Price"] = expected.Price.where(expected.Product == "p01", 0)
    assert public(sent.assign(Time=pd.to_datetime(sent.Time), Price=sent.Price.fillna(0))) == public(expected)
    if kind == "parquet":
        assert pq.read_schema(tmp_path / "out.parquet").field("Time").type in (
            pa.date32(),
            pa.timestamp("ms"),
        )


def test_the_verifier_stops_a_writer_that_skips_a_treatment(release, lines, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(base, "sending_ranks", lambda count, *_: np.arange(count))
        with pytest.raises(RuntimeError, match="order of the original"):
            release(lines, USUAL)
    with monkeypatch.context() as broken:
        broken.setattr(treating, "pseudonyms", lambda ids, _: ids)
        with pytest.raises(RuntimeError, match="untreated value in the column 'Order'"):
            release(lines, USUAL)
    monkeypatch.setattr(treating.Treater, "_blanked_rows", lambda self, _: np.arange(len(lines)) > 0)
    with pytest.raises(RuntimeError, match="untreated value in the column 'Price'"):
        release(lines, {"Price": {"send": "blank", "for": lines.Product[0]}})


def test_the_report_counts_the_orders_that_their_details_single_out(release, lines):
    for columns in ({}, {"Time": "hour", "Customer": "pseudonym"}):
        sent, result = release(lines, columns)
        orders = sent.groupby("Order").first()
        found = {tuple(each.columns): each.share for each in result.report.singled_out}
        combinations = [("Time", "Store"), ("Time", "Customer", "Store")]
        expected = {names: (~orders.duplicated(list(names), keep=False)).mean() for names in combinations}
        assert found == pytest.approx(expected)
        assert "This is not anonymity" in result.report.anonymity
