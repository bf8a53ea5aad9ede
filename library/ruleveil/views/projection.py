"""Turns a view, which speaks of columns and names, into the arrays that a hider takes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, gathered, members, pack, run_starts, spans
from ruleveil.core.conditions import HidingCondition, Target, targets_of
from ruleveil.core.file_rows import FileRows
from ruleveil.core.transactions import Transactions
from ruleveil.views.definition import View
from ruleveil.views.grouping import Grouping
from ruleveil.views.requirements import Requirement

EARLIER = -1
"""The cell of an entry that only an earlier release holds."""

_GROWTH = 5
"""A slice is nearing its floor if growing this many times would take it there."""


@dataclass(frozen=True, eq=False)
class Abridged(Transactions):
    """Transactions that list only some of their items."""

    unlisted: Ints
    """By row, how many more it holds."""

    @cached_property
    def n(self) -> int:
        return int(np.count_nonzero(self.sizes))

    @cached_property
    def sizes(self) -> Ints:
        return self.lengths + self.unlisted


class CellsByRow:
    """Some (row, item id), as each of many views looks them up."""

    def __init__(self, cells: Ints) -> None:
        self.items = cells[:, 1]
        self._order, self._starts = members(cells[:, 0], int(cells[:, 0].max(initial=-1)) + 2)
        self._has_some = np.diff(self._starts) > 0

    def on(self, rows: Ints) -> tuple[Ints, Ints]:
        """Those that are on these rows, and for each the place of its row among them."""
        places = np.flatnonzero(self._has_some.take(rows, mode="clip"))
        starts = self._starts[rows[places]]
        counts = self._starts[rows[places] + 1] - starts
        return self._order[spans(starts, counts)], np.repeat(places, counts)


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
    row_groups: tuple[Ints, Ints]
    """The rows that are in the view, ascending, and the group of each."""
    unlisted: Ints
    """By group, how many items it holds that have no entries, because no edit is about them."""
    unlisted_before: Ints
    """Those of them that it had from earlier releases."""
    is_grouped: bool = False
    is_plain: bool = False
    """Whether it takes the transactions as they are, unfiltered and under their own names."""
    declared: bool = True

    @cached_property
    def targets(self) -> tuple[Target, ...]:
        return targets_of(self.conditions, self.labels)

    @property
    def n_groups(self) -> int:
        return len(self.unlisted)

    def transactions(self) -> Abridged:
        listed = Transactions.from_pairs(self.groups, self.items, self.labels, self.n_groups)
        return Abridged(listed.indptr, listed.items, self.labels, self.unlisted)

    def with_entries(self, chosen: Bools | Ints) -> Self:
        cells, rows, groups, items = (
            array[chosen] for array in (self.cells, self.rows, self.groups, self.items)
        )
        return replace(self, cells=cells, rows=rows, groups=groups, items=items)

    def as_sent_before(self, was_sent: Bools) -> Self:
        """With only the rows of earlier releases, which `was_sent` marks."""
        rows, groups = self.row_groups
        return replace(
            self.with_entries(was_sent[self.rows]),
            row_groups=(rows[was_sent[rows]], groups[was_sent[rows]]),
            unlisted=self.unlisted_before,
        )

    def edited(self, new_cells: Ints, arrivals: Ints, removed: CellsByRow, added: CellsByRow) -> Self:
        """`new_cells` has each cell's place after the edits, or -1, and `arrivals` that of each addition.

        The additions join their rows' groups. That is exact unless the view tests a column that a line takes
        along, so a job projects again.
        """
        cells = np.where(self.cells == EARLIER, EARLIER, new_cells[self.cells])
        kept = (cells >= 0) | (self.cells == EARLIER)
        rows, groups = self.row_groups
        joining, places = added.on(rows)
        items, unlisted = self.item_of[added.items[joining]], self.unlisted
        if unlisted.any():
            leaving, old_places = removed.on(rows)
            unlisted = unlisted.copy()
            np.add.at(unlisted, groups[places[items < 0]], 1)
            np.subtract.at(unlisted, groups[old_places[self.item_of[removed.items[leaving]] < 0]], 1)
        joining, places = joining[items >= 0], places[items >= 0]
        return replace(
            self,
            cells=np.append(cells[kept], arrivals[joining]),
            rows=np.append(self.rows[kept], rows[places]),
            groups=np.append(self.groups[kept], groups[places]),
            items=np.append(self.items[kept], items[items >= 0]),
            unlisted=np.maximum(unlisted, 0),
        )


def least_groups(view: View, *, look_ahead: bool = False) -> int:
    """The fewest transactions in a slice that matters.

    When a slice grows past its floor, the rows that it was sent with can no longer be edited. So
    `look_ahead` takes in the slices that are nearing it.
    """
    floor = view.spec.min_transactions if view.spec and view.spec.slice_by else 1
    return max(1, floor // _GROWTH) if look_ahead else floor


@dataclass(frozen=True, eq=False)
class Projector:
    """Projects one version of a file."""

    data: Transactions
    merged: Transactions
    """The data's rows, then those that only earlier releases hold, if the views take them in."""
    was_sent: Bools | None = None
    """By row, if some were sent by earlier releases."""
    listed: frozenset[str] | None = None
    """If given, a view with the data's own items has entries only for these."""

    def project(self, grouping: Grouping, requirement: Requirement) -> Iterator[ProjectedView]:
        """The whole view or, if it slices, each slice. A small one is held to what applies at its floor."""
        view, shares = requirement.view, grouping.shares
        if not grouping.slice_names:
            return
        is_abridged = self.listed is not None and not view.names
        cells, units, entry_shares = grouping.lines(self.merged, self._listed_cells if is_abridged else None)
        labels, items = self._items(grouping, view, cells, units, is_abridged=is_abridged)
        groups = shares.groups[entry_shares]
        unlisted = np.zeros((2, len(shares.slices)), np.int32)
        if is_abridged:
            unlisted[:] = self._unlisted(grouping)
        whole = ProjectedView(
            name=requirement.name,
            cells=np.where(cells < len(self.data.items), cells, EARLIER),
            rows=shares.rows[entry_shares],
            groups=groups,
            items=items,
            labels=labels,
            item_of=_ids_in(labels, view.names, self.data),
            conditions=tuple(filter(None, (each.renamed(view.names) for each in requirement.conditions))),
            row_groups=(shares.rows, shares.groups),
            unlisted=unlisted[0],
            unlisted_before=unlisted[1],
            is_grouped=view.is_grouped,
            is_plain=view.is_plain,
            declared=view.declared,
        )
        yield from (
            _slices(whole, grouping, least_groups(view)) if view.spec and view.spec.slice_by else [whole]
        )

    def _items(
        self, grouping: Grouping, view: View, cells: Ints, units: Ints, *, is_abridged: bool
    ) -> tuple[tuple[str, ...], Ints]:
        """The view's labels, and the item of each line."""
        if view.spec and view.spec.item and grouping.entries:
            column = grouping.entries.column(view.spec.item)
            return _sorted_labels(column.values, column.codes[units])
        labels, items = self.merged.labels, self.merged.items[cells]
        if is_abridged:
            return self.merged.names(self._listed_items), np.searchsorted(self._listed_items, items)
        return (
            _sorted_labels([view.names.get(name, name) for name in labels], items)
            if view.names
            else (labels, items)
        )

    @cached_property
    def _listed_items(self) -> list[int]:
        return sorted(self.merged.ids[name] for name in self.listed or () if name in self.merged.ids)

    @cached_property
    def _listed_cells(self) -> Ints:
        return self.merged.cells_with(self._listed_items)

    @cached_property
    def _unlisted_by_row(self) -> Ints:
        merged = self.merged
        return merged.lengths - np.bincount(merged.cell_rows[self._listed_cells], minlength=len(merged))

    def _unlisted(self, grouping: Grouping) -> Ints:
        """By group: how many other items it holds, and how many it has from earlier releases."""
        shares, merged = grouping.shares, self.merged
        was_sent = (
            np.zeros(len(shares.rows), np.bool_) if self.was_sent is None else self.was_sent[shares.rows]
        )
        counts = np.zeros((2, len(shares.slices)), np.int32)
        if grouping.entries is None and not shares.joins_rows:
            counts[0, shares.groups] = self._unlisted_by_row[shares.rows]
            counts[1, shares.groups] = counts[0, shares.groups] * was_sent
            return counts
        cells, _, line_shares = grouping.lines(merged)
        # Of a group's lines of one item, those that were sent before sort first.
        keys = gathered(pack(shares.groups, 0) | ~was_sent, line_shares)
        keys |= gathered(merged.items, cells) << 1
        keys.sort()
        keys = keys[run_starts(keys >> 1)]
        is_unlisted = np.ones(len(merged.labels), np.bool_)
        is_unlisted[self._listed_items] = False
        keys = keys[gathered(is_unlisted, keys.astype(np.int32) >> 1)]
        bounds = pack(np.arange(len(shares.slices) + 1), 0)
        counts[0] = np.diff(np.searchsorted(keys, bounds))
        if was_sent.any():
            counts[1] = np.diff(np.searchsorted(keys[keys & 1 == 0], bounds))
        return counts


