"""Excel workbooks, written as .xlsx. A cell is spelled as a letter for its type, then its text."""

import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from datetime import date, datetime, time, timedelta
from functools import cache, partial
from io import BufferedIOBase, BytesIO
from typing import Any, Self
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError

import numpy as np
import xlsxwriter
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)
from xlsxwriter.utility import xl_cell_to_rowcol, xl_col_to_name, xl_rowcol_to_cell

from ruleveil.errors import AmbiguousFile, UnreadableFile
from ruleveil.formats import limits
from ruleveil.formats.containers.base import Container
from ruleveil.formats.containers.sheet_looks import Looks, Place, as_code, looks_of_xls, looks_of_zipped
from ruleveil.formats.containers.source import BLOCK_BYTES, OLE_START
from ruleveil.formats.grid import Grid
from ruleveil.formats.texts import Texts
from ruleveil.formats.treatments import CellKind, kind_of

_TEXT, _NUMBER, _BOOLEAN = "snb"
_CODE, _FORMAT_END = "z", "\x1f"  # a number padded with zeros has its format before its text
_BEFORE_TEXT = f"^(?:{_CODE}[^{_FORMAT_END}]*)?."
_MOMENTS: dict[str, tuple[Callable[[str], object], str]] = {
    "m": (datetime.fromisoformat, "yyyy-mm-dd hh:mm:ss"),
    "d": (date.fromisoformat, "yyyy-mm-dd"),
    "t": (time.fromisoformat, "hh:mm:ss"),
    "p": (lambda seconds: timedelta(seconds=float(seconds)), "[h]:mm:ss"),
}
_DATED = "[md].+"
_SHEET_ROWS = limits.Limit(1 << 20, "rows")
_SHEET_COLUMNS = limits.Limit(1 << 14, "columns")
_SHEET_CELLS = limits.Limit(30_000_000, "cells between its corners")
_DAMAGE = (
    *(CalamineError, zipfile.BadZipFile, zlib.error, ParseError, ExpatError),
    *(RuntimeError, KeyError, StopIteration, ValueError),
)
_NAMED, _SAMPLE_ROWS = 10, 1000


