"""Turns the data, each view and each budget into slots, and the candidate edits into effects on those slots.

A layer has one item more than its source, the *presence* item. Its slot stays filled while the group has any
item left, so that the number of non-empty groups is a counter like any other.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ruleveil._utils.arrays import Ints, distinct, offsets, pack, positions, spans, unpack
from ruleveil._utils.records import Records, records
from ruleveil.core.conditions import Target
from ruleveil.core.transactions import Transactions
from ruleveil.hiding.limits import FREE
from ruleveil.hiding.problem import Problem
from ruleveil.hiding.search.model.candidate_edits import CandidateEdits
from ruleveil.hiding.search.model.records import ROWS, TARGET, ZERO
from ruleveil.hiding.search.model.tracked_rules import TrackedRules
from ruleveil.views.projection import ProjectedView


class Effects(NamedTuple):
    """Parallel arrays: the edit `edits[k]` changes the level of `slots[k]` by `amounts[k]`."""

    edits: Ints
    slots: Ints
    amounts: Ints


@dataclass(frozen=True, eq=False)
class Layer:
    """The part of the model that stands for the data, or for one view."""

    groups: Transactions
    """Only the groups that an edit can change. Each of their cells is a slot."""
    levels: Ints
    effects: Effects
    itemsets: Transactions
    """By counter: `ZERO`, `ROWS`, the targets' itemsets and antecedents, then any tracked itemsets."""
    counts: Ints
    targets: Records


def data_layer(problem: Problem, tracked: TrackedRules, candidates: CandidateEdits) -> Layer:
    data = problem.data
    presence = len(data.labels)
    itemsets, counts, target_records = _counters(data, problem.targets)
    itemsets = Transactions(
        offsets(np.concatenate([itemsets.lengths, tracked.itemsets.lengths])),
        np.concatenate([itemsets.items, tracked.itemsets.items]),
        itemsets.labels,
    )
    if problem.whole_rows:  # With the presence item in every itemset, a drop need empty only that slot.
        filled = np.flatnonzero(itemsets.lengths)
        itemsets = Transactions.from_pairs(
            np.append(itemsets.cell_rows, filled),
            np.append(itemsets.items, np.full(len(filled), presence)),
            itemsets.labels,
            len(itemsets),
        )
    for record, target in zip(target_records, problem.targets, strict=True):
        record["lowers_antecedent"] = problem.whole_rows or problem.protected[list(target.consequent)].all()

    removing = np.flatnonzero((candidates.lengths > 0) & ~candidates.drops)
    adding = candidates.added.cell_rows
    shrinking = np.flatnonzero(candidates.added.lengths == 0)
    removable = np.bincount(candidates.rows[shrinking], candidates.lengths[shrinking], len(data))
    rows = distinct(candidates.rows)
    may_vanish = (removable >= data.lengths) | problem.whole_rows
    shrinking = shrinking[may_vanish[candidates.rows[shrinking]]]
    cells = data.cells_of(rows)
    cells = cells[itemsets.item_counts[data.items[cells]] > 0]

    removed = pack(candidates.rows[removing], data.items[candidates.cells[removing]])
    added = pack(candidates.rows[adding], candidates.added.items)
    held = pack(data.cell_rows[cells], data.items[cells])
    slots = distinct(np.concatenate([held, removed, added, pack(rows[may_vanish[rows]], presence)]))
    slot_rows, slot_items = unpack(slots)
    levels = np.where(slot_items == presence, data.lengths[slot_rows], 1)
    levels[positions(slots, added)] = 0
    effects = Effects(
        np.concatenate([removing, adding, shrinking]),
        positions(slots, np.concatenate([removed, added, pack(candidates.rows[shrinking], presence)])),
        np.concatenate([np.full(len(removing), -1), np.full(len(adding), 1), -candidates.lengths[shrinking]]),
    )
    return Layer(
        _groups(slots, itemsets), levels, effects, itemsets, np.append(counts, tracked.counts), target_records
    )


