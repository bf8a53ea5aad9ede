"""A file that was read in parts is edited and written as it is in one part."""

import random
import zipfile
from itertools import groupby

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from ruleveil.edits import Edits
from ruleveil.formats import limits, read, scan
from ruleveil.formats.containers import parquet
from tests.library.formats.files import (
    CONTAINERS,
    LAYOUTS,
    as_table,
    random_baskets,
    read_csv,
    saved,
    write_csv,
)
from tests.library.formats.in_parts import content, random_edits, rewritten

LONG = {"layout": "long", "transaction": ["order"], "item": "item"}
BOTH = pytest.mark.parametrize("container", ["csv", "parquet"])


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr(limits, "PART_CELLS", 400)
    monkeypatch.setattr(parquet, "_MOST_BATCH_ROWS", 400)


def order_lines(first=5000, step=3):
    rng = random.Random(1)
    return [
        {
            "order": first + step * order,
            "item": f"p{item:02}",
            "day": 1 + order // 20,
            "qty": rng.randint(1, 9),
        }
        for order in range(200)
        for item in rng.sample(range(40), rng.randint(2, 7))
    ]


def shuffled(lines):
    return random.Random(2).sample(lines, len(lines))


def saved_lines(folder, lines, container="csv", name="upload"):
    return saved(folder, CONTAINERS[container][0](list(lines[0]), [[*line.values()] for line in lines]), name)


def edited(path, options, **counts):
    dataset = read(path, **options)
    return rewritten(dataset, path.parent, random_edits(dataset, **counts))


def assert_as_in_one_part(path, options, **counts):
    assert scan(path, **options).part_count > 1
    output = content(edited(path, options, **counts))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "PART_CELLS", 10**6)
        assert output == content(edited(path, options, **counts))
    assert output != content(path)


@BOTH
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_is_edited_as_in_one_part(tmp_path, layout, container):
    rng = random.Random(layout)
    header, rows, options = as_table(layout, [row for _ in range(6) for row in random_baskets(rng, layout)])
    assert_as_in_one_part(saved(tmp_path, CONTAINERS[container][0](header, rows)), options)


ORDERS = {
    "shuffled": shuffled,
    "interleaved": lambda lines: sorted(lines, key=lambda line: line["order"] + line["qty"]),
    "by item": lambda lines: sorted(shuffled(lines), key=lambda line: line["item"]),
    "by item and order": lambda lines: sorted(lines, key=lambda line: (line["item"], line["order"])),
    "by day and item": lambda lines: sorted(
        lines, key=lambda line: (line["day"], line["item"], -line["order"])
    ),
}


@BOTH
@pytest.mark.parametrize("order", ORDERS)
def test_a_line_moves_among_scattered_ones_as_in_one_part(tmp_path, order, container):
    assert_as_in_one_part(saved_lines(tmp_path, ORDERS[order](order_lines()), container), LONG, moves=30)


