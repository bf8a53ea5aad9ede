"""Methods that look at the frequent itemsets that ought to survive, or at the maximal ones: the border."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ruleveil._utils.arrays import Bools, Floats, Ints
from ruleveil.catalogue.hider import Options
from ruleveil.catalogue.published_options import Conflict
from ruleveil.hiding.published.family import Family, Incidence, maximal
from ruleveil.hiding.published.loop import Strategy, commonest, conflict, consequent, rows_to_edit
from ruleveil.hiding.published.workspace import TrackedTarget, Workspace


def harmless(db: Workspace) -> tuple[Family, Bools]:
    """The frequent itemsets, and which of them contain no sensitive itemset."""
    frequent = Family.of(db.problem.itemsets)
    return frequent, ~frequent.containing(*(itemset.items for itemset in db.itemsets()))


@dataclass(frozen=True)
class Border:
    """The maximal harmless itemsets that an edit could touch."""

    members: Family
    initial: Ints
    counts: Ints
    min_count: int
    size: int
    """Of the whole border."""

    @classmethod
    def of(cls, db: Workspace) -> "Border":
        itemsets = db.problem.itemsets
        frequent, kept = harmless(db)
        top = maximal(itemsets, kept)
        at_risk = top & frequent.containing(*([item] for item in db.targets_with))
        members, initial = frequent.take(at_risk), itemsets.counts[at_risk]
        counts = initial + members.change(db.original, db.edits())
        return cls(members, initial, counts, itemsets.min_count, int(top.sum()))


Costs = Callable[[Border, Incidence, list[Bools]], list[Floats]]
"""Given the members that hold each possible victim: the cost of removing it from each row."""


@Strategy
def relevance_sorting(db: Workspace, _: Options) -> None:
    frequent, kept = harmless(db)
    rows = sorted(set().union(*(rule.supporters for rule in db.rules)))
    at_stake = frequent.inside(db.original.take(np.array(rows))).sums(kept)
    for rule, t in rows_to_edit(db, db.rules, dict(zip(rows, at_stake.tolist(), strict=True)).__getitem__):
        db.remove(t, commonest(db, consequent(db, rule)))


@Strategy
def harrfi(db: Workspace, options: Conflict) -> None:
    frequent, kept = harmless(db)
    degrees, most = conflict(db, db.itemsets()), options.max_conflict or len(db.rules)
    for itemset in db.itemsets():
        rows = sorted(t for t in itemset.supporters if degrees[t] <= most)
        related = frequent.take(kept & (frequent.sets.lengths > 1) & frequent.containing(*zip(itemset.items)))
        inside, victims = related.inside(db.take(rows)), db.editable(itemset.items)
        choices = np.argmin([inside.sums(related.containing([item])) for item in victims], axis=0)
        order = np.lexsort((inside.sums(np.ones(len(related))), np.array([degrees[t] for t in rows])))
        for place in order[: itemset.excess]:
            db.remove(rows[place], victims[choices[place]])


@Strategy
def bba(db: Workspace, _: Options) -> None:
    _spare_border(db, lambda itemset: (-len(itemset.items), itemset.initial_count), _border_weight)


@Strategy
def max_min_1(db: Workspace, _: Options) -> None:
    _spare_border(db, _rarest_first, _highest_floor)


@Strategy
def max_min_2(db: Workspace, _: Options) -> None:
    _spare_border(db, _rarest_first, _harm_to_floor)


def _spare_border(db: Workspace, order: Callable[[TrackedTarget], tuple[int, int]], costs: Costs) -> None:
    border = Border.of(db)
    for itemset in sorted(db.itemsets(), key=order):
        rows, victims = sorted(itemset.supporters), db.editable(itemset.items)
        inside = border.members.inside(db.take(rows))
        holders = [border.members.containing([item]) for item in victims]
        edited = np.zeros((len(rows), 1))
        while itemset.pending:
            cheapest = np.argmin(np.column_stack(costs(border, inside, holders)) + edited)
            place, choice = divmod(int(cheapest), len(victims))
            db.remove(rows[place], victims[choice])
            edited[place] = np.inf
            border.counts[inside.of(place)] -= holders[choice][inside.of(place)]


def _rarest_first(itemset: TrackedTarget) -> tuple[int, int]:
    return itemset.initial_count, -len(itemset.items)


def _border_weight(border: Border, inside: Incidence, holders: list[Bools]) -> list[Floats]:
    slack = border.counts - border.min_count
    used = (border.initial - border.counts + 1) / np.maximum(border.initial - border.min_count, 1)
    weights = np.where(slack > 0, used, 2 * border.size - slack)
    # Rounded, so that equal sums tie in whichever order they were added.
    return [inside.sums(weights * held).round(9) for held in holders]


def _floors(border: Border, holders: list[Bools]) -> list[float]:
    return [border.counts[held].min() if held.any() else np.inf for held in holders]


def _highest_floor(border: Border, inside: Incidence, holders: list[Bools]) -> list[Floats]:
    floors = _floors(border, holders)
    return [np.full(len(inside.patterns), 0 if floor == max(floors) else np.inf) for floor in floors]


def _harm_to_floor(border: Border, inside: Incidence, holders: list[Bools]) -> list[Floats]:
    at_floor = border.counts == max(_floors(border, holders))
    allowed = _highest_floor(border, inside, holders)
    return [cost + inside.sums(held & at_floor) for cost, held in zip(allowed, holders, strict=True)]
