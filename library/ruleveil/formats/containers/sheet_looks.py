"""How a worksheet looks in Excel, which the reader of its values does not tell."""

import io
import posixpath
import re
import zipfile
from dataclasses import dataclass, field
from xml.etree import ElementTree
from xml.parsers import expat

import xlrd
from xlsxwriter.utility import xl_cell_to_rowcol

from ruleveil.errors import UnreadableFile
from ruleveil.formats import limits

Place = tuple[int, int]  # row and column, from 0
_CODE_FORMAT = re.compile(r'(?=.*0.*0)(0|[- ()]|\\\D|"[^"\d]*")+')
_LAST_ROW, _LAST_COLUMN = 1 << 20, 1 << 14
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


@dataclass
class Looks:
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    code_formats: dict[Place, str] = field(default_factory=dict)  # such as `00000`
    uncomputed: list[Place] = field(default_factory=list)  # formulas that were saved without a value

    def shows(self, place: Place) -> bool:
        return place[0] not in self.hidden_rows and place[1] not in self.hidden_columns


def as_code(number: int, code_format: str) -> str:
    """The number as the format shows it: its digits fill the zeros from the right."""
    pieces = [piece.strip('"').removeprefix("\\") for piece in re.findall(r'"[^"]*"|\\.|.', code_format)]
    zeros = [at for at, piece in enumerate(pieces) if piece == "0"]
    digits = str(number).zfill(len(zeros))
    extra = len(digits) - len(zeros) + 1
    for at, digit in zip(zeros, [digits[:extra], *digits[extra:]], strict=True):
        pieces[at] = digit
    return "".join(pieces)


