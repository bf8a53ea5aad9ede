"""The sides of a link: sets of products that count as one, and the baskets that hold them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ruleveil._utils.arrays import Ints, counted, members, numbered, positions, spans
from ruleveil.core.transactions import Transactions
from ruleveil.discovery.levels import Level
from ruleveil.mining.class_counts import Meetings
from ruleveil.mining.links import Partners
from ruleveil.preparation.analyst import Analyst
from ruleveil.views.projection import Abridged


class Baskets:
    """A file's transactions, as they are looked up by item."""

    def __init__(self, analyst: Analyst) -> None:
        self.data = analyst.data
        self._strata = numbered(analyst.classes.strata, analyst.classes.kind)
        self._by_size = analyst.by_size
        self._cells, self._starts = members(self.data.items, len(self.data.labels))

    def cells_with(self, items: Ints) -> Ints:
        return self._cells[spans(self._starts[items], self.data.item_counts[items])]

    def partners(self, level: Level) -> Partners:
        """With the level's groups in place of the items. A basket keeps its size in products."""
        data = self.data
        rows = data.cell_rows[self.cells_with(level.items)]
        groups = np.repeat(level.groups, data.item_counts[level.items])
        numbers = [f"{group:010}" for group in range(len(level.values))]
        listed = Transactions.from_pairs(rows, groups, numbers, len(data))
        sized = Abridged(listed.indptr, listed.items, listed.labels, data.lengths - listed.lengths)
        return Partners(sized, self._strata, by_size=self._by_size)


@dataclass(frozen=True, eq=False)
class Side:
    baskets: Baskets
    items: Ints
    """Ascending."""
    level: Level | None = None
    """The whole of the level that it comes from. None if it is all of the recipient's products."""
    group: int = 0

    @cached_property
    def members(self) -> frozenset[int]:
        return frozenset(self.items.tolist())

    @cached_property
    def lines(self) -> int:
        return int(self.baskets.data.item_counts[self.items].sum())

    @cached_property
    def rows(self) -> Ints:
        """Those that hold any of its items, ascending."""
        return self._holding()[0]

    def meetings(self, partners: Partners) -> Meetings:
        return partners.meetings_of(*self._holding())

    def cells_in(self, rows: Ints) -> Ints:
        """Its cells in these rows. Both are ascending."""
        data = self.baskets.data
        cells = data.cells_of(rows)
        return cells[positions(self.items, data.items[cells]) >= 0]

    def overlaps(self, other: "Side") -> bool:
        return not self.members.isdisjoint(other.members)

    def _holding(self) -> tuple[Ints, Ints]:
        """Its rows, and how many of its items each holds."""
        return counted(self.baskets.data.cell_rows[self.baskets.cells_with(self.items)])


def level_of(sides: Sequence[Side]) -> Level:
    """With a group for each of the sides, of which there is at least one."""
    groups = np.repeat(np.arange(len(sides)), [len(side.items) for side in sides])
    return Level(None, [""] * len(sides), groups, np.concatenate([side.items for side in sides]))
