"""An earlier release, lined up with the file that is to be released now."""

from functools import cached_property

import numpy as np

from ruleveil._utils.arrays import Bools, Ints
from ruleveil.core.file_rows import FileRows
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.releases.ledger import Ledger
from ruleveil.releases.matching import by_content, by_key

_MOSTLY = 0.9


class History:
    def __init__(self, ledger: Ledger, data: Transactions, keys: Ints | None) -> None:
        self.ledger = ledger
        self._data = data
        self._original = ledger.original
        if keys is not None and ledger.keys is not None:
            self._match = by_key(keys, ledger.keys)
            self._same = self._keep_most_items()
            self.frozen = self._same
        else:
            self._match = by_content(data, self._original)
            self._same = self._more_than_chance()
            self.frozen = self._match >= 0

    def replayed(self) -> Transactions:
        """The data with the earlier edits made again."""
        removed, added = self._carried(self.ledger.edits.removed), self._carried(self.ledger.edits.added)
        return Edits(removed[self._data.find(*removed.T) >= 0], added).apply(self._data)

    @cached_property
    def absent_rows(self) -> Ints:
        """The ledger's rows that the recipient has and that this file lacks."""
        return np.setdiff1d(np.arange(len(self._original)), self._match[self._same])

    @cached_property
    def absent(self) -> FileRows:
        return self.ledger.sent.take(self.absent_rows)

    @property
    def absent_originals(self) -> Transactions:
        return self._original.take(self.absent_rows)

    def _carried(self, pairs: Ints) -> Ints:
        """The ledger's (row, item) pairs in this file's numbering, less those that it has no place for."""
        matched = np.flatnonzero(self._match >= 0)
        rows = np.full(len(self._original), -1)
        rows[self._match[matched]] = matched
        items = np.array([self._data.ids.get(label, -1) for label in self._original.labels])
        carried = np.column_stack([rows[pairs[:, 0]], items[pairs[:, 1]]])
        return carried[(carried >= 0).all(axis=1)]

    def _keep_most_items(self) -> Bools:
        """An order number that has come round again is a new transaction; a corrected order is not."""
        old = self._original
        pairs = self._carried(old.pairs(np.arange(len(old.items))))
        still_held = np.bincount(pairs[self._data.find(*pairs.T) >= 0, 0], minlength=len(self._data))
        return (self._match >= 0) & (2 * still_held >= old.lengths[self._match])

    def _more_than_chance(self) -> Bools:
        """Small baskets recur in any month. A row is the same one if most rows recur, or its neighbour."""
        matched = self._match >= 0
        if matched.sum() >= _MOSTLY * min(len(self._original), len(self._data)):
            return matched
        in_step = matched[:-1] & (np.diff(self._match) == 1)
        return np.append(in_step, False) | np.append(False, in_step)
