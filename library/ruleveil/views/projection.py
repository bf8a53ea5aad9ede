"""Turns a view, which speaks of columns and names, into the arrays that a hider takes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, distinct, offsets, pack
from ruleveil.core.conditions import HidingCondition, Target, targets_of
from ruleveil.core.file_rows import FileRows
from ruleveil.core.transactions import Transactions
from ruleveil.views.definition import View

_GROWTH = 5
"""A slice is nearing its floor if growing this many times would take it there."""


@dataclass(frozen=True, eq=False)
class ProjectedView:
    """Cell `cells[k]` of the data puts the view's item `items[k]` into its transaction `groups[k]`.

    A group holds an item for as long as any cell that puts it there remains. A cell may appear
    several times or, in a slice, not at all. The view's n is its number of non-empty groups.
    """

    name: str
    cells: Ints
    groups: Ints
    items: Ints
    labels: tuple[str, ...]
    conditions: tuple[HidingCondition, ...]
    """In the view's own names for items."""

    @cached_property
    def targets(self) -> tuple[Target, ...]:
        return targets_of(self.conditions, self.labels)

    @property
    def n_groups(self) -> int:
        return int(self.groups.max(initial=-1)) + 1

    def transactions(self, kept: Bools | None = None) -> Transactions:
        """The view of the data, or of those of its cells for which `kept` is true."""
        chosen = np.ones(len(self.cells), np.bool_) if kept is None else kept[self.cells]
        return Transactions.from_pairs(self.groups[chosen], self.items[chosen], self.labels, self.n_groups)

    def is_hidden(self) -> bool:
        seen = self.transactions()
        return all(condition.holds(seen) for condition in self.conditions)


def project(
    rows: FileRows, view: View, conditions: Sequence[HidingCondition], *, look_ahead: bool
) -> Iterator[ProjectedView]:
    """The whole view or, if it slices, one part for each slice in which a sensitive rule occurs at all.

    When a slice grows past its floor, the rows that it was sent with can no longer be edited. So
    `look_ahead` holds a slice that is nearing the floor to the count that will apply there.
    """
    whole = _unsliced(rows, view, conditions)
    filled = np.ones(len(whole.cells), np.bool_)
    for column in (rows.columns[name] for name in view.columns):
        filled &= np.array([bool(value) for value in column.values], np.bool_)[column.codes]
    entries = np.flatnonzero(filled)
    if view.spec is None or view.spec.slice_by is None:
        yield _part(whole, entries, whole.name)
        return
    column = rows.columns[view.spec.slice_by]
    entries = entries[np.argsort(column.codes[entries], kind="stable")]
    starts = offsets(np.bincount(column.codes[entries], minlength=len(column.values)))
    floor = view.spec.min_transactions
    least = max(1, floor // _GROWTH) if look_ahead else floor
    for code in np.flatnonzero(np.diff(starts) >= least).tolist():
        part = _part(whole, entries[starts[code] : starts[code + 1]], f"{whole.name}: {column.values[code]}")
        if part.n_groups < least:
            continue
        seen = part.transactions()
        present = [condition for condition in part.conditions if seen.count_named(condition.rule.items)]
        if part.n_groups < floor:
            part = replace(part, name=f"{part.name}, once it has {floor} transactions")
            present = [condition.at_size(floor) for condition in present]
        if present:
            yield replace(part, conditions=tuple(present))


def _unsliced(rows: FileRows, view: View, conditions: Sequence[HidingCondition]) -> ProjectedView:
    data, spec = rows.transactions, view.spec
    cells = rows.cells if spec else np.arange(len(data.items))
    groups = data.cell_rows[cells]
    if spec and spec.group_by:
        groups = np.zeros_like(groups)
        for name in spec.group_by:
            groups = _numbered(pack(groups, rows.columns[name].codes))
    if spec and spec.item:
        codes, names = rows.columns[spec.item].codes, rows.columns[spec.item].values
    else:
        codes, names = data.items[cells], [view.names.get(label, label) for label in data.labels]
    labels, items = _sorted_labels(names, codes)
    renamed = (condition.renamed(view.names) for condition in conditions)
    return ProjectedView(str(view), cells, groups, items, labels, tuple(filter(None, renamed)))


def _sorted_labels(names: Sequence[str], codes: Ints) -> tuple[tuple[str, ...], Ints]:
    ids = {label: item for item, label in enumerate(sorted(set(names)))}
    return tuple(ids), np.array([ids[name] for name in names], np.int32)[codes]


def _part(view: ProjectedView, entries: Ints, name: str) -> ProjectedView:
    groups = _numbered(view.groups[entries])
    return replace(view, name=name, cells=view.cells[entries], groups=groups, items=view.items[entries])


def _numbered(keys: Ints) -> Ints:
    return np.searchsorted(distinct(keys), keys).astype(np.int32)
