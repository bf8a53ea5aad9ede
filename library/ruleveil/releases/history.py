"""Earlier releases, lined up with the file that is to be released now."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from ruleveil._utils.arrays import Bools, Floats, Ints, numbered, pack
from ruleveil.core.file_rows import FileRows
from ruleveil.core.row_classes import RowClasses
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.releases.ledger import Ledger
from ruleveil.releases.recognition import recognise, with_late_lines

_NEARLY_ALL = 0.9


class History:
    """`frozen` says of each row whether an earlier file had it, and `match` which row of the ledger it is.

    Given the file's `rows`, it also knows late lines. `is_part` says which rows hold little but those.
    """

    def __init__(
        self,
        ledger: Ledger,
        data: Transactions,
        keys: Ints | None,
        *,
        unlinks: bool = True,
        rows: FileRows | None = None,
    ) -> None:
        self.ledger = ledger.unveiled(data.labels)
        self.data = data
        found = recognise(self.ledger, data, keys)
        self.is_part = np.zeros(len(data), np.bool_)
        if unlinks and rows is not None and keys is not None and ledger.keys is not None:
            found, self.is_part = with_late_lines(found, self.ledger, rows, keys)
        self.match = found.match
        self.frozen = found.is_same
        if self.is_part.any():  # Among all the other orders of its group, a short one is whole.
            self.is_part &= ~self.restated
        if unlinks or len(ledger.edits.moves) or keys is None:
            # A row that only looks like an earlier one is a new sale. Half a move would spoil the totals.
            self.match = np.where(self.frozen, self.match, -1)

    @cached_property
    def edits(self) -> Edits:
        """The cells that earlier releases removed from this file's rows, and added to them."""
        data, old = self.data, self.ledger.edits
        removed = self.carried(old.removed)
        added = self.carried(old.added)
        if self.is_part.any():
            added = np.concatenate([added[~self.is_part[added[:, 0]]], self._arrivals_among_parts()])
        rows = np.flatnonzero(self.frozen & ~self.is_part & self.ledger.erased[self.match])
        found = Edits.between(
            data.take(rows), self.ledger.sent.transactions.take(self.match[rows]).relabelled(data.labels)
        )
        was_edited = np.array([label in self.ledger.erased_items for label in data.labels])
        found_removed, found_added = (
            np.column_stack([rows[cells[:, 0]], cells[:, 1]])[was_edited[cells[:, 1]]]
            for cells in (found.removed, found.added)
        )
        return Edits(
            np.concatenate([removed[data.find(*removed.T) >= 0], found_removed]),
            np.concatenate([added, found_added]),
        )

    def _arrivals_among_parts(self) -> Ints:
        """Late lines that come again go where they went. The recipient has an order's other lines already."""
        moves = self.ledger.edits.moves
        cells = np.column_stack([self.rows_now[moves.destinations], self.items_now[moves.items]])
        sources = self.rows_now[moves.sources]
        is_part = np.append(self.is_part, False)
        return cells[is_part[sources] & is_part[cells[:, 0]] & (self.data.find(sources, cells[:, 1]) >= 0)]

    def gained(self, items: Sequence[int]) -> Ints:
        """The (row, item) of these items in rows of an earlier file, which did not hold them then."""
        data = self.data
        held = data.pairs(np.flatnonzero(np.isin(data.items, items) & self.frozen[data.cell_rows]))
        is_new = (self.sent_cells(held) < 0) | self.is_part[held[:, 0]]
        is_new |= np.isin(pack(*held.T), pack(*self.edits.added.T))
        return held[is_new & ~np.isin(pack(*held.T), pack(*self.edits.removed.T))]

    def never_hidden(self, since: Mapping[int, int]) -> Ints:
        """The (row, item) in unsent rows that are older than the release `since` which the item is secret."""
        data = self.data
        held = data.pairs(data.cells_of(np.flatnonzero(self.was_unsent)))
        firsts = np.zeros(len(data.labels), np.int64)
        firsts[list(since)] = list(since.values())
        held = held[self.ledger.sent.classes.release[self.match[held[:, 0]]] < firsts[held[:, 1]]]
        return held[self.sent_cells(held) >= 0]

    @cached_property
    def was_unsent(self) -> Bools:
        """By row: whether an earlier file had it, but `orders_with` left it out."""
        return self.frozen & self.ledger.is_unsent[self.match]

    @cached_property
    def was_sent(self) -> Bools:
        return self.frozen & ~self.was_unsent

    def sent_cells(self, pairs: Ints) -> Ints:
        """For each (row, item) of this file, the ledger's cell, or -1 if it was not sent."""
        sent = self.ledger.sent.transactions
        items = np.array([sent.ids.get(label, len(sent.labels)) for label in self.data.labels])
        return sent.find(self.match[pairs[:, 0]], items[pairs[:, 1]])

    def classes(self, own: RowClasses) -> RowClasses:
        """The file's classes, except that a row that was sent before keeps the class that it had then."""
        both = own.followed_by(self.ledger.sent.classes)
        return both.take(np.where(self.frozen, len(self.data) + self.match, np.arange(len(self.data))))

    @cached_property
    def restated(self) -> Bools:
        """By row: whether the file has nearly all of its group, so that what is missing was cancelled."""
        return self.frozen & self._in_restated_groups[self.match]

    @cached_property
    def cancelled_rows(self) -> Ints:
        """Those of the ledger."""
        return np.flatnonzero(self._in_restated_groups & (self.rows_now[:-1] < 0))

    @cached_property
    def _in_restated_groups(self) -> Bools:
        """By row of the ledger."""
        return self.shares_present >= _NEARLY_ALL

    @cached_property
    def groups(self) -> Ints:
        """By row of the ledger, a number for its release and totals group."""
        classes = self.ledger.sent.classes
        return numbered(classes.release, classes.totals_group)

    @cached_property
    def shares_present(self) -> Floats:
        """By row of the ledger: the share of its group that the file has whole."""
        sizes = np.bincount(self.groups)
        present = np.bincount(self.groups[self.match[self.frozen & ~self.is_part]], minlength=len(sizes))
        return present[self.groups] / sizes[self.groups]

    def new_columns(self, rows: FileRows) -> frozenset[str]:
        """Those that the file fills in for transactions that were sent without them."""

        def filled(file: FileRows, name: str) -> Bools:
            found = np.zeros(len(file.transactions), np.bool_)
            if name in file.columns:
                found[file.entry_rows[file.columns[name].filled]] = True
            return found

        def is_new(name: str) -> bool:
            now = filled(rows, name) & self.was_sent
            return bool((now & filled(self.ledger.sent, name)[self.match]).sum() < _NEARLY_ALL * now.sum())

        return frozenset(filter(is_new, rows.columns))

    @cached_property
    def absent_rows(self) -> Ints:
        """The ledger's rows that this file lacks, or has only a part of."""
        return np.setdiff1d(np.arange(len(self.ledger.ids)), self.match[self.frozen & ~self.is_part])

    @cached_property
    def held_rows(self) -> Ints:
        """Those of the `absent_rows` that the recipient has."""
        return self.absent_rows[~self.ledger.is_unsent[self.absent_rows]]

    @cached_property
    def absent(self) -> FileRows:
        """As they were hidden. If only the orders chosen from a release are left, they are no fair sample."""
        ledger = self.ledger
        return ledger.sent.take(self.absent_rows[~ledger.is_of_erased_choice[self.absent_rows]])

    @cached_property
    def rows_now(self) -> Ints:
        """By row of the ledger, and for -1: its row in this file, or -1."""
        matched = np.flatnonzero(self.match >= 0)
        rows = np.full(len(self.ledger.ids) + 1, -1)
        rows[self.match[matched]] = matched
        return rows

    @cached_property
    def items_now(self) -> Ints:
        """By item of the ledger: its id in this file, or -1."""
        return np.array([self.data.ids.get(label, -1) for label in self.ledger.sent.transactions.labels])

    def carried(self, pairs: Ints) -> Ints:
        """The ledger's (row, item) pairs in this file's numbering, less those that it has no place for."""
        carried = np.column_stack([self.rows_now[pairs[:, 0]], self.items_now[pairs[:, 1]]])
        return carried[(carried >= 0).all(axis=1)]
