"""The first methods: lower a count in the shortest transactions, or raise the antecedent's."""

from collections.abc import Callable
from functools import cache
from itertools import combinations, cycle

import numpy as np

from ruleveil._utils.arrays import Ints
from ruleveil.catalogue.hider import Options
from ruleveil.hiding.published.loop import (
    Strategy,
    commonest,
    consequent,
    in_file_order,
    rarest,
    rows_to_edit,
)
from ruleveil.hiding.published.workspace import TrackedTarget, Workspace


@Strategy
def dsr(db: Workspace, _: Options) -> None:
    for rule, t in rows_to_edit(db, db.rules, db.length):
        db.remove(t, consequent(db, rule)[0])


@Strategy
def isl(db: Workspace, _: Options) -> None:
    for rule in db.rules:
        _dilute(db, rule, db.lengths)


@Strategy
def verykios_1a(db: Workspace, _: Options) -> None:
    for rule in db.rules:
        _dilute(db, rule, -db.holding(rule.antecedent))


@Strategy
def verykios_1b(db: Workspace, _: Options) -> None:
    for rule, t in rows_to_edit(db, db.rules, db.length):
        db.remove(t, commonest(db, consequent(db, rule)))


@Strategy
def verykios_2a(db: Workspace, _: Options) -> None:
    for rule, t in rows_to_edit(db, db.rules, db.length):
        db.remove(t, rarest(db, db.editable(rule.items)))


@Strategy
def verykios_2b(db: Workspace, _: Options) -> None:
    for itemset, t in rows_to_edit(db, _largest_first(db), db.length):
        db.remove(t, commonest(db, db.editable(itemset.items)))


@Strategy
def verykios_2c(db: Workspace, _: Options) -> None:
    turns = {itemset: cycle(db.editable(itemset.items)) for itemset in _largest_first(db)}
    for itemset, t in rows_to_edit(db, turns, in_file_order):
        db.remove(t, next(turns[itemset]))


@Strategy
def atallah(db: Workspace, _: Options) -> None:
    for itemset in sorted(db.itemsets(), key=lambda itemset: -itemset.initial_count):
        count = _subset_counter(db, itemset)
        for _itemset, t in rows_to_edit(db, [itemset], db.length):
            items = tuple(sorted(itemset.items))
            while len(items) > 1:
                items = max(filter(db.editable, combinations(items, len(items) - 1)), key=count)
            db.remove(t, *items)


def diluting_rows(db: Workspace, rule: TrackedTarget) -> tuple[Ints, int]:
    """The rows in which completing the antecedent lowers the confidence, and how many that must take."""
    top, bottom = rule.confidence
    if not (top and rule.pending):
        return np.empty(0, np.int64), 0
    protected = set(rule.antecedent).difference(db.editable(rule.antecedent))
    fit = db.holds(protected) & ~db.holds(rule.antecedent) & ~db.holds(rule.consequent)
    return np.flatnonzero(fit), len(rule.supporters) * bottom // top - rule.antecedent_count + 1


def _dilute(db: Workspace, rule: TrackedTarget, ranks: Ints) -> None:
    """Complete the antecedent in the rows of least rank, unless there are too few to hide the rule."""
    rows, needed = diluting_rows(db, rule)
    if needed <= len(rows):
        for t in rows[np.argsort(ranks[rows], kind="stable")[:needed]].tolist():
            db.add(t, *set(rule.antecedent) - db.row(t))


def _largest_first(db: Workspace) -> list[TrackedTarget]:
    return sorted(db.itemsets(), key=lambda itemset: (-len(itemset.items), -itemset.initial_count))


def _subset_counter(db: Workspace, itemset: TrackedTarget) -> Callable[[tuple[int, ...]], int]:
    """Counts the subsets of an itemset, for as long as the only edits take one item from each supporter."""
    columns = {item: db.holds([item]) for item in itemset.items}
    item_counts = {item: db.item_counts[item] for item in itemset.items}

    @cache
    def at_start(items: tuple[int, ...]) -> int:
        return int(np.all([columns[item] for item in items], axis=0).sum())

    return lambda items: at_start(items) - sum(item_counts[item] - db.item_counts[item] for item in items)
