"""Which conditions must hold in which view, over which rows. Hiders and the verifier work from this."""

from dataclasses import dataclass, field

import numpy as np

from ruleveil._utils.arrays import Bools, Ints
from ruleveil.core.conditions import HidingCondition
from ruleveil.core.file_rows import FileRows
from ruleveil.views.definition import View

BEYOND_CHANCE = 5
"""In a view that was not declared, fewer transactions than this do not make a rule visible."""
LARGE_GROUP, LEAST_LIFT = 10, 1.25
"""Groups of this many transactions hold most items anyway, so a rule among them needs this lift to count."""
WAIVER_BOUND = 2.5
"""Rows that were sent cannot change. If they alone have a link this high, the union is not held to it."""


@dataclass(frozen=True)
class Scope:
    """The rows that a condition covers. By default, those of the file."""

    with_earlier: bool = False
    """Also the rows of earlier releases that the file lacks."""
    since: int = 0
    """Only the rows that this release, or a later one, sent first."""
    before: int | None = None
    """Only the rows that were sent before this release."""
    half: int | None = None
    """Only the rows with this number in `halves`. An audit picks partners in one, and tests the other."""
    halves: Ints | None = field(default=None, compare=False)

    def includes(self, rows: FileRows) -> Bools:
        chosen = rows.classes.release >= self.since
        if self.before is not None:
            chosen &= rows.classes.release < self.before
        return chosen & (self.halves == self.half) if self.half is not None else chosen

    def rows(self, rows: FileRows) -> FileRows:
        included = self.includes(rows)
        return rows if included.all() else rows.take(np.flatnonzero(included))

    def describe(self, view: View, release: int) -> str:
        if self.before is not None:
            return f"{view}, before release {self.before + 1}"
        if self.since:
            return f"{view}, " + (
                "in the new rows" if self.since == release else f"from release {self.since + 1} on"
            )
        return f"{view}, with earlier releases" if self.with_earlier else str(view)


@dataclass(frozen=True, eq=False)
class Requirement:
    name: str
    view: View
    scope: Scope
    conditions: tuple[HidingCondition, ...]
    accepted: bool = False
    """The owner accepts that it may fail. It is then reported, and no edit is made for it."""


@dataclass(frozen=True, eq=False)
class Requirements:
    each: tuple[Requirement, ...]
    """The first is the plain view of the file."""
    checks: tuple[Requirement, ...]
    """Those that only the verifier reads. If one fails, it takes another plan, and not more edits."""
    release: int
    """The number of this release, from 0."""
    products: frozenset[str]
    """The items that are dealt: secret products, and cut items."""
    secret_products: frozenset[str]
    possible_cuts: frozenset[str]
    """In an audit, the partners that may have been dealt too."""
    by_size: bool
    """Whether the transactions differ in size, so that links must compare like with like."""
    may_blame_earlier: bool
    """False if the earlier rows have gained lines of a secret, or this recipient may not have them."""
    new_columns: frozenset[str]
    """Those that the earlier rows were sent without. What they show, this release shows."""
