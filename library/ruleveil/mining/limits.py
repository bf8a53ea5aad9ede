"""What a mining may leave out, and how much work it may take."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ruleveil._utils.arrays import Bools, Ints
from ruleveil.core.names import glob_matches, nearest
from ruleveil.core.transactions import Transactions
from ruleveil.errors import UnknownItem
from ruleveil.mining.tree import ANY_NUMBER, room_of
from ruleveil.schemas.spec import RuleLimits

_LEAST_STEPS = 4_000_000_000
_STEPS_PER_CELL = 1000


@dataclass(frozen=True, eq=False)
class Limits:
    """The most items of a rule and of its sides, and by item id, which may stand there. None allows all."""

    max_length: int = ANY_NUMBER
    max_antecedent: int = ANY_NUMBER
    max_consequent: int = ANY_NUMBER
    antecedent: Bools | None = None
    consequent: Bools | None = None

    @classmethod
    def of(cls, asked: RuleLimits, labels: Sequence[str]) -> Self:
        sizes = asked.max_length, asked.max_antecedent, asked.max_consequent
        length, left, right = (size or ANY_NUMBER for size in sizes)
        sides = (matching(globs, labels) for globs in (asked.antecedent_items, asked.consequent_items))
        return cls(length, left, right, *sides)

    @property
    def has_sides(self) -> bool:
        return self.antecedent is not None or self.consequent is not None

    def sides(self, items: Ints) -> tuple[Bools, Bools]:
        """Which of these items may stand on the left, and which on the right."""
        left, right = (
            np.ones(len(items), np.bool_) if allowed is None else allowed[items]
            for allowed in (self.antecedent, self.consequent)
        )
        return left, right

    @property
    def room(self) -> int:
        """That of the empty itemset."""
        length = min(self.max_length, self.max_antecedent + self.max_consequent)
        return room_of(length, self.max_antecedent, self.max_consequent)


NO_LIMITS = Limits()


def matching(globs: Sequence[str], labels: Sequence[str]) -> Bools | None:
    """By item id, or None for no globs. An item's exact name means only that item, whatever it holds."""
    if not globs:
        return None
    ids, chosen = {label: item for item, label in enumerate(labels)}, np.zeros(len(labels), np.bool_)
    for glob in globs:
        if glob in ids:
            chosen[ids[glob]] = True
        elif (matches := glob_matches([glob], labels)).any():
            chosen |= matches
        else:
            raise UnknownItem(f"{glob!r} matches no item{nearest(glob.strip('*'), labels)}")
    return chosen


@dataclass
class Effort:
    """The steps left for minings that a job can do without. Each mining takes off what it used.

    A step is about the time to intersect one word of two bitsets. A clock would make results differ by run.
    """

    steps: int

    @classmethod
    def for_data(cls, data: Transactions, share: float = 1) -> Self:
        """A second or two, and more for large data, which may be read many times over."""
        return cls(int(share * (_LEAST_STEPS + _STEPS_PER_CELL * len(data.items))))
