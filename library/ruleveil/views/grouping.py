"""How a view forms its transactions, for the planner and the hiders. The verifier has its own way."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from ruleveil._utils.arrays import Ints, distinct, gathered, index_type, members, numbered, offsets, spans
from ruleveil.core.file_rows import FileRows
from ruleveil.core.transactions import Transactions
from ruleveil.views.definition import View
from ruleveil.views.requirements import Scope


@dataclass(frozen=True, eq=False)
class Shares:
    """Share `k` is what the row `rows[k]` gives to the view's transaction `groups[k]`. Rows are ascending."""

    rows: Ints
    groups: Ints
    slices: Ints
    """By group, ascending."""

    @classmethod
    def plain(cls, rows: Ints) -> Self:
        return cls(rows, np.arange(len(rows)), np.zeros(len(rows), np.int64))

    @property
    def joins_rows(self) -> bool:
        return len(self.rows) > len(self.slices)

    def of_rows(self, rows: Ints) -> tuple[Ints, Ints]:
        """The shares of these rows, and for each the place of its row among them."""
        rows = np.minimum(rows, len(self._starts) - 2)
        counts = self._starts[rows + 1] - self._starts[rows]
        return spans(self._starts[rows], counts), np.repeat(np.arange(len(rows)), counts)

    @cached_property
    def _starts(self) -> Ints:
        """By row, and for one more, which has no share."""
        return offsets(np.append(np.bincount(self.rows), 0))


@dataclass(frozen=True, eq=False)
class Grouping:
    """A view of some rows, with all its slices at once."""

    shares: Shares
    slice_names: Sequence[str]
    """A view that does not slice has one, named `""`."""
    unit_shares: Ints
    """By unit of the view: its share, or -1."""
    entries: FileRows | None
    """The rows whose entries are the units. If the units are whole rows, no edit changes the grouping."""

    @classmethod
    def of(cls, rows: FileRows, view: View, scope: Scope, least_groups: int) -> Self:
        """A slice is left out if it has fewer transactions than `least_groups`."""
        spec, units = view.spec, view.units(rows)
        in_scope = scope.includes(rows) & (rows.transactions.lengths > 0)
        included = view.includes(units) & in_scope[units.rows]
        slices, names = np.zeros(len(included), np.int32), [""]
        if spec and spec.slice_by:
            slices, names = units.columns[spec.slice_by].codes, list(units.columns[spec.slice_by].values)
            included &= (np.bincount(slices[included], minlength=len(names)) >= least_groups)[slices]
        chosen = np.flatnonzero(included)
        keys = [units.columns[name].codes[chosen] for name in spec.group_by] if spec else []
        owners, slices = units.rows[chosen], slices[chosen]
        groups = numbered(slices, *(keys or [owners]))
        group_slices = np.zeros(int(groups.max(initial=-1)) + 1, np.int64)
        group_slices[groups] = slices
        is_large = np.bincount(group_slices) >= (least_groups if spec and spec.slice_by else 1)
        if not is_large.all():
            is_kept = is_large[slices]
            chosen, owners, groups = chosen[is_kept], owners[is_kept], numbered(groups[is_kept])
            group_slices = (np.cumsum(is_large) - 1)[group_slices[is_large[group_slices]]]
        numbers = np.arange(len(chosen)) if units.are_rows else numbered(owners, groups)
        share_rows, share_groups = np.zeros((2, int(numbers.max(initial=-1)) + 1), np.int32)
        share_rows[numbers], share_groups[numbers] = owners, groups
        unit_shares = np.full(len(included), -1, np.int32)
        unit_shares[chosen] = numbers
        large_names = [names[code] for code in np.flatnonzero(is_large).tolist()]
        shares = Shares(share_rows, share_groups, group_slices)
        return cls(shares, large_names, unit_shares, None if units.are_rows else rows)

    def lines(self, data: Transactions, cells: Ints | None = None) -> tuple[Ints, Ints, Ints]:
        """Each time that one of these cells, or any, is in the view: the cell, its unit and its share."""
        if self.entries is None:
            units = data.cell_rows if cells is None else data.cell_rows[cells]
            cells = np.arange(len(units), dtype=index_type(len(units))) if cells is None else cells
        else:
            is_wanted = np.full(len(data.items), cells is None)
            is_wanted[slice(0) if cells is None else cells] = True
            units = np.flatnonzero(is_wanted[self.entries.cells])
            cells = self.entries.cells[units]
        shares = gathered(self.unit_shares, units)
        if shares.min(initial=0) >= 0:
            return cells, units, shares
        return cells[shares >= 0], units[shares >= 0], shares[shares >= 0]

    def shares_with(self, data: Transactions, item: int) -> Ints:
        """Those that hold an item, ascending."""
        if self.entries is None:
            shares = self.unit_shares[data.supporters([item])]
            return shares[shares >= 0]
        order, starts = self._entries_by_item
        shares = self.unit_shares[order[starts[item] : starts[item + 1]]]
        return distinct(shares[shares >= 0])

    def transactions(self, data: Transactions) -> Transactions:
        """The view's, in the data's own items."""
        cells, _, shares = self.lines(data)
        items = data.items if len(cells) == len(data.items) and self.entries is None else data.items[cells]
        return Transactions.from_pairs(
            gathered(self.shares.groups, shares), items, data.labels, len(self.shares.slices)
        )

    @cached_property
    def _entries_by_item(self) -> tuple[Ints, Ints]:
        assert self.entries
        return members(self.entries.entry_items, len(self.entries.transactions.labels))
