"""The data as a published hider edits it, with every count that it needs kept up to date."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cache

import numpy as np
from pydantic import JsonValue

from ruleveil._utils.arrays import Bools, Ints, offsets
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.hiding.problem import Problem


def as_rows(itemsets: Iterable[Iterable[int]], labels: tuple[str, ...]) -> Transactions:
    rows = [sorted(itemset) for itemset in itemsets]
    items = np.array([item for row in rows for item in row], np.int32)
    return Transactions(offsets(np.array([len(row) for row in rows], np.int64)), items, labels)


@dataclass(eq=False)
class TrackedTarget:
    """A target with its current counts. With no antecedent, it is an itemset that must become infrequent."""

    antecedent: tuple[int, ...]
    consequent: tuple[int, ...]
    min_count: int
    confidence: tuple[int, int]
    """Numerator and denominator."""
    supporters: set[int]
    antecedent_count: int
    initial_count: int
    items: frozenset[int] = field(init=False)

    def __post_init__(self) -> None:
        self.items = frozenset(self.antecedent + self.consequent)

    def visible(self, count: int, antecedent_count: int) -> bool:
        top, bottom = self.confidence
        return count >= self.min_count and count * bottom >= antecedent_count * top

    @property
    def pending(self) -> bool:
        return self.visible(len(self.supporters), self.antecedent_count)

    @property
    def excess(self) -> int:
        """How many supporters must go for it to be infrequent."""
        return max(0, len(self.supporters) - self.min_count + 1)


class Workspace:
    """An edit costs time in the number of targets that mention its item, never in the size of the data.

    A row that is emptied still counts as a transaction here; the driver deals with what that exposes.
    """

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.original = problem.data
        self.rng = np.random.default_rng(problem.seed)
        self.item_counts: list[int] = self.original.item_counts.tolist()
        self.lengths = self.original.lengths.copy()
        self.changed: set[tuple[int, int]] = set()
        self.flips = 0
        """How many times a target has been hidden or exposed."""
        self.targets_with: dict[int, list[TrackedTarget]] = defaultdict(list)
        self.row = cache(self.initial_row)
        """The items of a row as it stands."""
        self.details: dict[str, JsonValue] = {}
        """Figures for the report."""
        self._columns: dict[int, Bools] = {}
        self._itemsets: dict[frozenset[int], TrackedTarget] = {}
        self.rules = [
            self._watch(
                self.original,
                target.antecedent,
                target.consequent,
                target.thresholds.min_count(self.original.n),
                target.thresholds.confidence_ratio,
            )
            for target in problem.targets
        ]

    def initial_row(self, t: int) -> set[int]:
        return set(self.original.row(t).tolist())

    def length(self, t: int) -> int:
        return int(self.lengths[t])

    def holding(self, items: Collection[int]) -> Ints:
        """How many of these items each row holds."""
        held = np.zeros(len(self.original), np.int64)
        for item in items:
            held += self._column(item)
        return held

    def holds(self, items: Collection[int]) -> Bools:
        """Whether each row is a transaction that holds all these items."""
        return np.logical_and(self.holding(items) == len(items), self.lengths > 0)

    def take(self, rows: Iterable[int]) -> Transactions:
        """These rows as they stand."""
        return as_rows(map(self.row, rows), self.original.labels)

    def editable(self, *choices: Iterable[int]) -> list[int]:
        """The unprotected items, ascending, of the first of `choices` that has any."""
        free = (sorted(item for item in items if not self.problem.protected[item]) for items in choices)
        return next(filter(None, free), [])

    def pending(self, targets: Iterable[TrackedTarget]) -> list[TrackedTarget]:
        """Those still to hide that have an item to edit."""
        return [target for target in targets if target.pending and self.editable(target.items)]

    def itemsets(self) -> list[TrackedTarget]:
        """What the itemset methods hide: the items of each rule that is visible, or has been.

        One is left out if hiding a subset of it is enough.
        """
        visible = self.pending(self.rules)
        data = self.data()
        for rule in visible:
            if rule.items not in self._itemsets:
                self._itemsets[rule.items] = self._watch(data, (), tuple(rule.items), rule.min_count, (0, 1))
            target = self._itemsets[rule.items]
            target.min_count = min(target.min_count, rule.min_count)
        targets = self._itemsets.values()
        return [
            z for z in targets if not any(o.items < z.items and o.min_count <= z.min_count for o in targets)
        ]

    def remove(self, t: int, *items: int) -> None:
        for item in items:
            self._count(t, item, -1)
            self.row(t).remove(item)

    def add(self, t: int, *items: int) -> None:
        for item in items:
            self.row(t).add(item)
            self._count(t, item, +1)

    def edits(self) -> Edits:
        cells = sorted(self.changed)
        return Edits.of(
            removed=[(t, item) for t, item in cells if item not in self.row(t)],
            added=[(t, item) for t, item in cells if item in self.row(t)],
        )

    def data(self) -> Transactions:
        """All rows as they stand. This takes a pass over the data."""
        return self.edits().apply(self.original) if self.changed else self.original

    def _column(self, item: int) -> Bools:
        if item not in self._columns:
            self._columns[item] = held = np.zeros(len(self.original), bool)
            held[self.original.supporters([item])] = True
            held[[t for t, edited in self.changed if edited == item]] ^= True
        return self._columns[item]

    def _count(self, t: int, item: int, step: int) -> None:
        """Record an edit, while the row holds the item."""
        self.changed ^= {(t, item)}
        self.item_counts[item] += step
        self.lengths[t] += step
        if item in self._columns:
            self._columns[item][t] = step > 0
        for target in self.targets_with[item]:
            was_pending = target.pending
            self._recount(target, t, item, step)
            self.flips += target.pending != was_pending

    def _recount(self, target: TrackedTarget, t: int, item: int, step: int) -> None:
        row = self.row(t)
        if target.items <= row:
            target.supporters ^= {t}
        if item in target.antecedent and row.issuperset(target.antecedent):
            target.antecedent_count += step

    def _watch(
        self,
        data: Transactions,
        antecedent: tuple[int, ...],
        consequent: tuple[int, ...],
        min_count: int,
        confidence: tuple[int, int],
    ) -> TrackedTarget:
        items = antecedent + consequent
        supporters = set(data.supporters(items).tolist())
        counts = data.count(antecedent), self.original.count(items)
        target = TrackedTarget(antecedent, consequent, min_count, confidence, supporters, *counts)
        for item in items:
            self.targets_with[item].append(target)
        return target
