"""The data, a view or a limit, as slots that the menu's edits fill and empty.

Each layer has one item more than its source: the *presence* of a group, which lasts while it has any cell.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ruleveil._utils.arrays import Ints, distinct, offsets, positions, spans
from ruleveil.core.conditions import Target
from ruleveil.core.transactions import Transactions
from ruleveil.hiding.limits import FREE
from ruleveil.hiding.problem import Problem
from ruleveil.hiding.search.ledger import Ledger
from ruleveil.hiding.search.menu import Menu
from ruleveil.hiding.search.records import GOAL, ROWS, ZERO, Records, records
from ruleveil.views.projection import ProjectedView


class Feeds(NamedTuple):
    """Each edit changes the stock of a slot by an amount."""

    edits: Ints
    slots: Ints
    amounts: Ints


@dataclass(frozen=True, eq=False)
class Layer:
    groups: Transactions
    """Only those that an edit can change. Its cells are the slots."""
    stock: Ints
    feeds: Feeds
    itemsets: Transactions
    """The counters: `ZERO`, `ROWS`, the targets' sides, and last the ledger's itemsets, if any."""
    counts: Ints
    goals: Records


def data_layer(problem: Problem, ledger: Ledger, menu: Menu) -> Layer:
    data = problem.data
    presence = len(data.labels)
    itemsets, counts, goals = _counters(data, problem.targets)
    itemsets = Transactions(
        offsets(np.concatenate([itemsets.lengths, ledger.itemsets.lengths])),
        np.concatenate([itemsets.items, ledger.itemsets.items]),
        itemsets.labels,
    )
    if problem.whole_rows:  # A drop then needs to empty just one slot, which every itemset needs.
        filled = np.flatnonzero(itemsets.lengths)
        itemsets = Transactions.from_pairs(
            np.append(itemsets.cell_rows, filled),
            np.append(itemsets.items, np.full(len(filled), presence)),
            itemsets.labels,
            len(itemsets),
        )
    for goal, target in zip(goals, problem.targets, strict=True):
        goal["steep"] = problem.whole_rows or problem.protected[list(target.consequent)].all()

    taking, giving = np.flatnonzero((menu.lengths > 0) & ~menu.drops), menu.added.cell_rows
    shrinking = np.flatnonzero(menu.added.lengths == 0)
    removable = np.bincount(menu.rows[shrinking], menu.lengths[shrinking], len(data))
    rows = distinct(menu.rows)
    may_vanish = (removable >= data.lengths) | problem.whole_rows
    shrinking = shrinking[may_vanish[menu.rows[shrinking]]]
    cells = data.cells_of(rows)
    cells = cells[itemsets.item_counts[data.items[cells]] > 0]

    taken = _keys(menu.rows[taking], data.items[menu.cells[taking]])
    given = _keys(menu.rows[giving], menu.added.items)
    held = _keys(data.cell_rows[cells], data.items[cells])
    slots = distinct(np.concatenate([held, taken, given, _keys(rows[may_vanish[rows]], presence)]))
    stock = np.where(slots & 0xFFFFFFFF == presence, data.lengths[slots >> 32], 1)
    stock[positions(slots, given)] = 0
    feeds = Feeds(
        np.concatenate([taking, giving, shrinking]),
        positions(slots, np.concatenate([taken, given, _keys(menu.rows[shrinking], presence)])),
        np.concatenate([np.full(len(taking), -1), np.full(len(giving), 1), -menu.lengths[shrinking]]),
    )
    return Layer(_groups(slots, itemsets), stock, feeds, itemsets, np.append(counts, ledger.counts), goals)


def view_layer(view: ProjectedView, menu: Menu) -> Layer:
    itemsets, counts, goals = _counters(view.transactions(), view.targets)
    goals["steep"] = menu.drops.any()
    edits, cells = menu.removals()
    order = np.argsort(view.cells, kind="stable")
    firsts, ends = (np.searchsorted(view.cells[order], cells, side) for side in ("left", "right"))
    edits, sources = np.repeat(edits, ends - firsts), order[spans(firsts, ends - firsts)]

    def slot_keys(sources: Ints) -> tuple[Ints, Ints]:
        """The presence that each source feeds, then the item if it is tracked; and which source that is."""
        tracked = np.flatnonzero(itemsets.item_counts[view.items[sources]])
        present = _keys(view.groups[sources], len(view.labels))
        named = _keys(view.groups[sources[tracked]], view.items[sources[tracked]])
        return np.append(present, named), np.append(np.arange(len(sources)), tracked)

    changeable = np.flatnonzero(np.isin(view.groups, view.groups[sources]))
    slots, stock = np.unique(slot_keys(changeable)[0], return_counts=True)
    fed, feeder = slot_keys(sources)
    feeds = Feeds(edits[feeder], positions(slots, fed), np.full(len(fed), -1))
    return Layer(_groups(slots, itemsets), stock, feeds, itemsets, counts, goals)


def limits(problem: Problem, menu: Menu) -> Iterator[tuple[Ints, Feeds]]:
    """The stock of each hard limit, and what the edits use of it."""
    every = np.arange(len(menu))
    removing_edits, cells = menu.removals()
    edits = np.append(removing_edits, menu.added.cell_rows)
    for budget in problem.budgets:
        accounts = np.append(
            budget.accounts(problem.data.items[cells], removing=True),
            budget.accounts(menu.added.items, removing=False),
        )
        drawn = accounts != FREE
        feeds = Feeds(edits[drawn], accounts[drawn], np.full(np.count_nonzero(drawn), -1))
        yield np.clip(budget.allowance, 0, np.iinfo(np.int32).max), feeds
    if menu.drops.any() and not menu.drops.all():  # A row that is dropped has no other edit.
        rows, slots = np.unique(menu.rows, return_inverse=True)
        yield problem.data.lengths[rows], Feeds(every, slots, -menu.lengths)


def _counters(data: Transactions, targets: Sequence[Target]) -> tuple[Transactions, Ints, Records]:
    """The itemsets and counts that the targets read, and the targets as goals over them."""
    sides = sorted({tuple(sorted(side)) for t in targets for side in (t.items, t.antecedent) if side})
    counters = {(): ZERO} | {side: index for index, side in enumerate(sides, ROWS + 1)}
    itemsets = Transactions(
        offsets(np.array([0, 1, *map(len, sides)])),
        np.array([len(data.labels), *(item for side in sides for item in side)], np.int32),
        (*data.labels, ""),
    )
    goals = records(GOAL, len(targets), total=ROWS, price=1)
    for goal, target in zip(goals, targets, strict=True):
        thresholds = target.thresholds
        goal["whole"], goal["left"] = counters[target.items], counters[tuple(sorted(target.antecedent))]
        goal["confidence"] = thresholds.confidence
        goal["least"], goal["share"] = (
            thresholds.min_count(0),
            0 if thresholds.absolute else thresholds.support,
        )
    return itemsets, np.array([0, data.n, *map(data.count, sides)]), goals


def _keys(groups: Ints, items: Ints | int) -> Ints:
    return groups.astype(np.int64) << 32 | items


def _groups(slots: Ints, itemsets: Transactions) -> Transactions:
    starts = np.flatnonzero(np.diff(slots >> 32, prepend=-1))
    return Transactions(np.append(starts, len(slots)), slots.astype(np.int32), itemsets.labels)
