"""Rows that add up other rows. They hold no items, and would give the edits away."""

import numpy as np

from ruleveil._utils.arrays import Bools, gathered
from ruleveil.formats import words
from ruleveil.formats.grid import Grid

_LABEL = rf"(?i){words.SUM}:?"
_BESIDE_KEY = rf"(?i)^{words.SUM}( for)?:? +| +{words.SUM}:?$"  # `7001 Total`, `Total for 7001`
_AMOUNT = r"\W{0,4}\d[\d., ]*\W{0,4}"


def subtotal_rows(rows: Grid, item: int | None) -> Bools:
    """`item` is the column of order lines that holds the items, if that is known."""
    found = _labelled(rows, item)
    return found if item is None else found | _without_item(rows, item)


def _without_item(rows: Grid, item: int) -> Bools:
    """In any language: a row with no item, and a word beside the key above, as in `7001 Ergebnis`."""
    found = np.zeros(len(rows), np.bool_)
    blanks = np.flatnonzero(~gathered(rows.lexicon.values.filled(), rows.column(item))[1:]) + 1
    for at, row, above in zip(
        blanks, rows.take(blanks).values(), rows.take(blanks - 1).values(), strict=True
    ):
        found[at] = any(map(_is_key_with_word, row, above)) and sum(map(bool, row)) < sum(map(bool, above))
    if len(rows) > 1 and found[-2] and blanks[-1] == len(rows) - 1:  # the grand total follows the last
        found[-1] = True
    return found


def _is_key_with_word(cell: str, key: str) -> bool:
    rest = cell.removeprefix(f"{key} ").removesuffix(f" {key}")
    return rest != cell and rest.rstrip(":").replace(" ", "").isalpha()


def _labelled(rows: Grid, item: int | None) -> Bools:
    values = rows.lexicon.values
    if not values.hold(f"(?i){words.SUM}"):
        return np.zeros(len(rows), np.bool_)
    is_label, keys = values.matches(_LABEL), values.without(_BESIDE_KEY)
    has_key = keys.lengths() < values.lengths()
    found = np.zeros(len(rows), np.bool_)
    cells = np.flatnonzero((is_label | has_key)[rows.codes])
    if not len(cells):
        return found
    for column in np.unique(cells - rows.indptr[rows.rows_of(cells)]).tolist():
        codes = rows.column(column)
        which, held = rows.lexicon.meanings(codes)
        # A product such as `Brightsmile Total` is sold more than once, and follows no key of that name.
        once = np.bincount(which)[which] == 1
        found |= is_label[codes] | (once & (has_key & (keys.index_in(held) >= 0))[codes])
    filled = rows.count(rows.filled())
    above = np.maximum.accumulate(np.where(found, 0, np.arange(len(rows))))
    amounts = rows.count(values.matches(_AMOUNT)[rows.codes])
    # In a full row, a bare `total` may be the value of an attribute.
    is_plain = (filled < rows.width) | (rows.count(values.matches("(?i)(grand|sub).?total")[rows.codes]) > 0)
    found &= (amounts > 0) & ((filled < filled[above]) | (filled - amounts == 1) & is_plain)
    return found if item is None else found | is_label[rows.column(item)]
