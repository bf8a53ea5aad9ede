"""A table that has a log keeps its deleted rows in its files, so no way in may read those."""

import shutil

import pytest

import ruleveil
from ruleveil.errors import UnreadableFile
from tests.logged_tables import LAYOUTS, save_table

READING = {"transaction": ["order"], "item": "item"}


def linked(table, files):
    (links := table.parent.with_name("links")).mkdir()
    for number, file in enumerate(files):
        (links / str(number)).symlink_to(file)
    return links


WAYS = {
    "folder": lambda table, files: table,
    "folder above": lambda table, files: table.parent,
    "folder of data": lambda table, files: files[-1].parent,
    "list": lambda table, files: files,
    "one file": lambda table, files: files[-1],
    "links": linked,
    "zip": lambda table, files: shutil.make_archive(str(table), "zip", table),
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("kind", LAYOUTS)
def test_it_is_refused_by_name(tmp_path, kind, way):
    table = tmp_path / "lake" / "orders"
    source = WAYS[way](table, save_table(kind, table))
    with pytest.raises(UnreadableFile, match=f"a table of {kind},.* save the result as Parquet or CSV"):
        ruleveil.sanitize(source, output=tmp_path / "out.zip", sensitive=[{"products": "rye"}])


def test_one_of_its_files_is_not_read_either(tmp_path):
    with pytest.raises(UnreadableFile, match="Delta Lake"):
        ruleveil.read(save_table("Delta Lake", tmp_path)[0], **READING)


def test_files_that_only_lie_near_a_table_are_read(tmp_path):
    data = save_table("Delta Lake", tmp_path / "orders")[0]
    (tmp_path / "orders" / "export.csv").write_text("order,item\n1,tea\n1,jam\n")
    (tmp_path / "export" / "metadata").mkdir(parents=True)
    shutil.copy(data, tmp_path / "export" / "metadata")
    assert ruleveil.scan(tmp_path / "orders" / "export.csv", **READING).whole().transactions.n == 1
    assert ruleveil.scan(tmp_path / "export", **READING).whole().transactions.n == 2
