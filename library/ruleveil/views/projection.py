"""Turns a view, which speaks of columns and names, into the arrays that a hider takes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, members, numbered
from ruleveil.core.conditions import HidingCondition, Target, targets_of
from ruleveil.core.file_rows import FileRows
from ruleveil.core.transactions import Transactions
from ruleveil.views.requirements import Requirement

EARLIER = -1
"""The cell of an entry that only an earlier release holds."""

_GROWTH = 5
"""A slice is nearing its floor if growing this many times would take it there."""


@dataclass(frozen=True, eq=False)
class ProjectedView:
    """Entry `k` says that cell `cells[k]` of the data puts the item `items[k]` into the group `groups[k]`.

    The groups are the view's transactions. A group holds an item for as long as any entry puts it there.
    A cell may have several entries or, in a slice, none.
    """

    name: str
    cells: Ints
    rows: Ints
    """The row of each entry. Rows that only earlier releases hold number on from the data's."""
    groups: Ints
    items: Ints
    labels: tuple[str, ...]
    item_of: Ints
    """By item id of the data: the view's item that a moved line would be, or -1."""
    conditions: tuple[HidingCondition, ...]
    """In the view's own names for items."""
    is_grouped: bool = False
    is_plain: bool = False
    """Whether it takes the transactions as they are, unfiltered and under their own names."""
    declared: bool = True

    @cached_property
    def targets(self) -> tuple[Target, ...]:
        return targets_of(self.conditions, self.labels)

    @property
    def n_groups(self) -> int:
        return int(self.groups.max(initial=-1)) + 1

    def transactions(self) -> Transactions:
        return Transactions.from_pairs(self.groups, self.items, self.labels, self.n_groups)

    def with_entries(self, chosen: Bools | Ints) -> Self:
        cells, rows, groups, items = (
            array[chosen] for array in (self.cells, self.rows, self.groups, self.items)
        )
        return replace(self, cells=cells, rows=rows, groups=groups, items=items)

    @cached_property
    def row_groups(self) -> tuple[Ints, Ints]:
        """The rows that have an entry, ascending, and the group of each."""
        groups = np.full(int(self.rows.max(initial=-1)) + 1, -1)
        groups[self.rows] = self.groups
        rows = np.flatnonzero(groups >= 0)
        return rows, groups[rows]

    def edited(self, new_cells: Ints, after: Transactions, arrivals: Ints) -> Self:
        """`new_cells` gives each cell's place in `after`, or -1. The `arrivals` join their rows' groups.

        That is exact unless the view tests a column that a line takes along, so a job projects again.
        """
        cells = np.where(self.cells == EARLIER, EARLIER, new_cells[self.cells])
        kept = (cells >= 0) | (self.cells == EARLIER)
        group_of = np.full(max(len(after), int(self.rows.max(initial=0)) + 1), -1)
        group_of[self.row_groups[0]] = self.row_groups[1]
        rows, items = after.cell_rows[arrivals], self.item_of[after.items[arrivals]]
        joins = (group_of[rows] >= 0) & (items >= 0)
        return replace(
            self,
            cells=np.append(cells[kept], arrivals[joins]),
            rows=np.append(self.rows[kept], rows[joins]),
            groups=np.append(self.groups[kept], group_of[rows[joins]]),
            items=np.append(self.items[kept], items[joins]),
        )


def project(
    rows: FileRows, data: Transactions, requirement: Requirement, *, look_ahead: bool = False
) -> Iterator[ProjectedView]:
    """The whole view or, if it slices, one part for each slice. `rows` are the data's, then any earlier ones.

    When a slice grows past its floor, the rows that it was sent with can no longer be edited. So
    `look_ahead` holds a slice that is nearing the floor to the count that will apply there.
    """
    view, whole = requirement.view, _unsliced(rows, data, requirement)
    included = requirement.scope.includes(rows)[whole.rows]
    if not requirement.scope.with_earlier:
        included &= whole.cells != EARLIER
    entries = np.flatnonzero(included & view.includes(rows) if view.spec else included)
    if view.spec is None or view.spec.slice_by is None:
        yield _part(whole, entries, whole.name)
        return
    column = rows.column(view.spec.slice_by)
    if (name := requirement.only_slice) is not None:
        is_named = np.array([value == name for value in column.values])
        yield _part(whole, entries[is_named[column.codes[entries]]], f"{whole.name}: {name}")
        return
    order, starts = members(column.codes[entries], len(column.values))
    floor = view.spec.min_transactions
    least = max(1, floor // _GROWTH) if look_ahead else floor
    for code in np.flatnonzero(np.diff(starts) >= least).tolist():
        chosen = entries[order[starts[code] : starts[code + 1]]]
        if np.count_nonzero(np.diff(whole.groups[chosen])) + 1 < least:  # Spares most small slices a sort.
            continue
        part = _part(whole, chosen, f"{whole.name}: {column.values[code]}")
        if part.n_groups >= floor:
            yield part
        elif part.n_groups >= least:
            ahead = tuple(filter(None, (condition.at_size(floor) for condition in part.conditions)))
            yield replace(part, name=f"{part.name}, once it has {floor} transactions", conditions=ahead)


def _unsliced(rows: FileRows, data: Transactions, requirement: Requirement) -> ProjectedView:
    view, merged = requirement.view, rows.transactions
    spec = view.spec
    cells = rows.cells if spec else np.arange(len(merged.items))
    groups = entry_rows = merged.cell_rows[cells]
    if spec and spec.group_by:
        groups = numbered(*(rows.column(name).codes for name in spec.group_by))
    if spec and spec.item:
        column = rows.column(spec.item)
        labels, items = _sorted_labels(column.values, column.codes)
    elif view.names:
        renamed_labels = [view.names.get(name, name) for name in merged.labels]
        labels, items = _sorted_labels(renamed_labels, merged.items[cells])
    else:
        labels, items = merged.labels, merged.items[cells]
    renamed = (condition.renamed(view.names) for condition in requirement.conditions)
    return ProjectedView(
        name=requirement.name,
        cells=np.where(cells < len(data.items), cells, EARLIER),
        rows=entry_rows,
        groups=groups,
        items=items,
        labels=labels,
        item_of=_ids_in(labels, view.names, data.labels),
        conditions=tuple(filter(None, renamed)),
        is_grouped=view.is_grouped,
        is_plain=view.is_plain,
        declared=view.declared,
    )


def _ids_in(labels: tuple[str, ...], names: Mapping[str, str], own: tuple[str, ...]) -> Ints:
    if not names and labels == own:
        return np.arange(len(own))
    ids = {label: item for item, label in enumerate(labels)}
    return np.array([ids.get(names.get(label, label), -1) for label in own])


def _sorted_labels(names: Sequence[str], codes: Ints) -> tuple[tuple[str, ...], Ints]:
    ids = {label: item for item, label in enumerate(sorted(set(names)))}
    return tuple(ids), np.array([ids[name] for name in names], np.int32)[codes]


def _part(view: ProjectedView, entries: Ints, name: str) -> ProjectedView:
    part = view if len(entries) == len(view.cells) else view.with_entries(entries)
    return replace(part, name=name, groups=numbered(part.groups).astype(np.int32))
