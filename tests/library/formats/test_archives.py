"""A zip archive that holds one file."""

import io
import zipfile

import pytest

from ruleveil.errors import LimitExceeded, UnreadableFile
from ruleveil.formats import append, read
from ruleveil.formats.first_rows import glimpse
from ruleveil.schemas.read_options import ReadOptions
from tests.library.formats.files import CONTAINERS, edits_of, saved, written

HEADER, LINES = ["order", "item"], [["R4", "tea"], ["R4", "jam"], ["R9", "tea"], ["R9", "oil"]]


def zipped(members, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.mark.parametrize("container", ["csv", "xlsx", "parquet", "jsonl"])
def test_the_one_file_is_read_and_written_back_into_a_zip(tmp_path, container):
    write, parse = CONTAINERS[container]
    name = f"may.{container}"
    beside = {"sales/": "", f"__MACOSX/sales/._{name}": "x", "sales/.DS_Store": "x"}
    data = read(saved(tmp_path, zipped(beside | {f"sales/{name}": write(HEADER, LINES)})))
    assert (data.summary.media_type, data.summary.extension) == ("application/zip", ".zip")
    assert glimpse(data.paths[0], ReadOptions()).first_rows == [HEADER, *LINES]
    with zipfile.ZipFile(io.BytesIO(written(data, edits_of(data, [(1, "oil")])))) as archive:
        assert [(each.filename, each.date_time[0]) for each in archive.infolist()] == [(name, 1980)]
        assert parse(archive.read(name)) == [HEADER, *LINES[:3]]
    append(data, saved(tmp_path, write(HEADER, [["R12", "fig"]]), "more"), tmp_path / "new")
    with zipfile.ZipFile(tmp_path / "new") as archive:
        assert parse(archive.read(name)) == [HEADER, *LINES, ["R12", "fig"]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zipped({"a.csv": "tea", "b.csv": "jam"}), "holds 'a.csv', 'b.csv', but it must hold one file"),
        (zipped({"sales/": ""}), "holds no file"),
        (zipped({"a.csv": "tea"}, zipfile.ZIP_BZIP2), "another method"),
        (zipped({"a.csv": "tea"}, zipfile.ZIP_STORED).replace(b"tea", b"jam"), "damaged"),
        (zipped({"a.zip": zipped({"a.csv": "tea"})}), "an archive to unpack first"),
    ],
    ids=["two files", "none", "bzip2", "damaged", "a zip in a zip"],
)
def test_any_other_archive_is_refused(tmp_path, content, cause):
    with pytest.raises(UnreadableFile, match=cause):
        read(saved(tmp_path, content))


def test_a_zip_bomb_is_refused(tmp_path):
    with pytest.raises(LimitExceeded, match="when decompressed"):
        read(saved(tmp_path, zipped({"a.csv": b"a\n" * (65 << 20)})))
