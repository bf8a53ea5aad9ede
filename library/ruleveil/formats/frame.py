"""A grid parted into header and data, with a name for each column."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property
from itertools import zip_longest

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, gathered
from ruleveil.errors import UnreadableFile
from ruleveil.formats import limits
from ruleveil.formats.grid import NO_CELL, Grid, Lexicon
from ruleveil.formats.subtotals import subtotal_rows
from ruleveil.formats.texts import Texts
from ruleveil.schemas.read_options import ReadOptions, RowNames


@dataclass(frozen=True, eq=False)
class RowNameColumn:
    """The first cell of each row, which the header has no cell for."""

    kind: RowNames
    cells: Ints
    quote: str  # what stands around each


@dataclass(frozen=True, eq=False)
class Frame:
    header: Grid  # one row, or none
    rows: Grid
    titles: list[str]  # what the header or `column_names` calls each column, perhaps nothing
    names: list[str]  # distinct, and never blank
    had_totals: bool = False  # whether `skip_totals` left out any row
    row_names: RowNameColumn | None = None
    key_blanks: Mapping[int, int] = field(default_factory=dict)
    """For each column of the key that stands on an order's first line only, the cell on its other lines."""

    @staticmethod
    def of(grid: Grid, options: ReadOptions) -> "Frame":
        first = options.skip_rows or 0
        header = grid.part(first, first + bool(options.header))
        rows = grid.part(first + len(header), len(grid) - (options.skip_footer or 0))
        written = header.values()[0] if len(header) else []
        rows = rows.where(~repeats_of(written, rows)).regular()
        row_names = _row_names(header, rows, options.row_names)
        if row_names and row_names.kind == "key":
            header = header.with_columns({0: np.array([NO_CELL])})
            written = ["", *written]
        elif row_names:
            rows = rows.without_columns([0])
        if not len(rows):
            raise UnreadableFile("the file is empty: it has no row of data")
        limits.COLUMNS.check(max(rows.width, header.width))
        titles = [given or own for given, own in zip_longest(options.column_names, written, fillvalue="")]
        titles += [""] * (rows.width - len(titles))
        names = names_for(titles)
        if not options.skip_totals:
            return Frame(header, rows, titles, names, row_names=row_names)
        item = names.index(options.item) if options.layout == "long" and options.item in names else None
        totals = subtotal_rows(rows, item)
        return Frame(header, rows.where(~totals).regular(), titles, names, bool(totals.any()), row_names)

    def find(self, names: Iterable[str], option: str) -> list[int]:
        """The column of each name."""
        columns = []
        for name in map(str.strip, names):
            if name not in self.names:
                nearest = get_close_matches(name, self.names, 1)
                hint = f" (did you mean {nearest[0]!r}?)" if nearest else ""
                raise UnreadableFile(f"`{option}`: there is no column {name!r}{hint}; {self.listing()}")
            columns.append(self.names.index(name))
        return list(dict.fromkeys(columns))

    def column(self, column: int) -> tuple[Ints, Texts]:
        """Which of the column's distinct values each row has, and those values."""
        if column not in self._coded:
            self._coded[column] = self.rows.lexicon.meanings(self.rows.column(column))
        return self._coded[column]

    @cached_property
    def _coded(self) -> dict[int, tuple[Ints, Texts]]:
        return {}

    def with_cells(self, cells: Mapping[int, Ints], lexicon: Lexicon) -> "Frame":
        """With other cells in these columns. `lexicon` has them, after all the old ones."""
        rows = self.rows.without_columns(list(cells)).with_columns(cells).with_lexicon(lexicon)
        frame = replace(self, rows=rows)
        frame._coded.update({column: coded for column, coded in self._coded.items() if column not in cells})
        return frame

    def is_spare(self, column: int) -> bool:
        """Whether the column has neither a name nor a value, like the one after a trailing comma."""
        return not self.titles[column] and not self.column(column)[1].filled().any()

    def listing(self) -> str:
        if len(self.header):
            return f"the columns are {listed(self.names)}"
        first = self.rows.part(0, 1).values()[0]
        return f"the columns are numbered from 1, and line {self.rows.lines[0]} holds {listed(first)}"


def _row_names(header: Grid, rows: Grid, kind: RowNames | None) -> RowNameColumn | None:
    """A stored reading may meet a file that has none."""
    first = rows.part(0, 1)
    if kind is None or kind == "none" or not len(header) or first.width != header.width + 1:
        return None
    return RowNameColumn(kind, rows.column(0), '"' if first.spellings()[0][0].startswith('"') else "")


def names_for(titles: Sequence[str]) -> list[str]:
    """A column without a title goes by its number. Of two with one name, the later or untitled gives way."""
    seen: Counter[str] = Counter()
    names = list(titles)
    for column in sorted(range(len(titles)), key=lambda column: not titles[column]):
        name = stem = titles[column] or str(column + 1)
        while seen[name]:
            seen[stem] += 1
            name = f"{stem} ({seen[stem]})"
        seen[name] = 1
        names[column] = name
    return names


def listed(texts: Sequence[str], most: int = 20) -> str:
    shown = ", ".join(repr(text[:60]) for text in texts[:most])
    return shown if len(texts) <= most else f"{shown} and {len(texts) - most} more"


def repeats_of(header: Sequence[str], rows: Grid) -> Bools:
    """Exports that were joined end to end repeat their header."""
    titled = [(column, title) for column, title in enumerate(header) if title]
    found = np.full(len(rows), len(titled) > 1)
    for column, title in titled:
        if found.any():
            codes = rows.where(found).column(column)
            found[found] = gathered(rows.lexicon.values.index_in(Texts.of([title])) == 0, codes)
    return found
