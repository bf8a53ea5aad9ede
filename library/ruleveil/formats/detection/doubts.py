"""Signs that a reading is wrong, which show only once the transactions are there."""

import numpy as np

from ruleveil.core.column_values import FILE
from ruleveil.formats import words
from ruleveil.formats.detection.cells import ENOUGH_ROWS, MOST, SOME
from ruleveil.formats.frame import listed
from ruleveil.formats.layouts.base import GridDataset
from ruleveil.formats.layouts.scattering import keeps_to_items, keeps_to_orders
from ruleveil.formats.texts import Texts

_PERIOD = "year|month|week|day|dt|ds"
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


def sign_of_reused_keys(dataset: GridDataset, *, is_key_given: bool) -> str | None:
    """Each store or month may number its orders from 1. In one dataset, strangers' orders would be joined."""
    contents, in_paths = dataset.contents, dataset.path_columns
    if not dataset.key or keeps_to_orders(dataset.row_files, contents):
        return None
    key = listed(dataset.reading.transaction)
    joining = [name for name, column in in_paths.items() if column.per_line and name != FILE]
    if telling := [name for name in joining if words.is_called(name, words.ORDER_ONLY, _PERIOD)]:
        return (
            f"the same {key} is in folders with different values of {telling[0]!r}. Write that column into "
            "the files, and add it to `transaction`"
        )
    if is_key_given:
        return None
    (earlier, later), files = contents.neighbouring_rows, dataset.row_files
    gaps = (later - earlier)[files[earlier] == files[later]]
    is_shuffled = 2 * np.count_nonzero(gaps > 1) > len(gaps)
    is_by_item = dataset.layout == "long" and any(
        keeps_to_items(in_paths[name].codes, contents) for name in (*joining, FILE) if in_paths[name].per_line
    )
    others = map(dataset.frame.column, dataset.others)
    details_agree = any(len(values) > 1 and not contents.disagreements(codes) for codes, values in others)
    if is_shuffled or is_by_item or details_agree:
        return None
    return (
        f"the same {key} is in several files. Give `transaction` {key} if those rows are one transaction. "
        "If each file numbers its own, add a column that tells the files apart, and give both"
    )
