import gzip

import openpyxl
import pytest

import ruleveil
from ruleveil.formats import first_rows
from ruleveil.schemas.read_options import ReadOptions

TEXT = "order,item\n" + "".join(f"{number // 3},item{number}\n" for number in range(3000))
START = [line.split(",") for line in TEXT.splitlines()[:12]]


@pytest.mark.parametrize(
    ("content", "shown"),
    [
        (TEXT.encode(), [START]),
        (TEXT.encode("utf-16"), [START, None]),
        (gzip.compress(TEXT.encode(), mtime=0), [START, None]),
        (('order,item\n1,"' + "line\n" * 1000 + '"\n').encode(), [None]),
    ],
    ids=["plain", "utf-16", "gzip", "quoted"],
)
def test_cutting_a_large_file_short_gives_its_true_rows_or_none(tmp_path, monkeypatch, content, shown):
    monkeypatch.setattr(first_rows, "_SMALL_FILE", 1000)
    monkeypatch.setattr(first_rows, "_START", 500)
    (tmp_path / "upload").write_bytes(content)
    assert first_rows.quick_glimpse(tmp_path / "upload", ReadOptions(delimiter=",")).first_rows in shown


def test_a_file_that_was_read_whole_shows_its_title_and_every_column(tmp_path):
    header = [f"item{number}" for number in range(100)]
    rows = [header, *([str((row + column) % 2) for column in range(100)] for row in range(20))]
    book = openpyxl.Workbook()
    book.create_sheet("Notes")
    for row in [["Sales in March"], *rows]:
        book.active.append(row)
    book.save(tmp_path / "in.xlsx")
    seen = first_rows.glimpse_of(ruleveil.scan(tmp_path / "in.xlsx").container)
    assert (seen.first_rows[0][0], seen.first_rows[1:], seen.sheets) == (
        "Sales in March",
        rows[:11],
        ["Sheet", "Notes"],
    )
    assert first_rows.glimpse(tmp_path / "in.xlsx", ReadOptions(sheet="Nots")) == (None, ["Sheet", "Notes"])


def test_an_ignored_name_that_no_item_has_is_noted(tmp_path):
    (tmp_path / "in.csv").write_text("tea,POST\njam,tea\n")
    summary = ruleveil.read(
        tmp_path / "in.csv", layout="basket", header=False, ignore_items=["POST", "Tea"]
    ).summary
    assert summary.notes == ["'Tea' is to be ignored, but no item has that name (nearest: 'tea')."]
