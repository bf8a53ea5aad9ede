"""Signs that a reading is wrong, which show only once the transactions are there."""

import numpy as np

from ruleveil.formats.detection.cells import ENOUGH_ROWS, MOST, SOME
from ruleveil.formats.frame import listed
from ruleveil.formats.layouts.base import GridDataset
from ruleveil.formats.texts import Texts

_TORN = r"[^()]*[(\[{][^)\]}]*|[^(\[{]*[)\]}][^()]*"


def sign_of_misreading(dataset: GridDataset) -> str | None:
    """In a long-tailed catalogue most products may sell once, but they are not most of what is sold."""
    data = dataset.transactions
    if dataset.layout == "table" or not data.n:
        return None
    counts, names, enough = data.item_counts, Texts.of(data.labels), data.n >= ENOUGH_ROWS
    after_id = names.without(r"^\S*\d\S*[ :>=|-]+")
    glued = (counts == 1) & (after_id.lengths() < names.lengths()) & (after_id.index_in(names) >= 0)
    signs = {
        "rows have an id that is joined to an item": glued.sum() > max(1, SOME * data.n),
        "many names have an unmatched bracket": counts[names.matches(_TORN)].sum() > SOME * counts.sum(),
        "many items are several numbers": counts[names.matches(r"\d+(\s+\d+)+")].sum() > SOME * counts.sum(),
        "every transaction has one item": enough and len(data.items) == data.n,
        "most items occur only once": enough and np.count_nonzero(counts == 1) > MOST * counts.sum(),
    }
    sign = next(filter(signs.__getitem__, signs), None)
    first = listed(data.names(data.row(0)), 6)
    return sign and f"read as {dataset.layout}, the first transaction is {first}, and {sign}"
