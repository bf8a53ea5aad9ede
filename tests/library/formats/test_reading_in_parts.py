"""A large input is parsed in parts, and nothing depends on where they end."""

import gc
import gzip
import random
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from ruleveil.edits import Edits
from ruleveil.errors import AmbiguousFile, UnreadableFile
from ruleveil.formats import limits, read, scan
from ruleveil.formats.containers import encodings, source
from tests.library.formats.files import LAYOUTS, random_file, saved, written
from tests.library.formats.in_parts import content, rewritten


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr(limits, "PART_CELLS", 60)
    monkeypatch.setattr(source, "BLOCK_BYTES", 400)


@pytest.mark.parametrize("container", ["csv", "tsv", "gzip", "parquet"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_parts_hold_the_transactions_and_are_written_as_the_input(tmp_path, layout, container):
    path, contents, options, _ = random_file(tmp_path, layout, container, 0)
    scanned = scan(path, **options)
    assert scanned.part_count > 1
    assert list(map(set, scanned.whole().transactions)) == list(map(set, contents))
    output = rewritten(scanned.whole(), tmp_path)
    if container == "parquet":
        assert pq.read_table(output).equals(pq.read_table(path))
    elif container == "gzip":
        assert gzip.decompress(output.read_bytes()) == gzip.decompress(path.read_bytes())
    else:
        assert output.read_bytes() == path.read_bytes()


LONG = {"layout": "long", "transaction": ["order"], "item": "item"}


def orders(count=80):
    rng = random.Random(0)
    names = ["tea", "jam", "rye", "oats", "milk", "salt", "figs"]
    return [(700 + 3 * n, rng.sample(names, rng.randint(2, 4))) for n in range(count)]


def lines(spell=lambda order, item, at: f"{order},{item},{at + 2}"):
    return "".join(
        f"{spell(order, item, at)}\n" for order, items in orders() for at, item in enumerate(items)
    )


def with_subtotals(word):
    rows = (
        "".join(f"{order},{item},2\n" for item in items) + f"{order} {word},,8\n" for order, items in orders()
    )
    return "".join(rows)


HEADER = "order,item,qty\n"
EXPORTS = {
    "title and footer": (f"Sales report\n\n{HEADER}{lines()}Total,,999\n(240 rows)\n\n", {}),
    "long footer": (HEADER + lines() + "checked,by,Ann\n" * 60, {"skip_footer": 60}),
    "quoted newlines": (HEADER + lines(lambda order, item, at: f'{order},"{item}\nTotal care",{at}'), {}),
    "joined exports": (HEADER + lines() + HEADER + lines().replace("\n7", "\n17"), {}),
    "late subtotals": (HEADER + lines() + with_subtotals("Total").replace("7", "17"), {}),
    "foreign subtotals": (HEADER + with_subtotals("Ergebnis") + "Alles,,640\n", {}),
    "spelled keys": (
        HEADER
        + lines(lambda order, item, at: [f"{order}", f'"{order}"', f" {order} "][at % 3] + f",{item},1"),
        {},
    ),
    "keys on first lines": (
        HEADER + lines(lambda order, item, at: f"{'' if at else order},{item},1"),
        LONG | {"blank_keys": "previous"},
    ),
    "lines without keys": (
        HEADER + lines(lambda order, item, at: f"{'' if at == 1 else order},{item},1"),
        LONG | {"blank_keys": "skip"},
    ),
    "no last line end": ((HEADER + lines()).replace("\n", "\r\n").rstrip(), {}),
    "old Mac line ends": ((HEADER + lines()).replace("\n", "\r"), {}),
    "byte order mark": ("\ufeff" + HEADER + lines(), {}),
    "trailing commas": ((HEADER + lines()).replace("\n", ",\n"), {}),
    "a late remark": ((HEADER + lines()).replace("\n", ",\n") + "5,tea,1,a remark\n", {}),
    "numbered baskets": ("".join(f"{n % 7} {7 + n % 5} {12 + n % 3} \n" for n in range(300)), {}),
    "baskets": ("".join(f"{','.join(items)}\n\n" for _, items in orders()), {}),
    "sorted table": (
        "age,town\n" + "".join(f"{n // 3},{'abc'[n % 3]}\n" for n in range(240)),
        {"layout": "table", "bin_edges": ["age=9,50"]},
    ),
}


@pytest.mark.parametrize("export", EXPORTS)
def test_an_export_is_read_and_written_as_in_one_part(tmp_path, monkeypatch, export):
    text, options = EXPORTS[export]
    scanned = scan(path := saved(tmp_path, text), **options)
    head, in_parts = scanned.head, scanned.whole()
    monkeypatch.setattr(limits, "PART_CELLS", 10**6)
    whole = read(path, **options)
    assert len(head.transactions) < len(whole.transactions)
    assert list(in_parts.transactions) == list(whole.transactions)
    assert in_parts.summary == whole.summary
    assert rewritten(in_parts, tmp_path).read_bytes() == written(whole, Edits())


def test_a_zip_comes_back_as_a_zip(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "upload", "w") as archive:
        archive.writestr("sales.csv", (HEADER + lines()).replace("tea", "thé").encode("cp1252"))
    with zipfile.ZipFile(rewritten(read(path), tmp_path)) as output, zipfile.ZipFile(path) as archive:
        assert output.read("sales.csv") == archive.read("sales.csv")


@pytest.mark.parametrize(("usual", "last"), [("\n", "\r\n"), ("\r\n", "\n"), ("\r\n", ""), ("\r", "\r")])
def test_each_row_keeps_its_own_line_end(tmp_path, usual, last):
    data = ((HEADER + lines()).replace("\n", usual) + f"5,tea,1{last}").encode()
    assert rewritten(read(saved(tmp_path, data)), tmp_path).read_bytes() == data


def test_the_ranges_of_a_sorted_table_fit_all_of_it(tmp_path):
    text = "age,town\n" + "".join(f"{n / 10},{'abc'[n % 3]}\n" for n in range(1000))
    (edges,) = read(saved(tmp_path, text), layout="table").summary.reading.bin_edges
    assert list(map(float, edges.removeprefix("age=").split(","))) == pytest.approx([25, 50, 75], abs=1)


def test_every_arrow_type_survives(tmp_path):
    rows = [(order, item) for order, items in orders() for item in items]
    count = len(rows)
    numbers = pa.array([n if n % 5 else None for n in range(count)])
    texts = numbers.cast(pa.string())
    columns = {
        "order": pa.array([f"{order:>{4 + at % 2}}" for at, (order, _) in enumerate(rows)], pa.string_view()),
        "item": pa.array([item for _, item in rows], pa.large_string()),
        "half": numbers.cast(pa.float16()),
        "wide": numbers.cast(pa.decimal256(60, 3)),
        "when": numbers.cast(pa.timestamp("ns", "Europe/Warsaw")),
        "lasting": numbers.cast(pa.duration("us")),
        "unsigned": pa.array([2**64 - 1 - n for n in range(count)], pa.uint64()),
        "bytes": pa.array([bytes([255, n % 256]) for n in range(count)], pa.binary(2)),
        "uuid": pa.array([bytes([n % 256] * 16) for n in range(count)], pa.uuid()),
        "nothing": pa.nulls(count),
        "flag": numbers.is_null(),
        "coded": texts.dictionary_encode(),
        "list": pa.array([[n] * (n % 3) if n % 7 else None for n in range(count)]),
        "pair": pa.array([[n, 1] for n in range(count)], pa.list_(pa.int16(), 2)),
        "record": pa.StructArray.from_arrays([numbers, texts], ["a", "b"]),
        "map": pa.array([[("k", n)] for n in range(count)], pa.map_(pa.string(), pa.int32())),
    }
    pq.write_table(pa.table(columns), path := tmp_path / "lines.parquet", row_group_size=100)
    scanned = scan(path, **LONG)
    assert list(map(set, scanned.whole().transactions)) == [set(items) for _, items in orders()]
    assert content(rewritten(scanned.whole(), tmp_path)) == content(path)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (HEADER + '1,"a\nb",1\n' + lines() + ",tea,1\n", LONG, "has nothing in 'order'"),
        (HEADER + lines() + "5,salt, coarse,1\n", {}, "has more than the 3 cells"),
        (
            lines() + "5,salt, coarse,1\n",
            {"transaction": ["1"], "item": "2", "header": False},
            "has more than the 3",
        ),
        ("tea,jam\n" + "1,0\n\n0,1\n" * 90 + "1,maybe\n", {"layout": "onehot"}, "has 'maybe' in the column"),
    ],
    ids=["blank key", "wide row", "wide row without header", "strange flag"],
)
def test_an_error_names_the_line_and_the_file(tmp_path, text, options, message):
    line = text.count("\n")
    with pytest.raises(UnreadableFile, match=f"^line {line} {message}"):
        read(saved(tmp_path, text), **options)
    (folder := tmp_path / "months").mkdir()
    saved(folder, "".join(text.splitlines(keepends=True)[:9]), "1.csv")
    saved(folder, text, "2.csv")
    with pytest.raises(UnreadableFile, match=f"^in '2.csv', line {line} {message}"):
        read(folder, **options)