def looks_of_xls(data: bytes) -> dict[str, Looks]:
    """For each sheet, by name."""
    try:
        book = xlrd.open_workbook(
            file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except Exception:  # xlrd meets damage with errors of any type
        raise UnreadableFile("the workbook is damaged or has a password; save it as plain .xlsx") from None
    texts = (cell for sheet in book for row in range(sheet.nrows) for cell in sheet.row_values(row))
    limits.TEXT.check(sum(len(text) for text in texts if isinstance(text, str)))
    shown = {key: entry.format_str or "" for key, entry in book.format_map.items()}
    formats = _code_formats([shown.get(style.format_key, "") for style in book.xf_list])
    return {
        sheet.name: Looks(
            {row for row, info in sheet.rowinfo_map.items() if info.hidden},
            {column for column, info in sheet.colinfo_map.items() if info.hidden},
            {
                (row, column): formats[style]
                for row in range(sheet.nrows if formats else 0)
                for column in range(sheet.row_len(row))
                if (style := sheet.cell_xf_index(row, column)) in formats
            },
        )
        for sheet in book
    }


def looks_of_zipped(archive: zipfile.ZipFile, sheet: str) -> Looks:
    """Of an .xlsx or .ods workbook. That of an .xlsb one is not known."""
    parts = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
    if "content.xml" in parts:
        return _looks_of_ods(archive.read(parts["content.xml"]), sheet)
    if "xl/workbook.xml" not in parts:
        return Looks()

    def find(part: str, path: str) -> list[dict[str, str]]:
        found = ElementTree.fromstring(archive.read(parts[part])).iterfind(path) if part in parts else []
        return [{key.rpartition("}")[2]: text for key, text in each.items()} for each in found]

    link = next(tab["id"] for tab in find("xl/workbook.xml", "*/{*}sheet") if tab["name"] == sheet)
    target = next(each["Target"] for each in find("xl/_rels/workbook.xml.rels", "*") if each["Id"] == link)
    shown = {each["numFmtId"]: each["formatCode"] for each in find("xl/styles.xml", "{*}numFmts/*")}
    styles = [shown.get(each.get("numFmtId", ""), "") for each in find("xl/styles.xml", "{*}cellXfs/*")]
    # A program that computes no formulas stores 0 for each, and asks Excel to compute them on opening.
    is_stale = any(
        each.get("fullCalcOnLoad") in ("1", "true") for each in find("xl/workbook.xml", "{*}calcPr")
    )
    scan = _SheetScan(_code_formats(styles), "0" if is_stale else "")
    xml = archive.read(parts[posixpath.normpath(posixpath.join("/xl", target)).lower()[1:]])
    # Most sheets have nothing to find, and the scan would treble the time to read them.
    if scan.formats or re.search(rb"""hidden=["'][1t]|(?:ht|width)=["']0["']|[<:]f[\s>/]""", xml):
        scan.parser.Parse(xml, True)
    return scan.looks


def _looks_of_ods(content: bytes, sheet: str) -> Looks:
    looks = Looks()
    if re.search(rb"""visibility=["'](collapse|filter)""", content):
        tables = ElementTree.fromstring(content).iterfind(f"*/*/{_ODS}table")
        table = next(table for table in tables if table.get(f"{_ODS}name") == sheet)
        looks.hidden_rows = _hidden_in_ods(table, "row", _LAST_ROW)
        looks.hidden_columns = _hidden_in_ods(table, "column", _LAST_COLUMN)
    return looks


def _hidden_in_ods(table: ElementTree.Element, what: str, last: int) -> set[int]:
    """One element stands for a run of rows or columns that are alike."""
    hidden, start = set[int](), 0
    for run in table.iter(f"{_ODS}table-{what}"):
        end = min(start + int(run.get(f"{_ODS}number-{what}s-repeated", 1)), last)
        if run.get(f"{_ODS}visibility", "visible") != "visible":
            hidden.update(range(start, end))
        start = end
    return hidden


def _code_formats(formats: list[str]) -> dict[int, str]:
    """Those that pad a whole number with zeros, by their style's number."""
    return {style: shown for style, shown in enumerate(formats) if _CODE_FORMAT.fullmatch(shown)}


class _SheetScan:
    def __init__(self, formats: dict[int, str], no_value: str) -> None:
        self.formats, self.looks, self._no_value = formats, Looks(), no_value
        self._row = self._column = -1
        self._awaits_value = self._is_text = False
        self.parser = expat.ParserCreate()
        self.parser.StartElementHandler = self._start

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        match tag.rpartition(":")[2]:
            case "c":
                self._start_cell(attributes)
            case "f" if self._column >= 0:
                self._awaits_value = True
                self.looks.uncomputed.append((self._row, self._column))
            case "v" | "is" if self._awaits_value and self._is_text:  # which may be empty
                self._found_value("")
            case "v" if self._awaits_value:
                self.parser.CharacterDataHandler = self._found_value
            case "row":
                self._row, self._column = int(attributes.get("r", self._row + 2)) - 1, -1
                if _is_hidden(attributes, "ht"):
                    self.looks.hidden_rows.add(self._row)
            case "col" if _is_hidden(attributes, "width"):
                first, last = int(attributes["min"]), min(int(attributes["max"]), _LAST_COLUMN)
                self.looks.hidden_columns.update(range(max(first - 1, 0), last))
            case "extLst":  # its formulas are those of validations and charts
                self._column = -1

    def _start_cell(self, attributes: dict[str, str]) -> None:
        self._column = xl_cell_to_rowcol(attributes["r"])[1] if "r" in attributes else self._column + 1
        self._awaits_value, self._is_text = False, attributes.get("t") in ("str", "inlineStr")
        self.parser.CharacterDataHandler = None
        if code_format := self.formats.get(int(attributes.get("s", 0))):
            self.looks.code_formats[self._row, self._column] = code_format

    def _found_value(self, text: str) -> None:
        if self._awaits_value and (text.strip() not in ("", self._no_value) or self._is_text):
            self._awaits_value = False
            self.looks.uncomputed.pop()


def _is_hidden(attributes: dict[str, str], size: str) -> bool:
    return attributes.get("hidden") in ("1", "true") or attributes.get(size) == "0"
