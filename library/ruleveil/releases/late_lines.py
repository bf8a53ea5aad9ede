"""Tells a few more lines for an earlier order from a new order that has got its number."""

import numpy as np

from ruleveil._utils.arrays import Bools, Ints
from ruleveil.core.file_rows import FileRows
from ruleveil.releases.ledger import Ledger, veiled

_SMALLER = 2 / 3
_FEW = 0.2
_TOO_FEW_TO_JUDGE = 20


def are_earlier_orders(ledger: Ledger, file: FileRows, rows: Ints, earlier: Ints) -> Bools:
    """Which of these rows belong to the ledger's rows that have their keys, though they lack their items.

    The released date and customer decide where they can. In doubt a row does belong, which is the safe side.
    """
    _, same_date = _compared("date", ledger, file, rows, earlier)
    has_customer, same_customer = _compared("customer", ledger, file, rows, earlier)
    has_store, same_store = _compared("store", ledger, file, rows, earlier)
    is_possible = (same_customer | ~has_customer) & (same_store | ~has_store)
    is_sure = is_possible & same_date
    # A late line may bear the day on which it was entered, so another date does not rule it out.
    is_whole_orders = _look_like_whole_orders(ledger, file, rows[~is_sure], earlier[~is_sure])
    return is_sure if is_whole_orders else is_possible


def _compared(role: str, ledger: Ledger, file: FileRows, rows: Ints, earlier: Ints) -> tuple[Bools, Bools]:
    """For the released column with this role: where both sides have a value, and where it is the same."""
    for name in file.columns:
        held = ledger.roles.get(veiled(name))
        if held and held.role == role and name in ledger.sent.columns:
            now = _texts(file, name, rows)
            then = _texts(ledger.sent, name, earlier)
            is_known = (now != "") & (then != "")
            return is_known, is_known & (now == then)
    return np.zeros(len(rows), np.bool_), np.zeros(len(rows), np.bool_)


def _texts(file: FileRows, name: str, rows: Ints) -> np.typing.NDArray[np.str_]:
    """What one line of each of these rows holds in a column."""
    column = file.columns[name]
    codes = np.full(len(file.transactions), -1)
    codes[file.entry_rows] = column.codes
    return np.array([column.values[code] if code >= 0 else "" for code in codes[rows].tolist()], np.str_)


def _look_like_whole_orders(ledger: Ledger, file: FileRows, rows: Ints, earlier: Ints) -> bool:
    """When a numbering begins again, many keys come back, on orders of the usual size."""
    if not len(rows):
        return False
    sizes = ledger.original.lengths[earlier]
    if sizes.any() and file.transactions.lengths[rows].mean() < _SMALLER * sizes[sizes > 0].mean():
        return False
    releases = ledger.sent.classes.release
    are_many = len(rows) >= _FEW * np.isin(releases, releases[earlier]).sum()
    fill_the_file = len(rows) >= max(_TOO_FEW_TO_JUDGE, len(file.transactions) / 2)
    return bool(are_many or fill_the_file)
