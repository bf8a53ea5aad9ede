"""Weka's ARFF, dense or sparse. Comments are left out of the output."""

import re
from collections.abc import Iterator, Sequence
from copy import copy
from io import BufferedIOBase
from itertools import chain
from typing import Self

from ruleveil.errors import UnreadableFile
from ruleveil.formats import limits
from ruleveil.formats.containers.base import Container
from ruleveil.formats.containers.source import Source
from ruleveil.formats.containers.text import Text
from ruleveil.formats.grid import Grid
from ruleveil.formats.texts import Texts
from ruleveil.formats.treatments import CellKind
from ruleveil.schemas.read_options import ReadOptions

_QUOTED = r"""'(?:\\.|[^'\\])*+'|"(?:\\.|[^"\\])*+\""""
_CELL = re.compile(rf"(?:^|,)((?:{_QUOTED}|[^,])*+)")
_TABBED_CELL = re.compile(rf"(?:^|\t+)((?:{_QUOTED}|[^\t])*+)")
_ESCAPE = re.compile(r"\\(?:([0-7]{1,3})|u([0-9a-fA-F]{4})|(.))")
_CONTROLS = dict(zip("tnrbf", "\t\n\r\b\f", strict=True))
_ESCAPED = {ord(_CONTROLS.get(letter, letter)): "\\" + letter for letter in "tnr\\'\"%"}
_UNCOMMENTED = re.compile(rf"(?:{_QUOTED}|[^%])*+")
_ATTRIBUTE = re.compile(
    rf"(?i)(@attribute\s+)({_QUOTED}|[^\s{{]+)(\s*(?:\{{.*\}}|numeric|real|integer|string|date.*))"
)