def test_receipt_numbers_that_restart_after_the_head_are_a_question(tmp_path):
    days = (lines(lambda order, item, at, day=day: f"{order},{item},2026-03-0{day}") for day in (1, 2))
    scanned = scan(saved(tmp_path, "order,item,date\n" + "".join(days)))
    with pytest.raises(AmbiguousFile, match="the same 'order' comes with different values of 'date'"):
        scanned.whole()


def test_codes_that_are_spelled_otherwise_after_the_head_are_the_same_items(tmp_path):
    early, late = (
        lines(lambda order, item, at, end=end: f"{order},{100 + len(item) + 9 * at}{end},1")
        for end in ("", ".0")
    )
    labels = read(saved(tmp_path, HEADER + early)).transactions.labels
    assert read(saved(tmp_path, HEADER + early + late)).transactions.labels == labels


def test_a_part_may_be_without_a_transaction(tmp_path):
    text = HEADER + "".join(f"{order},postage,1\n" for order in range(3, 30)) + "1,tea,1\n2,jam,1\n"
    dataset = read(saved(tmp_path, text), **LONG, ignore_items=["postage"])
    assert list(dataset.transactions) == [("tea",), ("jam",)]
    assert rewritten(dataset, tmp_path).read_text() == text


def test_a_transaction_may_be_larger_than_a_part(tmp_path):
    text = HEADER + lines() + "".join(f"1,p{number},1\n" for number in range(900))
    assert len(list(read(saved(tmp_path, text), **LONG).transactions)[-1]) == 900