class Workbook(Container):
    name = "xlsx"
    row_word = "row"
    media_type = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
    extension = ".xlsx"

    def read(self) -> Grid:
        as_shown = self.settle_as_shown()
        try:
            sheet, looks = self._open(self.source.whole(), as_shown=as_shown)
        except _DAMAGE:
            raise UnreadableFile("the file is a damaged workbook, or an archive to unpack first") from None
        self._name = sheet.name
        if as_shown and (uncomputed := next(filter(looks.shows, looks.uncomputed), None)):
            raise UnreadableFile(
                f"cell {xl_rowcol_to_cell(*uncomputed)} has a formula that was never computed; "
                "open the workbook in a spreadsheet program and save it"
            )
        if sheet.start is None:
            raise UnreadableFile(f"the sheet {sheet.name!r} is empty")
        self._note_hidden(sheet, looks, as_shown=as_shown)
        rows = _rows(sheet, looks if as_shown else Looks(), refuse_errors=as_shown)
        grid = self._checked(Grid.of(rows, lambda spellings: spellings.without(_BEFORE_TEXT)))
        if self.options.recognise and not self.options.item_separator:
            _refuse_unsplit_lines(grid)
        return grid

    def _open(self, data: bytes, *, as_shown: bool) -> tuple[CalamineSheet, Looks]:
        if data.startswith(OLE_START):
            self.notes.append("The workbook is in the old .xls format, and a copy of it is written as .xlsx.")
            looks_by_name = looks_of_xls(data)
            sheet = self._sheet(CalamineWorkbook.from_filelike(BytesIO(data)))
            return sheet, looks_by_name[sheet.name]
        with zipfile.ZipFile(BytesIO(data)) as archive:
            if as_shown and "xl/workbook.bin" in archive.namelist():
                raise UnreadableFile(
                    "an .xlsb workbook is not read, because its hidden rows and columns cannot be told from "
                    "the others; save it as .xlsx, or set `as_shown` to false to read and release them all"
                )
            _check_size(archive, self.source.size)
            sheet = self._sheet(CalamineWorkbook.from_filelike(BytesIO(data)))
            return sheet, looks_of_zipped(archive, sheet.name)

    def _note_hidden(self, sheet: CalamineSheet, looks: Looks, *, as_shown: bool) -> None:
        (top, left), (bottom, right) = sheet.start or (0, 0), sheet.end or (0, 0)
        rows = [str(row + 1) for row in sorted(looks.hidden_rows) if top <= row <= bottom]
        columns = [xl_col_to_name(at) for at in sorted(looks.hidden_columns) if left <= at <= right]
        fate = (
            "are left out of the reading and the copy" if as_shown else "are read, and not hidden in the copy"
        )
        for what, hidden in (("columns", columns), ("or filtered rows", rows)):
            if hidden:
                more = f" and {len(hidden) - _NAMED:,} more" if len(hidden) > _NAMED else ""
                self.notes.append(f"Hidden {what} {fate}: {', '.join(hidden[:_NAMED])}{more}.")

    def _sheet(self, book: CalamineWorkbook) -> CalamineSheet:
        load = partial(book.get_sheet_by_name, load_merged_cells=False)
        tabs = [tab for tab in book.sheets_metadata if tab.typ == SheetTypeEnum.WorkSheet]
        self.sheets = [tab.name for tab in tabs]
        if self.options.sheet is None:
            sheets = _with_data([load(tab.name) for tab in tabs if tab.visible == SheetVisibleEnum.Visible])
        else:
            sheets = [load(tab.name) for tab in tabs if tab.name == self.options.sheet]
        if len(sheets) != 1:
            listed = ", ".join(map(repr, self.sheets))
            raise AmbiguousFile(f"the workbook has the sheets {listed}; set `sheet` to the one with the data")
        if len(tabs) > 1:
            self._choose(sheet=sheets[0].name)
        return sheets[0]

    def spell(self, values: Texts, peers: Texts) -> Texts:
        if peers.starts_with(_BOOLEAN).any() and values.matches("TRUE|FALSE").all():
            return values.wrapped(_BOOLEAN)
        if codes := [peer[1:].partition(_FORMAT_END)[0] for peer in peers if peer.startswith(_CODE)]:
            return Texts.of(_code_or_text(value, codes[0]) for value in values)
        if peers.matches(_DATED).any() and kind_of(values) != "text":
            return Texts.of(("m" if " " in value else "d") + value for value in values)
        # Among texts, `1.50` may be a name, which a number would not keep.
        shape = r"(0|[1-9]\d{0,14})" + (
            r"(\.\d{0,8}[1-9])?" if peers.matches(f"{_TEXT}.+").any() else r"(\.\d+)?"
        )
        numeric = np.flatnonzero(values.matches(f"-?{shape}") & peers.starts_with(_NUMBER).any())
        return values.wrapped(_TEXT).put(numeric, values.take(numeric).wrapped(_NUMBER))

    def retyped(self, column: int, kind: CellKind | None, values: Texts, peers: Texts) -> tuple[Self, Texts]:
        """A moment at midnight is read back as a date."""
        return self, values.without(" 00:00:00$") if peers.matches(_DATED).any() else values

    def write(self, header: Grid, rows: Grid, columns: Sequence[int], file: BufferedIOBase) -> None:
        grid = Grid.stack([header, rows], rows.lexicon)
        _SHEET_ROWS.check(len(grid), "the new sheet")
        _SHEET_COLUMNS.check(grid.width, "the new sheet")
        data = BytesIO()
        with xlsxwriter.Workbook(data, {"in_memory": True, "use_zip64": True}) as book:
            book.set_properties({"created": datetime(2000, 1, 1)})
            sheet = book.add_worksheet(re.sub(r"[\[\]:*?/\\]", " ", self._name)[:31].strip("'"))
            style = cache(lambda shown: book.add_format({"num_format": shown}))
            for row, spellings in enumerate(row for block in grid.blocks() for row in block.spellings()):
                for column, spelling in enumerate(spellings):
                    if spelling[1:]:
                        _write_cell(sheet, (row, column), spelling, style)
        file.write(data.getbuffer())


def _with_data(sheets: list[CalamineSheet]) -> list[CalamineSheet]:
    """The longest sheet, and any other that is more than a few lines of notes."""
    longest = sorted(sheets, key=lambda sheet: -sheet.height)
    return longest[:1] + [sheet for sheet in longest[1:] if sheet.width > 1 or sheet.height > 20]


def _rows(sheet: CalamineSheet, looks: Looks, *, refuse_errors: bool) -> Iterator[tuple[int, list[str]]]:
    """The rows that are shown, with their numbers. The reader starts at row 1, and the first used column."""
    left = sheet.start[1] if sheet.start else 0
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=refuse_errors)
    for row, values in enumerate(rows):
        if row not in looks.hidden_rows:
            cells = (cell for cell in enumerate(values, left) if cell[0] not in looks.hidden_columns)
            yield row + 1, [_spelling(value, (row, column), looks) for column, value in cells]


