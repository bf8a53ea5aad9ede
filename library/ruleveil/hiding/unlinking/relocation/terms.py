"""Turns hiding conditions and tracked rules into terms over counters."""

from collections.abc import Iterable, Sequence

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, offsets
from ruleveil._utils.records import Records, records
from ruleveil.core.conditions import Target, UnlinkedRule
from ruleveil.core.thresholds import Thresholds
from ruleveil.core.transactions import Transactions
from ruleveil.hiding.problem import Problem
from ruleveil.hiding.unlinking.aims import LinkAim
from ruleveil.hiding.unlinking.relocation.records import CONDITION, FLOOR, RULE, TERM, ZERO
from ruleveil.hiding.unlinking.relocation.tracking import TrackedRules
from ruleveil.mining.links import ItemLink

COUNTER_FIELDS = ("itemset", "left", "right", "given")
_TIE = 1e-7
"""A confidence that equals its threshold is visible."""
_FIRST_MULTIPLIER, _FLOOR_WEIGHT = 0.3, 0.1


class ConditionTerms:
    """The terms of one layer, over counters that are numbered from 1 within it."""

    def __init__(self, data: Transactions) -> None:
        self._data = data
        self._counters: dict[tuple[int, ...], int] = {}
        self._terms: list[Records] = [records(TERM, 0)]
        self.needs = np.zeros(len(data.labels))
        """By item: about how many of its lines would have to move, if no other item did."""

    def add_target(self, target: Target) -> None:
        data, thresholds = self._data, target.thresholds
        least, confidence = thresholds.min_count(data.n) - 0.5, float(thresholds.confidence)
        count = data.count(target.items)
        self.needs[list(target.items)] += max(
            0, min(count - least, count - confidence * data.count(target.antecedent))
        )
        counters = {"itemset": self._counter(target.items), "left": self._counter(target.antecedent)}
        self._add(CONDITION, 1, least=least, by_left=confidence, offset=-_TIE, **counters)

    def add_link(self, aim: LinkAim, link: ItemLink) -> None:
        """To a first approximation, the excess is linear in the counts of the link's two-by-two table."""
        sides = (link.item, *link.others), (link.item,), link.others, ()
        itemsets = [(*side, *link.given) for side in sides]
        weights = link.others_rate, link.item_rate, -link.item_rate * link.others_rate
        count, *counts = (self._data.count(itemset) if itemset else 0 for itemset in itemsets)
        at_chance = count - float(np.dot(weights, counts)) - link.excess
        fields: dict[str, float] = dict(zip(COUNTER_FIELDS, map(self._counter, itemsets), strict=True))
        fields |= dict(zip(("by_left", "by_right", "by_given"), weights, strict=True))
        most = aim.most_excess(link)
        self.needs[list(itemsets[0])] += max(0, min(count, link.excess - most))
        self._add(CONDITION, 1, least=0.5, offset=at_chance + most, **fields)
        if aim.floor is not None:
            self._add(FLOOR, -1, least=-1, offset=at_chance + aim.floor * link.deviation - 1, **fields)

    def _add(self, kind: int, sign: int, **fields: float) -> None:
        weight = _FIRST_MULTIPLIER if kind == CONDITION else _FLOOR_WEIGHT
        self._terms.append(records(TERM, 1, kind=kind, sign=sign, weight=weight, **fields))

    def _counter(self, items: Iterable[int]) -> int:
        itemset = tuple(sorted(items))
        return self._counters.setdefault(itemset, len(self._counters) + 1) if itemset else ZERO

    @property
    def itemsets(self) -> Transactions:
        lengths = np.array([*map(len, self._counters)], np.int64)
        items = np.array([item for itemset in self._counters for item in itemset], np.int32)
        return Transactions(offsets(lengths), items, self._data.labels)

    def counts_in(self, data: Transactions) -> Ints:
        return np.array([*map(data.count, self._counters)], np.int64)

    def terms(self, first_counter: int) -> Records:
        terms = np.concatenate(self._terms, dtype=TERM)
        for field in COUNTER_FIELDS:
            terms[field] += (terms[field] != ZERO) * (first_counter - 1)
        return terms


def rule_terms(
    problem: Problem, tracked: TrackedRules, before: Ints, now: Ints, first_counter: int, reach: float
) -> Records:
    """`before` and `now` are the tracked itemsets' counts. No move changes one by much more than `reach`."""
    itemset, antecedent, thresholds = tracked.itemset, tracked.antecedent, problem.thresholds
    least = thresholds.min_count(problem.data.n) - 0.5
    visible = (before[itemset] > least) & thresholds.confident(before[itemset], before[antecedent])
    surplus, surplus_now = (
        _surplus(thresholds, least, counts[itemset], counts[antecedent]) for counts in (before, now)
    )
    # What a dealt product goes with is chance, so each such rule is false. Whether the original had it
    # must not matter, or the rules that are left would be the true ones.
    is_chance = _holding_any(tracked.itemsets, [[name] for name in problem.products])[itemset]
    within_chance = surplus < np.sqrt(np.maximum(before[itemset], 0))
    must_go = _holding_any(tracked.itemsets, _unlinked_itemsets(problem))[itemset] | _implying(
        problem, tracked
    )
    matters = np.where(is_chance, within_chance, ~(visible & must_go))
    chosen = matters & (np.minimum(np.abs(surplus), np.abs(surplus_now)) <= reach)
    return records(
        TERM,
        int(chosen.sum()),
        itemset=itemset[chosen] + first_counter,
        left=antecedent[chosen] + first_counter,
        kind=RULE,
        sign=np.where(visible & ~is_chance, -1, 1)[chosen],
        least=least,
        by_left=float(thresholds.confidence),
        offset=-_TIE,
        weight=1,
    )


def _surplus(thresholds: Thresholds, least: float, counts: Ints, antecedent_counts: Ints) -> Records:
    return np.minimum(counts - least, counts - float(thresholds.confidence) * antecedent_counts)


def _unlinked_itemsets(problem: Problem) -> set[tuple[str, ...]]:
    conditions = (condition for view in problem.views if view.is_plain for condition in view.conditions)
    return {condition.items for condition in conditions if isinstance(condition, UnlinkedRule)}


def _holding_any(itemsets: Transactions, parts: Iterable[Sequence[str]]) -> Bools:
    holding = np.zeros(len(itemsets), np.bool_)
    for names in parts:
        if all(name in itemsets.ids for name in names):
            holding[itemsets.supporters(itemsets.ids[name] for name in names)] = True
    return holding


def _implying(problem: Problem, tracked: TrackedRules) -> Bools:
    """By rule: whether it cannot be visible unless a target is."""
    itemsets, implying = tracked.itemsets, np.zeros(len(tracked.itemset), np.bool_)
    for target in problem.targets:
        if problem.products.isdisjoint(problem.data.names(target.items)):
            rules = np.flatnonzero(np.isin(tracked.itemset, itemsets.supporters(target.items)))
            sides = itemsets.take(tracked.antecedent[rules])
            beyond = np.bincount(sides.cell_rows, ~np.isin(sides.items, target.antecedent), len(sides))
            implying[rules[(beyond == 0) | (not target.antecedent)]] = True
    return implying
