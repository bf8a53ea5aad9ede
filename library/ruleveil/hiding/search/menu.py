"""The edits that the search may choose from."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, distinct, offsets, spans
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.hiding.problem import Problem
from ruleveil.hiding.search.demand import BYSTANDERS, Demand
from ruleveil.hiding.search.incidence import only, row_hashes

MAX_OPTIONAL_EDITS = 150_000
"""Removals that hide nothing, and can only repair a rule."""


@dataclass(frozen=True, eq=False)
class Menu:
    """Edit `e` takes `lengths[e]` cells, from `cells[e]` on, out of `rows[e]`, and puts `added.row(e)` in."""

    rows: Ints
    cells: Ints
    lengths: Ints
    drops: Bools
    """Whether the edit drops its whole row."""
    added: Transactions

    @classmethod
    def removing(cls, data: Transactions, cells: Ints) -> Self:
        return cls._taking(data, cells, np.ones(len(cells), np.int64), drops=False)

    @classmethod
    def dropping(cls, data: Transactions, rows: Ints) -> Self:
        return cls._taking(data, data.indptr[rows], data.lengths[rows], drops=True)

    @classmethod
    def adding(cls, rows: Ints, added: Transactions) -> Self:
        return cls(rows, np.zeros_like(rows), np.zeros_like(rows), np.zeros(len(rows), np.bool_), added)

    @classmethod
    def _taking(cls, data: Transactions, cells: Ints, lengths: Ints, drops: bool) -> Self:
        nothing = Transactions(np.zeros(len(cells) + 1, np.int64), data.items[:0], data.labels)
        return cls(
            data.cell_rows[cells].astype(np.int64), cells, lengths, np.full(len(cells), drops), nothing
        )

    @classmethod
    def empty(cls, data: Transactions) -> Self:
        return cls.removing(data, np.empty(0, np.int64))

    def __len__(self) -> int:
        return len(self.rows)

    def __or__(self, other: "Menu") -> "Menu":
        """These edits, then those of `other` that are new."""
        if not len(self) or not len(other):
            return self if len(self) else other
        other = other.take(np.flatnonzero(~np.isin(other._hashes(), self._hashes())))
        return Menu(
            np.append(self.rows, other.rows),
            np.append(self.cells, other.cells),
            np.append(self.lengths, other.lengths),
            np.append(self.drops, other.drops),
            Transactions(
                offsets(np.append(self.added.lengths, other.added.lengths)),
                np.append(self.added.items, other.added.items),
                self.added.labels,
            ),
        )

    def _hashes(self) -> Ints:
        return row_hashes(self.added).view(np.int64) + (self.rows << 33 | self.cells << 1 | self.drops)

    def take(self, chosen: Ints) -> "Menu":
        rows, cells, lengths = self.rows[chosen], self.cells[chosen], self.lengths[chosen]
        return Menu(rows, cells, lengths, self.drops[chosen], self.added.take(chosen))

    def removals(self) -> tuple[Ints, Ints]:
        """Each (edit, cell that it removes)."""
        return np.repeat(np.arange(len(self)), self.lengths), spans(self.cells, self.lengths)

    def edits(self, data: Transactions) -> Edits:
        """All of them at once."""
        added = np.column_stack([self.rows[self.added.cell_rows], self.added.items])
        return Edits(data.pairs(distinct(self.removals()[1])), np.unique(added, axis=0))


def removals(problem: Problem, demand: Demand, editable: Bools, rng: np.random.Generator) -> Menu:
    """Every removal that helps to hide a target, and a sample of those that could repair a rule."""
    data = problem.data
    needed = np.zeros(len(data), np.bool_)
    needed[demand.rows] = True
    others = rng.permutation(np.flatnonzero(~needed & ~problem.frozen))[:BYSTANDERS]
    rows = np.sort(np.concatenate([np.flatnonzero(needed & ~problem.frozen), others]))
    if problem.whole_rows:
        guarded = only(data, problem.protected[data.items]).lengths > 0
        return Menu.dropping(data, rows[~guarded[rows] & (data.lengths[rows] > 0)])
    cells = data.cells_of(rows)
    cells = cells[(editable & ~problem.protected)[data.items[cells]]]
    hides = needed[data.cell_rows[cells]] & demand.items[data.items[cells]]
    optional = cells[~hides & (data.lengths[data.cell_rows[cells]] > 1)]
    # A rare item's cells are all worth having; a sample of a common item's will do.
    commonness = data.item_counts[data.items[optional]] * rng.random(len(optional))
    optional = optional[np.argsort(commonness, kind="stable")[:MAX_OPTIONAL_EDITS]]
    return Menu.removing(data, distinct(np.concatenate([cells[hides], optional])))
