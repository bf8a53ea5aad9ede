"""Oliveira and Zaïane's methods, which leave a share of each sensitive itemset's supporters intact."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import cycle

from ruleveil.catalogue.published_options import Disclosure, Window
from ruleveil.core.thresholds import exact
from ruleveil.errors import InvalidSpec
from ruleveil.hiding.published.loop import Rank, Strategy, conflict, most_shared
from ruleveil.hiding.published.workspace import TrackedTarget, Workspace


@Strategy
def naive(db: Workspace, options: Disclosure) -> None:
    for itemset, t in _excess(db, options, _least_conflict(db)):
        victims = db.editable(itemset.items)
        if len(victims) == db.length(t) > 1:
            victims.remove(max(victims, key=_initial_count(db)))
        db.remove(t, *victims)


@Strategy
def minfia(db: Workspace, options: Disclosure) -> None:
    for itemset, t in _excess(db, options, _least_conflict(db)):
        db.remove(t, min(db.editable(itemset.items), key=_initial_count(db)))


@Strategy
def maxfia(db: Workspace, options: Disclosure) -> None:
    for itemset, t in _excess(db, options, _least_conflict(db)):
        db.remove(t, max(db.editable(itemset.items), key=_initial_count(db)))


@Strategy
def iga(db: Workspace, options: Disclosure) -> None:
    labels = group_labels(db)
    for itemset, t in _excess(db, options, _most_conflict(db)):
        db.remove(t, labels[itemset])


@Strategy
def round_robin(db: Workspace, options: Disclosure) -> None:
    turns = {itemset: cycle(db.editable(itemset.items)) for itemset in db.itemsets()}
    for itemset, t in _excess(db, options, _most_conflict(db)):
        db.remove(t, next(turns[itemset]))


@Strategy
def random(db: Workspace, options: Disclosure) -> None:
    for itemset, t in _excess(db, options, _most_conflict(db)):
        db.remove(t, int(db.rng.choice(db.editable(itemset.items))))


@Strategy
def swa(db: Workspace, options: Window) -> None:
    itemsets = db.itemsets()
    for itemset, t in _excess(db, options, db.length, options.window):
        db.remove(t, most_shared(t, db.editable(itemset.items), itemsets))


def group_labels(db: Workspace) -> dict[TrackedTarget, int]:
    """Group the sensitive itemsets by a shared item, which becomes their victim."""
    labels: dict[TrackedTarget, int] = {}
    ungrouped = db.itemsets()
    while ungrouped:
        shared = Counter(item for itemset in ungrouped for item in db.editable(itemset.items))
        label = min(shared, key=lambda item: (-shared[item], db.original.item_counts[item], item))
        labels |= {itemset: label for itemset in ungrouped if label in itemset.items}
        ungrouped = [itemset for itemset in ungrouped if itemset not in labels]
    return labels


def _excess(
    db: Workspace, options: Disclosure, rank: Rank, window: int = 2**31 - 1
) -> Iterator[tuple[TrackedTarget, int]]:
    """Each itemset with its best supporters, until no window holds more than its share of them."""
    for itemset in db.itemsets():
        share = _share_left(db, itemset, options)
        initial = Counter((db.original.supporters(itemset.items) // window).tolist())
        excess = Counter(t // window for t in itemset.supporters)
        excess.subtract({place: math.floor(share * count) for place, count in initial.items()})
        for t in sorted(sorted(itemset.supporters), key=rank):
            if excess[t // window] > 0:
                excess[t // window] -= 1
                yield itemset, t


def _share_left(db: Workspace, itemset: TrackedTarget, options: Disclosure) -> Fraction:
    psi = options.psi
    if psi == "auto":
        return Fraction(itemset.min_count - 1, itemset.initial_count)
    if not isinstance(psi, list):
        return exact(psi)
    if len(psi) != len(db.rules):
        raise InvalidSpec(f"options.psi has {len(psi)} values, for {len(db.rules)} sensitive rules")
    return exact(min(share for share, rule in zip(psi, db.rules, strict=True) if itemset.items <= rule.items))


def _initial_count(db: Workspace) -> Callable[[int], int]:
    return db.original.item_counts.item


def _least_conflict(db: Workspace) -> Rank:
    return conflict(db, db.itemsets()).__getitem__


def _most_conflict(db: Workspace) -> Rank:
    degrees = conflict(db, db.itemsets())
    return lambda t: -degrees[t]
