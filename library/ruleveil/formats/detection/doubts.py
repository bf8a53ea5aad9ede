"""Signs that a reading is wrong, which show only once the transactions are there."""

import numpy as np

from ruleveil.core.transactions import Transactions
from ruleveil.errors import AmbiguousFile
from ruleveil.formats.detection.sample import ENOUGH_ROWS, MOST, SOME
from ruleveil.formats.frame import listed
from ruleveil.formats.texts import Texts
from ruleveil.schemas.read_options import Layout

_TORN = r"[^()]*[(\[{][^)\]}]*|[^(\[{]*[)\]}][^()]*"


def check_plausible(data: Transactions, layout: Layout) -> None:
    if layout != "table" and data.n and (sign := _sign_of_misreading(data)):
        raise AmbiguousFile(
            f"read as {layout}, {sign}, and the first transaction is {listed(data.names(data.row(0)), 6)}. "
            "If that is wrong, set `delimiter`, `item_separator`, `transaction` or `item`; "
            f"if it is meant, give `layout` {layout}"
        )


def _sign_of_misreading(data: Transactions) -> str | None:
    """In a long-tailed catalogue most products may sell once, but they are not most of what is sold."""
    counts, names = data.item_counts, Texts.of(data.labels)
    enough = data.n >= ENOUGH_ROWS
    after_id = names.without(r"^\S*\d\S*[ :-]+")
    glued = (counts == 1) & (after_id.lengths() < names.lengths()) & (after_id.index_in(names) >= 0)
    signs = {
        "most rows have an id that is joined to an item": enough and glued.sum() > MOST * data.n,
        "many names have an unmatched bracket": counts[names.matches(_TORN)].sum() > SOME * counts.sum(),
        "many items are several numbers": counts[names.matches(r"\d+(\s+\d+)+")].sum() > SOME * counts.sum(),
        "every transaction has one item": enough and len(data.items) == data.n,
        "most items occur only once": enough and np.count_nonzero(counts == 1) > MOST * counts.sum(),
    }
    return next((sign for sign, shows in signs.items() if shows), None)
