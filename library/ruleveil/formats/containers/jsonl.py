"""JSON Lines: an object or an array on each line. A cell is spelled as its JSON text."""

import json
import re
from collections.abc import Iterator, Sequence
from io import BufferedIOBase
from itertools import chain

import numpy as np

from ruleveil.errors import UnreadableFile
from ruleveil.formats import limits
from ruleveil.formats.containers.base import Container
from ruleveil.formats.containers.source import Source, Text
from ruleveil.formats.grid import Grid
from ruleveil.formats.texts import Texts
from ruleveil.schemas.read_options import ReadOptions

_DECODER = json.JSONDecoder()
_GAP = re.compile(r"[\s,:]*")


class JsonLines(Container):
    media_type = "application/jsonl"
    extension = ".jsonl"

    def __init__(self, source: Source, options: ReadOptions) -> None:
        super().__init__(source, options)
        self.text = Text(source, options.encoding)
        self.named = self.text.start.lstrip().startswith("{")
        self._choose(encoding=self.text.encoding)
        self._columns: dict[str, int] = {}  # by the key's spelling
        self._orders: dict[int, list[str]] = {}  # the keys of lines that have them in an order of their own
        bare = re.sub(r'"(\\.|[^"\\\n])*+"', "", self.text.start[:10_000])
        self._comma, self._colon = (mark + " " * (f"{mark} " in bare) for mark in ",:")

    def read(self) -> Grid:
        # The header is known last, so it is read last and then moved up.
        header = [(0, self._columns)] if self.named else []
        grid = Grid.of(chain(self._rows(), header), lambda spellings: Texts.of(map(_value, spellings)))
        return grid.take(np.roll(np.arange(len(grid)), len(header)))

    def _rows(self) -> Iterator[tuple[int, list[str]]]:
        for number, line in self.text.lines():
            parts = self._parts(number, line.strip())
            yield number, self._cells(number, parts[::2], parts[1::2]) if self.named else parts

    def _parts(self, number: int, line: str) -> list[str]:
        """The text of each element, or of each key and value."""
        try:
            parsed = json.loads(line)
        except (ValueError, RecursionError):
            parsed = None
        flat = isinstance(parsed, list) and not any(isinstance(part, list | dict) for part in parsed)
        if not (isinstance(parsed, dict) if self.named else flat):
            kind = "object" if self.named else "array of items"
            raise UnreadableFile(
                f"line {number} is not one JSON {kind}, as JSON Lines has on each line; "
                "if the file is delimited text, set `container` to text"
            )
        parts, end = [], 1
        while (gap := _GAP.match(line, end)) and gap.end() < len(line) - 1:
            end = _DECODER.raw_decode(line, gap.end())[1]
            parts.append(line[gap.end() : end])
        return parts

    def _cells(self, number: int, keys: list[str], values: list[str]) -> list[str]:
        columns = [self._columns.setdefault(key, len(self._columns)) for key in keys]
        limits.COLUMNS.check(len(self._columns))
        if columns != sorted(columns):
            self._orders[number] = keys
        cells = [""] * (max(columns, default=0) + 1)
        for column, value in zip(columns, values, strict=True):
            cells[column] = value
        return cells

    def spell(self, values: Texts, peers: Texts) -> Texts:
        bare = (
            not peers.starts_with('"').any()
            and values.matches(r"-?(0|[1-9]\d*)(\.\d+)?|true|false|\[.*\]|").all()
        )
        escapes = "\\u" in peers.whole()
        return Texts.of(
            (value and (value if bare else json.dumps(value, ensure_ascii=escapes))) or "null"
            for value in values
        )

    def write(self, grid: Grid, columns: Sequence[int], file: BufferedIOBase) -> None:
        keys = grid.part(0, 1).spellings()[0] if self.named else []
        blocks = grid.part(self.named, len(grid)).blocks()
        rows = (row for block in blocks for row in zip(block.lines.tolist(), block.spellings(), strict=True))
        newline = self.text.newline
        self.text.write(file, (self._line(number, keys, cells) + newline for number, cells in rows))

    def _line(self, number: int, keys: list[str], cells: list[str]) -> str:
        if not self.named:
            return f"[{self._comma.join(filter(None, cells))}]"
        members = dict.fromkeys(self._orders.get(number, ()), "") | dict(zip(keys, cells, strict=False))
        return "{" + self._comma.join(key + self._colon + cell for key, cell in members.items() if cell) + "}"


def _value(spelling: str) -> str:
    if spelling.startswith('"'):
        return str(json.loads(spelling)).encode(errors="backslashreplace").decode()
    return "" if spelling in ("null", "NaN") else spelling
