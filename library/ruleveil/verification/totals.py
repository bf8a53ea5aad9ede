"""Recounts every item's lines in the release, to see that moves have left its sales as they were."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from ruleveil._utils.arrays import Bools, Floats, Ints
from ruleveil._utils.threads import in_threads
from ruleveil.core.file_rows import FileRows
from ruleveil.formats import Dataset
from ruleveil.schemas.links import Exact

CHANGED = "does not add up as before for every product"

_ODD = 0x5851F42D4C957F2D
_BLOCK = 1 << 17


@dataclass(frozen=True)
class Recounted:
    """What a report may call exact."""

    columns: list[str]
    """Numeric columns of the lines."""
    totals_by: list[str]
    exact: Exact
    hidden: Floats | None = None
    """As `item_sums` finds them in the hidden file. None if each of its lines is a line of the original."""
    sent: Floats | None = None
    """The same in the release, if that has only some of the orders."""
    transactions_left_out: int = 0
    from_outside: int = 0
    held_back: int = 0
    is_exact_in_new_rows: bool = False
    """Whether every total is, in each group, among the transactions that no earlier file had."""


@dataclass(frozen=True, eq=False)
class Counted:
    """One side of the comparison."""

    rows: FileRows
    """With the columns to recount, and the released ones among `totals_by`."""
    groups: Ints
    """By transaction: its totals group and its currency, as the original has them."""


def recount_totals(
    files: tuple[Counted, Counted], carried: Sequence[str], periods: Sequence[str], release: int
) -> tuple[dict[str, str], bool]:
    """Compare the original and the release, for each item that has as many lines in both.

    Returns the `carried` columns that have changed, and whether the groups hold for all the rows. They must
    for the new ones. An earlier release may have moved lines across them.
    """
    new = [file.rows.classes.release == release for file in files]
    every = [np.ones_like(each) for each in new]

    def agree(chosen: list[Bools], columns: Sequence[str], *, by_group: bool) -> bool:
        was, now = (_counts(file.rows, rows) for file, rows in zip(files, chosen, strict=True))
        whole = {name for name, count in was.items() if now.get(name) == count}
        checksum = partial(_checksum, whole, [*columns, *(periods if by_group else ())], by_group)
        before, after = in_threads(lambda side: checksum(files[side], chosen[side]), range(2))
        return before == after

    faults = {}
    if not agree(new, carried, by_group=True):
        if not agree(new, (), by_group=True):
            raise RuntimeError("moving lines has changed the totals of an item")
        faults = {name: CHANGED for name in carried if not agree(new, [name], by_group=True)}
        faults = faults or dict.fromkeys(carried, CHANGED)
    return faults, all(each.all() for each in new) or agree(every, (), by_group=True)


def are_exact(files: Sequence[FileRows], items: Collection[str], carried: Sequence[str]) -> bool:
    """Whether two files have the same lines of these items, with the same values in the `carried` columns."""

    def checksum(rows: FileRows) -> int:
        every = np.ones(len(rows.transactions), np.bool_)
        return _checksum(set(items), carried, False, Counted(rows, every.astype(np.int32)), every)

    return len(set(in_threads(checksum, files))) == 1


def item_sums(file: Dataset, labels: Sequence[str], measures: Sequence[Sequence[str] | None]) -> Floats:
    """For each measure and each of these items, the sum over its lines of the product of some columns.

    A measure with no column counts the lines, and one that is None gives NaN.
    """
    rows = file.entries([name for names in measures for name in names or ()])
    ids = {label: item for item, label in enumerate(labels)}
    items = np.array([ids[label] for label in rows.transactions.labels])[rows.entry_items]
    sums = np.full((len(measures), len(labels)), np.nan)
    for place, names in enumerate(measures):
        if names is not None:
            amounts = np.ones(len(items))
            for name in names:
                amounts *= np.nan_to_num(file.lines[name].numbers_by_code)[rows.columns[name].codes]
            sums[place] = np.bincount(items, amounts, len(labels))
    return sums


def _counts(rows: FileRows, chosen: Bools) -> dict[str, int]:
    data = rows.transactions
    others = data.items[data.cells_of(np.flatnonzero(~chosen))]
    counts = data.item_counts - np.bincount(others, minlength=len(data.labels))
    return dict(zip(data.labels, counts.tolist(), strict=True))


def _checksum(items: set[str], names: Sequence[str], by_group: bool, file: Counted, chosen: Bools) -> int:
    """The sum of a hash of each line's item, its group, and what it holds in the columns."""
    rows, data = file.rows, file.rows.transactions
    columns = [(column.codes, _hashes(column.values)) for column in map(rows.column, names)]
    by_row = (file.groups * by_group).astype(np.int64)
    item_hashes = _hashes(data.labels)
    is_counted = np.array([name in items for name in data.labels])
    line_items, line_rows = (rows.entry_items, rows.entry_rows) if columns else (data.items, data.cell_rows)
    total = 0
    for start in range(0, len(line_items), _BLOCK):
        block = slice(start, start + _BLOCK)
        lines = _scrambled(item_hashes.take(line_items[block])) + by_row.take(line_rows[block])
        for codes, hashes in columns:
            lines = _scrambled(lines) + hashes.take(codes[block])
        counts = is_counted.take(line_items[block]) & chosen.take(line_rows[block])
        total += int((_scrambled(lines) * counts).sum())
    return total % 2**64


def _scrambled(numbers: Ints) -> Ints:
    """So that the sum changes if two lines trade a value."""
    return (numbers ^ numbers >> 29) * _ODD


def _hashes(texts: Sequence[str]) -> Ints:
    return np.fromiter(map(hash, texts), np.int64, len(texts))