def view_layer(view: ProjectedView, candidates: CandidateEdits) -> Layer:
    """A slot's level is the number of cells of the data that put its item in its group."""
    itemsets, counts, target_records = _counters(view.transactions(), view.targets)
    target_records["lowers_antecedent"] = candidates.drops.any()
    edits, cells = candidates.removals()
    order = np.argsort(view.cells, kind="stable")
    firsts, ends = (np.searchsorted(view.cells[order], cells, side) for side in ("left", "right"))
    edits, sources = np.repeat(edits, ends - firsts), order[spans(firsts, ends - firsts)]

    def slot_keys(sources: Ints) -> tuple[Ints, Ints]:
        """The keys of the slots that these cells of the view fill, and which cell fills each."""
        tracked = np.flatnonzero(itemsets.item_counts[view.items[sources]])
        present = pack(view.groups[sources], len(view.labels))
        named = pack(view.groups[sources[tracked]], view.items[sources[tracked]])
        return np.append(present, named), np.append(np.arange(len(sources)), tracked)

    changeable = np.flatnonzero(np.isin(view.groups, view.groups[sources]))
    slots, levels = np.unique(slot_keys(changeable)[0], return_counts=True)
    affected, source = slot_keys(sources)
    effects = Effects(edits[source], positions(slots, affected), np.full(len(affected), -1))
    return Layer(_groups(slots, itemsets), levels, effects, itemsets, counts, target_records)


def limit_slots(problem: Problem, candidates: CandidateEdits) -> Iterator[tuple[Ints, Effects]]:
    """For each hard limit: the levels of its slots, which are what it allows, and what edits use of them."""
    every = np.arange(len(candidates))
    removing_edits, cells = candidates.removals()
    edits = np.append(removing_edits, candidates.added.cell_rows)
    for budget in problem.budgets:
        accounts = np.append(
            budget.accounts(problem.data.items[cells], removing=True),
            budget.accounts(candidates.added.items, removing=False),
        )
        drawn = accounts != FREE
        effects = Effects(edits[drawn], accounts[drawn], np.full(np.count_nonzero(drawn), -1))
        yield np.clip(budget.allowance, 0, np.iinfo(np.int32).max), effects
    if candidates.drops.any() and not candidates.drops.all():  # A row that is dropped has no other edit.
        rows, slots = np.unique(candidates.rows, return_inverse=True)
        yield problem.data.lengths[rows], Effects(every, slots, -candidates.lengths)


def _counters(data: Transactions, targets: Sequence[Target]) -> tuple[Transactions, Ints, Records]:
    """The itemsets that the targets read, their counts, and a `TARGET` record for each target."""
    sides = sorted({tuple(sorted(side)) for t in targets for side in (t.items, t.antecedent) if side})
    counters = {(): ZERO} | {side: index for index, side in enumerate(sides, ROWS + 1)}
    itemsets = Transactions(
        offsets(np.array([0, 1, *map(len, sides)])),
        np.array([len(data.labels), *(item for side in sides for item in side)], np.int32),
        (*data.labels, ""),
    )
    target_records = records(TARGET, len(targets), total=ROWS, multiplier=1)
    for record, target in zip(target_records, targets, strict=True):
        thresholds = target.thresholds
        record["itemset"] = counters[target.items]
        record["antecedent"] = counters[tuple(sorted(target.antecedent))]
        record["min_confidence"] = thresholds.confidence
        record["min_count"] = thresholds.min_count(0)
        record["min_support"] = 0 if thresholds.absolute else thresholds.support
    return itemsets, np.array([0, data.n, *map(data.count, sides)]), target_records


def _groups(slots: Ints, itemsets: Transactions) -> Transactions:
    """From sorted (group, item) keys to one row of items for each group."""
    groups, items = unpack(slots)
    starts = np.flatnonzero(np.diff(groups, prepend=-1))
    return Transactions(np.append(starts, len(slots)), items.astype(np.int32), itemsets.labels)
