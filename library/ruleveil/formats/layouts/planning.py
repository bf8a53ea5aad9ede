"""Links a file's rows and cells to its transactions, and carries edits back to them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ruleveil._utils.arrays import (
    Bools,
    Floats,
    Ints,
    counts_of,
    distinct,
    first_appearances,
    gathered,
    in_use,
    is_ascending,
    offsets,
    positions,
    run_starts,
    sorted_order,
)
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.formats.grid import Grid
from ruleveil.formats.layouts.draft import Additions, Mentions, RowPlan


@dataclass(frozen=True, eq=False)
class NewRows:
    origins: Ints
    groups: Ints
    places: Floats  # among the numbers of the input's rows
    hosts: Ints  # for each addition, its row; the new rows number on from the input's
    files: Ints | None = None  # for each addition, its file, if that may be another than its origin's


@dataclass(frozen=True, eq=False)
class Contents:
    """A group is the rows that share a key. It is a transaction if it mentions an item that is mined."""

    grid: Grid
    mentions: Mentions  # of mined items
    ignored_cells: Ints  # the other mentions
    groups: Ints  # for each row
    firsts: Ints  # each group's first row
    numbers: Ints  # each group's transaction, or -1
    transactions: Transactions
    mention_cells: Ints  # each mention's cell in `transactions`

    @staticmethod
    def of(
        grid: Grid, found: Mentions, names: list[str], ignore: Sequence[str], groups: Ints, firsts: Ints
    ) -> "Contents":
        """The items of `found` index `names`, which may repeat or go unused."""
        labels, items = _relabelled(found.items, names, ignore)
        mentions, ignored = Mentions(found.cells, items), found.cells[:0]
        if items.min(initial=0) < 0:
            mentions = Mentions(found.cells[items >= 0], items[items >= 0])
            ignored = found.cells[items < 0]
        owners = gathered(groups, grid.rows_of(mentions.cells))
        mined = np.zeros(len(firsts), np.bool_)
        mined[owners] = True
        numbers = np.where(mined, np.cumsum(mined, dtype=np.int32) - 1, -1)
        owners = owners if mined.all() else numbers[owners]
        data, cells = Transactions.from_lines(owners, mentions.items, labels, int(mined.sum()))
        cells.flags.writeable = False  # Every caller gets the same array.
        return Contents(grid, mentions, ignored, groups, firsts, numbers, data, cells)

    def with_items(self, names: Collection[str]) -> "Contents":
        """With further labels, which no cell mentions."""
        data = self.transactions.relabelled(sorted({*self.transactions.labels, *names}))
        items = np.array([data.ids[label] for label in self.transactions.labels], np.int32)
        return replace(
            self, mentions=Mentions(self.mentions.cells, items[self.mentions.items]), transactions=data
        )

    @cached_property
    def mention_rows(self) -> Ints:
        return self.grid.rows_of(self.mentions.cells)

    @cached_property
    def ignored(self) -> Ints:
        """The row of each mention of an ignored item."""
        return self.grid.rows_of(self.ignored_cells)

    def by_mention(self, by_row: Ints) -> Ints:
        """For each mention, the entry of its row."""
        is_one_a_row = self.grid.width == 1 and len(self.mention_rows) == len(by_row)
        return by_row if is_one_a_row else gathered(by_row, self.mention_rows)

    def disagreements(self, by_row: Ints) -> int:
        """How many rows have another entry than the next row of their group."""
        if self.are_adjacent:
            return int(np.count_nonzero((by_row[1:] != by_row[:-1]) & (self.groups[1:] == self.groups[:-1])))
        earlier, later = self.neighbouring_rows
        return int(np.count_nonzero(gathered(by_row, earlier) != gathered(by_row, later)))

    @property
    def pair_count(self) -> int:
        """That of `neighbouring_rows`."""
        return len(self.groups) - len(self.firsts)

    @cached_property
    def are_adjacent(self) -> bool:
        """Whether the rows of each group stand together."""
        return is_ascending(self.groups)

    @cached_property
    def lasts(self) -> Ints:
        """Each group's last row."""
        if self.are_adjacent:
            return np.append(self.firsts[1:], len(self.groups)).astype(self.firsts.dtype) - 1
        lasts = self.firsts.copy()
        np.maximum.at(lasts, self.groups, np.arange(len(self.groups), dtype=lasts.dtype))
        return lasts

    @cached_property
    def neighbouring_rows(self) -> tuple[Ints, Ints]:
        """Each row but the last of its group, and the group's next row."""
        rows = sorted_order(self.groups).astype(np.int32)
        together = np.diff(self.groups[rows]) == 0
        return rows[:-1][together], rows[1:][together]

    def places(self, cells: Ints | slice) -> tuple[Floats, Floats]:
        ahead, counts = self._mentions_ahead
        mentions = gathered(counts, self.transactions.cell_rows[cells])
        return ahead[cells] / mentions, (ahead[cells] + 1) / mentions

    @cached_property
    def _mentions_ahead(self) -> tuple[Ints, Ints]:
        """By cell, its transaction's mentions before its first; and by transaction, all its mentions."""
        cells, owners = self.mention_cells, self.transactions.cell_rows
        rows = gathered(owners, cells)
        starts = offsets(counts := counts_of(rows, len(self.transactions))).astype(cells.dtype)
        listed = cells if self.are_adjacent else cells[sorted_order(rows)]
        ahead = np.empty(len(owners), cells.dtype)
        ahead[listed[::-1]] = np.arange(len(cells) - 1, -1, -1, dtype=cells.dtype)  # The last write stands.
        ahead -= gathered(starts, owners)
        return ahead, counts.astype(np.int32)

    def mentions_of(self, cells: Ints) -> Ints:
        """The mentions of these cells of `transactions`, ascending."""
        is_wanted = np.zeros(len(self.transactions.items), np.bool_)
        is_wanted[cells] = True
        return np.flatnonzero(gathered(is_wanted, self.mention_cells))

    @cached_property
    def mined_groups(self) -> Ints:
        """Each transaction's group."""
        return np.flatnonzero(self.numbers >= 0)

    def groups_of(self, transactions: Ints) -> Ints:
        known = len(self.transactions)
        old = self.mined_groups[np.minimum(transactions, known - 1)]
        return np.where(transactions < known, old, transactions - known + len(self.firsts))

    def donor_rows(self, added: Additions) -> Ints:
        return self.grid.rows_of(self.mentions.cells[added.donors])

    def row_for_each_new_group(self, added: Additions) -> NewRows:
        rows, new = len(self.grid), distinct(added.groups[added.anchors < 0])
        beside_anchor = self.grid.rows_of(self.mentions.cells[added.anchors])
        hosts = np.where(added.anchors < 0, rows + np.searchsorted(new, added.groups), beside_anchor)
        return NewRows(np.full(len(new), rows - 1), new, rows + np.arange(len(new), dtype=np.float64), hosts)

    def plan(self, edits: Edits, added: Additions, new: NewRows) -> RowPlan:
        removed, kept = self._removals(edits, added, new.hosts)
        survivors = np.arange(len(kept), dtype=np.int32)[kept]
        order = np.argsort(new.places, kind="stable")
        gaps = np.searchsorted(survivors, np.floor(new.places[order]).astype(np.int32), "right")
        origins = np.insert(survivors, gaps, new.origins[order])
        groups = np.insert(self.groups[kept], gaps, new.groups[order])
        new_rows = gaps + np.arange(len(gaps))
        moved = np.full(len(kept) + len(new_rows), -1, np.int32)
        moved[: len(kept)][kept] = np.delete(np.arange(len(origins), dtype=np.int32), new_rows)
        moved[len(kept) + order] = new_rows
        unknown = _unknown_cells(groups, self.groups_of(edits.unknown[:, 0]), edits.unknown[:, 1])
        return RowPlan(origins, groups, moved[: len(kept)], removed, added, moved[new.hosts], unknown)

    def _removals(self, edits: Edits, added: Additions, hosts: Ints) -> tuple[Ints, Bools]:
        """The mentions that go, and the rows that stay."""
        removed = self.mentions_of(self.transactions.find(*edits.removed.T))
        losing, lost = np.unique(self.mention_rows[removed], return_counts=True)
        held = np.diff(
            [np.searchsorted(self.mention_rows, losing, side) for side in ("left", "right")], axis=0
        )[0]
        goes = (lost == held) & ~np.isin(losing, np.append(self.ignored, hosts))
        losses = np.bincount(edits.removed[:, 0], minlength=len(self.transactions))
        emptied = np.zeros(len(self.firsts), np.bool_)
        emptied[self.mined_groups] = losses == self.transactions.lengths
        emptied[added.groups[added.anchors >= 0]] = False
        kept = gathered(~emptied, self.groups)
        kept[losing[goes]] = False
        return removed, kept

    def order(self, groups: Ints) -> Ints:
        """The transactions in the order in which an output, whose rows have these groups, first has them."""
        groups = groups[run_starts(groups)]
        if not is_ascending(groups):
            groups = groups[first_appearances(groups)[1]]
        n_new = max(0, groups.max(initial=0) + 1 - len(self.firsts))
        numbers = np.concatenate([self.numbers, len(self.transactions) + np.arange(n_new)])[groups]
        return numbers[numbers >= 0]

    def edited_groups(self, plan: RowPlan) -> Bools:
        """For each group, new ones too, whether it gains or loses a mention."""
        is_edited = np.zeros(max(len(self.firsts), int(plan.added.groups.max(initial=-1)) + 1), np.bool_)
        is_edited[plan.added.groups] = True
        is_edited[self.groups[self.mention_rows[plan.removed]]] = True
        return is_edited


def _relabelled(items: Ints, names: list[str], ignore: Sequence[str]) -> tuple[list[str], Ints]:
    """The labels; and for indices of `names`, their item ids, or -1 for ignored items."""
    used, _ = in_use(items, len(names))
    labels = sorted({names[at] for at in used.tolist()} - set(map(str.strip, ignore)))
    ids = {label: item for item, label in enumerate(labels)}
    return labels, gathered(np.array([ids.get(name, -1) for name in names], np.int32), items)


def _unknown_cells(row_groups: Ints, groups: Ints, items: Ints) -> Ints:
    """Each (group, item) as (first row of the group, item), if the group has a row."""
    if not len(groups):
        return np.empty((0, 2), np.int64)
    rows = np.flatnonzero(np.isin(row_groups, groups))
    present, firsts = np.unique(row_groups[rows], return_index=True)
    at = positions(present, groups)
    return np.column_stack([rows[firsts[at[at >= 0]]], items[at >= 0]])
