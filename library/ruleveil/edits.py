"""What a hider returns and a writer applies."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from ruleveil._utils.arrays import Ints, distinct, distinct_pairs, offsets, pack, positions, unpack
from ruleveil.core.moves import Moves
from ruleveil.core.transactions import Transactions

Pairs = Iterable[tuple[int, int]]


def _as_array(pairs: Pairs = ()) -> Ints:
    return np.array(list(pairs), np.int64).reshape(-1, 2)


@dataclass(frozen=True, eq=False)
class Edits:
    """Each array has two columns, (row, item id), and no repeats.

    Removing every item of a row drops it. Adding to a row past the last makes a new transaction.
    A cell that is both removed and added loses its own lines, and gets those of a move.
    A cell in `unknown` is written as `?`; if the row held that item, the cell is in `removed` too.
    """

    removed: Ints = field(default_factory=_as_array)
    added: Ints = field(default_factory=_as_array)
    unknown: Ints = field(default_factory=_as_array)
    moves: Moves = field(default_factory=Moves)
    """The added cells that take the lines of removed ones. A hider leaves this pairing to the job."""

    @classmethod
    def of(cls, removed: Pairs = (), added: Pairs = (), unknown: Pairs = ()) -> Self:
        return cls(_as_array(removed), _as_array(added), _as_array(unknown))

    @classmethod
    def dropping(cls, data: Transactions, rows: Ints) -> Self:
        return cls(data.pairs(data.cells_of(distinct(rows))))

    @classmethod
    def between(cls, before: Transactions, after: Transactions) -> Self:
        """The edits that turn `before` into `after`, which has the same labels and row numbers."""
        rows = before.differing_rows(after)
        was, now = (data.keyed_cells(rows[rows < len(data)])[1] for data in (before, after))
        gone, new = was[positions(now, was) < 0], now[positions(was, now) < 0]
        return cls(np.column_stack(unpack(gone)), np.column_stack(unpack(new)))

    def __len__(self) -> int:
        return len(distinct(pack(*self.cells.T)))

    @property
    def cells(self) -> Ints:
        """Every (row, item id) that is edited, perhaps twice."""
        return np.concatenate([self.removed, self.added, self.unknown])

    @property
    def rows(self) -> Ints:
        """The rows touched, ascending."""
        return distinct(self.cells[:, 0])

    def apply(self, data: Transactions) -> Transactions:
        """The edited data, with the same labels and row numbers."""
        if not (len(self.removed) or len(self.added)):
            return data
        cells = data.find(*self.removed.T)
        if (cells < 0).any():
            raise ValueError("an edit removes an item that its transaction does not hold")
        lengths = data.lengths - np.bincount(self.removed[:, 0], minlength=len(data))
        kept = Transactions(offsets(lengths), np.delete(data.items, cells), data.labels)
        return _with_cells(kept, self.added) if len(self.added) else kept

    def followed_by(self, later: "Edits") -> "Edits":
        """The removals and additions of both together, less those that undo each other."""
        gone, new = (
            pack(*np.concatenate(cells).T)
            for cells in ((self.removed, later.removed), (self.added, later.added))
        )
        cells, which = np.unique(np.append(gone, new), return_inverse=True)
        gains = np.bincount(which, np.repeat([-1, 1], [len(gone), len(new)]), len(cells))
        is_replaced = np.zeros(len(cells), np.bool_)
        own_additions = which[len(gone) : len(gone) + len(self.added)]
        is_replaced[which[: len(self.removed)]] = True
        is_replaced &= np.bincount(own_additions, minlength=len(cells)) > 0
        return Edits(
            np.column_stack(unpack(cells[(gains < 0) | is_replaced])),
            np.column_stack(unpack(cells[(gains > 0) | is_replaced])),
        )


def _with_cells(data: Transactions, pairs: Ints) -> Transactions:
    rows, items = distinct_pairs(*pairs.T)
    indptr = np.pad(data.indptr, (0, max(0, int(rows[-1]) + 1 - len(data))), "edge")
    data = Transactions(indptr, data.items, data.labels)
    is_new = data.find(rows, items) < 0
    rows, items = rows[is_new], items[is_new]
    indptr = indptr + offsets(np.bincount(rows, minlength=len(data)))
    return Transactions(indptr, np.insert(data.items, data.places_for(rows, items), items), data.labels)