def project(rows: FileRows, data: Transactions, requirement: Requirement) -> Iterator[ProjectedView]:
    """A view with all its items. `rows` are the data's, then the earlier ones if its scope has those."""
    grouping = Grouping.of(rows, requirement.view, requirement.scope, least_groups(requirement.view))
    return Projector(data, rows.transactions).project(grouping, requirement)


def _slices(whole: ProjectedView, grouping: Grouping, floor: int) -> Iterator[ProjectedView]:
    shares, count = grouping.shares, len(grouping.slice_names)
    first_groups = np.searchsorted(shares.slices, np.arange(count + 1))
    entries, first_entries = members(shares.slices[whole.groups], count)
    by_slice, first_shares = members(shares.slices[shares.groups], count)
    for number, name in enumerate(grouping.slice_names):
        first, end = first_groups[number : number + 2]
        own_shares = by_slice[first_shares[number] : first_shares[number + 1]]
        view = whole.with_entries(entries[first_entries[number] : first_entries[number + 1]])
        view = replace(
            view,
            name=f"{whole.name}: {name}",
            groups=view.groups - np.int32(first),
            row_groups=(shares.rows[own_shares], shares.groups[own_shares] - np.int32(first)),
            unlisted=whole.unlisted[first:end],
            unlisted_before=whole.unlisted_before[first:end],
        )
        if view.n_groups < floor:
            ahead = tuple(filter(None, (condition.at_size(floor) for condition in view.conditions)))
            view = replace(view, name=f"{view.name}, once it has {floor} transactions", conditions=ahead)
        yield view


def _ids_in(labels: tuple[str, ...], names: Mapping[str, str], data: Transactions) -> Ints:
    if names:
        ids = {label: item for item, label in enumerate(labels)}
        return np.array([ids.get(names.get(label, label), -1) for label in data.labels])
    if labels == data.labels:
        return np.arange(len(labels))
    found = np.full(len(data.labels) + 1, -1)
    found[[data.ids.get(label, -1) for label in labels]] = np.arange(len(labels))
    return found[:-1]


def _sorted_labels(names: Sequence[str], codes: Ints) -> tuple[tuple[str, ...], Ints]:
    ids = {label: item for item, label in enumerate(sorted(set(names)))}
    return tuple(ids), np.array([ids[name] for name in names], np.int32)[codes]