def test_the_environment_sets_the_size_of_a_part(tmp_path, monkeypatch):
    path = saved(tmp_path, HEADER + lines())
    monkeypatch.setenv("RULEVEIL_PART_CELLS", "1000000")
    assert (scanned := scan(path)).part_count == 1
    assert scanned.whole() is scanned.head
    monkeypatch.setenv("RULEVEIL_PART_CELLS", "500")
    assert scan(path).part_count == 3
    assert list(scan(path).whole().transactions) == list(scanned.head.transactions)


def test_a_table_is_read_like_a_file(tmp_path):
    table = pa.Table.from_pylist(
        [{"order": order, "item": item} for order, items in orders() for item in items]
    )
    scanned = scan(table)
    gc.collect()
    assert pq.read_table(rewritten(scanned.whole(), tmp_path)).equals(table)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "cp1251", "shift_jis"])
def test_an_accent_on_the_last_line_of_a_large_file_decides_the_encoding(tmp_path, monkeypatch, encoding):
    monkeypatch.setattr(encodings, "_MOST_EVIDENCE", 100)
    name = {"cp1251": "хлеб ржаной нарезанный", "shift_jis": "北海道のおいしい牛乳"}.get(
        encoding, "crème brûlée"
    )
    dataset = read(saved(tmp_path, f"{HEADER}{lines()}5,{name},1".encode(encoding)))
    assert name in dataset.transactions.labels
