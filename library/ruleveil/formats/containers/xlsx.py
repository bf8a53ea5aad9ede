"""Excel workbooks. A cell is spelled as a letter for its type, then its text."""

import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from datetime import date, datetime, time, timedelta
from functools import partial
from io import BufferedIOBase, BytesIO
from typing import Any

import numpy as np
import xlsxwriter
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum
from xlsxwriter.utility import xl_cell_to_rowcol

from ruleveil.errors import AmbiguousFile, UnreadableFile
from ruleveil.formats import limits
from ruleveil.formats.containers.base import Container
from ruleveil.formats.containers.source import BLOCK_BYTES
from ruleveil.formats.grid import Grid
from ruleveil.formats.texts import Texts

_TEXT, _NUMBER, _BOOLEAN = "snb"
_MOMENTS: dict[str, tuple[Callable[[str], object], str]] = {
    "m": (datetime.fromisoformat, "yyyy-mm-dd hh:mm:ss"),
    "d": (date.fromisoformat, "yyyy-mm-dd"),
    "t": (time.fromisoformat, "hh:mm:ss"),
    "p": (lambda seconds: timedelta(seconds=float(seconds)), "[h]:mm:ss"),
}
_SHEET_ROWS = limits.Limit(1 << 20, "rows")
_SHEET_COLUMNS = limits.Limit(1 << 14, "columns")
_SHEET_CELLS = limits.Limit(30_000_000, "cells between its corners")


class Workbook(Container):
    media_type = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
    extension = ".xlsx"

    def read(self) -> Grid:
        data = BytesIO(b"".join(self.source.blocks()))
        try:
            _check_size(data, self.source.size)
            data.seek(0)
            sheet = self._sheet(CalamineWorkbook.from_filelike(data))
        except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError):
            raise UnreadableFile("the file is a damaged workbook, or a zip archive to unpack first") from None
        self._name = sheet.name
        rows = (map(_spelling, row) for row in sheet.iter_rows())
        return Grid.of(enumerate(rows, 1), lambda spellings: spellings.sliced(1))

    def _sheet(self, book: CalamineWorkbook) -> CalamineSheet:
        load = partial(book.get_sheet_by_name, load_merged_cells=False)
        tabs = [tab for tab in book.sheets_metadata if tab.typ == SheetTypeEnum.WorkSheet]
        if self.options.sheet is None:
            sheets = _with_data([load(tab.name) for tab in tabs if tab.visible == SheetVisibleEnum.Visible])
        else:
            sheets = [load(tab.name) for tab in tabs if tab.name == self.options.sheet]
        if len(sheets) != 1:
            listed = ", ".join(repr(tab.name) for tab in tabs)
            raise AmbiguousFile(f"the workbook has the sheets {listed}; set `sheet` to the one with the data")
        if sheets[0].start is None:
            raise UnreadableFile(f"the sheet {sheets[0].name!r} is empty")
        if len(tabs) > 1:
            self._choose(sheet=sheets[0].name)
        return sheets[0]

    def spell(self, values: Texts, peers: Texts) -> Texts:
        if peers.starts_with(_BOOLEAN).any() and values.matches("TRUE|FALSE").all():
            return values.wrapped(_BOOLEAN)
        # Among texts, `1.50` may be a name, which a number would not keep.
        shape = r"(0|[1-9]\d{0,14})" + (
            r"(\.\d{0,8}[1-9])?" if peers.matches(f"{_TEXT}.+").any() else r"(\.\d+)?"
        )
        numeric = np.flatnonzero(values.matches(f"-?{shape}") & peers.starts_with(_NUMBER).any())
        return values.wrapped(_TEXT).put(numeric, values.take(numeric).wrapped(_NUMBER))

    def write(self, grid: Grid, columns: Sequence[int], file: BufferedIOBase) -> None:
        _SHEET_ROWS.check(len(grid), "the new sheet")
        _SHEET_COLUMNS.check(grid.width, "the new sheet")
        data = BytesIO()
        with xlsxwriter.Workbook(data, {"in_memory": True, "use_zip64": True}) as book:
            book.set_properties({"created": datetime(2000, 1, 1)})
            sheet = book.add_worksheet(re.sub(r"[\[\]:*?/\\]", " ", self._name)[:31].strip("'"))
            formats = {kind: book.add_format({"num_format": shown}) for kind, (_, shown) in _MOMENTS.items()}
            for row, spellings in enumerate(row for block in grid.blocks() for row in block.spellings()):
                for column, spelling in enumerate(spellings):
                    if spelling[1:]:
                        _write_cell(sheet, (row, column), spelling, formats)
        file.write(data.getbuffer())


def _with_data(sheets: list[CalamineSheet]) -> list[CalamineSheet]:
    """The longest sheet, and any other that is more than a few lines of notes."""
    longest = sorted(sheets, key=lambda sheet: -sheet.height)
    return longest[:1] + [sheet for sheet in longest[1:] if sheet.width > 1 or sheet.height > 20]


def _check_size(data: BytesIO, packed: int) -> None:
    """The reader takes memory for every cell up to the farthest, and for each use of a shared string."""
    with zipfile.ZipFile(data) as archive:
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


def _spelling(value: object) -> str:
    match value:
        case str():
            return value and _TEXT + value
        case bool():
            return _BOOLEAN + str(value).upper()
        case int() | float():
            return _NUMBER + f"{value:.16g}"
        case timedelta():
            return f"p{value.total_seconds()}"
        case datetime():
            return f"m{value}"
    return f"d{value}" if isinstance(value, date) else f"t{value}"


def _write_cell(sheet: Any, place: tuple[int, int], spelling: str, formats: dict[str, Any]) -> None:
    kind, text = spelling[0], spelling[1:]
    if kind == _NUMBER:
        sheet.write_number(*place, float(text))
    elif kind == _BOOLEAN:
        sheet.write_boolean(*place, text == "TRUE")
    elif kind in _MOMENTS:
        sheet.write_datetime(*place, _MOMENTS[kind][0](text), formats[kind])
    elif text.startswith("<r>"):  # `write_string` would pass this through as markup
        sheet.write_rich_string(*place, "<", "r", text[2:])
    else:
        sheet.write_string(*place, text)
