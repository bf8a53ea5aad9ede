"""Methods that edit the transactions in which most sensitive rules meet."""

import math
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import partial

import numpy as np

from ruleveil._utils.arrays import Ints
from ruleveil.catalogue.hider import Options
from ruleveil.hiding.published.loop import (
    Rank,
    Strategy,
    best_rows,
    consequent,
    rows_to_edit,
    sensitivity,
)
from ruleveil.hiding.published.workspace import TrackedTarget, Workspace


@Strategy
def mdsrrc(db: Workspace, _: Options) -> None:
    while pending := db.pending(db.rules):
        sens = sensitivity(pending)
        consequents = Counter(item for rule in pending for item in consequent(db, rule))
        victim = min(consequents, key=lambda item: (-consequents[item], -sens[item], item))
        served = [rule for rule in pending if victim in consequent(db, rule)]
        for t in best_rows(db, served, _most_sensitive(db, pending)):
            db.remove(t, victim)


@Strategy
def dsrrc(db: Workspace, _: Options) -> None:
    _hide_clusters(db, partial(_most_sensitive, db))


@Strategy
def adsrrc(db: Workspace, _: Options) -> None:
    places = _initial_places(db)
    _hide_clusters(db, lambda _: places.item)


@Strategy
def rrlr(db: Workspace, _: Options) -> None:
    places, sens = _initial_places(db), sensitivity(db.rules)
    for rule in db.pending(db.rules):
        victim = max(db.editable(rule.antecedent, rule.consequent), key=sens.__getitem__)
        receivers = sorted(_receivers(db, rule, victim), key=places.item)
        for _rule, t in rows_to_edit(db, [rule], places.item):
            db.remove(t, victim)
            if receivers:
                following = bisect(receivers, places[t], key=places.item)
                db.add(receivers.pop(following % len(receivers)), victim)


@Strategy
def fhsar(db: Workspace, _: Options) -> None:
    while pending := db.pending(db.rules):
        _hide_one_of(db, pending)


def _hide_one_of(db: Workspace, pending: list[TrackedTarget]) -> None:
    supported = defaultdict(list)
    for rule in pending:
        for t in rule.supporters:
            supported[t].append(rule)

    def victim(t: int) -> tuple[int, int]:
        """The item in most of the rules that the row supports, and in how many."""
        sens = sensitivity(rule for rule in supported[t] if t in rule.supporters)
        item = max(db.editable(sens), key=sens.__getitem__)
        return item, sens[item]

    for t in best_rows(db, pending, lambda t: -math.ldexp(victim(t)[1], -db.length(t))):
        db.remove(t, victim(t)[0])


def _hide_clusters(db: Workspace, rank_for: Callable[[list[TrackedTarget]], Rank]) -> None:
    clusters = defaultdict(list)
    for rule in db.rules:
        clusters[tuple(consequent(db, rule))].append(rule)
    sens = sensitivity(db.rules)
    for items in sorted(clusters, key=lambda items: -sensitivity(clusters[items]).total()):
        while pending := db.pending(clusters[items]):
            for t in best_rows(db, pending, rank_for(pending)):
                db.remove(t, max(items, key=sens.__getitem__))


def _most_sensitive(db: Workspace, rules: list[TrackedTarget]) -> Rank:
    sens = sensitivity(rules)
    return lambda t: -sum(sens.get(item, 0) for item in db.row(t))


def _initial_places(db: Workspace) -> Ints:
    """Each row's place when the original is sorted by sensitivity, then by length, highest first."""
    data = db.original
    sens = np.zeros(len(data), np.int64)
    for item, mentions in sensitivity(db.rules).items():
        sens[data.supporters([item])] += mentions
    return np.argsort(np.lexsort((-data.lengths, -sens)))


def _receivers(db: Workspace, rule: TrackedTarget, victim: int) -> list[int]:
    """The rows in which the victim would complete the antecedent, and no sensitive rule."""
    fit = db.holds(set(rule.antecedent) - {victim}) & ~db.holds([victim])
    for other in db.targets_with[victim]:
        fit &= ~db.holds(other.items - {victim})
    return np.flatnonzero(fit).tolist()
