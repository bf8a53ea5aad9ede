"""Puts secrets and lenses, which speak of names and columns, into the arrays that a hider takes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from ruleveil._utils.arrays import Ints, distinct, offsets
from ruleveil.core.conditions import Target
from ruleveil.core.file_rows import FileRows
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.core.thresholds import Thresholds
from ruleveil.views.definition import View
from ruleveil.views.projected import ProjectedView

_GROWTH = 5

Demands = Mapping[SensitiveRule, Thresholds]
"""Each secret, with the thresholds that it must stay under."""


def targets(demands: Demands, ids: Mapping[str, int], lens: View) -> tuple[Target, ...]:
    """A secret with an item that does not occur needs no hiding."""
    found = []
    for secret, thresholds in demands.items():
        rule = secret.renamed(lens.names)
        if rule and all(item in ids for item in rule.items):
            left, right = (tuple(ids[item] for item in side) for side in rule)
            found.append(Target(left, right, thresholds))
    return tuple(found)


def views(frame: FileRows, lens: View, demands: Demands, *, look_ahead: bool) -> Iterator[ProjectedView]:
    """The lens's view or, if it slices, one for each slice that holds a secret at all.

    When a slice grows past the floor, the rows that it was sent with can no longer be edited. So
    `look_ahead` holds a slice that is nearing the floor to the count that will apply there.
    """
    whole = _unsliced(frame, lens, demands)
    filled = np.ones(len(whole.cells), np.bool_)
    for column in (frame.columns[name] for name in lens.columns):
        filled &= np.array([bool(value) for value in column.values], np.bool_)[column.codes]
    entries = np.flatnonzero(filled)
    if lens.view is None or lens.view.slice_by is None:
        yield _part(whole, entries, whole.name)
        return
    column = frame.columns[lens.view.slice_by]
    entries = entries[np.argsort(column.codes[entries], kind="stable")]
    starts = offsets(np.bincount(column.codes[entries], minlength=len(column.values)))
    floor = lens.view.min_transactions
    least = max(1, floor // _GROWTH) if look_ahead else floor
    for code in np.flatnonzero(np.diff(starts) >= least).tolist():
        view = _part(whole, entries[starts[code] : starts[code + 1]], f"{whole.name}: {column.values[code]}")
        if view.n_groups < least:
            continue
        seen = view.transactions()
        present = [target for target in view.targets if seen.count(target.items)]
        if view.n_groups < floor:
            view = replace(view, name=f"{view.name}, once it has {floor} transactions")
            present = [_at_size(target, floor) for target in present]
        if present:
            yield replace(view, targets=tuple(present))


def _at_size(target: Target, n: int) -> Target:
    count = Fraction(target.thresholds.min_count(n))
    return replace(target, thresholds=replace(target.thresholds, support=count, absolute=True))


def _unsliced(frame: FileRows, lens: View, demands: Demands) -> ProjectedView:
    data, spec = frame.transactions, lens.view
    cells = frame.cells if spec else np.arange(len(data.items))
    groups = data.cell_rows[cells]
    if spec and spec.group_by:
        groups = np.zeros_like(groups)
        for name in spec.group_by:
            groups = _numbered(groups.astype(np.int64) << 32 | frame.columns[name].codes)
    if spec and spec.item:
        codes, names = frame.columns[spec.item].codes, frame.columns[spec.item].values
    else:
        codes, names = data.items[cells], [lens.names.get(label, label) for label in data.labels]
    labels, items = _sorted_labels(names, codes)
    ids = {label: item for item, label in enumerate(labels)}
    return ProjectedView(str(lens), cells, groups, items, labels, targets(demands, ids, lens))


def _sorted_labels(names: Sequence[str], codes: Ints) -> tuple[tuple[str, ...], Ints]:
    ids = {label: item for item, label in enumerate(sorted(set(names)))}
    return tuple(ids), np.array([ids[name] for name in names], np.int32)[codes]


def _part(view: ProjectedView, entries: Ints, name: str) -> ProjectedView:
    groups = _numbered(view.groups[entries])
    return replace(view, name=name, cells=view.cells[entries], groups=groups, items=view.items[entries])


def _numbered(keys: Ints) -> Ints:
    return np.searchsorted(distinct(keys), keys).astype(np.int32)
