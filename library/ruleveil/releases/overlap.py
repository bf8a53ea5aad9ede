"""Compares two releases by their transactions."""

from collections.abc import Iterator, Sequence

import numpy as np

from ruleveil._utils.arrays import Ints, positions
from ruleveil.releases.background import StoredLedger
from ruleveil.releases.history import History
from ruleveil.releases.ledger import Ledger
from ruleveil.releases.matching import contents, unusual_rows
from ruleveil.releases.recognition import ItemsRenamed


def sent_differently(earlier: Ledger, later: Ledger) -> int:
    """How many transactions both hold with different edits. Comparing those would undo the hiding.

    `later` must still have its edits. A transaction that was only corrected in between does not count.
    """
    try:
        history = History(earlier, later.original, later.keys)
    except ItemsRenamed as renamed:
        return renamed.transactions
    differs = contents(history.edits.apply(later.original)) != contents(later.sent.transactions)
    return int(np.count_nonzero(differs & history.frozen))


def may_overlap(first: Sequence[StoredLedger], second: Sequence[StoredLedger]) -> bool:
    """For releases in parts: whether they have a key, or an unusual basket, in common."""

    def marks(ledgers: Sequence[StoredLedger]) -> Iterator[Ints]:
        for ledger in (each.load() for each in ledgers):
            data = ledger.original
            yield contents(data)[unusual_rows(data, (len(ledgers) * len(data)) ** 2)]
            yield from [] if ledger.keys is None else [ledger.keys]

    known = np.sort(np.concatenate(list(marks(first))))
    return any((positions(known, found) >= 0).any() for found in marks(second))
