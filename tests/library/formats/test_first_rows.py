import gzip

import pytest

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
    assert first_rows.quick_first_rows(tmp_path / "upload", ReadOptions(delimiter=",")) in shown
