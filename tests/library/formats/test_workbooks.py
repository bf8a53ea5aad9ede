"""A workbook is read as Excel shows it."""

import io
import zipfile
from datetime import datetime

import openpyxl
import pytest
import xlsxwriter
import xlwt

from ruleveil.edits import Edits
from ruleveil.errors import UnreadableFile
from ruleveil.formats import append, read
from tests.library.formats.files import baskets, edits_of, moves_of, read_xlsx, saved, write_xlsx, written

HEADER = ["order", "cost", "item"]
LINES = [[11, 0.5, "tea"], [11, 0.7, "jam"], [11, 0.9, "secret"], [14, 0.5, "tea"], [14, 0.2, "oil"]]
CODES = [[11, 0.5, 7], [11, 0.7, 123456], [14, 0.5, 7], [14, 0.2, 42]]
LONG = {"layout": "long", "transaction": ["order"], "item": "item"}


def as_xlsx(rows, *, hide=False, code_format="General"):
    """The table starts at B2."""
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row, cells in enumerate([HEADER, *rows], 2):
        for column, value in enumerate(cells, 2):
            book.active.cell(row, column, value)
        book.active.cell(row, 4).number_format = code_format
    book.active.row_dimensions[5].hidden = book.active.column_dimensions["C"].hidden = hide
    book.save(data)
    return data.getvalue()


def as_xls(rows, *, hide=False, code_format="General"):
    book, data = xlwt.Workbook(), io.BytesIO()
    sheet, style = book.add_sheet("Lines"), xlwt.easyxf(num_format_str=code_format)
    for row, cells in enumerate([HEADER, *rows], 1):
        for column, value in enumerate(cells, 1):
            sheet.write(row, column, value, style if column == 3 else xlwt.Style.default_style)
    sheet.row(4).hidden = sheet.col(2).hidden = hide
    book.save(data)
    return data.getvalue()


def as_ods(rows, *, hide=False):
    def cell(value):
        kind = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
        return f"<table:table-cell office:value-type={kind}><text:p>{value}</text:p></table:table-cell>"

    def row(cells, hidden):
        shown = "filter" if hidden else "visible"
        held = "".join(map(cell, cells))
        return f'<table:table-row table:visibility="{shown}"><table:table-cell/>{held}</table:table-row>'

    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    content = (
        f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="Lines">'
        '<table:table-column table:number-columns-repeated="2"/>'
        f'<table:table-column table:visibility="{"collapse" if hide else "visible"}"/><table:table-column/>'
        + "".join(row(cells, hide and number == 5) for number, cells in enumerate([[], HEADER, *rows], 1))
        + "</table:table></office:spreadsheet></office:body></office:document-content>"
    )
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", content)
    return data.getvalue()


either_format = pytest.mark.parametrize("make", [as_xlsx, as_xls])


@pytest.mark.parametrize("make", [as_xlsx, as_xls, as_ods])
def test_hidden_rows_and_columns_are_left_out_and_named(tmp_path, make):
    data = read(saved(tmp_path, make(LINES, hide=True)), **LONG)
    assert data.summary.notes[-2:] == [
        "Hidden columns are left out of the reading and the copy: C.",
        "Hidden or filtered rows are left out of the reading and the copy: 5.",
    ]
    rows = read_xlsx(written(data, Edits()))
    assert rows == [["order", "item"], [11, "tea"], [11, "jam"], [14, "tea"], [14, "oil"]]
    assert baskets(read(data.paths[0], data.summary.reading)) == baskets(data)


@either_format
@pytest.mark.parametrize(
    ("code_format", "shown"),
    [("00000", {"00007", "123456"}), ('"No "00\\-00', {"No 00-07", "No 1234-56"}), ("0.00", {"7", "123456"})],
)
def test_a_code_is_read_and_written_as_it_is_shown(tmp_path, make, code_format, shown):
    data = read(saved(tmp_path, make(CODES, code_format=code_format)), **LONG)
    assert baskets(data)[0] == shown
    output = written(data, moves_of(data, [(0, 1, max(shown), 0.9)]))
    cells = openpyxl.load_workbook(io.BytesIO(output)).active["C"][1:]
    assert sorted(cell.value for cell in cells) == [7, 7, 42, 123456]
    assert {cell.number_format for cell in cells} == {"General" if "7" in shown else code_format}