COUNTED = {
    "rows": lambda lines: [{"n": n, **line} for n, line in enumerate(lines, 1)],
    "padded ids": lambda lines: [{"row id": f"R{n:05}", **line} for n, line in enumerate(lines, 70)],
    "ids with gaps": lambda lines: [
        {"line id": 10 * (n + n // 9), **line} for n, line in enumerate(lines, 9)
    ],
    "falling": lambda lines: [{"row id": 5000 - n, **line} for n, line in enumerate(lines)],
    "shuffled later": lambda lines: shuffled(COUNTED["rows"](lines)),
    "shuffled before": lambda lines: COUNTED["rows"](shuffled(lines)),
    "orders": lambda lines: order_lines(1, 1),
    "invoices": lambda lines: order_lines(7001, 1),
    "ids after the key": lambda lines: [
        {**line, "ref": f"{order}-{n}"}
        for order, group in groupby(order_lines(1, 1), lambda line: line["order"])
        for n, line in enumerate(group, 1)
    ],
}


@BOTH
@pytest.mark.parametrize("counted", COUNTED)
@pytest.mark.sampled
def test_counters_are_renumbered_as_in_one_part(tmp_path, counted, container):
    assert_as_in_one_part(saved_lines(tmp_path, COUNTED[counted](order_lines()), container), LONG)


def test_a_moved_line_does_not_carry_its_row_number(tmp_path):
    path = saved_lines(tmp_path, COUNTED["rows"](order_lines()))
    _, *rows = read_csv(edited(path, LONG).read_bytes())
    assert [int(row[0]) for row in rows] == list(range(1, len(rows) + 1))
    assert [int(row[1]) for row in rows] == sorted(int(row[1]) for row in rows)


def test_baskets_that_are_only_numbered_have_no_keys_and_leave_no_gap(tmp_path):
    rows = [
        [900 + n, "|".join(items)] for n, items in enumerate(4 * random_baskets(random.Random(0), "packed"))
    ]
    path = saved(tmp_path, write_csv(["id", "items"], rows))
    options = {"layout": "basket", "transaction": ["id"], "item": "items", "item_separator": "|"}
    assert read(path, **options).keys() is None
    assert_as_in_one_part(path, options)


@pytest.mark.parametrize("container", ["csv", "parquet", "ragged"])
@pytest.mark.parametrize("edits", [{"moves": 0, "longest": True}, {"moves": 25}], ids=["narrower", "wider"])
def test_padding_fits_the_longest_basket_of_all_parts(tmp_path, container, edits):
    rng = random.Random(5)
    contents = [rng.sample("abcdefghijk", rng.choice([2, 3, 4, 4, 4])) for _ in range(150)]
    contents[70] = list("abcde") if "longest" in edits else contents[70]
    header, rows, options = as_table("basket", contents)
    if container == "ragged":
        container, rows = "csv", [list(filter(None, row)) for row in rows]
    path = saved(tmp_path, CONTAINERS[container][0](header, rows))
    assert_as_in_one_part(path, options, **edits)
    assert CONTAINERS[container][1]((tmp_path / "rewritten").read_bytes())[0] != header


def test_a_line_that_moves_joins_the_file_of_its_order(tmp_path):
    (folder := tmp_path / "days").mkdir()
    for half, lines in groupby(order_lines(), lambda line: line["day"] > 3):
        saved_lines(folder, shuffled(list(lines)), name=f"{half}.csv")
    with zipfile.ZipFile(edited(folder, LONG, moves=210)) as archive:
        for half in (False, True):
            _, *rows = read_csv(archive.read(f"{half}.csv"))
            assert {int(row[2]) > 3 for row in rows} == {half}
            before = {tuple(row[:2]) for row in read_csv((folder / f"{half}.csv").read_bytes())}
            moved = [at / len(rows) for at, row in enumerate(rows) if tuple(row[:2]) not in before]
            assert 0.3 < sum(0.25 < place < 0.75 for place in moved) / len(moved) < 0.7


def test_in_files_by_product_a_line_that_moves_stays_in_its_file_and_that_stays_sorted(tmp_path):
    (folder := tmp_path / "aisles").mkdir()
    for aisle in "0123":
        saved_lines(folder, [line for line in order_lines() if line["item"][1] == aisle], name=aisle)
    with zipfile.ZipFile(edited(folder, LONG, moves=90)) as archive:
        for aisle in "0123":
            _, *rows = read_csv(archive.read(aisle))
            assert {item[1] for _, item, *_ in rows} == {aisle}
            assert rows == sorted(rows, key=lambda row: row[0]) != read_csv((folder / aisle).read_bytes())[1:]


def test_row_groups_do_not_tell_where_rows_were_removed(tmp_path):
    path = saved_lines(tmp_path, order_lines(), "parquet")
    file = pq.ParquetFile(edited(path, LONG, drops=27))
    assert [file.metadata.row_group(at).num_rows for at in range(file.num_row_groups - 1)] in (
        [400],
        [400] * 2,
    )


def test_a_category_that_is_removed_everywhere_is_not_named(tmp_path):
    table = pa.Table.from_pylist(order_lines())
    names = pa.array([f"p{item:02}" for item in reversed(range(40))])
    items = pa.DictionaryArray.from_arrays(
        pa.compute.index_in(table["item"], names).chunk(0), names, ordered=True
    )
    pq.write_table(table.set_column(1, "item", items), path := tmp_path / "lines.parquet")

    data = (dataset := read(path, **LONG)).transactions
    without_p07 = Edits.of((row, data.ids["p07"]) for row in data.supporters([data.ids["p07"]]))
    for chunk in pq.read_table(rewritten(dataset, tmp_path, without_p07))["item"].chunks:
        assert chunk.dictionary.to_pylist() == [name for name in names.to_pylist() if name != "p07"]


@pytest.mark.parametrize("scope", ["file", "customer"])
def test_a_total_that_runs_across_parts_is_recomputed(tmp_path, scope):
    lines, sums = [], {}
    for line in order_lines():
        customer = f"c{line['order'] % 31}"
        account = customer if scope == "customer" else ""
        sums[account] = sums.get(account, 0) + line["qty"]
        lines.append({**line, "customer": customer, "balance": sums[account]})
    path = saved_lines(tmp_path, lines)
    _, *rows = read_csv(edited(path, LONG).read_bytes())
    sums = {}
    for *_, quantity, customer, balance in rows:
        account = customer if scope == "customer" else ""
        sums[account] = sums.get(account, 0) + int(quantity)
        assert int(balance) == sums[account]
