"""Tables in place of files, in the library and through a service."""

import gc
import re
import runpy
import tempfile
from collections import Counter
from decimal import Decimal

import adbc_driver_postgresql.dbapi as adbc
import duckdb
import pandas as pd
import polars as pl
import psycopg
import pyarrow as pa
import pytest

import ruleveil
from ruleveil.errors import InvalidSpec, UnreadableFile
from ruleveil.tables import as_file, read_table
from tests.deployment import deployment, postgres_database
from tests.support import EXAMPLE_A, ROOT, brute_itemsets, brute_rules

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("tables")]

SECRET = "P061"
SPEC = {"sensitive": [{"products": SECRET}], "keep_columns": "all"}
STORES = ["Station", "Harbour", "Old Town"]


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    with deployment("embedded", tmp_path_factory.mktemp("tables")) as running:
        yield running


@pytest.fixture(scope="module")
def lines(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    runpy.run_path(str(ROOT / "examples/shop.py"))["write_months"](folder, months=1)
    return pd.read_csv(folder / "2025-01.csv", parse_dates=["Date"]).drop(columns="Customer")


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return tmp_path


@pytest.fixture(params=["library", "client"])
def sanitize(request, scratch):
    """From a table to its release as a table. It must leave no file behind."""

    def through(function):
        def run(table, **fields):
            released = function(table, **SPEC | fields).table()
            gc.collect()
            assert list(scratch.iterdir()) == []
            return released

        return run

    if request.param == "library":
        yield through(ruleveil.sanitize)
        return
    stack = request.getfixturevalue("stack")
    with ruleveil.Client(stack.service.url, stack.new_owner().key) as client:
        yield through(client.sanitize)


@pytest.fixture
def database(lines):
    with postgres_database() as url:
        with psycopg.connect(url) as connection:
            connection.execute(
                "CREATE TABLE order_lines (order_id uuid, sku text, store text, sold_at timestamptz, "
                "quantity integer, price numeric(8, 2))"
            )
            with connection.cursor().copy("COPY order_lines FROM STDIN") as copy:
                for order, *rest in lines.itertuples(index=False):
                    copy.write_row([f"{order:0>32}", *rest])
        yield url


def as_sent(table):
    with as_file(table) as path:
        return read_table(path)


def assert_is_a_release(released, original):
    """Both are lists of (order, sku, store, time, quantity, price)."""

    def others(rows):
        return Counter(row for row in rows if row[1] != SECRET)

    def sales(rows):
        return Counter(row[4:] for row in rows if row[1] == SECRET)

    def with_flour(rows):
        holders = [{row[0] for row in rows if row[1] == sku} for sku in (SECRET, "P027")]
        return len(holders[0] & holders[1]) / len(holders[0])

    assert (others(released), sales(released)) == (others(original), sales(original))
    assert with_flour(original) > 0.6 > 0.3 > with_flour(released)


def rows_of(frame):
    return list(frame.itertuples(index=False, name=None))


@pytest.mark.parametrize(
    "indexed",
    [lambda frame: frame, lambda frame: frame.set_index("Order")],
    ids=["filtered index", "named index"],
)
@pytest.mark.sampled
def test_pandas_keeps_its_categories_and_time_zone(sanitize, lines, indexed):
    frame = lines.astype({"Sku": "category", "Store": pd.CategoricalDtype(STORES, ordered=True)})
    frame = frame.assign(Date=frame.Date.dt.tz_localize("Asia/Tokyo"))[frame.Date.dt.day != 3]
    released = sanitize(indexed(frame)).to_pandas()
    assert released.dtypes.to_dict() == frame.dtypes.to_dict()
    assert_is_a_release(rows_of(released), rows_of(frame))


def test_polars_keeps_its_categories_and_decimals(sanitize, lines):
    frame = pl.from_pandas(lines).cast({"Sku": pl.Categorical, "Price": pl.Decimal(8, 2)})
    frame = frame.with_columns(pl.col("Date").dt.replace_time_zone("Europe/Berlin"))
    released = pl.from_arrow(sanitize(frame))
    assert released.schema == frame.schema
    assert_is_a_release(released.rows(), frame.rows())


@pytest.mark.filterwarnings("ignore:Arrow output on a DB-API result")
@pytest.mark.parametrize("method", ["sql", "execute"])
@pytest.mark.sampled
def test_duckdb_keeps_its_types(sanitize, lines, method):
    query = "SELECT * REPLACE (Date::date AS Date, Price::decimal(8, 2) AS Price) FROM lines"
    with duckdb.connect() as connection:
        connection.register("lines", lines)
        released = connection.from_arrow(sanitize(getattr(connection, method)(query)))
        assert released.types == connection.sql(query).types
        assert_is_a_release(released.fetchall(), connection.sql(query).fetchall())


def test_postgresql_gets_back_the_types_that_it_gave(sanitize, database):
    query = "SELECT *, quantity * price AS total, sold_at::timestamp AS local_time FROM order_lines"
    with adbc.connect(database) as connection, connection.cursor() as cursor:
        cursor.execute(query)
        cursor.adbc_ingest("released", sanitize(cursor))
        connection.commit()
    with psycopg.connect(database) as connection:
        before, after = connection.execute(query), connection.execute("SELECT * FROM released")
        assert [column.type_code for column in after.description] == [
            column.type_code for column in before.description
        ]
        assert_is_a_release(*([row[:7] for row in cursor] for cursor in (after, before)))


def test_a_numeric_loses_no_digit_and_one_that_no_decimal_holds_stays_text(database):
    query = f"""SELECT * FROM (VALUES (1.5::numeric(6, 3), 1.5, 1.5, 1.5, 1200::numeric(2, -2)),
        (NULL::numeric(6, 3), -0.00125, 'NaN', 1{"0" * 40}, NULL))
        AS t (declared, free, nan, long, rounded)"""
    with adbc.connect(database) as connection, connection.cursor() as cursor:
        cursor.execute(query)
        table = as_sent(cursor)
    assert table["declared"].type == pa.decimal128(6, 3)
    assert table.to_pydict() == {
        "declared": [Decimal("1.5"), None],
        "free": [Decimal("1.5"), Decimal("-0.00125")],
        "nan": ["1.5", "nan"],
        "long": ["1.5", f"1{'0' * 40}"],
        "rounded": [1200, None],
    }


def test_the_query_in_the_docs_runs_as_written(stack, database, monkeypatch):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/client.md").read_text(), re.DOTALL)
    [block] = [block for block in blocks if "adbc" in block]
    monkeypatch.setenv("RULEVEIL_API_KEY", stack.new_owner().key)
    monkeypatch.setenv("SHOP_DATABASE", database)
    with ruleveil.Client(stack.service.url) as client:
        client.create_recipient("Tolliver", client.create_policy("coffee", SPEC))
        exec(block.replace("http://127.0.0.1:8000", stack.service.url), {})
        assert len(list(client.releases("Tolliver"))) == 1
    with psycopg.connect(database) as connection:
        tables = ("sent_to_tolliver", "order_lines")
        assert_is_a_release(*(connection.execute(f"SELECT * FROM {name}").fetchall() for name in tables))


ONE_HOT = pd.DataFrame([{item: item in basket for item in "abcdefgh"} for basket in EXAMPLE_A])


@pytest.mark.parametrize(
    "table",
    [
        ONE_HOT,
        ONE_HOT.astype(pd.SparseDtype(bool, False)),
        pd.Series([list(basket) for basket in EXAMPLE_A], name="items"),
        pl.DataFrame({"items": [list(basket) for basket in EXAMPLE_A]}, {"items": pl.List(pl.Categorical)}),
    ],
    ids=["one-hot", "sparse", "series", "lists of categories"],
)
def test_a_table_can_be_mined(table, scratch):
    data = ruleveil.read(table)
    rules = ruleveil.mine(data, min_count=3, min_confidence=0.4)
    found = {(frozenset(rule.antecedent), frozenset(rule.consequent)) for rule in rules}
    assert found == brute_rules(EXAMPLE_A, min_count=3, min_confidence=0.4)
    assert len(ruleveil.frequent_itemsets(data, min_count=3)) == len(brute_itemsets(EXAMPLE_A, 3))


FILTERED = pd.DataFrame({"order": ["x", "y", "z"], "item": [1, 2, 3]}, index=[7, 2, 4])


@pytest.mark.parametrize(
    ("table", "columns"),
    [
        (pa.table(FILTERED), ["order", "item"]),
        (FILTERED.set_index("order", append=True), ["order", "item"]),
        (FILTERED.set_index("order", drop=False), ["order", "item"]),
        (FILTERED.set_index("order").rename_axis(None), ["index", "item"]),
    ],
)
def test_an_index_is_sent_once_and_row_numbers_never(table, columns):
    sent = as_sent(table)
    assert sent.column_names == columns
    assert sent[0].to_pylist() == ["x", "y", "z"]


@pytest.mark.parametrize(
    ("table", "error", "cause"),
    [
        ([["a"]], InvalidSpec, "not a list"),
        (pd.DataFrame({"order": [1, 1], "item": ["a", 2]}), UnreadableFile, "column item"),
        (FILTERED[:0], UnreadableFile, "empty"),
    ],
)
def test_a_table_that_cannot_be_read_leaves_no_file(sanitize, scratch, table, error, cause):
    with pytest.raises(error, match=cause):
        sanitize(table)
    assert list(scratch.iterdir()) == []


def test_a_failed_job_leaves_no_file(sanitize, scratch, lines):
    with pytest.raises(ruleveil.NotHidden):
        sanitize(lines, max_edits=0)
    gc.collect()
    assert list(scratch.iterdir()) == []
