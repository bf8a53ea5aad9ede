"""The loop that most published hiders share: choose a transaction and a victim item, edit, repeat."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from ruleveil.catalogue.hider import Options
from ruleveil.edits import Edits
from ruleveil.hiding.problem import Outcome, Problem
from ruleveil.hiding.published.workspace import TrackedTarget, Workspace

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


def best_rows(db: Workspace, targets: list[TrackedTarget], rank: Rank) -> Iterator[int]:
    """The best supporter of these targets, again after each edit, until some target is hidden or exposed.

    Until then, an edit may change the rank of its own row only.
    """
    heap = [(rank(t), t) for t in set().union(*(target.supporters for target in targets))]
    heapq.heapify(heap)
    flips = db.flips
    while heap and db.flips == flips:
        _, t = heapq.heappop(heap)
        yield t
        if any(t in target.supporters for target in targets):
            heapq.heappush(heap, (rank(t), t))


def rows_to_edit(
    db: Workspace, targets: Iterable[TrackedTarget], rank: Rank
) -> Iterator[tuple[TrackedTarget, int]]:
    """Each target in turn with its best supporter, which the caller edits, until the target is hidden."""
    for target in targets:
        while db.pending([target]):
            yield from ((target, t) for t in best_rows(db, [target], rank))


def in_file_order(t: int) -> int:
    return t


def sensitivity(targets: Iterable[TrackedTarget]) -> Counter[int]:
    """How many of the targets mention each item."""
    return Counter(item for target in targets for item in target.items)


def consequent(db: Workspace, rule: TrackedTarget) -> list[int]:
    """The victims of a method that edits consequents. If all are protected, the antecedent will do."""
    return db.editable(rule.consequent, rule.antecedent)


def commonest(db: Workspace, items: list[int]) -> int:
    return max(items, key=db.item_counts.__getitem__)


def rarest(db: Workspace, items: list[int]) -> int:
    return min(items, key=db.item_counts.__getitem__)


def conflict(db: Workspace, targets: list[TrackedTarget]) -> Counter[int]:
    """Each row's degree of conflict: how many of the targets it supported before any edit."""
    return Counter(t for target in targets for t in db.original.supporters(target.items).tolist())


def most_shared(t: int, items: list[int], targets: Iterable[TrackedTarget]) -> int:
    """Of these items, the one in most of the targets that the row supports."""
    return max(items, key=sensitivity(target for target in targets if t in target.supporters).__getitem__)
