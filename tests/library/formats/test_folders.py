"""Several files are one dataset, and come back as a zip of files with the same names."""

import gzip
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import ruleveil
from ruleveil.edits import Edits
from ruleveil.errors import UnreadableFile
from ruleveil.formats import read, scan
from tests.library.formats.files import saved
from tests.library.formats.in_parts import content, rewritten

HEADER = "order,item,qty\n"
MARCH = "".join(
    f"{order},{item},1\n" for order in range(10, 50, 2) for item in ("tea", "jam", f"no{order % 3}")
)
APRIL = "48,rye,2\n61,rye,1\n61,thé,1\n"


def folder_of(tmp_path, files):
    for name, data in files.items():
        (tmp_path / "sales" / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(data, pa.Table):
            pq.write_table(data, tmp_path / "sales" / name)
        else:
            saved(tmp_path / "sales", data, name)
    return tmp_path / "sales"


def unpacked(archive):
    with zipfile.ZipFile(archive) as opened:
        opened.extractall(folder := archive.with_name("unpacked"))
        assert {member.compress_type for member in opened.infolist()} == {zipfile.ZIP_STORED}
        return folder, opened.namelist()


def test_each_file_keeps_its_name_rows_and_packing(tmp_path):
    data = {"2026/03.csv": HEADER + MARCH, "2026/04.csv.gz": gzip.compress((HEADER + APRIL).encode())}
    data |= {"2026/05.csv": "\ufeff" + HEADER, "empty.csv": ""}
    folder = folder_of(tmp_path, data | {"_SUCCESS": "", ".03.csv.crc": b"\0\1", "_temporary/0/a": "x"})
    scanned = scan(folder)
    assert (scanned.is_several, scanned.extension, scanned.whole().transactions.n) == (True, ".zip", 21)
    assert ("jam", "no0", "rye", "tea") in list(scanned.whole().transactions)
    again, names = unpacked(rewritten(scanned.whole(), tmp_path))
    assert names == list(data)
    assert [content(again / name) for name in names] == [content(folder / name) for name in names]
    assert scan([folder / name for name in reversed(names)]).sha256 == scanned.sha256


def test_each_file_may_have_a_title_and_a_footer_of_its_own(tmp_path):
    folder = folder_of(
        tmp_path, {"a.csv": f"{HEADER}{MARCH}(60 rows)\n", "b.csv": f"Report\n{HEADER}{APRIL}"}
    )
    again, _ = unpacked(rewritten(read(folder, scan(folder).head.summary.reading), tmp_path))
    assert [(again / name).read_text() for name in ("a.csv", "b.csv")] == [HEADER + MARCH, HEADER + APRIL]


@pytest.mark.parametrize("container", ["text", "parquet"])
def test_a_release_in_which_a_file_lost_all_its_rows_can_be_read_again(tmp_path, container):
    files = {"a": HEADER + MARCH, "b": HEADER + "61,rye,1\n"}
    if container == "parquet":
        rows = {name: [line.split(",") for line in text.splitlines()] for name, text in files.items()}
        files = {
            name: pa.table(list(map(list, zip(*each[1:], strict=True))), each[0])
            for name, each in rows.items()
        }
    dataset = read(folder_of(tmp_path, files))
    without_rye = Edits.of([(20, dataset.transactions.ids["rye"])])
    again, names = unpacked(rewritten(dataset, tmp_path, without_rye, keep=[]))
    summary = scan(again).whole().summary
    assert (names, summary.transactions, summary.columns) == (["a", "b"], 20, ["order", "item"])


LINES = pa.table({"order": [1, 1, 2, 2], "item": ["tea", "jam", "tea", "rye"]})


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (
            {"a": HEADER + MARCH, "b": "order,qty,item\n1,1,tea\n"},
            "'b' has the columns 'order', 'qty', 'item', but 'a'",
        ),
        ({"a": LINES, "b": LINES.drop_columns("order")}, "'b' has the columns 'item: "),
        ({"a": LINES, "b": HEADER}, "'b' is text, but 'a' is parquet"),
        (
            {"a": (HEADER + MARCH.replace("tea", "crème")).encode("cp1252"), "b": HEADER + APRIL},
            "'b' is UTF-8, but",
        ),
        ({"a": '["tea", "jam"]\n', "b": '["tea"]\n'}, "jsonl is read only as one file"),
        ({"a": "tea,jam\ntea,rye,jam\nrye\n", "b": "tea;jam\n"}, "'b' has ';' between its cells"),
        ({"_SUCCESS": ""}, "holds no file of data"),
    ],
    ids=["header", "schema", "kind", "encoding", "container", "delimiter", "nothing"],
)
def test_the_odd_file_is_named(tmp_path, files, message):
    with pytest.raises(UnreadableFile, match=message):
        scan(folder_of(tmp_path, files))


def test_a_linked_subfolder_is_read(tmp_path):
    folder = folder_of(tmp_path, {"03.csv": HEADER + MARCH})
    (tmp_path / "archive").mkdir()
    saved(tmp_path / "archive", HEADER + APRIL, "04.csv")
    (folder / "later").symlink_to(tmp_path / "archive")
    result = ruleveil.sanitize(
        folder, output=tmp_path / "out.zip", sensitive=[{"products": "no0"}], options={"effort": "fast"}
    )
    again, names = unpacked(result.output)
    assert names == ["03.csv", "later/04.csv"]
    assert "61,thé" in (again / "later/04.csv").read_text()


@pytest.mark.parametrize(
    ("target", "message"),
    [
        (".", "read twice"),
        ("..", "read twice"),
        ("2026", "read twice"),
        ("2026/03.csv", "read twice"),
        ("unmounted", "cannot read .*latest.: No such file"),
        ("latest", "cannot read .*latest.: Too many levels"),
    ],
)
def test_a_link_that_doubles_rows_or_leads_nowhere_is_refused(tmp_path, target, message):
    folder = folder_of(tmp_path, {"2026/03.csv": HEADER + MARCH})
    (folder / "latest").symlink_to(target)
    with pytest.raises(UnreadableFile, match=message):
        scan(folder)
