"""Edits that are made in parts show no more than they do in one part."""

import random
import zipfile
from itertools import groupby

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from ruleveil.edits import Edits
from ruleveil.errors import InvalidSpec
from ruleveil.formats import read, scan
from ruleveil.formats.cutting import batches, stitching
from tests.library.formats.files import (
    CONTAINERS,
    LAYOUTS,
    as_table,
    random_baskets,
    read_csv,
    saved,
    write_csv,
)
from tests.library.formats.in_parts import SameEdits, content, cut_up, stitched

LONG = {"layout": "long", "transaction": ["order"], "item": "item"}
BOTH = pytest.mark.parametrize("container", ["csv", "parquet"])


@pytest.fixture(autouse=True)
def several_windows(monkeypatch):
    monkeypatch.setattr(batches, "BATCH_ROWS", 400)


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


def assert_as_in_one_part(path, options, keep=None, **counts):
    edits = SameEdits(read(path, **options), **counts)
    output = content(stitched(scan(path, **options), path.parent, edits, keep))
    assert output == content(edits.in_one_part(path.with_name("whole"), keep))
    assert output != content(path)


@BOTH
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_is_edited_as_in_one_part(tmp_path, layout, container):
    rng = random.Random(layout)
    header, rows, options = as_table(layout, [row for _ in range(6) for row in random_baskets(rng, layout)])
    assert_as_in_one_part(saved(tmp_path, CONTAINERS[container][0](header, rows)), options)


def test_among_interleaved_orders_a_line_goes_where_it_would_in_one_part(tmp_path):
    rng = random.Random(3)
    path = saved_lines(tmp_path, sorted(order_lines(), key=lambda line: line["order"] + 9 * rng.random()))
    edits = SameEdits(read(path, **LONG), moves=30)
    output = content(stitched(scan(path, **LONG), tmp_path, edits))
    expected = content(edits.in_one_part(tmp_path / "whole"))
    assert sorted(output) == sorted(expected)
    # Two new lines that want the same place may take it in either order.
    assert sum(row != other for row, other in zip(output, expected, strict=True)) < 10


ORDERS = {
    "shuffled": shuffled,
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
def test_counters_are_renumbered_as_in_one_part(tmp_path, counted, container):
    assert_as_in_one_part(saved_lines(tmp_path, COUNTED[counted](order_lines()), container), LONG)


def test_a_moved_line_does_not_carry_its_row_number(tmp_path):
    path = saved_lines(tmp_path, COUNTED["rows"](order_lines()))
    _, *rows = read_csv(stitched(scan(path, **LONG), tmp_path, SameEdits(read(path, **LONG))).read_bytes())
    assert [int(row[0]) for row in rows] == list(range(1, len(rows) + 1))
    assert [int(row[1]) for row in rows] == sorted(int(row[1]) for row in rows)


def test_baskets_that_are_only_numbered_have_no_keys_and_leave_no_gap(tmp_path):
    rows = [
        [900 + n, "|".join(items)] for n, items in enumerate(4 * random_baskets(random.Random(0), "packed"))
    ]
    path = saved(tmp_path, write_csv(["id", "items"], rows))
    options = {"layout": "basket", "transaction": ["id"], "item": "items", "item_separator": "|"}
    assert [part.keys() for part in cut_up(scan(path, **options), tmp_path)[2]] == [None] * 3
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
    assert CONTAINERS[container][1]((tmp_path / "stitched").read_bytes())[0] != header


def test_a_line_that_moves_joins_the_file_of_its_order(tmp_path):
    (folder := tmp_path / "days").mkdir()
    for half, lines in groupby(order_lines(), lambda line: line["day"] > 3):
        saved_lines(folder, shuffled(list(lines)), name=f"{half}.csv")
    scanned = scan(folder, **LONG)
    edits = SameEdits(scanned.whole(), moves=70)
    with zipfile.ZipFile(stitched(scanned, tmp_path, edits)) as archive:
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
    scanned = scan(folder, **LONG)
    with zipfile.ZipFile(stitched(scanned, tmp_path, SameEdits(scanned.whole(), moves=30))) as archive:
        for aisle in "0123":
            _, *rows = read_csv(archive.read(aisle))
            assert {item[1] for _, item, *_ in rows} == {aisle}
            assert rows == sorted(rows, key=lambda row: row[0]) != read_csv((folder / aisle).read_bytes())[1:]


def test_row_groups_do_not_tell_where_rows_were_removed(tmp_path):
    path = saved_lines(tmp_path, order_lines(), "parquet")
    file = pq.ParquetFile(stitched(scan(path, **LONG), tmp_path, SameEdits(read(path, **LONG), drops=9)))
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

    def without_p07(part):
        data = part.transactions
        return Edits.of((row, data.ids["p07"]) for row in data.supporters([data.ids["p07"]]))

    for chunk in pq.read_table(stitched(scan(path, **LONG), tmp_path, without_p07))["item"].chunks:
        assert chunk.dictionary.to_pylist() == [name for name in names.to_pylist() if name != "p07"]


@pytest.mark.parametrize("scope", ["file", "customer"])
def test_a_total_that_runs_across_parts_cannot_be_kept(tmp_path, scope):
    lines, sums = [], {}
    for line in order_lines():
        customer = f"c{line['order'] % 31}"
        account = customer if scope == "customer" else ""
        sums[account] = sums.get(account, 0) + line["qty"]
        lines.append({**line, "customer": customer, "balance": sums[account]})
    path = saved_lines(tmp_path, lines)
    with pytest.raises(InvalidSpec, match="'balance' is a running total"):
        stitched(scan(path, **LONG), tmp_path)
    if scope == "customer":
        edits = SameEdits(read(path, **LONG))
        output = content(stitched(scan(path, **LONG), tmp_path, edits, together="customer"))
        assert output == content(edits.in_one_part(tmp_path / "whole"))


@BOTH
@pytest.mark.parametrize("fault", ["repeats a row", "loses a row"])
def test_a_stitched_file_that_differs_from_its_parts_is_an_error(tmp_path, monkeypatch, container, fault):
    ordered = stitching.Stitcher._ordered

    def faulty(*arguments):
        table = ordered(*arguments)
        return pa.concat_tables([table.slice(1), table.slice(1, int(fault == "repeats a row"))])

    monkeypatch.setattr(stitching.Stitcher, "_ordered", faulty)
    with pytest.raises(RuntimeError, match="does not read back"):
        stitched(scan(saved_lines(tmp_path, order_lines(), container), **LONG), tmp_path)


def test_a_part_that_changed_after_it_was_written_is_an_error(tmp_path):
    scanned = scan(saved_lines(tmp_path, order_lines()), **LONG)
    files, cut, (part,) = cut_up(scanned, tmp_path, 1)
    path, _ = cut.write(files, 0, part, Edits(), [], "written")
    path.write_text("order,item\n1,tea\n")
    with pytest.raises(RuntimeError, match="has changed"):
        scanned.stitch(cut, files, ["written"], tmp_path / "out")
