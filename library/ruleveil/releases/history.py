"""An earlier release, lined up with the file that is to be released now."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from ruleveil._utils.arrays import Bools, Ints
from ruleveil.core.file_rows import FileRows
from ruleveil.core.moves import Moves
from ruleveil.core.row_classes import RowClasses
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.releases.ledger import Ledger
from ruleveil.releases.matching import by_content, by_key, surely_same


class History:
    """`frozen` says of each row whether it was sent before."""

    def __init__(self, ledger: Ledger, data: Transactions, keys: Ints | None, *, unlinks: bool) -> None:
        self.ledger = ledger
        self._data = data
        self._original = ledger.original
        if keys is not None and ledger.keys is not None:
            self._match = by_key(keys, ledger.keys)
            self.frozen = self._keep_most_items()
        else:
            self._match = by_content(data, self._original)
            self.frozen = surely_same(data, self._original, self._match)
        if unlinks or len(ledger.edits.moves) or keys is None:
            # A row that only looks like an earlier one is a new sale. Half a move would spoil the totals.
            self._match = np.where(self.frozen, self._match, -1)

    def replayed(self) -> Transactions:
        """The data with the earlier edits made again."""
        removed, added = self._carried(self.ledger.edits.removed), self._carried(self.ledger.edits.added)
        return Edits(removed[self._data.find(*removed.T) >= 0], added).apply(self._data)

    def gained(self, items: Sequence[int]) -> Ints:
        """The (row, item) of these items in rows that were sent before, and that did not hold them then."""
        data = self._data
        held = data.pairs(np.flatnonzero(np.isin(data.items, items) & self.frozen[data.cell_rows]))
        old_items = np.array(
            [self._original.ids.get(label, len(self._original.labels)) for label in data.labels]
        )
        then = self._match[held[:, 0]], old_items[held[:, 1]]
        return held[(self._original.find(*then) < 0) & (self.ledger.sent.transactions.find(*then) < 0)]

    @cached_property
    def moves(self) -> Moves:
        """The earlier moves that end in this file, in its numbering."""
        old, rows = self.ledger.edits.moves, self._rows_now
        destinations, items = rows[old.destinations], self._items_now[old.items]
        chosen = np.flatnonzero((destinations >= 0) & (items >= 0))
        chosen = chosen[self._data.find(destinations[chosen], items[chosen]) < 0]
        sources = rows[old.sources[chosen]]
        sources[self._data.find(sources, items[chosen]) < 0] = -1
        orphans = np.flatnonzero(sources < 0)
        cells = self.ledger.sent.transactions.find(
            old.destinations[chosen[orphans]], old.items[chosen[orphans]]
        )
        lines = dict(zip(orphans.tolist(), self._lines_sent(cells), strict=True))
        return Moves(sources, destinations[chosen], items[chosen], old.places[chosen], lines)

    def all_moves(self, new: Moves, sent: Transactions) -> Moves:
        """The ledger's moves and the new ones, numbered as in `sent`: this file's rows, then the absent."""
        rows, old = self._rows_now, self.ledger.edits.moves
        rows[self.absent_rows] = len(self._data) + np.arange(len(self.absent_rows))
        old_items, new_items = (
            np.array([sent.ids.get(label, -1) for label in data.labels])
            for data in (self._original, self._data)
        )
        kept = sent.find(rows[old.destinations], old_items[old.items]) >= 0
        earlier = Moves(
            rows[old.sources[kept]],
            rows[old.destinations[kept]],
            old_items[old.items[kept]],
            old.places[kept],
        )
        return earlier.followed_by(replace(new, items=new_items[new.items]))

    def classes(self, own: RowClasses) -> RowClasses:
        """The file's classes, except that a row that was sent before keeps the class that it had then."""
        both = own.followed_by(self.ledger.sent.classes)
        return both.take(np.where(self.frozen, len(self._data) + self._match, np.arange(len(self._data))))

    @cached_property
    def absent_rows(self) -> Ints:
        """The ledger's rows that the recipient has and that this file lacks."""
        return np.setdiff1d(np.arange(len(self._original)), self._match[self.frozen])

    @cached_property
    def absent(self) -> FileRows:
        return self.ledger.sent.take(self.absent_rows)

    @property
    def absent_originals(self) -> FileRows:
        return FileRows(self._original.take(self.absent_rows), known_classes=self.absent.classes)

    @property
    def _rows_now(self) -> Ints:
        """By row of the ledger: its row in this file, or -1."""
        matched = np.flatnonzero(self._match >= 0)
        rows = np.full(len(self._original), -1)
        rows[self._match[matched]] = matched
        return rows

    @property
    def _items_now(self) -> Ints:
        return np.array([self._data.ids.get(label, -1) for label in self._original.labels])

    def _carried(self, pairs: Ints) -> Ints:
        """The ledger's (row, item) pairs in this file's numbering, less those that it has no place for."""
        carried = np.column_stack([self._rows_now[pairs[:, 0]], self._items_now[pairs[:, 1]]])
        return carried[(carried >= 0).all(axis=1)]

    def _lines_sent(self, cells: Ints) -> list[list[dict[str, str]]]:
        sent = self.ledger.sent
        lines: dict[int, list[dict[str, str]]] = {cell: [] for cell in cells.tolist()}
        for entry in np.flatnonzero(np.isin(sent.cells, cells)).tolist():
            texts = {name: column.values[column.codes[entry]] for name, column in sent.columns.items()}
            lines[int(sent.cells[entry])].append(texts)
        return [lines[cell] or [{}] for cell in cells.tolist()]

    def _keep_most_items(self) -> Bools:
        """An order number that has come round again is a new transaction; a corrected order is not."""
        old = self._original
        pairs = self._carried(old.pairs(np.arange(len(old.items))))
        still_held = np.bincount(pairs[self._data.find(*pairs.T) >= 0, 0], minlength=len(self._data))
        return (self._match >= 0) & (2 * still_held >= old.lengths[self._match])
