"""Every Arrow type survives in a release."""

import io
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from uuid import UUID

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from ruleveil.errors import InvalidSpec
from ruleveil.formats import append, delete, read
from tests.library.formats.files import baskets, edits_of, moves_of, written

KEYS = [UUID(int=number) for number in (5, 2**100, 77)]
LONG = {"layout": "long", "transaction": ["order"], "item": "item"}
ITEMS = ["tea", "jam", "oil", "tea", "secret"]
TYPES = {
    "uuid": (pa.uuid(), [key.bytes for key in KEYS]),
    "duration": (pa.duration("ms"), [timedelta(seconds=seconds) for seconds in (1.5, 90, 0)]),
    "map": (pa.map_(pa.string(), pa.int8()), [[("a", 1)], [], [("b", None), ("a", 2)]]),
    "number map": (pa.map_(pa.int8(), pa.date32()), [[(1, date(2020, 5, 1))], [], [(2, None)]]),
    "list": (pa.list_(pa.decimal128(5, 2)), [[Decimal("1.50")], [], [None]]),
    "list view": (pa.list_view(pa.string()), [["a", "b"], [], ["c"]]),
    "fixed list": (pa.list_(pa.int8(), 2), [[1, 2], [3, 4], [5, 6]]),
    "struct": (
        pa.struct({"at": pa.time64("us"), "n": pa.int8()}),
        [{"at": time(9), "n": n} for n in range(3)],
    ),
    "decimal": (pa.decimal128(9, 3), [Decimal("1.500"), Decimal("0.001"), Decimal(7)]),
    "dictionary": (pa.dictionary(pa.int8(), pa.string()), ["north", "south", ""]),
    "string_view": (pa.string_view(), ["a rather long piece of text", " padded ", ""]),
    "bytes": (pa.binary(), [b"\0\xff", b"plain", b""]),
    "zone": (pa.timestamp("ns", "Europe/Warsaw"), [datetime(2020, m, 1, tzinfo=UTC) for m in (1, 5, 7)]),
    "float": (pa.float32(), [0.1, float("nan"), float("inf")]),
    "bool": (pa.bool_(), [True, False, True]),
    "null": (pa.null(), [None] * 3),
}


def save(path, **columns):
    pq.write_table(pa.table(columns), path)
    return path


def lines(table):
    return sorted(repr(row) for row in table.drop_columns("order").to_pylist())


@pytest.mark.parametrize(("kind", "values"), TYPES.values(), ids=TYPES)
def test_a_moved_line_keeps_its_values_and_their_types(tmp_path, kind, values):
    orders = pa.array([KEYS[at].bytes for at in (0, 0, 0, 1, 1)], pa.uuid())
    detail = pa.array([*values, None, values[0]], kind)
    path = save(tmp_path / "in", order=orders, item=pa.array(ITEMS, pa.string_view()), item_detail=detail)
    data = read(path, **LONG)
    assert list(data.keys()) == [str(key) for key in KEYS[:2]]
    output = pq.read_table(io.BytesIO(written(data, moves_of(data, [(0, 1, "jam", 0.5)], [(1, "secret")]))))
    assert output.schema == pq.read_schema(path)
    if pa.types.is_timestamp(kind):  # a time belongs to the order, so the moved line takes its neighbour's
        assert set(output["item_detail"]) <= set(detail)
    else:
        assert lines(output) == lines(pq.read_table(path).slice(0, 4))
    assert {"order": KEYS[1], "item": "jam"} in output.select(["order", "item"]).to_pylist()


def test_categories_keep_their_order_and_lose_what_was_removed(tmp_path):
    items = pa.DictionaryArray.from_arrays([3, 0, 1, 3, 2], ["jam", "oil", "secret", "tea"], ordered=True)
    data = read(save(tmp_path / "in", order=[4, 4, 4, 9, 9], item=items), **LONG)
    output = pq.read_table(io.BytesIO(written(data, edits_of(data, [(1, "secret")]))))
    assert output["item"].type.ordered
    assert output["item"].chunk(0).dictionary.to_pylist() == ["jam", "oil", "tea"]


def test_nested_line_items_keep_their_types(tmp_path):
    kind = pa.struct({"name": pa.string(), "price": pa.decimal128(5, 2), "wait": pa.duration("s")})
    tea, jam, oil = (
        {"name": name, "price": Decimal(at) / 4, "wait": timedelta(at)} for at, name in enumerate(ITEMS[:3])
    )
    data = read(save(tmp_path / "in", order=[4, 9], lines=pa.array([[tea, jam], [oil]], pa.list_(kind))))
    output = pq.read_table(io.BytesIO(written(data, moves_of(data, [(0, 1, "jam", 0.9)]))))
    assert output.schema == pq.read_schema(data.paths[0])
    assert [sorted(cell, key=str) for cell in output["lines"].to_pylist()] == [[tea], [jam, oil]]


def test_a_map_of_quantities_is_a_basket(tmp_path):
    cells = pa.array([[("tea", 2), ("jam", 3)], [("oil", 1)]], pa.map_(pa.string(), pa.int8()))
    data = read(save(tmp_path / "in", order=[4, 9], items=cells))
    output = pq.read_table(io.BytesIO(written(data, moves_of(data, [(0, 1, "jam", 0.9)]))))
    assert output.schema == pq.read_schema(data.paths[0])
    assert list(map(dict, output["items"].to_pylist())) == [{"tea": 2}, {"oil": 1, "jam": 3}]


def test_versions_keep_types_and_refuse_a_value_of_another(tmp_path):
    first, second = (
        save(
            tmp_path / item, order=pa.array([key.bytes], pa.uuid()), item=[item], wait=[timedelta(len(item))]
        )
        for key, item in zip(KEYS, ["tea", "leeks"], strict=False)
    )
    data = read(first, **LONG)
    both = read(tmp_path / "both", append(data, second, tmp_path / "both").reading)
    assert pq.read_table(both.paths[0]) == pa.concat_tables(map(pq.read_table, [first, second]))
    delete(both, first, tmp_path / "rest")
    assert pq.read_table(tmp_path / "rest") == pq.read_table(second)
    with pytest.raises(InvalidSpec, match=r"'order' has the type .* cannot hold"):
        append(data, save(tmp_path / "odd", order=["A1"], item=["jam"], wait=[None]), tmp_path / "new")


def test_a_reading_from_before_as_shown_keeps_the_quotes_of_a_uuid(tmp_path):
    path = save(tmp_path / "in", order=[4], item=pa.array([UUID(int=2**127).bytes], pa.uuid()))
    assert baskets(read(path, **LONG)) == [{str(UUID(int=2**127))}]
    assert baskets(read(path, **LONG, container="parquet", recognise=False)) == [{f'"{UUID(int=2**127)}"'}]
