"""Reads files of any size. A part is only what one task parses: no result depends on where parts end."""

import math
import re
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, islice
from typing import Any, Self

import numpy as np

from ruleveil._utils.arrays import Ints
from ruleveil._utils.threads import in_threads
from ruleveil.core.progress import Progress, silent
from ruleveil.errors import RuleveilError, UnreadableFile
from ruleveil.formats import limits
from ruleveil.formats.containers.base import Container
from ruleveil.formats.containers.source import Source
from ruleveil.formats.frame import listed
from ruleveil.formats.grid import Grid

Runner = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]
"""Maps a step over tasks, in order. The step, the tasks and the answers can be pickled."""

_CELLS_A_ROW, _BYTES_A_CELL = 5, 16


@dataclass(frozen=True)
class Extent:
    """The size of some files, estimated without parsing their cells."""

    rows: float = 0
    cells: float = 0
    text: float = 0  # in bytes

    def __add__(self, other: "Extent") -> "Extent":
        return Extent(self.rows + other.rows, self.cells + other.cells, self.text + other.text)

    @property
    def in_cells(self) -> float:
        """How many cells of order lines are as much work."""
        return max(self.cells, _CELLS_A_ROW * self.rows, self.text / _BYTES_A_CELL)


class Streamed(Container):
    """Its files are cut into *pieces*, which are parsed apart. Lines number on from one file to the next."""

    joins_files = True

    @abstractmethod
    def _extent_of(self, source: Source) -> Extent: ...

    @abstractmethod
    def _pieces(self, source: Source, first_line: int) -> Iterator[tuple[Any, float, int]]:
        """Each piece of a file, with its share of the file and the last line in it."""

    @abstractmethod
    def _parser(self) -> Callable[[list[Any]], Any]:
        """The step that parses the pieces of one part."""

    @abstractmethod
    def _joined(self, parsed: list[Any]) -> Grid:
        """The grid that the parts make together."""

    @cached_property
    def _extents(self) -> dict[str, Extent]:
        extents = {}
        for name, source in self.files.items():
            with naming(name):
                extents[name] = self._extent_of(source)
        return extents

    @cached_property
    def extent(self) -> Extent:
        """Raises `LimitExceeded` if the files are too large to read."""
        extent = sum(self._extents.values(), Extent())
        limits.ROWS.check(int(extent.rows))
        limits.ALL_TEXT.check(int(extent.text))
        limits.ALL_CELLS.check(int(extent.cells))
        return extent

    @cached_property
    def part_count(self) -> int:
        wanted = math.ceil(self.extent.in_cells / limits.part_cells())
        return min(max(wanted, 1), limits.MOST_PARTS)

    def read(self) -> Grid:
        return self.read_parts(in_threads, silent, self.part_count)

    def read_parts(self, runner: Runner, progress: Progress, count: int) -> Grid:
        """The rows of the first `count` parts."""
        self._last_lines = [0]
        parts = groupby(self._numbered_pieces(), lambda numbered: numbered[0])
        tasks = ([piece for _, piece in pieces] for _, pieces in parts)
        parsed = []
        for part in runner(self._parser(), islice(tasks, count)):
            parsed.append(part)
            progress("reading", len(parsed) / count)
        with self.naming_lines():
            return self._joined(parsed)

    def _numbered_pieces(self) -> Iterator[tuple[int, Any]]:
        """Each piece, after the number of its part."""
        total = sum(extent.in_cells for extent in self._extents.values())
        done = 0.0
        for name, source in self.files.items():
            self._last_lines.append(self._last_lines[-1])
            with naming(name):
                for piece, share, last_line in self._pieces(source, self._last_lines[-1]):
                    self._last_lines[-1] = last_line
                    size = share * self._extents[name].in_cells / max(total, 1)
                    yield min(int((done + size / 2) * self.part_count), self.part_count - 1), piece
                    done += size

    def files_of(self, lines: Ints) -> Ints:
        """The number of the file that each line is in."""
        return np.searchsorted(self._last_lines[1:], lines).astype(np.int32)

    def for_file(self, source: Source) -> Self:
        """The container that writes the file which stands for one of its own."""
        container = copy(self)
        container.source = source
        return container

    @contextmanager
    def naming_lines(self) -> Iterator[None]:
        """An error that starts with a line gives the line's file, and its number there."""
        try:
            yield
        except UnreadableFile as error:
            if not (found := re.fullmatch(r"(?s)(line|row) ([1-9]\d*)( .*)", str(error))):
                raise
            (number,) = self.files_of(np.array([int(found[2])]))
            with naming(list(self.files)[number]):
                raise type(error)(
                    f"{found[1]} {int(found[2]) - self._last_lines[number]}{found[3]}"
                ) from None


@contextmanager
def naming(name: str) -> Iterator[None]:
    """An error says which of several files it is about. The only file has no name."""
    try:
        yield
    except RuleveilError as error:
        if not name:
            raise
        raise type(error)(f"in {name!r}, {error}") from None


def check_columns_agree(name: str, theirs: Sequence[str], own_name: str, ours: Sequence[str]) -> None:
    if theirs != ours:
        raise UnreadableFile(
            f"{name!r} has the columns {listed(theirs)}, but {own_name!r} has {listed(ours)}; "
            "the files of one dataset must have the same columns"
        )
