"""Compares two releases by their transactions."""

import numpy as np

from ruleveil.releases.history import History
from ruleveil.releases.ledger import Ledger
from ruleveil.releases.matching import contents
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
