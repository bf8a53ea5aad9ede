"""An output in the making."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from ruleveil._utils.arrays import Bools, Floats, Ints
from ruleveil.formats.containers.base import Container
from ruleveil.formats.grid import Grid, Lexicon, commonest
from ruleveil.formats.texts import Texts

PEERS = 1000
"""So many cells of a column show how it is spelled."""


@dataclass(frozen=True, eq=False)
class Mentions:
    """The cells that name an item, in file order."""

    cells: Ints  # indexes the codes of the grid that holds the items
    items: Ints


@dataclass(frozen=True, eq=False)
class Additions:
    """The new mentions: one for each line that moves, and one for each invented cell."""

    groups: Ints
    items: Ints
    donors: Ints  # a mention of the same item, whose spelling and per-line columns it takes
    anchors: Ints  # the mention that it goes next to, or -1 in a new transaction
    shifts: Floats  # between -0.5 and 0.5: its side of the anchor, and its order among others there
    places: Floats  # between 0 and 1: where it goes if no order says otherwise
    has_source: Bools  # whether the donor is the very line that moves
    earlier: Mapping[int, Mapping[str, str]]  # the columns of lines that an earlier release moved

    def earlier_texts(self, column: str) -> tuple[Ints, Texts]:
        """The additions whose text in a column is given, and those texts."""
        given = {at: texts[column] for at, texts in self.earlier.items() if column in texts}
        return np.array(list(given), np.int64), Texts.of(given.values())


@dataclass(frozen=True, eq=False)
class RowPlan:
    """Edits in terms of the file's rows. A group is the rows of one transaction; new ones number on."""

    origins: Ints  # for each row of the output, the row of the input that it is, or takes after
    groups: Ints  # for each row of the output
    moved: Ints  # for each row of the input, its row in the output, or -1
    removed: Ints  # mentions
    added: Additions
    hosts: Ints  # for each addition, its row in the output
    unknown: Ints  # pairs of a row in the output and an item


@dataclass(frozen=True, eq=False)
class Sheet:
    """All the cells of an output."""

    header: Grid
    rows: Grid
    columns: list[int]  # the column of the input that each takes after

    @cached_property
    def is_written(self) -> Bools:
        """For each row, whether it has a value."""
        return self.rows.has_values()

    def save(self, container: Container, path: Path) -> None:
        with container.source.create(path, container.extension) as file:
            container.write(self.header, self.rows.where(self.is_written), self.columns, file)


@dataclass(frozen=True)
class Widths:
    """Of baskets that have a cell for each item, in cells."""

    given: int  # what the padding or the header has room for
    longest_before: int
    longest_after: int
    step: int  # of one item

    @property
    def is_tight(self) -> bool:
        return self.longest_before == self.given

    @property
    def needed(self) -> int:
        """If the longest basket set the width, a column that no row reaches now would point to it."""
        return max(self.longest_after, self.step if self.is_tight else self.given)


@dataclass(frozen=True, eq=False)
class Speller:
    """Makes new cells that look like the file's own."""

    container: Container
    lexicon: Lexicon

    def cells(self, values: Texts, peers: Ints) -> Ints:
        """The codes of new cells, for a column that holds the codes `peers`."""
        spellings = self.container.spell(values, self.lexicon.spellings.take(peers[:PEERS]))
        return self.lexicon.add(spellings, values)

    def known_cells(self, values: Texts, peers: Ints) -> Ints:
        """Like `cells`, but a value that the column already has keeps that spelling and type."""
        if not len(values):
            return peers[:0]
        known = np.flatnonzero(np.bincount(peers))
        found = values.index_in(self.lexicon.values.take(known))
        codes = known[found]
        codes[found < 0] = self.cells(values.take(np.flatnonzero(found < 0)), peers)
        return codes

    def cell(self, value: str, peers: Ints) -> int:
        return int(self.cells(Texts.of([value]), peers)[0])

    def blank(self, peers: Ints) -> int:
        blanks = peers[~self.lexicon.values.filled()[peers]]
        return commonest(blanks) if len(blanks) else self.cell("", peers)