def _refuse_unsplit_lines(grid: Grid) -> None:
    """Excel puts each line of a CSV file in one cell if it expects another delimiter."""
    rows = [list(filter(None, row)) for row in grid.part(0, _SAMPLE_ROWS).values() if any(row)]
    lines = [re.sub(r'"[^"]*"', "", row[0]) for row in rows if len(row) == 1]
    for mark in ",;\t|":
        # Baskets in one column differ in length, and the lines of a table do not.
        for marks, times in Counter(line.count(mark) for line in lines).most_common(1):
            if marks and times > max(2, 0.9 * len(rows)):
                raise UnreadableFile(
                    f"the sheet holds unsplit CSV lines, with {mark!r} between their cells; "
                    "read the CSV file itself, or split them with Text to Columns; "
                    "if each is a basket, set `item_separator`"
                )


def _check_size(archive: zipfile.ZipFile, packed: int) -> None:
    """The reader takes memory for every cell up to the farthest, and for each use of a shared string."""
    limits.unpacked(packed).check(sum(member.file_size for member in archive.infolist()))
    tables = (archive.read(name) for name in archive.namelist() if "sharedstrings" in name.lower())
    lengths = [len(text) for table in tables for text in re.split(rb"<(?:\w+:)?si\b", table)[1:]]
    text = 0
    for name in archive.namelist():
        rows = columns = 0
        for xml in _cell_blocks(archive, name):
            # Cells that are only formatted close their own tag, and take no memory.
            places = re.findall(rb"""\sr=["']([A-Z]{1,3})(\d{1,9})["'][^<>]*+(?<!/)>""", xml)
            for letters in {letters for letters, _ in places}:
                columns = max(columns, xl_cell_to_rowcol(f"{letters.decode()}1")[1] + 1)
            rows = max([rows, *(int(row) for _, row in places)])
            _SHEET_CELLS.check(rows * columns, "a sheet")
            uses = map(int, re.findall(rb"""\st=["']s["'][^<>]*+>\s*<[\w:]+>(\d{1,9})<""", xml))
            text += sum(lengths[index] for index in uses if index < len(lengths))
            limits.TEXT.check(text)


def _cell_blocks(archive: zipfile.ZipFile, name: str) -> Iterator[bytes]:
    """Blocks overlap, so that a cell which one of them cuts is whole in the next."""
    xml = b""
    with archive.open(name) as member:
        while block := member.read(BLOCK_BYTES):
            yield (xml := xml[-1000:] + block)


def _code_or_text(value: str, code_format: str) -> str:
    digits = re.sub(r"\D", "", value)
    fits = 0 < len(digits) < 16 and as_code(int(digits), code_format) == value
    return _CODE + code_format + _FORMAT_END + value if fits else _TEXT + value


def _spelling(value: object, place: Place, looks: Looks) -> str:
    match value:
        case str():
            return value and _TEXT + value
        case bool():
            return _BOOLEAN + str(value).upper()
        case int() | float():
            if (code_format := looks.code_formats.get(place)) and value >= 0 and value % 1 == 0:
                return _CODE + code_format + _FORMAT_END + as_code(int(value), code_format)
            return _NUMBER + f"{value:.16g}"
        case CellError():
            raise UnreadableFile(
                f"cell {xl_rowcol_to_cell(*place)} shows the error {value.value}; "
                "correct it, or hide its row or column"
            )
        case timedelta():
            return f"p{value.total_seconds()}"
        case datetime():
            return f"m{value}"
    return f"d{value}" if isinstance(value, date) else f"t{value}"


def _write_cell(sheet: Any, place: Place, spelling: str, style: Callable[[str], Any]) -> None:
    kind, text = spelling[0], spelling[1:]
    if kind == _NUMBER:
        sheet.write_number(*place, float(text))
    elif kind == _CODE:
        code_format, _, shown = text.partition(_FORMAT_END)
        sheet.write_number(*place, int(re.sub(r"\D", "", shown)), style(code_format))
    elif kind == _BOOLEAN:
        sheet.write_boolean(*place, text == "TRUE")
    elif kind in _MOMENTS:
        sheet.write_datetime(*place, _MOMENTS[kind][0](text), style(_MOMENTS[kind][1]))
    elif text.startswith("<r>"):  # `write_string` would pass this through as markup
        sheet.write_rich_string(*place, "<", "r", text[2:])
    else:
        sheet.write_string(*place, text)
