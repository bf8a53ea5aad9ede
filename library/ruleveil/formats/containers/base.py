"""What every container does: bytes to a grid of cells, and back."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import cached_property
from io import BufferedIOBase
from typing import Self

from ruleveil._utils.folders import digest_of
from ruleveil.errors import UnreadableFile
from ruleveil.formats.containers.source import Source
from ruleveil.formats.frame import RowNameColumn
from ruleveil.formats.grid import Grid
from ruleveil.formats.texts import Texts
from ruleveil.formats.treatments import CellKind
from ruleveil.schemas.read_options import ContainerName, ReadOptions

_FIRST_ROWS = 12


class Container(ABC):
    name: ContainerName
    media_type: str
    extension: str
    named = False
    """Whether the format itself names the columns. The names are then the grid's first row."""
    holds_any_text = True
    """Whether a column of numbers can take a `?`."""
    joins_files = False
    """Whether it can read several files as one."""
    row_word = "line"
    """What the numbers in a grid's `lines` count."""
    sheets: Sequence[str] = ()
    """The names of a workbook's worksheets, once it has been opened."""
    start: Grid | None = None
    """The first rows that are not blank, with any title and header."""
    row_names: RowNameColumn | None = None
    """Those that recognition found in delimited text. The output has them too."""

    def __init__(self, source: Source, options: ReadOptions) -> None:
        self.source = source
        self.files: Mapping[str, Source] = {"": source}
        """By name, those of a folder. `source` is then the largest."""
        self.options = options  # `read` adds what it recognised
        self.notes: list[str] = []  # what the owner should know of the reading
        # A reading that was stored before `as_shown` existed must still give the same transactions.
        self._is_old_reading = options.as_shown is None and not options.recognise and bool(options.container)
        self._choose(container=self.name)

    @abstractmethod
    def read(self) -> Grid: ...

    @abstractmethod
    def spell(self, values: Texts, peers: Texts) -> Texts:
        """The spellings of new cells, for a column whose cells are spelled like `peers`."""

    def retyped(self, column: int, kind: CellKind | None, values: Texts, peers: Texts) -> tuple[Self, Texts]:
        """A container in which a treated column can hold these values, and how it will read them back.

        Without a `kind`, the column has only lost values, which the file must not declare any more.
        """
        return self, values

    @abstractmethod
    def write(self, header: Grid, rows: Grid, columns: Sequence[int], file: BufferedIOBase) -> None:
        """`columns` says which column of the input each of theirs takes after."""

    @cached_property
    def sha256(self) -> str:
        """Of the file or, for several, of their names and digests."""
        digests = {name: source.sha256 for name, source in self.files.items()}
        return digests.get("") or digest_of(digests)

    def released_as(self) -> tuple[str, str]:
        """The media type and the extension of a release. That of several files is a zip."""
        if "" not in self.files:
            return "application/zip", ".zip"
        return self.source.packed_as(self.media_type, self.extension)

    def note_start(self, grid: Grid) -> None:
        self.start = grid.part(0, _FIRST_ROWS)

    def accept(self, other: Self, rows: Grid) -> None:
        """Prepare to write the rows of another file too."""
        other._refuse_nul(rows)

    def settle_as_shown(self) -> bool:
        as_shown = not self._is_old_reading and self.options.as_shown is not False
        if not self._is_old_reading:
            self._choose(as_shown=as_shown)
        return as_shown

    def _checked(self, grid: Grid) -> Grid:
        if not self._is_old_reading:
            self._refuse_nul(grid)
        return grid

    def _refuse_nul(self, grid: Grid) -> None:
        """PostgreSQL cannot store one. In a list it is still escaped."""
        if not grid.lexicon.values.hold(r"\x00|\\(u0000|x00)"):
            return
        has_nul = grid.lexicon.values.matches(r".*\x00.*|[\[{].*[^\\](\\\\)*\\(u0000|x00).*")
        if has_nul.any() and (cells := has_nul[grid.codes]).any():
            row = grid.rows_of(cells.nonzero()[0][:1])[0]
            place = f"{self.row_word} {grid.lines[row]}" if grid.lines[row] else "the header"
            column = cells.argmax() - grid.indptr[row] + 1
            raise UnreadableFile(f"{place} has a NUL character in column {column}; remove it")

    def _choose(self, **choices: object) -> None:
        self.options = self.options.model_copy(update=choices)
