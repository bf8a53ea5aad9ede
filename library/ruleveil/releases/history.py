"""Earlier releases, lined up with the file that is to be released now."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, numbered, pack
from ruleveil.core.file_rows import FileRows
from ruleveil.core.row_classes import RowClasses
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.releases.ledger import Ledger
from ruleveil.releases.recognition import recognise

_NEARLY_ALL = 0.9


class History:
    """`frozen` says of each row whether it was sent before, and `match` which row of the ledger it is."""

    def __init__(
        self, ledger: Ledger, data: Transactions, keys: Ints | None, *, unlinks: bool = True
    ) -> None:
        self.ledger, self.data = ledger.unveiled(data.labels), data
        found = recognise(self.ledger, data, keys)
        self.match, self.frozen = found.match, found.is_same
        if unlinks or len(ledger.edits.moves) or keys is None:
            # A row that only looks like an earlier one is a new sale. Half a move would spoil the totals.
            self.match = np.where(self.frozen, self.match, -1)

    @cached_property
    def edits(self) -> Edits:
        """The cells that earlier releases removed from this file's rows, and added to them."""
        data, old = self.data, self.ledger.edits
        removed, added = self.carried(old.removed), self.carried(old.added)
        rows = np.flatnonzero(self.frozen & self.ledger.erased[self.match])
        found = Edits.between(
            data.take(rows), self.ledger.sent.transactions.take(self.match[rows]).relabelled(data.labels)
        )
        was_edited = np.array([label in self.ledger.erased_items for label in data.labels]) & (
            data.item_counts > 0
        )
        found_removed, found_added = (
            np.column_stack([rows[cells[:, 0]], cells[:, 1]])[was_edited[cells[:, 1]]]
            for cells in (found.removed, found.added)
        )
        return Edits(
            np.concatenate([removed[data.find(*removed.T) >= 0], found_removed]),
            np.concatenate([added[data.find(*added.T) < 0], found_added]),
        )

    def gained(self, items: Sequence[int]) -> Ints:
        """The (row, item) of these items in rows that were sent before, and that did not hold them then."""
        data = self.data
        held = data.pairs(np.flatnonzero(np.isin(data.items, items) & self.frozen[data.cell_rows]))
        return held[(self.sent_cells(held) < 0) & ~np.isin(pack(*held.T), pack(*self.edits.removed.T))]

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
        """By row: whether the file has nearly all of its month, so that what is missing was cancelled."""
        classes = self.ledger.sent.classes
        groups = numbered(classes.release, classes.totals_group)
        sizes = np.bincount(groups)
        present = np.bincount(groups[self.match[self.frozen]], minlength=len(sizes))
        return self.frozen & (present >= _NEARLY_ALL * sizes)[groups[self.match]]

    def new_columns(self, rows: FileRows) -> frozenset[str]:
        """Those that the file fills in for transactions that were sent without them."""

        def filled(file: FileRows, name: str) -> Bools:
            found = np.zeros(len(file.transactions), np.bool_)
            if name in file.columns:
                found[file.entry_rows[file.columns[name].filled]] = True
            return found

        def is_new(name: str) -> bool:
            now = filled(rows, name) & self.frozen
            return bool((now & filled(self.ledger.sent, name)[self.match]).sum() < _NEARLY_ALL * now.sum())

        return frozenset(filter(is_new, rows.columns))

    @cached_property
    def absent_rows(self) -> Ints:
        """The ledger's rows that the recipient has and that this file lacks."""
        return np.setdiff1d(np.arange(len(self.ledger.ids)), self.match[self.frozen])

    @cached_property
    def absent(self) -> FileRows:
        return self.ledger.sent.take(self.absent_rows)

    @cached_property
    def rows_now(self) -> Ints:
        """By row of the ledger, and for -1: its row in this file, or -1."""
        matched = np.flatnonzero(self.match >= 0)
        rows = np.full(len(self.ledger.ids) + 1, -1)
        rows[self.match[matched]] = matched
        return rows

    @cached_property
    def items_now(self) -> Ints:
        """By item of the ledger: its id in this file, or -1 if no row of the file holds it."""
        data = self.data
        items = np.array([data.ids.get(label, -1) for label in self.ledger.sent.transactions.labels])
        return np.where(data.item_counts[items] > 0, items, -1)

    def carried(self, pairs: Ints) -> Ints:
        """The ledger's (row, item) pairs in this file's numbering, less those that it has no place for."""
        carried = np.column_stack([self.rows_now[pairs[:, 0]], self.items_now[pairs[:, 1]]])
        return carried[(carried >= 0).all(axis=1)]
