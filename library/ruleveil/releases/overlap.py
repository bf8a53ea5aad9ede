"""Compares two releases by their transactions."""

import numpy as np

from ruleveil.releases.history import History
from ruleveil.releases.ledger import Ledger
from ruleveil.releases.matching import contents
from ruleveil.releases.recognition import ItemsRenamed


def sent_differently(earlier: Ledger, later: Ledger) -> int:
    """How many transactions both hold with different edits. Comparing those would undo the hiding.

    `later` must still have its edits. A transaction that was only corrected in between does not count. Late
    lines do if they hold a secret product, since `later` took them for a new order.
    """
    data = later.original
    try:
        history = History(earlier, data, later.keys, rows=later.sent)
    except ItemsRenamed as renamed:
        return renamed.transactions
    sent = later.sent.transactions
    differs = contents(history.edits.apply(data)) != contents(sent)
    dealt = [sent.ids[name] for name in (*later.products, *later.dealt) if name in sent.ids]
    holding = sent.cell_rows[sent.cells_with(dealt)]
    differs[holding] |= history.is_part[holding]
    return int(np.count_nonzero(differs & history.was_sent))
