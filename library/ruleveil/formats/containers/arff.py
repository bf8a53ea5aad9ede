"""Weka's ARFF, dense or sparse. Comments are left out of the output."""

import re
from collections.abc import Iterator, Sequence
from io import BufferedIOBase
from itertools import chain

import arff  # type: ignore[import-untyped]

from ruleveil.errors import UnreadableFile
from ruleveil.formats import limits
from ruleveil.formats.containers.base import Container
from ruleveil.formats.containers.source import Source, Text
from ruleveil.formats.grid import Grid
from ruleveil.formats.texts import Texts
from ruleveil.schemas.read_options import ReadOptions

_QUOTED = r"""'(?:\\.|[^'\\])*+'|"(?:\\.|[^"\\])*+\""""
_CELL = re.compile(rf"(?:^|,)((?:{_QUOTED}|[^,])*+)")
_UNCOMMENTED = re.compile(rf"(?:{_QUOTED}|[^%])*+")
_ATTRIBUTE = re.compile(
    rf"(?i)(@attribute\s+)({_QUOTED}|[^\s{{]+)(\s*(?:\{{.*\}}|numeric|real|integer|string|date.*))"
)


class Arff(Container):
    media_type = "text/plain"
    extension = ".arff"
    named = True

    def __init__(self, source: Source, options: ReadOptions) -> None:
        super().__init__(source, options)
        self.text = Text(source, options.encoding)
        self._choose(encoding=self.text.encoding)
        self._relation, self._data = "@relation data", "@data"
        self._attributes: list[tuple[str, str, str]] = []  # keyword, name and type, as spelled
        self._sparse = False

    def read(self) -> Grid:
        uncommented = ((number, _UNCOMMENTED.findall(line)[0].strip()) for number, line in self.text.lines())
        lines = ((number, line) for number, line in uncommented if line)
        self._read_declarations(lines)
        # A sparse row leaves out zeros, and the first value of a nominal attribute.
        self._defaults = [(_nominals(kind) or ["0"])[0] for _, _, kind in self._attributes]
        header = (0, [name for _, name, _ in self._attributes])
        return Grid.of(
            chain([header], ((number, self._cells(number, line)) for number, line in lines)), _decode
        )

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
            cells = _CELL.findall(line) if "'" in line or '"' in line else line.split(",")
            if len(cells) != len(self._attributes):
                raise UnreadableFile(
                    f"line {number} has {len(cells)} values for {len(self._attributes)} attributes"
                )
            return cells
        self._sparse, cells = True, self._defaults.copy()
        for entry in filter(str.strip, _CELL.findall(line[1:].removesuffix("}"))):
            pair = re.fullmatch(r"\s*(\d{1,9})\s+(\S.*)", entry)
            if not pair or int(pair[1]) >= len(cells) or "}" not in line[-1] or pair[2].endswith("}"):
                raise UnreadableFile(f"line {number} is not a sparse row such as {{0 1, 3 t}}")
            cells[int(pair[1])] = pair[2]
        return cells

    def spell(self, values: Texts, peers: Texts) -> Texts:
        return Texts.of(arff.encode_string(value) or "?" for value in values)

    def write(self, grid: Grid, columns: Sequence[int], file: BufferedIOBase) -> None:
        rows, names = grid.part(1, len(grid)), grid.part(0, 1).spellings()[0]
        attributes = [
            self._declaration(names[place], column, rows, place) for place, column in enumerate(columns)
        ]
        defaults = [self._defaults[column] for column in columns]
        data = (self._line(cells, defaults) for block in rows.blocks() for cells in block.spellings())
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
                kind = " {" + ",".join([*declared, *map(arff.encode_string, new)]) + "}"
        return keyword + name + kind

    def _line(self, cells: list[str], defaults: list[str]) -> str:
        cells = [cell or "?" for cell in cells]
        if not self._sparse:
            return ",".join(cells)
        comma = ", " if re.search(r"\n\{\d+ [^,\n]+, ", self.text.start[-1000:]) else ","
        return "{" + comma.join(f"{at} {cell}" for at, cell in enumerate(cells) if cell != defaults[at]) + "}"


def _nominals(kind: str) -> list[str]:
    kind = kind.strip()
    return [value.strip() for value in _CELL.findall(kind[1:-1])] if kind.startswith("{") else []


def _decode(spellings: Texts) -> Texts:
    """Quotes and escapes are the library's business: it reads the spellings as a file of one column."""
    cells = [spelling.strip() for spelling in spellings]
    quoted = [cell for cell in cells if cell.startswith(("'", '"'))]
    try:
        rows = arff.loads("\n".join(["@relation cells", "@attribute cell string", "@data", *quoted]))["data"]
    except (arff.ArffException, ValueError):
        raise UnreadableFile(
            "a quoted value of the ARFF file is not closed, or has an unknown escape"
        ) from None
    values = {"?": ""} | {cell: value or "" for cell, (value,) in zip(quoted, rows, strict=True)}
    return Texts.of(values.get(cell, cell) for cell in cells)
