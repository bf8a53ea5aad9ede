"""The loop that most published hiders share: choose a transaction and a victim item, edit, repeat."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from ruleveil.catalogue.hider import Options
from ruleveil.edits import Edits
from ruleveil.hiding.problem import Outcome, Problem
from ruleveil.hiding.published.workspace import Goal, Workspace

OptionsT = TypeVar("OptionsT", bound=Options)
Rank = Callable[[int], Any]
"""A row's place in an order, least first. Ties go to the first row."""


@dataclass(frozen=True)
class Strategy(Generic[OptionsT]):
    """Decorates one pass of a method, to make a hider of it."""

    one_pass: Callable[[Workspace, OptionsT], None]

    def __call__(self, problem: Problem, options: OptionsT) -> Outcome:
        db = Workspace(problem)
        return Outcome(self.run(db, options), details=db.details)

    def run(self, db: Workspace, options: OptionsT) -> Edits:
        """Repeat the pass while it gets somewhere: hiding one rule can expose another."""
        while pending := db.pending(db.rules):
            db.problem.progress("hide", 1 - len(pending) / len(db.rules))
            before = set(db.changed)
            self.one_pass(db, options)
            if db.changed == before:
                break
        return db.edits()


def best_rows(db: Workspace, goals: list[Goal], rank: Rank) -> Iterator[int]:
    """The best supporter of these goals, again after each edit, until some goal is hidden or exposed.

    Until then, an edit may change the rank of its own row only.
    """
    heap = [(rank(t), t) for t in set().union(*(goal.supporters for goal in goals))]
    heapq.heapify(heap)
    flips = db.flips
    while heap and db.flips == flips:
        _, t = heapq.heappop(heap)
        yield t
        if any(t in goal.supporters for goal in goals):
            heapq.heappush(heap, (rank(t), t))


def rows_to_edit(db: Workspace, goals: Iterable[Goal], rank: Rank) -> Iterator[tuple[Goal, int]]:
    """Each goal in turn with its best supporter, which the caller edits, until the goal is hidden."""
    for goal in goals:
        while db.pending([goal]):
            yield from ((goal, t) for t in best_rows(db, [goal], rank))


def in_file_order(t: int) -> int:
    return t


def sensitivity(goals: Iterable[Goal]) -> Counter[int]:
    """How many of the goals mention each item."""
    return Counter(item for goal in goals for item in goal.items)


def consequent(db: Workspace, rule: Goal) -> list[int]:
    """The victims of a method that edits consequents. If all are protected, the antecedent will do."""
    return db.editable(rule.consequent, rule.antecedent)


def commonest(db: Workspace, items: list[int]) -> int:
    return max(items, key=db.item_counts.__getitem__)


def rarest(db: Workspace, items: list[int]) -> int:
    return min(items, key=db.item_counts.__getitem__)


def conflict(db: Workspace, goals: list[Goal]) -> Counter[int]:
    """Each row's degree of conflict: how many of the goals it supported before any edit."""
    return Counter(t for goal in goals for t in db.original.supporters(goal.items).tolist())


def most_shared(t: int, items: list[int], goals: Iterable[Goal]) -> int:
    """Of these items, the one in most of the goals that the row supports."""
    return max(items, key=sensitivity(goal for goal in goals if t in goal.supporters).__getitem__)
