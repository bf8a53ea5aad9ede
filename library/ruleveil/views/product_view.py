"""A view as far as the secret products need it: all its slices at once, and only their lines and partners'.

A shop's year has hundreds of slices and a million other lines, so one `ProjectedView` for each is too slow.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from ruleveil._utils.arrays import Ints, members, numbered, spans
from ruleveil.core.conditions import UnlinkedProduct
from ruleveil.core.file_rows import FileRows
from ruleveil.core.transactions import Transactions
from ruleveil.views.projection import EARLIER
from ruleveil.views.requirements import Requirement


@dataclass(frozen=True, eq=False)
class Parts:
    """Part `k` is what the row `rows[k]` gives to the view's transaction `groups[k]`. Rows are ascending."""

    rows: Ints
    groups: Ints
    slices: Ints
    """By group."""
    joins_rows: bool

    @classmethod
    def plain(cls, rows: Ints) -> Self:
        return cls(rows, np.arange(len(rows)), np.zeros(len(rows), np.int64), joins_rows=False)


@dataclass(frozen=True, eq=False)
class ProductView:
    """Entry `k` says that the cell `cells[k]` of the data puts the item `items[k]` into `entry_parts[k]`."""

    slice_names: Sequence[str]
    parts: Parts
    cells: Ints
    entry_parts: Ints
    items: Ints
    ids: dict[str, int]
    """Of the products and their partners."""
    item_of: Ints
    """By item id of the data: its id here, or -1."""
    conditions: tuple[UnlinkedProduct, ...]
    is_plain: bool

    def entries_of(self, name: str) -> Ints:
        order, starts = self._by_item
        return order[starts[self.ids[name]] : starts[self.ids[name] + 1]]

    def edited(self, new_cells: Ints, after: Transactions, arrivals: Ints) -> Self:
        """As `ProjectedView.edited`, and no more exact."""
        cells = np.where(self.cells == EARLIER, EARLIER, new_cells[self.cells])
        kept = (cells >= 0) | (self.cells == EARLIER)
        arrivals = arrivals[self.item_of[after.items[arrivals]] >= 0]
        rows = after.cell_rows[arrivals]
        firsts = np.searchsorted(self.parts.rows, rows)
        counts = np.searchsorted(self.parts.rows, rows, "right") - firsts
        arrivals = np.repeat(arrivals, counts)
        return replace(
            self,
            cells=np.append(cells[kept], arrivals),
            entry_parts=np.append(self.entry_parts[kept], spans(firsts, counts)),
            items=np.append(self.items[kept], self.item_of[after.items[arrivals]]),
        )

    @cached_property
    def _by_item(self) -> tuple[Ints, Ints]:
        return members(self.items, len(self.ids))


def project_products(rows: FileRows, data: Transactions, requirement: Requirement) -> ProductView | None:
    """`rows` are the data's, then any earlier ones. None if the view says nothing about any product."""
    view, spec, merged = requirement.view, requirement.view.spec, rows.transactions
    conditions = tuple(
        each
        for each in requirement.conditions
        if isinstance(each, UnlinkedProduct) and each.partners and each.renamed(view.names)
    )
    if not conditions:
        return None
    cells = rows.cells if spec else np.arange(len(merged.items))
    included = requirement.scope.includes(rows)[merged.cell_rows[cells]]
    entries = np.flatnonzero(included & view.includes(rows) if spec else included)
    cells = cells[entries]
    owners = merged.cell_rows[cells]
    groupings = [rows.column(name).codes[entries] for name in spec.group_by] if spec else []
    slices, names, floor = np.zeros(len(entries), np.int32), [requirement.name], 1
    if spec and spec.slice_by:
        column, floor = rows.column(spec.slice_by), spec.min_transactions
        slices, names = column.codes[entries], list(column.values)
    parts, entry_parts, large = _parts(owners, groupings or [owners], slices, floor)
    if not len(large):
        return None
    if spec and spec.slice_by:
        names = [f"{requirement.name}: {names[code]}" for code in large.tolist()]
    wanted = sorted({name for each in conditions for name in (each.product, *each.partners)})
    ids = {name: item for item, name in enumerate(wanted)}
    items = _ids_here(ids, merged)[merged.items[cells]]
    kept = (items >= 0) & (entry_parts >= 0)
    return ProductView(
        slice_names=names,
        parts=parts,
        cells=np.where(cells < len(data.items), cells, EARLIER)[kept],
        entry_parts=entry_parts[kept],
        items=items[kept],
        ids=ids,
        item_of=_ids_here(ids, data),
        conditions=conditions,
        is_plain=view.is_plain,
    )


def _parts(rows: Ints, groupings: Sequence[Ints], slices: Ints, floor: int) -> tuple[Parts, Ints, Ints]:
    """The parts in slices of `floor` groups or more, each entry's part or -1, and those slices."""
    # Neighbouring lines mostly share their part, so only the first of each run is sorted.
    is_first = np.any([np.diff(key, prepend=-1) != 0 for key in (rows, slices, *groupings)], axis=0)
    rows, slices = rows[is_first], slices[is_first]
    groups = numbered(slices, *(key[is_first] for key in groupings))
    _, firsts, run_parts = np.unique(numbered(rows, groups), return_index=True, return_inverse=True)
    rows, groups, slices = rows[firsts], groups[firsts], slices[firsts]
    group_slices = slices[np.unique(groups, return_index=True)[1]]
    is_large = np.bincount(group_slices) >= floor
    kept, large = is_large[slices], np.flatnonzero(is_large)
    parts = Parts(
        rows[kept],
        numbered(groups[kept]),
        np.searchsorted(large, group_slices[is_large[group_slices]]),
        joins_rows=len(rows) > len(group_slices),
    )
    return parts, np.where(kept, np.cumsum(kept) - 1, -1)[run_parts][np.cumsum(is_first) - 1], large


def _ids_here(ids: dict[str, int], data: Transactions) -> Ints:
    found = np.full(len(data.labels), -1, np.int32)
    for name in ids.keys() & data.ids.keys():
        found[data.ids[name]] = ids[name]
    return found
