"""Where a new line goes if the lines of an order do not stand together, so that it must not join them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ruleveil._utils.arrays import Floats, Ints
from ruleveil.formats.layouts import sorting
from ruleveil.formats.layouts.draft import Additions
from ruleveil.formats.layouts.planning import Contents
from ruleveil.formats.texts import Texts

_MOST_APART = 0.1
_NEAR = 0.1  # of the distance between an order's lines in a shuffled file


@dataclass(frozen=True, eq=False)
class SortColumn:
    """A column by which the file may be sorted."""

    codes: Ints
    values: Texts
    per_line: bool


def is_scattered(contents: Contents) -> bool:
    earlier, later = contents.neighbouring_rows
    if len(earlier):
        return bool(np.mean(later - earlier > 1) > _MOST_APART)
    items = contents.mentions.items  # every order has one line, so only a sorting by item can show
    return 2 * int(np.count_nonzero(np.diff(items))) < min(len(items), 4 * len(contents.transactions.labels))


def places(contents: Contents, added: Additions, origins: Ints, columns: Sequence[SortColumn]) -> Floats:
    """Among the numbers of the input's rows. `origins` has the row whose order each new line joins."""
    n_rows, donors = len(contents.groups), contents.donor_rows(added)
    levels = _sorting(columns, n_rows)
    by_line = bool(levels) and levels[0][0].per_line
    if not by_line and _stand_near(contents):
        wanted = _between_own_lines(contents, added, origins)
    else:
        wanted = np.where(added.has_source, donors, added.places * n_rows - 0.5)
    keys, level, falls = [], np.ones(n_rows - 1, np.bool_), np.zeros(n_rows - 1, np.bool_)
    for column, ranks in levels:
        joined = np.where(added.anchors >= 0, ranks[origins], ranks.max() + 1 + added.groups)
        keys.append(np.concatenate([ranks, ranks[donors] if column.per_line else joined]))
        falls |= level & (np.diff(ranks) < 0)
        level &= np.diff(ranks) == 0
    # Exports that were joined end to end are each sorted by themselves.
    stretches = np.concatenate([[0], np.cumsum(falls)])
    homes = stretches[origins]
    if by_line:
        first = levels[0][1]
        starts = np.searchsorted(stretches, np.arange(stretches[-1] + 2))
        spanned = (first[starts[homes]] <= first[donors]) & (first[donors] <= first[starts[homes + 1] - 1])
        homes = np.where(spanned | ~added.has_source, homes, stretches[donors])
    order = np.lexsort([np.append(np.arange(n_rows), wanted), *keys[::-1], np.append(stretches, homes)])
    at = np.flatnonzero(order >= n_rows)
    found = np.empty(len(at))
    found[order[at] - n_rows] = at - np.arange(len(at)) - 1 + np.arange(1, len(at) + 1) / (len(at) + 1)
    return found


def _sorting(columns: Sequence[SortColumn], n_rows: int) -> list[tuple[SortColumn, Ints]]:
    """The columns by which the rows are sorted, the leading one first, and each row's rank in them."""
    ties, levels = np.arange(n_rows - 1), []
    unused = {column: sorting.natural_orders(column.codes, column.values) for column in columns}
    while len(ties):
        changes = {column: ties[np.diff(column.codes)[ties] != 0] for column in unused}
        for column in sorted(unused, key=lambda column: len(changes[column])):
            if (ranks := _kept_order(column, unused[column], changes[column], len(ties))) is not None:
                break
        else:
            break
        levels.append((column, ranks))
        del unused[column]
        ties = ties[np.diff(column.codes)[ties] == 0]
    return levels


def _kept_order(column: SortColumn, orders: Sequence[Ints], changes: Ints, n_ties: int) -> Ints | None:
    if not len(changes):
        return None
    if kept := [order for order in sorting.both_ways(orders) if sorting.is_kept(order, changes, changes + 1)]:
        return max(kept, key=lambda order: np.count_nonzero(order[changes] < order[changes + 1]))
    codes = column.codes
    if len(changes) == len(column.values) - 1 and 2 * len(changes) < n_ties:  # each value stands together
        firsts = np.unique(codes, return_index=True)[1]
        if sorting.is_kept(firsts[codes], changes, changes + 1):
            return firsts[codes]
    own = sorting.own_order(codes[changes], codes[changes + 1], np.arange(len(column.values)))
    return None if own is None else own[codes]


def _stand_near(contents: Contents) -> bool:
    """Whether orders only interleave, as those of several tills do."""
    earlier, later = contents.neighbouring_rows
    sizes = np.bincount(contents.groups)[contents.groups[earlier]]
    return bool(len(earlier) and np.median((later - earlier) * sizes) < _NEAR * len(contents.groups))


def _between_own_lines(contents: Contents, added: Additions, origins: Ints) -> Floats:
    earlier, later = contents.neighbouring_rows
    behind, ahead = np.zeros((2, len(contents.groups)), np.int64)
    behind[later] = ahead[earlier] = later - earlier
    gaps = np.where(added.shifts < 0, behind[origins], ahead[origins])
    gaps = np.where(gaps > 0, gaps, np.maximum(behind[origins] + ahead[origins], 1))
    return np.where(
        added.anchors >= 0, origins + 2 * added.shifts * gaps, len(ahead) + added.groups + added.shifts
    )
