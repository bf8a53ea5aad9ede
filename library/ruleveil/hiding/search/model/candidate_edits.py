"""The edits that the search may choose from."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, distinct, offsets, spans
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.hiding.problem import Problem
from ruleveil.hiding.search.model.estimate import MAX_OTHER_ROWS, EditEstimate
from ruleveil.hiding.search.model.incidence import keep_cells, row_hashes

MAX_OPTIONAL_EDITS = 150_000
"""The most candidate removals that hide nothing, and can only repair a rule."""


@dataclass(frozen=True, eq=False)
class CandidateEdits:
    """Edit `e` changes the row `rows[e]`.

    It removes `lengths[e]` consecutive cells of the data, from `cells[e]` on, and adds the items
    `added.row(e)`.
    """

    rows: Ints
    cells: Ints
    lengths: Ints
    drops: Bools
    """Whether the edit drops its whole row."""
    added: Transactions

    @classmethod
    def removing(cls, data: Transactions, cells: Ints) -> Self:
        return cls._removing_cells(data, cells, np.ones(len(cells), np.int64), drops=False)

    @classmethod
    def dropping(cls, data: Transactions, rows: Ints) -> Self:
        return cls._removing_cells(data, data.indptr[rows], data.lengths[rows], drops=True)

    @classmethod
    def adding(cls, rows: Ints, added: Transactions) -> Self:
        return cls(rows, np.zeros_like(rows), np.zeros_like(rows), np.zeros(len(rows), np.bool_), added)

    @classmethod
    def _removing_cells(cls, data: Transactions, cells: Ints, lengths: Ints, drops: bool) -> Self:
        nothing = Transactions(np.zeros(len(cells) + 1, np.int64), data.items[:0], data.labels)
        return cls(
            data.cell_rows[cells].astype(np.int64), cells, lengths, np.full(len(cells), drops), nothing
        )

    @classmethod
    def empty(cls, data: Transactions) -> Self:
        return cls.removing(data, np.empty(0, np.int64))

    def __len__(self) -> int:
        return len(self.rows)

    def __or__(self, other: "CandidateEdits") -> "CandidateEdits":
        """These edits, then those of `other` that are new."""
        if not len(self) or not len(other):
            return self if len(self) else other
        other = other.take(np.flatnonzero(~np.isin(other._hashes(), self._hashes())))
        return CandidateEdits(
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

    def take(self, chosen: Ints) -> "CandidateEdits":
        rows, cells, lengths = self.rows[chosen], self.cells[chosen], self.lengths[chosen]
        return CandidateEdits(rows, cells, lengths, self.drops[chosen], self.added.take(chosen))

    def removals(self) -> tuple[Ints, Ints]:
        """Each (edit, cell that it removes)."""
        return np.repeat(np.arange(len(self)), self.lengths), spans(self.cells, self.lengths)

    def edits(self, data: Transactions) -> Edits:
        """The result of making all these edits."""
        added = np.column_stack([self.rows[self.added.cell_rows], self.added.items])
        return Edits(data.pairs(distinct(self.removals()[1])), np.unique(added, axis=0))


def candidate_removals(
    problem: Problem, estimate: EditEstimate, editable: Bools, rng: np.random.Generator
) -> CandidateEdits:
    """The removed cells, as two parallel arrays: the edit, and a cell that it removes."""
    data = problem.data
    needed = np.zeros(len(data), np.bool_)
    needed[estimate.rows] = True
    others = rng.permutation(np.flatnonzero(~needed & ~problem.frozen))[:MAX_OTHER_ROWS]
    rows = np.sort(np.concatenate([np.flatnonzero(needed & ~problem.frozen), others]))
    if problem.whole_rows:
        has_protected = keep_cells(data, problem.protected[data.items]).lengths > 0
        return CandidateEdits.dropping(data, rows[~has_protected[rows] & (data.lengths[rows] > 0)])
    cells = data.cells_of(rows)
    cells = cells[(editable & ~problem.protected)[data.items[cells]]]
    hides = needed[data.cell_rows[cells]] & estimate.items[data.items[cells]]
    optional = cells[~hides & (data.lengths[data.cell_rows[cells]] > 1)]
    # A rare item's cells are all worth having; a sample of a common item's will do.
    commonness = data.item_counts[data.items[optional]] * rng.random(len(optional))
    optional = optional[np.argsort(commonness, kind="stable")[:MAX_OPTIONAL_EDITS]]
    return CandidateEdits.removing(data, distinct(np.concatenate([cells[hides], optional])))
