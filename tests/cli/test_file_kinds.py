import io
import json
import sys
from pathlib import Path

import openpyxl
import xlwt

from tests.support import EXAMPLE_A_TEXT


def test_an_old_workbook_is_not_written_under_its_old_extension(ruleveil):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Baskets")
    for row, line in enumerate([*EXAMPLE_A_TEXT.splitlines(), "secret"]):
        for column, item in enumerate(line.split()):
            sheet.write(row, column, item)
    sheet.row(row).hidden = True
    book.save("a.xls")
    note = "Hidden or filtered rows are left out of the reading and the copy: 10."
    reading = ["a.xls", "--layout", "basket", "--no-header"]
    assert note in ruleveil("inspect", *reading).out
    command = ["sanitize", *reading, "--spec", "spec.json", "--hider", "mdsrrc", "--report", "r.json", "-o"]
    assert "name it out.xlsx" in ruleveil(*command, "out.xls").err
    assert not Path("out.xls").exists()
    assert ruleveil(*command, "out.xlsx").out.count(note) == 1
    assert note in json.loads(Path("r.json").read_text())["notes"]
    assert openpyxl.load_workbook("out.xlsx").active.max_row == 9


def test_a_name_that_the_output_cannot_encode_is_escaped(ruleveil, monkeypatch):
    Path("b.csv").write_text("crème,tea\ntea\ncrème,jam,tea\n", "utf-8")
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(output := io.BytesIO(), "ascii"))
    assert ruleveil("inspect", "b.csv", "--layout", "basket", "--no-header").code == 0
    assert rb"cr\xe8me" in output.getvalue()
