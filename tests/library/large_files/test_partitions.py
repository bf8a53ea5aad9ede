"""The names of a folder's files are released, so a recipient reads them as columns."""

import shutil

import numpy as np
import pandas as pd
import pytest

import ruleveil
from ruleveil.errors import AmbiguousFile
from tests.library.large_files.grocer import PRODUCT, RULE, link, month

pytestmark = pytest.mark.slow
LINES = month(1)[["order", "store", "item", "quantity"]]


@pytest.fixture(params=["one part", "several"])
def any_parts(request, monkeypatch):
    if request.param == "several":
        monkeypatch.setenv("RULEVEIL_PART_CELLS", "30000")


def partitioned(lines, folder, *columns):
    lines.to_parquet(
        folder / "in", partition_cols=list(columns), basename_template="{i}.parquet", index=False
    )
    return folder / "in"


def as_files(folder, **files):
    (folder / "in").mkdir()
    for name, lines in files.items():
        lines.to_csv(folder / "in" / f"{name}.csv", index=False)
    return folder / "in"


def released(source, **spec):
    result = ruleveil.sanitize(source, output=source.with_name("out.zip"), **spec)
    shutil.unpack_archive(result.output, source.with_name("out"))
    return source.with_name("out")


def partitions_read(folder):
    return pd.read_parquet(folder).astype({"store": str})


def sold(lines, *columns):
    return lines.groupby([*columns, "item"], observed=True).quantity.sum().to_dict()


@pytest.mark.usefixtures("any_parts")
def test_a_link_in_one_partition_is_hidden_though_the_whole_shows_none(tmp_path):
    """In the other stores the two are never bought together."""
    elsewhere = LINES.store != "s0"
    lines = LINES.assign(item=LINES.item.mask(elsewhere & (LINES.item == "item00"), "coffee"))
    both = lines[elsewhere & lines.item.isin(["nappies", "coffee"])].duplicated("order")
    lines = lines.drop(both.index[both])
    assert link(lines[lines.store == "s0"], "nappies", "coffee") > 6 > 2 > link(lines, "nappies", "coffee")
    source = partitioned(lines, tmp_path, "store")
    copy = partitions_read(released(source, sensitive=[RULE], keep_columns="all", totals_by=[]))
    assert max(link(own, "nappies", "coffee") for _, own in copy.groupby("store")) <= 3
    assert copy.groupby("order").store.nunique().max() == 1


@pytest.mark.usefixtures("any_parts")
def test_without_a_date_each_file_keeps_its_sales(tmp_path):
    months = {name: month(number, 1200)[list(LINES)] for number, name in enumerate(["jan", "feb", "mar"], 1)}
    out = released(as_files(tmp_path, **months), sensitive=[RULE, PRODUCT], keep_columns=["quantity"])
    for name, lines in months.items():
        copy = pd.read_csv(out / f"{name}.csv")
        assert sold(copy) == sold(lines)
        assert max(link(copy, "nappies", "coffee"), link(copy, "teacup", "saucer")) <= 3
    assert ruleveil.audit(out, sensitive=[RULE, PRODUCT]).passed


def test_a_spec_may_name_a_partition(tmp_path):
    source = partitioned(LINES, tmp_path, "store")
    spec = {"rows": {"store": ["s1", "s2"]}, "totals_by": ["store"], "keep_columns": "all"}
    copy = partitions_read(released(source, sensitive=[PRODUCT], **spec))
    assert sold(copy, "store") == sold(LINES[LINES.store.isin(["s1", "s2"])], "store")


def test_a_moved_line_is_filed_under_its_own_aisle_and_its_new_orders_store(tmp_path):
    lines = LINES.assign(aisle=LINES.item.str[-1].map(ord) % 3)
    source = partitioned(lines, tmp_path, "store", "aisle")
    copy = partitions_read(released(source, sensitive=[RULE, PRODUCT], keep_columns="all", totals_by=[]))
    assert link(copy, "teacup", "saucer") <= 3
    assert copy.groupby("order").store.nunique().max() == copy.groupby("item").aisle.nunique().max() == 1


def numbered_in_each_store():
    return LINES.assign(order=LINES.groupby("store").order.rank(method="dense").astype(int))


def test_orders_that_each_partition_numbers_from_one_are_not_joined(tmp_path):
    with pytest.raises(AmbiguousFile, match="in folders with different values of 'store'"):
        ruleveil.read(partitioned(numbered_in_each_store(), tmp_path, "store"), transaction=["order"])


def test_the_same_numbers_in_several_files_are_a_question(tmp_path):
    stores = {name: own.drop(columns="store") for name, own in numbered_in_each_store().groupby("store")}
    source = as_files(tmp_path, **stores)
    with pytest.raises(AmbiguousFile, match="the same 'order' is in several files"):
        ruleveil.read(source)
    longest = max(own.order.max() for own in stores.values())
    assert ruleveil.scan(source, transaction=["order"]).head.transactions.n == longest


@pytest.mark.parametrize("shuffled", [True, False], ids=["shuffled", "with the same store"])
def test_orders_that_plainly_span_files_are_read_with_no_question(tmp_path, shuffled):
    lines = LINES.sample(frac=1, random_state=0).drop(columns="store") if shuffled else LINES
    source = as_files(tmp_path, **{f"part{k}": lines[np.arange(len(lines)) % 3 == k] for k in range(3)})
    assert ruleveil.scan(source).head.transactions.n == LINES.order.nunique()
