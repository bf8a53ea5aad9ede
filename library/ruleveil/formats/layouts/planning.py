"""Links a file's rows and cells to its transactions, and carries edits back to them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ruleveil._utils.arrays import Bools, Floats, Ints, distinct, offsets, pack, positions
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.formats.grid import Grid
from ruleveil.formats.layouts.counters import EditedRows
from ruleveil.formats.layouts.draft import Additions, Mentions, RowPlan, Wishes


@dataclass(frozen=True, eq=False)
class NewRows:
    origins: Ints
    groups: Ints
    places: Floats  # among the numbers of the input's rows
    hosts: Ints  # for each addition, its row; the new rows number on from the input's
    wishes: Wishes | None = None


@dataclass(frozen=True, eq=False)
class Contents:
    """A group is the rows that share a key. It is a transaction if it mentions an item that is mined."""

    grid: Grid
    mentions: Mentions  # of mined items
    ignored: Ints  # the row of each other mention
    groups: Ints  # for each row
    firsts: Ints  # each group's first row
    numbers: Ints  # each group's transaction, or -1
    transactions: Transactions

    @staticmethod
    def of(
        grid: Grid, found: Mentions, names: list[str], ignore: Sequence[str], groups: Ints, firsts: Ints
    ) -> "Contents":
        """The items of `found` index `names`, which may repeat or go unused. They are overwritten."""
        labels = _relabel(found.items, names, ignore)
        mentions, ignored = found, grid.rows_of(found.cells[found.items < 0])
        if len(ignored):
            mentions = Mentions(found.cells[found.items >= 0], found.items[found.items >= 0])
        owners = groups[grid.rows_of(mentions.cells)]
        mined = np.zeros(len(firsts), np.bool_)
        mined[owners] = True
        numbers = np.where(mined, np.cumsum(mined, dtype=np.int32) - 1, -1)
        owners = numbers[owners]
        data = Transactions.from_pairs(owners, mentions.items, labels, int(mined.sum()))
        return Contents(grid, mentions, ignored, groups, firsts, numbers, data)

    @cached_property
    def mention_rows(self) -> Ints:
        return self.grid.rows_of(self.mentions.cells)

    @cached_property
    def lasts(self) -> Ints:
        """Each group's last row."""
        lasts = self.firsts.copy()
        np.maximum.at(lasts, self.groups, np.arange(len(self.groups), dtype=lasts.dtype))
        return lasts

    @cached_property
    def neighbouring_rows(self) -> tuple[Ints, Ints]:
        """Each row but the last of its group, and the group's next row."""
        rows = np.argsort(self.groups, kind="stable")
        together = np.diff(self.groups[rows]) == 0
        return rows[:-1][together], rows[1:][together]

    @cached_property
    def mention_cells(self) -> Ints:
        """Each mention's cell in `transactions`."""
        keys = pack(self.numbers[self.groups[self.mention_rows]], self.mentions.items)
        order, cells = np.argsort(keys), np.empty(len(keys), np.int64)
        cells[order] = np.cumsum(np.diff(keys[order], prepend=-1) != 0) - 1
        cells.flags.writeable = False  # Every caller gets the same array.
        return cells

    def places(self) -> tuple[Floats, Floats]:
        cells = self.mention_cells
        owners = self.transactions.cell_rows
        lengths = np.bincount(owners[cells], minlength=len(self.transactions))
        listed = cells[np.argsort(owners[cells], kind="stable")]
        firsts = np.full(len(owners), len(cells))
        np.minimum.at(firsts, listed, np.arange(len(cells)))
        ahead = firsts - offsets(lengths)[owners]
        return ahead / lengths[owners], (ahead + 1) / lengths[owners]

    @cached_property
    def mined_groups(self) -> Ints:
        """Each transaction's group."""
        return np.flatnonzero(self.numbers >= 0)

    @cached_property
    def sizes(self) -> list[Ints]:
        """Each group's number of mentions, with and without ignored items, and of distinct items."""
        mined = self._tally(self.groups[self.mention_rows])
        items = np.zeros(len(self.firsts), np.int64)
        items[self.mined_groups] = self.transactions.lengths
        return [mined + self._tally(self.groups[self.ignored]), mined, items]

    def _tally(self, groups: Ints, extent: int = 0) -> Ints:
        return np.bincount(groups, minlength=max(extent, len(self.firsts)))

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
        survivors = np.flatnonzero(kept)
        places = np.concatenate([survivors, new.places], dtype=np.float64)
        order = np.argsort(places, kind="stable")
        moved = np.full(len(kept) + len(new.groups), -1)
        moved[np.concatenate([survivors, len(kept) + np.arange(len(new.groups))])[order]] = np.arange(
            len(order)
        )
        origins = np.concatenate([survivors, new.origins])[order]
        groups = np.concatenate([self.groups[survivors], new.groups])[order]
        unknown = _unknown_cells(groups, self.groups_of(edits.unknown[:, 0]), edits.unknown[:, 1])
        return RowPlan(
            origins, groups, places[order], moved[: len(kept)], removed, added, moved[new.hosts], unknown
        )

    def _removals(self, edits: Edits, added: Additions, hosts: Ints) -> tuple[Ints, Bools]:
        """The mentions that go, and the rows that stay."""
        rows, n_rows = self.mention_rows, len(self.grid)
        losing = self.groups_of(edits.removed[:, 0])
        losses = self._tally(losing)
        suspects = np.flatnonzero((losses > 0)[self.groups[rows]])
        pairs = pack(self.groups[rows[suspects]], self.mentions.items[suspects])
        removed = suspects[positions(distinct(pack(losing, edits.removed[:, 1])), pairs) >= 0]
        lost = np.bincount(rows[removed], minlength=n_rows)
        held = np.bincount(np.concatenate([rows, self.ignored, hosts]), minlength=n_rows)[:n_rows]
        emptied = np.zeros(len(self.firsts), np.bool_)
        emptied[self.mined_groups] = losses[self.mined_groups] == self.transactions.lengths
        emptied[added.groups[added.anchors >= 0]] = False
        return removed, ~emptied[self.groups] & ((lost == 0) | (lost < held))

    def order(self, plan: RowPlan) -> Ints:
        """The transactions in the order in which the output first has a row of them."""
        groups = plan.groups[np.diff(plan.groups, prepend=-1) != 0]
        groups = groups[np.sort(np.unique(groups, return_index=True)[1])]
        n_new = max(0, groups.max(initial=0) + 1 - len(self.firsts))
        numbers = np.concatenate([self.numbers, len(self.transactions) + np.arange(n_new)])[groups]
        return numbers[numbers >= 0]

    def outcome(self, plan: RowPlan, body: Grid, edits: Edits) -> EditedRows:
        gains = self._tally(plan.added.groups)
        mentions = self._tally(self.groups[self.grid.rows_of(self.mentions.cells[plan.removed])], len(gains))
        items = self._tally(self.groups_of(edits.removed[:, 0]), len(gains))
        cells = self._tally(self.groups_of(edits.added[:, 0]), len(gains))
        changes = [gains - mentions, gains - mentions, cells - items]
        sizes = [
            np.pad(size, (0, len(gains) - len(size))) + change
            for size, change in zip(self.sizes, changes, strict=True)
        ]
        return EditedRows(plan, body, sizes, gains + items > 0, bool(len(edits.moves)))


def _relabel(items: Ints, names: list[str], ignore: Sequence[str]) -> list[str]:
    """Turn indices of `names` into item ids, or -1 for ignored items, in place. Returns the labels."""
    used = np.zeros(len(names), np.bool_)
    used[items] = True
    labels = sorted({names[at] for at in np.flatnonzero(used).tolist()} - set(map(str.strip, ignore)))
    ids = {label: item for item, label in enumerate(labels)}
    items[:] = np.array([ids.get(name, -1) for name in names], np.int32)[items]
    return labels


def _unknown_cells(row_groups: Ints, groups: Ints, items: Ints) -> Ints:
    """Each (group, item) as (first row of the group, item), if the group has a row."""
    rows = np.flatnonzero(np.isin(row_groups, groups))
    present, firsts = np.unique(row_groups[rows], return_index=True)
    at = positions(present, groups)
    return np.column_stack([rows[firsts[at[at >= 0]]], items[at >= 0]])
