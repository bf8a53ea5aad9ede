"""What is particular to each kind of file, and files that cannot be read."""

import csv
import gzip
import io
import lzma
import random
import zipfile
from datetime import UTC, date, datetime
from decimal import Decimal

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from openpyxl.comments import Comment

from ruleveil.edits import Edits
from ruleveil.errors import AmbiguousFile, InvalidSpec, LimitExceeded, UnreadableFile
from ruleveil.formats import append, limits, read
from ruleveil.formats.containers.source import BLOCK_BYTES
from ruleveil.formats.containers.splitting import split, unquote
from tests.library.formats.files import (
    CONTAINERS,
    baskets,
    edited,
    edits_of,
    random_file,
    read_xlsx,
    saved,
    write_xlsx,
)

POLISH = "żurek;chleb\r\n"


@pytest.mark.parametrize("seed", range(20))
def test_splitting_agrees_with_the_csv_module_wherever_blocks_end(seed):
    rng, text = random.Random(seed), io.StringIO()
    rows = [
        ["".join(rng.choices('ab,"\n ż', k=rng.randint(0, 5))) for _ in range(rng.randint(2, 4))]
        for _ in range(20)
    ]
    quoting, ending = rng.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]), rng.choice(["\n", "\r\n"])
    csv.writer(text, quoting=quoting, lineterminator=ending).writerows(rows)
    whole, size = text.getvalue().removesuffix(ending), rng.randint(1, 50)
    parts = list(split((whole[at : at + size] for at in range(0, len(whole), size)), ","))
    assert [cell for part in parts for cell in unquote(part.cells())] == [
        cell.strip() for row in rows for cell in row
    ]
    assert [length for part in parts for length in part.lengths] == list(map(len, rows))


@pytest.mark.parametrize(
    ("encoding", "mark", "options"),
    [
        ("utf-8", "", {}),
        ("utf-8", "\ufeff", {}),
        ("utf-8", "\ufeff", {"encoding": "utf-8"}),
        ("utf-16-le", "\ufeff", {}),
        ("utf-16-be", "\ufeff", {}),
        ("cp1250", "", {"encoding": "cp1250"}),
    ],
)
def test_the_output_keeps_the_encoding(tmp_path, encoding, mark, options):
    data = read(saved(tmp_path, (mark + POLISH).encode(encoding)), **options)
    assert baskets(data) == [{"żurek", "chleb"}]
    data.write(edits_of(data, [(0, "chleb")]), tmp_path / "out")
    assert (tmp_path / "out").read_bytes() == f"{mark}żurek\r\n".encode(encoding)


@pytest.mark.slow
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late(tmp_path, encoding):
    text = ("a long and plain name,jam\n" * 100_000) + "crème brûlée,café au lait\n"
    assert baskets(read(saved(tmp_path, text.encode(encoding))))[-1] == {"crème brûlée", "café au lait"}


