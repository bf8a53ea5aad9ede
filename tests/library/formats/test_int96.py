"""INT96 timestamps, as Spark and Hive write them, keep their values and their type."""

import gzip
import random
import struct
import zipfile
from datetime import date, datetime

import duckdb
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import ruleveil
from ruleveil.errors import InvalidSpec, UnreadableFile
from ruleveil.formats.containers import int96
from ruleveil.formats.containers.int96_text import INT96
from ruleveil.tables import read_table

TIMES = [datetime(9999, 12, 31, 23, 59, 59, 999999), datetime(1, 1, 1), datetime(1969, 7, 20, 20, 17), None]
NESTED = {
    "ends": (pa.timestamp("us"), lambda time: time),
    "history": (pa.list_(pa.timestamp("us")), lambda time: time and [time, None]),
    "terms": (
        pa.struct({"code": pa.string(), "until": pa.timestamp("us")}),
        lambda time: time and {"code": "a", "until": time},
    ),
    "events": (pa.map_(pa.string(), pa.timestamp("us")), lambda time: [("paid", time)]),
}
READING = {"transaction": ["order"], "item": "item"}


def lines(orders, columns=NESTED):
    """Each order has one of the times, in all the columns."""
    rng = random.Random(orders.start)
    rows = [
        (order, item)
        for order in orders
        for item in rng.sample(["tea", "jam", "oil", "rye", "figs"], 2) + ["secret", "ham"] * (order % 5 == 0)
    ]
    table = {"order": [f"R{3 * order}" for order, _ in rows], "item": [item for _, item in rows]}
    for name, (kind, value) in columns.items():
        table[name] = pa.array([value(TIMES[order % len(TIMES)]) for order, _ in rows], kind)
    return pa.table(table)


def save(table, path, **options):
    path.parent.mkdir(exist_ok=True)
    pq.write_table(table, path, use_deprecated_int96_timestamps=True, **options)
    return path


def released(source, output):
    result = ruleveil.sanitize(
        ruleveil.scan(source, **READING),
        output=output,
        sensitive=[{"products": "secret"}],
        keep_columns="all",
        options={"effort": "fast"},
    )
    return result.output


def by_order(paths):
    query = "SELECT DISTINCT COLUMNS(* EXCLUDE item)::VARCHAR FROM read_parquet(?) ORDER BY ALL"
    return duckdb.execute(query, [list(map(str, paths))]).fetchall()


def physical_types(path):
    return duckdb.execute("SELECT type FROM parquet_schema(?) WHERE type NOTNULL", [str(path)]).fetchall()


@pytest.mark.parametrize("in_parts", [False, True])
@pytest.mark.parametrize("files", [1, 2])
def test_the_first_and_the_last_day_are_released_as_they_were(tmp_path, monkeypatch, files, in_parts):
    if in_parts:
        monkeypatch.setenv("RULEVEIL_PART_CELLS", "8000")
    size = 600 // files
    inputs = [
        save(lines(range(at * size, (at + 1) * size)), tmp_path / "in" / f"{at}.parquet", store_schema=not at)
        for at in range(files)
    ]
    source = inputs[0] if files == 1 else tmp_path / "in"
    assert (ruleveil.scan(source, **READING).part_count > 1) == in_parts
    outputs = [released(source, tmp_path / "out")]
    if files > 1:
        zipfile.ZipFile(outputs[0]).extractall(tmp_path / "unpacked")
        outputs = sorted((tmp_path / "unpacked").iterdir())
    assert by_order(outputs) == by_order(inputs)
    assert {"9999-12-31 23:59:59.999999", "0001-01-01 00:00:00"} < {row[1] for row in by_order(outputs)}
    assert list(map(physical_types, outputs)) == list(map(physical_types, inputs))


def raw(day, nanoseconds):
    return struct.pack("<qi", nanoseconds, day.toordinal() + 1_721_425)


def test_nanoseconds_are_kept_even_on_the_last_day(tmp_path):
    path = save(lines(range(200), {"ends": NESTED["ends"]}), tmp_path / "in.parquet", compression="none")
    last = raw(date.max, 86_399_999_999_000)
    exact = raw(date.max, 86_399_999_999_900)
    assert last in path.read_bytes()
    path.write_bytes(gzip.compress(path.read_bytes().replace(last, exact)))
    content = gzip.decompress(released(path, tmp_path / "out").read_bytes())
    assert exact in content  # Snappy leaves so short a dictionary as it is.
    (tmp_path / "plain.parquet").write_bytes(content)
    with pytest.raises(InvalidSpec, match="both the years and the nanoseconds of 'ends'"):
        read_table(tmp_path / "plain.parquet")


def test_a_release_as_a_table_has_the_same_days(tmp_path):
    table = lines(range(200))
    output = released(save(table, tmp_path / "in.parquet"), tmp_path / "out.parquet")
    before, after = (each.drop_columns("item").to_pylist() for each in (table, read_table(output)))
    assert set(map(str, after)) == set(map(str, before))


def test_other_timestamps_beside_them_keep_their_type(tmp_path):
    """Spark writes a timestamp with no time zone as INT64."""
    table = lines(range(200), {})
    nanoseconds = pa.array([1_700_000_000_123_456_789] * len(table), pa.timestamp("ns"))
    table = table.append_column("local", nanoseconds)
    table = table.append_column("at", INT96.wrap_array(nanoseconds.cast(pa.large_string())))
    with (tmp_path / "in.parquet").open("wb") as file:
        int96.write(file, table.schema, [table])
    output = released(tmp_path / "in.parquet", tmp_path / "out.parquet")
    assert physical_types(output)[2:] == [("INT64",), ("INT96",)]
    for name in ("local", "at"):
        assert pq.read_table(output)[name].unique() == nanoseconds.unique()
        assert pl.read_parquet(output)[name].cast(pl.Int64).unique().to_list() == [1_700_000_000_123_456_789]


def test_the_files_of_a_folder_must_agree_on_it(tmp_path):
    table = lines(range(20), {"ends": NESTED["ends"]})
    save(table, tmp_path / "in" / "a.parquet")
    pq.write_table(
        table.set_column(2, "ends", table["ends"].cast(pa.string())), tmp_path / "in" / "b.parquet"
    )
    with pytest.raises(UnreadableFile, match="ends: INT96"):
        ruleveil.scan(tmp_path / "in", **READING)
