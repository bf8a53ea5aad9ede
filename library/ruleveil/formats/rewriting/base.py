"""What every rewritten column is given, and what it gives."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from ruleveil._utils.arrays import Bools, Floats, Ints, gathered
from ruleveil.formats.lines import Lines
from ruleveil.formats.texts import Texts


class Changes(NamedTuple):
    """New texts for some lines of the output or, if `are_orders`, for some of its orders."""

    places: Ints
    texts: Texts
    are_orders: bool = False


@dataclass(frozen=True, eq=False)
class EditedLines:
    """The lines of an output. Orders keep their numbers, and new ones number on."""

    before: Lines
    origins: Ints
    """The line of the input that each is, or that it joins."""
    sources: Ints
    """The line of the input whose item it has, and all that belongs to a line."""
    orders: Ints
    is_edited: Bools
    """By order."""
    earlier: Callable[[str], tuple[Ints, Texts]]
    """The lines that an earlier release moved from an order that this file lacks, and their texts."""
    rewrite_of: Callable[[str], "Rewrite | None"]
    _changes: dict[str, Changes | None] = field(default_factory=dict)

    def changes(self, name: str) -> Changes | None:
        """Those of a column, if it is rewritten."""
        if name not in self._changes:
            rewrite = self.rewrite_of(name)
            self._changes[name] = rewrite.changes(name, self) if rewrite else None
        return self._changes[name]

    def amounts(self, name: str, lines: Ints) -> Floats:
        """What these ascending lines hold in a column that a line takes along. A blank is 0."""
        cells = self.before[name]
        amounts = gathered(cells.numbers_by_code, cells.codes[self.sources[lines]])
        places, texts = self.earlier(name)
        is_here = np.isin(places, lines)
        amounts[np.searchsorted(lines, places[is_here])] = cells.notation.read(texts)[is_here]
        return np.nan_to_num(amounts)

    @cached_property
    def edited_lines(self) -> Ints:
        """Those of the edited orders."""
        return np.flatnonzero(gathered(self.is_edited, self.orders))

    @cached_property
    def survives(self) -> Bools:
        """By order, whether the output has it."""
        survives = np.zeros(len(self.is_edited), np.bool_)
        survives[self.orders] = True
        return survives


class Rewrite(Protocol):
    @property
    def can_be_invented(self) -> bool:
        """Whether it has a value for a line or an order that a hider has made up."""

    def changes(self, name: str, edited: EditedLines) -> Changes: ...

    def __str__(self) -> str:
        """In words for the owner."""