@pytest.mark.parametrize("size", [10_000, 1_000_000])
@pytest.mark.parametrize(
    ("encoding", "plain", "name"),
    [("cp1252", "whole milk,rye bread", "Crème"), ("cp1250", "mleko,chleb razowy", "masło")],
)
def test_a_code_page_is_told_from_few_accents(tmp_path, encoding, plain, name, size):
    text = (f"{plain}\n" * 50 + f"{name},sok\n") * (size // 1000)
    assert baskets(read(saved(tmp_path, text.encode(encoding))))[-1] == {name, "sok"}


@pytest.mark.slow
def test_the_first_accent_may_straddle_two_blocks(tmp_path):
    text = ("plain tea,jam\n" * 200_000)[: BLOCK_BYTES - 1] + "ème\n"
    assert text.split()[-1].rpartition(",")[2] in "".join(baskets(read(saved(tmp_path, text)))[-1])


@pytest.mark.parametrize(
    ("container", "place"),
    [
        ("csv", "line 3"),
        ("jsonl", "line 2 .* column 2"),
        ("parquet", "row 2 .* column 2"),
        ("arff", "line 6"),
    ],
)
def test_a_nul_is_refused_with_its_place(tmp_path, container, place):
    write = CONTAINERS[container][0]
    bad = saved(tmp_path, write(["order", "item"], [[4, "tea"], [4, "j\0am"]]), "bad")
    with pytest.raises(UnreadableFile, match=f"(?=.*NUL){place}"):
        read(bad)
    parent = read(saved(tmp_path, write(["order", "item"], [[3, "tea"], [3, "jam"]])))
    with pytest.raises(UnreadableFile, match="NUL"):
        append(parent, bad, tmp_path / "new")


def test_the_container_is_told_from_the_bytes(tmp_path):
    data = read(saved(tmp_path, gzip.compress(b"tea,jam\noil\n"), "sales.xlsx"))
    assert (data.summary.media_type, data.summary.extension) == ("application/gzip", ".csv.gz")
    data.write(Edits(), tmp_path / "out")
    assert (tmp_path / "out").read_bytes()[3:8] == bytes(5)  # neither a name nor a time


def workbook(*notes):
    book, data = openpyxl.Workbook(), io.BytesIO()
    sheet = book.active
    sheet.title, sheet["B1"] = "Lines", "Sales in May"
    rows = [["order", "item", "date", "paid"], [5, "007", date(2020, 5, 1), 0.1], [5, 7, None, True]]
    rows += [[8, "<r><t>x</t></r>", datetime(2020, 5, 2, 9, 30), "=1+1"], [8, "secret"]]
    for row in rows:
        sheet.append([None, *row])
    sheet["E5"].data_type, sheet["C3"].comment = "s", Comment("secret", "ann")
    book.create_sheet("Notes").append(["secret", *notes])
    book.save(data)
    return data.getvalue()


def test_a_workbook_is_written_afresh_with_its_types(tmp_path):
    assert read(saved(tmp_path, workbook())).summary.reading.sheet == "Lines"
    path = saved(tmp_path, workbook("a second column"))
    with pytest.raises(AmbiguousFile, match="'Lines', 'Notes'; set `sheet`"):
        read(path)
    data = read(path, sheet="Lines")
    assert baskets(data) == [{"007", "7"}, {"<r><t>x</t></r>", "secret"}]
    reading = data.write(edits_of(data, [(1, "secret")]), tmp_path / "out", ["date", "paid"]).reading
    assert read_xlsx((tmp_path / "out").read_bytes()) == [
        ["order", "item", "date", "paid"],
        [5, "007", datetime(2020, 5, 1), 0.1],
        [5, 7, None, True],
        [8, "<r><t>x</t></r>", datetime(2020, 5, 2, 9, 30), "=1+1"],
    ]
    assert read(tmp_path / "out", reading).transactions.n == 2
    with zipfile.ZipFile(tmp_path / "out") as archive:
        content = b"".join(map(archive.read, archive.namelist()))
    assert b"secret" not in content
    assert str(date.today()).encode() not in content


def test_parquet_keeps_its_types_and_drops_its_metadata(tmp_path):
    columns = {
        "id": pa.array([1, 2], pa.int16()),
        "items": pa.array([[4], [4, 5]]),
        "time": pa.array([None, datetime(2020, 5, 2, 9, 30, tzinfo=UTC)]),
        "price": pa.array([Decimal("1.50"), Decimal("0.10")]),
        "weight": pa.array([0.3, 0.1 + 0.2]),
        "shop": pa.array(["secret", "north"]).dictionary_encode(),
    }
    pq.write_table(pa.table(columns, metadata={"rows": "secret"}), tmp_path / "in")
    data = read(tmp_path / "in")
    assert baskets(data) == [{"4"}, {"4", "5"}]
    data.write(edits_of(data, [(0, "4"), (1, "4")]), tmp_path / "out", data.summary.other_columns)
    output = pq.read_table(tmp_path / "out")
    assert output.to_pylist() == [pa.table(columns).to_pylist()[1] | {"id": 1, "items": [5]}]
    assert output.schema.types == pq.read_schema(tmp_path / "in").types
    assert b"secret" not in (tmp_path / "out").read_bytes()


def test_arff_keeps_its_declarations_and_drops_its_comments(tmp_path):
    head = "@relation r\n@attribute 'rye bread' {f, t}\n@attribute tea {f, t}\n@data\n"
    assert edited(tmp_path, f"% 2 with tea\n{head}t,t % both\nf,t\n", [(0, "tea")]) == f"{head}t,f\nf,t\n"
    assert (
        edited(tmp_path, head + "{0 t, 1 t}\n{1 t}\n", [(0, "tea")], [(1, "rye bread")])
        == head + "{0 t}\n{0 t, 1 t}\n"
    )


def test_arff_rows_keep_their_tabs_and_stay_dense_or_sparse(tmp_path):
    head = "@relation\tr\n@attribute\t'rye bread'\t{f, t}\n@attribute tea {f, t}\n@data\n"
    output = edited(tmp_path, head + "t\tt\n{0 t,1 t}\nf\t't'\n", [(0, "tea"), (1, "tea")])
    assert output == head + "t\tf\n{0 t}\nf\t't'\n"


def far_corner():
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD1048576"] = "tea"
    book.save(data)
    return data.getvalue()


BROKEN = {
    "empty": (b"", "empty"),
    "blank": (b" \n,,\n", "empty"),
    "only a header": (b"order,item\n", "no row of data"),
    "only zeros": (b"tea,jam\n0,0\n", "no transaction"),
    "binary": (random.Random(0).randbytes(2000), "binary"),
    "a picture": (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(50), "is a picture"),
    "a photo": (b"\xff\xd8\xff\xe0\0\x10JFIF" + bytes(50), "is a picture"),
    "a PDF of plain text": (b"%PDF-1.4\n1 0 obj\n<< /Type /Catalog >>\nendobj\n", "is a PDF document"),
    "xz": (lzma.compress(b"tea,jam\n"), "compressed by another method"),
    "an old workbook": (b"\xd0\xcf\x11\xe0" + bytes(50), "damaged or has a password"),
    "a cut workbook": (write_xlsx(["a"], [])[:-40], "damaged"),
    "cut gzip": (gzip.compress(b"tea,jam\n" * 99)[:-9], "cut short"),
    "cut Parquet": (b"PAR1\x15" + bytes(50), "damaged"),
    "an open quote": (b'tea\n"jam,oil\nrye\n', "line 2 opens a quote"),
    "a quote closed by another": (b'tea\n"jam,oil\n"rye, dark",fig\n', "line 2 opens a quote"),
    "a comma in a name": (b"order,item,qty\n1,tea,1\n1,salt, coarse,2\n", "line 3 has more than the 3 cells"),
    "HTML": (b"<!DOCTYPE html>\n<html><table><tr><td>tea</td></tr>", "is HTML; save it as xlsx or CSV"),
    "XML": (b'<?xml version="1.0"?>\n<Workbook>', "is XML"),
    "uncertain SPMF": (b"# items\n1(0.5) 2(0.4)\n2(1.0)\n", "SPMF's uncertain format"),
    "SPMF sequences": (b"@ITEM=1=tea\n1 -1 2 3 -1 -2\n", "SPMF's sequence format"),
    "a NUL in a list": (b'[{"items": ["tea"]}, {"items": ["j\\u0000am"]}]', "record 2 has a NUL"),
    "a NUL in a workbook": (write_xlsx(["order", "item"], [[4, "j_x0000_am"]]), "row 2 has a NUL"),
    "bad JSON": (b'{"id": 1, "item": "tea"}\n{"id": 1,\n', "line 2 is not one JSON object"),
    "a short ARFF row": (
        b"@relation r\n@attribute a {t}\n@attribute b {t}\n@data\nt\n",
        "line 5 has 1 values",
    ),
}


@pytest.mark.parametrize(("content", "cause"), BROKEN.values(), ids=BROKEN)
def test_a_broken_file_is_refused_with_its_cause(tmp_path, content, cause):
    with pytest.raises(UnreadableFile, match=cause):
        read(saved(tmp_path, content))


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"encoding": "utf-8"}, UnreadableFile, "line 2 is not utf-8 text; set `encoding`"),
        ({"encoding": "hex"}, InvalidSpec, "not a known text encoding"),
        (
            {"encoding": "cp1250", "transaction": ["order"], "item": "iten"},
            UnreadableFile,
            "did you mean 'item'",
        ),
        (
            {"encoding": "cp1250", "layout": "onehot"},
            UnreadableFile,
            "line 2 has 'żurek' in the column 'item'",
        ),
        ({"delimiter": '"'}, InvalidSpec, "delimiter"),
        ({"sheets": "one"}, InvalidSpec, "sheets: unknown field"),
    ],
)
def test_a_wrong_option_is_named(tmp_path, options, error, cause):
    with pytest.raises(error, match=cause):
        read(saved(tmp_path, "order,item\n1,żurek\n".encode("cp1250")), **options)


