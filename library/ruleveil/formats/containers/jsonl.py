"""JSON Lines: an object or an array on each line. A cell is spelled as its JSON text."""

import json
from collections.abc import Iterable, Iterator, Sequence
from io import BufferedIOBase
from itertools import chain, islice

import numpy as np

from ruleveil.errors import UnreadableFile
from ruleveil.formats import limits
from ruleveil.formats.containers import json_text, line_items
from ruleveil.formats.containers.base import Container
from ruleveil.formats.containers.source import Source
from ruleveil.formats.containers.text import Text
from ruleveil.formats.grid import Grid
from ruleveil.formats.texts import Texts
from ruleveil.schemas.read_options import ContainerName, ReadOptions


class JsonLines(Container):
    name: ContainerName = "jsonl"
    media_type = "application/jsonl"
    extension = ".jsonl"

    def __init__(self, source: Source, options: ReadOptions) -> None:
        super().__init__(source, options)
        self.text = Text(source, options.encoding)
        self._choose(encoding=self.text.encoding)
        self._columns: dict[str, int] = {}  # by the key's spelling
        self._orders: dict[int, list[str]] = {}  # the keys of lines that have them in an order of their own
        self._spacing = json_text.Spacing.of(self.text.start)

    def read(self) -> Grid:
        records = self._records()
        first = next(records, None)
        if first is None:
            raise UnreadableFile("the file is empty: it has no record")
        self.named = first[1].startswith("{")
        rows = ((number, self._row(number, record)) for number, record in chain([first], records))
        # The header is known last, so it is read last and then moved up.
        header = [(0, self._columns)] if self.named else []
        grid = Grid.of(chain(rows, header), lambda spellings: Texts.of(map(json_text.value, spellings)))
        grid = self._checked(grid.take(np.roll(np.arange(len(grid)), len(header))))
        if self.named:
            self._choose(**line_items.recognise(grid, self.options))
        return grid

    def _records(self) -> Iterator[tuple[int, str]]:
        return ((number, line.strip()) for number, line in self.text.lines())

    def _row(self, number: int, record: str) -> list[str]:
        try:
            parsed = json.loads(record)
        except (ValueError, RecursionError):
            parsed = None
        if self.named and isinstance(parsed, dict):
            return self._cells(number, list(json_text.parts(record)))
        if self.named or not isinstance(parsed, list) or any(isinstance(at, list | dict) for at in parsed):
            kind = "array of items" if record.startswith("[") and not self.named else "object"
            raise self._not_a_record(number, kind)
        return list(json_text.parts(record))

    def _not_a_record(self, number: int, kind: str) -> UnreadableFile:
        return UnreadableFile(
            f"line {number} is not one JSON {kind}, as JSON Lines has on each line; "
            "if the file is delimited text, set `container` to text"
        )

    def _cells(self, number: int, parts: list[str]) -> list[str]:
        """`parts` are the record's keys and values, in turn."""
        keys, values = parts[::2], parts[1::2]
        if keys and keys == list(islice(self._columns, len(keys))):
            return values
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
            and values.matches(r"-?(0|[1-9]\d*)(\.\d+)?|true|false|\[.*\]|\{.*\}|").all()
        )
        escapes = "\\u" in peers.whole()
        return Texts.of(
            (value and (value if bare else json.dumps(value, ensure_ascii=escapes))) or "null"
            for value in values
        )

    def write(self, header: Grid, rows: Grid, columns: Sequence[int], file: BufferedIOBase) -> None:
        keys = header.spellings()[0] if self.named else []
        blocks = chain(() if self.named else [header], rows.blocks())
        lines = (row for block in blocks for row in zip(block.lines.tolist(), block.spellings(), strict=True))
        self.text.write(file, self._laid_out(self._record(number, keys, cells) for number, cells in lines))

    def _laid_out(self, records: Iterator[str]) -> Iterator[str]:
        newline = self.text.newline
        return (record + newline for record in records)

    def _record(self, number: int, keys: list[str], cells: list[str]) -> str:
        if not self.named:
            return f"[{self._spacing.comma.join(filter(None, cells))}]"
        members: Iterable[tuple[str, str]] = zip(keys, cells, strict=False)
        if number in self._orders:
            members = (dict.fromkeys(self._orders[number], "") | dict(members)).items()
        return self._spacing.object([member for member in members if member[1]])