class Arff(Container):
    name = "arff"
    media_type = "text/plain"
    extension = ".arff"
    named = True

    def __init__(self, source: Source, options: ReadOptions) -> None:
        super().__init__(source, options)
        self.text = Text(source, options.encoding)
        self._choose(encoding=self.text.encoding)
        self._relation, self._data = "@relation data", "@data"
        self._attributes: list[tuple[str, str, str]] = []  # keyword, name and type, as spelled
        self._sparse_lines: set[int] = set()
        self._separator = ","

    def read(self) -> Grid:
        uncommented = ((number, _UNCOMMENTED.findall(line)[0].strip()) for number, line in self.text.lines())
        lines = ((number, line) for number, line in uncommented if line)
        self._read_declarations(lines)
        # A sparse row leaves out zeros, and the first value of a nominal attribute.
        self._defaults = [(_nominals(kind) or ["0"])[0] for _, _, kind in self._attributes]
        header = (0, [name for _, name, _ in self._attributes])
        rows = ((number, self._cells(number, line)) for number, line in lines)
        grid = Grid.of(chain([header], rows), _decode)
        if 2 * len(self._sparse_lines) >= len(grid):
            self._sparse_lines.add(0)  # the line of appended rows
        return self._checked(grid)

    def _read_declarations(self, lines: Iterator[tuple[int, str]]) -> None:
        for number, line in lines:
            if line.lower().startswith("@relation"):
                self._relation = line
            elif attribute := _ATTRIBUTE.fullmatch(line):
                self._attributes.append((attribute[1], attribute[2], attribute[3]))
                limits.COLUMNS.check(len(self._attributes))
            elif line.lower() == "@data":
                self._data = line
                return
            else:
                raise UnreadableFile(f"line {number} is not a numeric, nominal, string or date @attribute")

    def _cells(self, number: int, line: str) -> list[str]:
        if not line.startswith("{"):
            cells = _values(line, len(self._attributes))
            if len(cells) != len(self._attributes):
                raise UnreadableFile(
                    f"line {number} has {len(cells)} values for {len(self._attributes)} attributes"
                )
            if len(cells) > 1:
                self._separator = line[len(cells[0])]
            return cells
        self._sparse_lines.add(number)
        cells = self._defaults.copy()
        for entry in filter(str.strip, _CELL.findall(line[1:].removesuffix("}"))):
            pair = re.fullmatch(r"\s*(\d{1,9})\s+(\S.*)", entry)
            if not pair or int(pair[1]) >= len(cells) or "}" not in line[-1] or pair[2].endswith("}"):
                raise UnreadableFile(f"line {number} is not a sparse row such as {{0 1, 3 t}}")
            cells[int(pair[1])] = pair[2]
        return cells

    def spell(self, values: Texts, peers: Texts) -> Texts:
        return Texts.of(map(_spelling, values))

    def retyped(self, column: int, kind: CellKind | None, values: Texts, peers: Texts) -> tuple[Self, Texts]:
        keyword, name, declared = self._attributes[column]
        if not (kind or _nominals(declared)):
            return self, values
        other = copy(self)
        other._attributes = self._attributes.copy()
        other._attributes[column] = keyword, name, " string"
        other._defaults = [*self._defaults[:column], "0", *self._defaults[column + 1 :]]
        return other, values

    def write(self, header: Grid, rows: Grid, columns: Sequence[int], file: BufferedIOBase) -> None:
        names = header.spellings()[0]
        attributes = [
            self._declaration(names[place], column, rows, place) for place, column in enumerate(columns)
        ]
        defaults = [self._defaults[column] for column in columns]
        comma = ", " if re.search(r"\n\{\d+ [^,\n]+, ", self.text.start[-1000:]) else ","
        data = (
            _sparse_row(cells, defaults, comma) if line in self._sparse_lines else self._dense_row(cells)
            for block in rows.blocks()
            for line, cells in zip(block.lines.tolist(), block.spellings(), strict=True)
        )
        newline = self.text.newline
        self.text.write(
            file, (line + newline for line in chain([self._relation, *attributes, self._data], data))
        )

    def _declaration(self, name: str, column: int, rows: Grid, place: int) -> str:
        """A nominal attribute must list every value that it has come to hold."""
        keyword, _, kind = self._attributes[column]
        if declared := _nominals(kind):
            held = set(rows.lexicon.meanings(rows.column(place))[1])
            if new := sorted(held - {"", *_decode(Texts.of(declared)).trimmed()}):
                kind = " {" + ",".join([*declared, *map(_spelling, new)]) + "}"
        return keyword + name + kind

    def _dense_row(self, cells: list[str]) -> str:
        return self._separator.join(cell or "?" for cell in cells)


def _sparse_row(cells: list[str], defaults: list[str], comma: str) -> str:
    entries = (f"{at} {cell or '?'}" for at, cell in enumerate(cells) if cell != defaults[at])
    return "{" + comma.join(entries) + "}"


def _nominals(kind: str) -> list[str]:
    kind = kind.strip()
    return [value.strip() for value in _CELL.findall(kind[1:-1])] if kind.startswith("{") else []


def _values(line: str, count: int) -> list[str]:
    """Weka parts values by commas or by tabs."""
    cells = _CELL.findall(line) if "'" in line or '"' in line else line.split(",")
    return cells if len(cells) == count or "\t" not in line else _TABBED_CELL.findall(line)


def _decode(spellings: Texts) -> Texts:
    return Texts.of(_value(spelling.strip()) for spelling in spellings)


def _value(cell: str) -> str:
    if not cell.startswith(("'", '"')):
        return "" if cell == "?" else cell
    if not re.fullmatch(_QUOTED, cell):
        raise UnreadableFile(f"the quoted value {cell[:60]} of the ARFF file is not closed")
    return _ESCAPE.sub(_unescaped, cell[1:-1]).encode(errors="backslashreplace").decode()


def _unescaped(escape: re.Match[str]) -> str:
    octal, hexadecimal, letter = escape.groups()
    if letter:
        return _CONTROLS.get(letter, letter)
    return chr(int(octal, 8) if octal else int(hexadecimal, 16))


def _spelling(value: str) -> str:
    if re.fullmatch(r"""[^\s"'\\%,{}?]*""", value):
        return value or "?"
    return f"'{value.translate(_ESCAPED)}'"
