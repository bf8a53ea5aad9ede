"""Where a new line goes if the lines of an order do not stand together, so that it must not join them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ruleveil._utils.arrays import Bools, Floats, Ints
from ruleveil.formats.layouts import sorting
from ruleveil.formats.layouts.draft import Additions, Wishes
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


def is_scattered(contents: Contents, distances: Ints) -> bool:
    earlier, later = contents.neighbouring_rows
    if len(earlier):
        return bool(np.mean(distances[later] - distances[earlier] > 1) > _MOST_APART)
    items = contents.mentions.items  # every order has one line, so only a sorting by item can show
    return 2 * int(np.count_nonzero(np.diff(items))) < min(len(items), 4 * len(contents.transactions.labels))


@dataclass(frozen=True, eq=False)
class Scatter:
    """How the rows lie in the whole input, of which they may be one part."""

    contents: Contents
    numbers: Ints  # of each row in the whole
    first: Ints  # for each row, the first of the files that hold its order
    end: Ints

    @staticmethod
    def of(contents: Contents, numbers: Ints, file_starts: Ints) -> "Scatter":
        """If orders stay within one file each, so must their new lines."""
        files = np.searchsorted(file_starts, numbers, "right") - 1
        earlier, later = contents.neighbouring_rows
        if np.count_nonzero(files[earlier] != files[later]) > _MOST_APART * len(earlier):
            return Scatter(contents, numbers, np.zeros_like(files), np.full_like(files, file_starts[-1]))
        return Scatter(contents, numbers, file_starts[files], file_starts[files + 1])

    def places(
        self, added: Additions, origins: Ints, columns: Mapping[int, SortColumn]
    ) -> tuple[Floats, Wishes]:
        """Among the numbers of these rows. `origins` has the row whose order each new line joins."""
        n_rows, donors = len(self.numbers), self.contents.donor_rows(added)
        levels = [(column, ranks[column.codes]) for column, ranks in sort_levels([*columns.values()], n_rows)]
        by_line = bool(levels) and levels[0][0].per_line
        if not by_line and self._stand_near():
            wanted = self._between_own_lines(added, origins)
        else:
            wanted = self._where_they_stood(added, origins, donors)
        keys = []
        for column, ranks in levels:
            joined = np.where(added.anchors >= 0, ranks[origins], ranks.max() + 1 + added.groups)
            keys.append(np.concatenate([ranks, ranks[donors] if column.per_line else joined]))
        stretches = sorted_stretches([ranks for _, ranks in levels], np.diff(self.first) != 0)
        homes = stretches[origins]
        if by_line:
            first = levels[0][1]
            starts = np.searchsorted(stretches, np.arange(stretches[-1] + 2))
            spanned = (first[starts[homes]] <= first[donors]) & (
                first[donors] <= first[starts[homes + 1] - 1]
            )
            stays = spanned | ~added.has_source | (self.first[donors] != self.first[origins])
            homes = np.where(stays, homes, stretches[donors])
        order = np.lexsort([np.append(self.numbers, wanted), *keys[::-1], np.append(stretches, homes)])
        at = np.flatnonzero(order >= n_rows)
        found = np.empty(len(at))
        found[order[at] - n_rows] = at - np.arange(len(at)) - 1 + np.arange(1, len(at) + 1) / (len(at) + 1)
        return found, Wishes(wanted, self.first[origins], self.end[origins], list(columns))

    def _stand_near(self) -> bool:
        """Whether orders only interleave, as those of several tills do."""
        groups, (earlier, later) = self.contents.groups, self.contents.neighbouring_rows
        spreads = (self.numbers[later] - self.numbers[earlier]) * np.bincount(groups)[groups[earlier]]
        return bool(len(earlier) and np.median(spreads) < _NEAR * np.median(self.end - self.first))

    def _where_they_stood(self, added: Additions, origins: Ints, donors: Ints) -> Floats:
        """In another file, a line goes as far down as it stood in its own."""
        first, sizes = self.first[origins], self.end - self.first
        stood = (self.numbers[donors] - self.first[donors]) * (sizes[origins] / sizes[donors])
        return np.where(added.has_source, first + stood, first + added.places * sizes[origins] - 0.5)

    def _between_own_lines(self, added: Additions, origins: Ints) -> Floats:
        earlier, later = self.contents.neighbouring_rows
        behind, ahead = np.zeros((2, len(self.numbers)), np.int64)
        behind[later] = ahead[earlier] = self.numbers[later] - self.numbers[earlier]
        gaps = np.where(added.shifts < 0, behind[origins], ahead[origins])
        gaps = np.where(gaps > 0, gaps, np.maximum(behind[origins] + ahead[origins], 1))
        beside = self.numbers[origins] + 2 * added.shifts * gaps
        return np.where(added.anchors >= 0, beside, len(ahead) + added.groups + added.shifts)


def sorted_stretches(levels: Sequence[Ints], breaks: Bools) -> Ints:
    """Exports that were joined end to end are each sorted by themselves. Numbers each row's."""
    level, falls = np.ones(len(breaks), np.bool_), breaks.copy()
    for ranks in levels:
        falls |= level & (np.diff(ranks) < 0)
        level &= np.diff(ranks) == 0
    return np.concatenate([[0], np.cumsum(falls)])


def sort_levels(columns: Sequence[SortColumn], n_rows: int) -> list[tuple[SortColumn, Ints]]:
    """The columns by which the rows are sorted, the leading one first, and the rank of each of its values."""
    ties, levels = np.arange(n_rows - 1), []
    unused = {c: sorting.natural_orders(np.arange(len(c.values)), c.values) for c in columns}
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
    """A value that no row has comes last, unless it has a natural place."""
    if not len(changes):
        return None
    codes, before, after = column.codes, column.codes[changes], column.codes[changes + 1]
    if kept := [order for order in sorting.both_ways(orders) if sorting.is_kept(order, before, after)]:
        return max(kept, key=lambda order: np.count_nonzero(order[before] < order[after]))
    if 2 * len(changes) < n_ties and len(changes) == np.count_nonzero(np.bincount(codes)) - 1:
        firsts = np.full(len(column.values), len(codes))  # each value stands together
        np.minimum.at(firsts, codes, np.arange(len(codes)))
        if sorting.is_kept(firsts, before, after):
            return firsts
    return sorting.own_order(before, after, np.arange(len(column.values)))
