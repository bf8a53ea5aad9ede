"""SPMF's transaction files: numbered items, which `@ITEM=number=name` lines name."""

import re
from collections.abc import Iterator, Sequence
from io import BufferedIOBase
from itertools import chain, count

import numpy as np

from ruleveil._utils.arrays import Ints
from ruleveil.formats.containers.delimited import Delimited
from ruleveil.formats.containers.source import Source
from ruleveil.formats.grid import Grid, Lexicon
from ruleveil.formats.texts import Texts
from ruleveil.schemas.read_options import ReadOptions


class Spmf(Delimited):
    name = "spmf"
    joins_files = False

    def __init__(self, source: Source, options: ReadOptions) -> None:
        super().__init__(source, options.model_copy(update={"delimiter": " "}))
        self.extension = ".txt"
        self._declarations: list[str] = []

    def _joined(self, parsed: list[tuple[Grid, Ints]]) -> Grid:
        grid = super()._joined(parsed)
        self._names = dict(filter(None, map(_named, self._declarations)))
        self._used = set(grid.lexicon.values)
        values = Texts.of(self._names.get(number, number) for number in grid.lexicon.values)
        return grid.with_lexicon(Lexicon(grid.lexicon.spellings, values.trimmed()))

    def _blocks(self, source: Source, size: int) -> Iterator[str]:
        """The text with its declarations and comments blanked, which keeps the line numbers."""
        rest = ""
        for block in super()._blocks(source, size):
            whole, end, rest = (rest + block).rpartition(self.text.newline[-1])
            yield self._data(whole + end)
        yield self._data(rest)

    def _data(self, lines: str) -> str:
        self._declarations += re.findall(r"(?<![^\r\n])@[^\r\n]*", lines)
        return re.sub(r"(?<![^\r\n])[@#%][^\r\n]*", "", lines)

    def write(self, header: Grid, rows: Grid, columns: Sequence[int], file: BufferedIOBase) -> None:
        grid = Grid.stack([header, rows], rows.lexicon)
        spellings, new = self._renumbered(grid.lexicon)
        used = set(spellings.take(np.flatnonzero(np.bincount(grid.codes))).trimmed())
        vanished = self._used - used  # a name that no line uses any more would show the edit
        kept = [line for line in self._declarations if (_named(line) or "@")[0] not in vanished]
        head = "".join(line + self.text.newline for line in kept + new)
        renumbered = grid.with_lexicon(Lexicon(spellings, grid.lexicon.values))
        self.text.write(file, chain([head], self._spelled(renumbered.blocks())))

    def _renumbered(self, lexicon: Lexicon) -> tuple[Texts, list[str]]:
        """Appended rows may number their items otherwise. Returns spellings, and declarations to add."""
        taken = self._used | set(self._names)
        numbers = {self._names.get(number, number): number for number in sorted(taken)}
        free = (number for number in map(str, count(1)) if number not in taken)
        spellings, new = [], []
        for spelling, name in zip(lexicon.spellings, lexicon.values, strict=True):
            if name not in numbers:
                numbers[name] = next(free)
                new.append(f"@ITEM={numbers[name]}={name}")
            number = spelling.strip()
            ours = number in taken and self._names.get(number, number) == name
            spellings.append(spelling if ours else numbers[name])
        return Texts.of(spellings), new


def _named(declaration: str) -> tuple[str, str] | None:
    match = re.match(r"@ITEM=(\d+)=(.*\S)", declaration)
    return (match[1], match[2].strip()) if match else None
