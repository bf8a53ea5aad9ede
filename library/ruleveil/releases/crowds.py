"""Decides where a correction may change moved lines.

If one order is cancelled and a secret line leaves another, the recipient knows whose line it was. So moved
lines change only where many like orders have changed, or where none has that the recipient can see.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ruleveil._utils.arrays import Bools, Ints
from ruleveil._utils.hashing import hashes
from ruleveil.core.file_rows import FileRows
from ruleveil.releases.history import History

CORRECTION_CROWD = 20
"""The fewest orders of a totals group among which a change can hide."""
_ORDERS_A_CHANGE = 3
"""A crowd hides nothing if most of it has held a secret, as after a recall."""
_SPARSE = 0.25
"""If less of a group comes again, its orders may have been picked because they changed."""


@dataclass(frozen=True, eq=False)
class Corrections:
    """What a job lets a corrected file do to the rows that were sent before."""

    may_move: bool
    late_lines: Ints
    """The (row, item) of the secrets' items that those rows have gained."""
    columns: Sequence[str]
    """The released columns that are written as they are read."""
    chosen_items: Bools
    """By item: whether every order that holds it is sent."""


@dataclass(frozen=True, eq=False)
class Crowds:
    """It counts by class of the ledger, since a line stays in its class and so tells which that is."""

    history: History
    rows: FileRows
    corrections: Corrections
    changes: Ints
    """For each true line that was added, altered or cancelled, a row of the file in its class."""
    unplaced: Ints
    """The row of each line that waits from an earlier file, or whose new order was cancelled."""

    def allow(self, rows: Ints) -> Bools:
        """For each of these rows of the file, whether the moved lines of its class may change."""
        return self._are_ready[self._class_of(rows)]

    @cached_property
    def hosts(self) -> Bools:
        """By row: whether a line may move to it."""
        return (self.history.frozen & ~self.history.is_part & ~self.telling) | self._new_parts

    @cached_property
    def telling(self) -> Bools:
        """By row: whether sending it again would tell that a secret line of it has changed.

        That is so where a file brings just the orders that have changed, and the recipient sees no change.
        """
        history = self.history
        if not self._is_sparse.any():
            return self._is_sparse
        old = history.ledger.edits.removed
        has_secret = np.isin(history.match, old[:, 0])
        has_secret[history.data.cell_rows[~self._stays]] = True
        groups = history.groups[history.match]
        count = int(history.groups.max()) + 1
        present = np.bincount(groups[self._is_sparse], minlength=count)
        changed = np.bincount(groups[self._is_sparse & (self._amended | has_secret)], minlength=count)
        was_omitted = np.isin(history.ledger.ids[history.match], history.ledger.omitted)
        return self._is_sparse & ~self._amended & ((2 * changed >= present)[groups] | was_omitted)

    @cached_property
    def _is_sparse(self) -> Bools:
        history = self.history
        return history.was_sent & ~history.is_part & (history.shares_present[history.match] < _SPARSE)

    @cached_property
    def _new_parts(self) -> Bools:
        """By row: whether it is a part of an order, with a line that stays and that the recipient lacks."""
        history = self.history
        found = np.zeros(len(history.data), np.bool_)
        if history.is_part.any():
            cells = history.data.cells_of(np.flatnonzero(history.is_part))
            pairs = history.data.pairs(cells)
            found[pairs[(history.sent_cells(pairs) < 0) & self._stays[cells], 0]] = True
        return found

    @property
    def waiting(self) -> Bools:
        """By row: whether it has changed in the recipient's sight, and its class is not settled yet."""
        history = self.history
        was_waiting = history.frozen & history.ledger.is_waiting[history.match]
        # The lines that wait for an order are not in a file that has only a part of it.
        unsettled = self._amended & ~self._are_ready[self._classes[history.match]]
        return unsettled | (was_waiting & history.is_part)

    @property
    def shows_corrections(self) -> bool:
        """Whether the recipient sees an earlier order change or go. That does not depend on what it held."""
        history = self.history
        if not history.frozen.any():
            return False
        is_waiting = history.frozen & history.ledger.is_waiting[history.match]
        return bool(len(self._cancelled) or is_waiting.any() or self._changed.any())

    @property
    def settled_cancellations(self) -> Ints:
        """The ids of the cancelled transactions that cannot serve as a crowd again."""
        ledger = self.history.ledger
        settled = self._cancelled[self._are_ready[self._classes[self._cancelled]]]
        are_back = ledger.ids[self.history.match[self.history.frozen]]
        return np.union1d(np.setdiff1d(ledger.cancelled, are_back), ledger.ids[settled])

    @cached_property
    def _are_ready(self) -> Bools:
        """By class."""
        hosts = self._count(self._class_of(np.flatnonzero(self.hosts)))
        restated = self._count(self._class_of(np.flatnonzero(self.history.restated)))
        suspects = self._count(self._class_of(np.flatnonzero(self._amended)))
        suspects += self._count(self._classes[self._cancelled])
        late = np.maximum(self._count(self._class_of(self.unplaced)) - self._cancelled_arrivals(), 0)
        needed = _ORDERS_A_CHANGE * np.maximum(self._count(self._class_of(self.changes)) + late, 2)

        def is_crowd(orders: Ints) -> Bools:
            return (orders >= needed) & (self._in_group(orders) >= CORRECTION_CROWD)

        # Where only some orders of a group come again, those stand out even if they look unchanged.
        has_room = np.where(restated > 0, self._in_group(hosts) >= CORRECTION_CROWD, is_crowd(hosts))
        is_unseen = (suspects == 0) & has_room
        return (is_crowd(suspects) & (hosts >= needed)) | is_unseen

    def _in_group(self, counts: Ints) -> Ints:
        """For each class, the sum over the classes of its totals group, such as the sales and the returns."""
        groups = np.zeros(len(counts), np.int64)
        groups[self._classes] = self.history.groups
        return np.bincount(groups, counts).astype(np.int64)[groups]

    def _cancelled_arrivals(self) -> Ints:
        """By class, the lines of moved items that the cancelled orders were sent with. Those tell nothing."""
        ledger = self.history.ledger
        sent = ledger.sent.transactions
        cells = sent.cells_of(self._cancelled)
        is_edited = np.array([label in ledger.edited_items for label in sent.labels], np.bool_)
        return self._count(self._classes[sent.cell_rows[cells[is_edited[sent.items[cells]]]]])

    @property
    def _classes(self) -> Ints:
        return self.history.ledger.sent.classes.move_classes

    def _class_of(self, rows: Ints) -> Ints:
        return self._classes[self.history.match[rows]]

    def _count(self, classes: Ints) -> Ints:
        return np.bincount(classes, minlength=int(self._classes.max()) + 1)

    @cached_property
    def _cancelled(self) -> Ints:
        """Rows of the ledger."""
        ledger = self.history.ledger
        rows = self.history.cancelled_rows
        return rows[~(ledger.is_unsent[rows] | np.isin(ledger.ids[rows], ledger.cancelled))]

    @cached_property
    def _amended(self) -> Bools:
        """By row: whether the recipient sees it change, or has since its class was last settled."""
        history = self.history
        amended = history.frozen & ~history.is_part & history.ledger.is_waiting[history.match]
        if not (len(self.changes) or len(self.unplaced) or self._is_sparse.any()):
            return amended  # Nothing depends on it, so the rows need not be compared.
        return amended | self._changed

    @cached_property
    def _changed(self) -> Bools:
        """By row: whether the recipient sees it change in this file."""
        history = self.history
        data = history.data
        amended = np.zeros(len(data), np.bool_)
        is_compared = history.was_sent & ~history.is_part
        for name in (None, *self.corrections.columns):
            if name is None or name in history.ledger.sent.columns:
                now = _row_hashes(self.rows, self._stays, name)
                then = _row_hashes(history.ledger.sent, self._stayed, name)[history.match]
                differs = is_compared & (now != then)
                # A column that differs in most rows has been exported in another way.
                if name is None or differs.sum() < max(CORRECTION_CROWD, is_compared.sum() / 2):
                    amended |= differs
                else:
                    amended |= differs & self._is_sparse
        is_chosen = np.zeros(len(data), np.bool_)
        is_chosen[data.cell_rows[self._stays & self.corrections.chosen_items[data.items]]] = True
        appears = history.was_unsent & is_chosen
        return amended | appears | (self._new_parts & ~history.was_unsent)

    @cached_property
    def _stays(self) -> Bools:
        """By cell of the file."""
        data = self.history.data
        leaving = np.concatenate([self.history.edits.removed, self.corrections.late_lines])
        stays = np.ones(len(data.items), np.bool_)
        stays[data.find(*leaving.T)] = False
        return stays

    @cached_property
    def _stayed(self) -> Bools:
        """By cell of the ledger: whether it was sent in its true transaction."""
        history = self.history
        sent = history.ledger.sent.transactions
        stayed = np.ones(len(sent.items), np.bool_)
        stayed[sent.find(*history.ledger.edits.added.T)] = False
        stayed[history.sent_cells(history.edits.added)] = False
        return stayed


def _row_hashes(rows: FileRows, counted: Bools, name: str | None) -> Ints:
    """By row, a hash of the items of the `counted` cells, and of what their lines hold in a column."""
    data = rows.transactions
    terms = hashes(data.labels)[data.items] * counted
    owners = data.cell_rows
    if name is not None:
        column = rows.columns[name]
        terms = terms[rows.cells] * (hashes(column.values)[column.codes] | 1)
        owners = rows.entry_rows
    sums = np.zeros(len(data), np.int64)
    np.add.at(sums, owners, terms)
    return sums