def test_a_reading_from_before_as_shown_gives_the_transactions_that_it_gave(tmp_path):
    path = saved(tmp_path, as_xlsx([*CODES, [14, 0.1, "#N/A"]], hide=True, code_format="00000"))
    stored = LONG | {"container": "xlsx", "header": True, "other_columns": ["cost"], "recognise": False}
    for data in (read(path, **stored), read(path, **LONG, as_shown=False)):
        assert baskets(data) == baskets(read(path, data.summary.reading)) == [{"7", "123456"}, {"7", "42"}]
        assert "Hidden columns are read, and not hidden in the copy: C." in data.summary.notes


@pytest.mark.parametrize(
    ("value", "cause"),
    [("=D3", "cell D8 has a formula that was never computed"), ("#N/A", "D8 shows .* #N/A")],
)
def test_a_cell_without_a_value_is_named(tmp_path, value, cause):
    with pytest.raises(UnreadableFile, match=cause):
        read(saved(tmp_path, as_xlsx([*LINES, [14, 0.1, value]])))
    hidden = read(saved(tmp_path, as_xlsx([*LINES, [14, value, "fig"]], hide=True)), **LONG)
    assert baskets(hidden)[1] == {"tea", "oil", "fig"}


def test_a_computed_formula_is_its_value(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "in") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["order", "item"])
        for row, item in enumerate(["tea", "jam"], 1):
            sheet.write_formula(row, 0, "=5+6", None, 11)
            sheet.write_formula(row, 1, f'="{item}"', None, item)
    assert baskets(read(tmp_path / "in", **LONG)) == [{"tea", "jam"}]


def test_the_zero_that_stands_for_an_uncomputed_formula_is_no_value(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "in") as book:
        sheet = book.add_worksheet()
        for row, cells in enumerate([["order", "item"], [11, "tea"], [11, '=LOWER("JAM")']]):
            sheet.write_row(row, 0, cells)
    with pytest.raises(UnreadableFile, match="cell B3 has a formula that was never computed"):
        read(tmp_path / "in", **LONG)


def test_xlsb_is_refused_by_name(tmp_path):
    with zipfile.ZipFile(tmp_path / "in", "w") as archive:
        archive.writestr("[Content_Types].xml", "<Types/>")
        archive.writestr("xl/workbook.bin", b"\x83\x01\x00")
    with pytest.raises(UnreadableFile, match="xlsb workbook is not read"):
        read(tmp_path / "in")


def test_xls_is_written_as_xlsx_and_takes_either_format_as_an_addition(tmp_path):
    data = read(saved(tmp_path, as_xls(LINES)), **LONG)
    assert data.summary.extension == ".xlsx"
    assert data.summary.media_type.endswith("spreadsheetml.sheet")
    assert read_xlsx(written(data, edits_of(data, [(0, "secret")]))) == [HEADER, *LINES[:2], *LINES[3:]]
    append(
        data,
        saved(tmp_path, write_xlsx(HEADER, [[15, datetime(2020, 5, 1), "fig"]]), "more"),
        tmp_path / "new",
    )
    assert read_xlsx((tmp_path / "new").read_bytes())[-2:] == [LINES[-1], [15, datetime(2020, 5, 1), "fig"]]


@pytest.mark.parametrize("mark", [",", ";"])
def test_unsplit_csv_lines_are_refused_but_baskets_in_one_column_are_not(tmp_path, mark):
    lines = [[f'{order}{mark}"{item}{mark * order}"'] for order, _, item in LINES]
    with pytest.raises(UnreadableFile, match="unsplit CSV lines"):
        read(saved(tmp_path, write_xlsx([f"order{mark}item"], lines)))
    cells = [[mark.join(items)] for items in (["tea", "jam"], ["tea"], ["oil", "jam", "tea"], ["oil", "jam"])]
    assert baskets(read(saved(tmp_path, write_xlsx(["items"], cells))))[0] == {"tea", "jam"}
