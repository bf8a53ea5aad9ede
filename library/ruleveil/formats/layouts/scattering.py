"""Where a new line goes if the lines of an order do not stand together, so that it must not join them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ruleveil._utils.arrays import Bools, Floats, Ints, offsets, run_starts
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
    if contents.pair_count:
        apart = np.count_nonzero(run_starts(contents.groups)) - len(contents.firsts)
        return bool(apart > _MOST_APART * contents.pair_count)
    items = contents.mentions.items  # every order has one line, so only a sorting by item can show
    return 2 * int(np.count_nonzero(np.diff(items))) < min(len(items), 4 * len(contents.transactions.labels))


def keeps_to_orders(codes: Ints, contents: Contents) -> bool:
    """Whether the rows of an order have the same code, but for a few."""
    return contents.disagreements(codes) <= _MOST_APART * contents.pair_count


def keeps_to_items(codes: Ints, contents: Contents) -> bool:
    """Whether the rows of an item have the same code, but for a few."""
    items, codes = contents.mentions.items, codes[contents.mention_rows]
    some = np.zeros(items.max() + 1, np.int64)
    some[items] = codes
    return bool(np.mean(some[items] != codes) <= _MOST_APART)


@dataclass(frozen=True, eq=False)
class Scatter:
    """How the rows lie in the input's files."""

    contents: Contents
    files: Ints  # for each row
    has_line_folders: bool  # whether a partition, such as `category=tea`, describes the line

    def _home_rows(self, origins: Ints, donors: Ints, *, by_line: bool) -> Ints | None:
        """For each new line, a row whose file it must be in, if orders or else items keep to their files."""
        if keeps_to_orders(self.files, self.contents):
            return origins
        stays = self.has_line_folders or (not by_line and keeps_to_items(self.files, self.contents))
        return donors if stays else None

    def places(
        self, added: Additions, origins: Ints, columns: Mapping[int, SortColumn]
    ) -> tuple[Floats, Ints]:
        """Each new line's place among the rows, and its file. `origins` has the row whose order it joins."""
        n_rows, donors = len(self.files), self.contents.donor_rows(added)
        levels = [(column, ranks[column.codes]) for column, ranks in sort_levels([*columns.values()], n_rows)]
        by_line = bool(levels) and levels[0][0].per_line
        home_rows = self._home_rows(origins, donors, by_line=by_line)
        files = np.zeros_like(self.files) if home_rows is None else self.files
        bounds = offsets(np.bincount(files))
        beside = origins if home_rows is None else home_rows
        first, sizes = bounds[files], np.diff(bounds)[files]
        if not by_line and beside is origins and self._stand_near(float(np.median(sizes))):
            wanted = self._between_own_lines(added, origins)
        else:  # In another file, a line goes as far down as it stood in its own.
            stood = (donors - first[donors]) * (sizes[beside] / sizes[donors])
            within: Floats = np.where(added.has_source, stood, added.places * sizes[beside] - 0.5)
            wanted = within + first[beside]
        keys = []
        for column, ranks in levels:
            joined = np.where(added.anchors >= 0, ranks[origins], ranks.max() + 1 + added.groups)
            keys.append(np.concatenate([ranks, ranks[donors] if column.per_line else joined]))
        stretches = sorted_stretches([ranks for _, ranks in levels], np.diff(files) != 0)
        homes = stretches[beside]
        if by_line:
            leading = levels[0][1]
            starts = np.searchsorted(stretches, np.arange(stretches[-1] + 2))
            low, high = leading[starts[homes]], leading[starts[homes + 1] - 1]
            spanned = (low <= leading[donors]) & (leading[donors] <= high)
            stays = spanned | ~added.has_source | (files[donors] != files[origins])
            homes = np.where(stays, homes, stretches[donors])
        order = np.lexsort([np.append(np.arange(n_rows), wanted), *keys[::-1], np.append(stretches, homes)])
        at = np.flatnonzero(order >= n_rows)
        found = np.empty(len(at))
        found[order[at] - n_rows] = at - np.arange(len(at)) - 1 + np.arange(1, len(at) + 1) / (len(at) + 1)
        neighbours = np.maximum(found, 0).astype(np.int64) if home_rows is None else home_rows
        return found, self.files[neighbours]

    def _stand_near(self, n_rows: float) -> bool:
        """Whether orders only interleave, as those of several tills do."""
        groups, (earlier, later) = self.contents.groups, self.contents.neighbouring_rows
        spreads = (later - earlier) * np.bincount(groups)[groups[earlier]]
        return bool(len(earlier) and np.median(spreads) < _NEAR * n_rows)

    def _between_own_lines(self, added: Additions, origins: Ints) -> Floats:
        earlier, later = self.contents.neighbouring_rows
        behind, ahead = np.zeros((2, len(self.files)), np.int64)
        behind[later] = ahead[earlier] = later - earlier
        gaps = np.where(added.shifts < 0, behind[origins], ahead[origins])
        gaps = np.where(gaps > 0, gaps, np.maximum(behind[origins] + ahead[origins], 1))
        beside = origins + 2 * added.shifts * gaps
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