@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.parametrize("limit", ["size", "COLUMNS", "ITEMS"])
def test_limits_hold_in_every_container(tmp_path, monkeypatch, container, limit):
    path = random_file(tmp_path, "onehot", container, 0)[0]
    for name in ("CELLS", "ALL_CELLS") if limit == "size" else (limit,):
        monkeypatch.setattr(getattr(limits, name), "most", 5)
    with pytest.raises(LimitExceeded, match="more than 5 "):
        read(path)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"tea\n" + b"x" * (5 << 20), "line 2 has more than"),
        (lambda: gzip.compress(b"a\n" * (1 << 20)) * 80, "when decompressed"),
        (far_corner, "cells between its corners"),
    ],
)
def test_a_small_file_cannot_claim_much_memory(tmp_path, make, cause):
    with pytest.raises(LimitExceeded, match=cause):
        read(saved(tmp_path, make()))


@pytest.mark.slow
@pytest.mark.parametrize("container", ["xlsx", "parquet", "parquet of lists"])
def test_a_small_file_that_repeats_a_long_text_is_refused_before_it_is_spelled_out(
    tmp_path, monkeypatch, container
):
    monkeypatch.setattr(limits.ALL_TEXT, "most", limits.TEXT.most)
    path, text, repeats = tmp_path / "repeats", "x" * 30_000, 80_000
    if container == "xlsx":
        with xlsxwriter.Workbook(path) as book:
            book.add_worksheet().write_column(0, 0, [text] * repeats)
    else:
        column = pa.DictionaryArray.from_arrays([0] * repeats, [text])
        if container == "parquet of lists":
            column = pa.ListArray.from_arrays(range(repeats + 1), column)
        pq.write_table(pa.table({"item": column}), path, store_schema=False)
    with pytest.raises(LimitExceeded, match="repeats are spelled out"):
        read(path)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_spmf_names_its_items_with_any_line_end(tmp_path, end):
    text = end.join(["@ITEM=1=tea", "@ITEM=2=jam", "1 2", "1", ""])
    assert baskets(read(saved(tmp_path, text))) == [{"tea", "jam"}, {"tea"}]
