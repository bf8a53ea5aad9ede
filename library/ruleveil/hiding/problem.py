"""What a hider is given, and what it gives back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from pydantic import JsonValue

from ruleveil._utils.arrays import Bools, Ints
from ruleveil.core.conditions import HidingCondition, Target, targets_of
from ruleveil.core.progress import Progress, silent
from ruleveil.core.thresholds import Thresholds
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.hiding.limits import Budget, EditLimit, ItemLock, Lock, RowLock
from ruleveil.mining import Itemsets, MinedData, frequent_itemsets
from ruleveil.views.projection import ProjectedView


@dataclass(frozen=True, kw_only=True, eq=False)
class Problem:
    """A hider must not change any of these arrays."""

    data: Transactions
    """May hold empty rows, which are never edited."""
    thresholds: Thresholds
    """The owner's thresholds, at which lost and ghost rules are counted."""
    conditions: tuple[HidingCondition, ...]
    """In the spec's order. Some may hold already, and must go on holding."""
    limits: tuple[EditLimit, ...] = ()
    seed: int = 0
    views: tuple[ProjectedView, ...] = ()
    """Their conditions must hold too. Given only to a hider that honours `views`."""
    item_columns: Ints | None = None
    """In a `table`, the column of each item id. A row holds at most one item of a column."""
    whole_rows: bool = False
    """A removal will take its whole row along, since a blank cell would show the edit."""
    max_itemsets: int = 5_000_000
    mined: MinedData | None = None
    """What the job has mined of `data` so far, if it keeps that."""
    progress: Progress = silent

    @cached_property
    def targets(self) -> tuple[Target, ...]:
        """The rules to push below their thresholds, in item ids."""
        return targets_of(self.conditions, self.data.labels)

    @cached_property
    def protected(self) -> Bools:
        """By item id: whether a limit forbids removing or adding it."""
        return _any_locked(
            [limit for limit in self.limits if isinstance(limit, ItemLock)], len(self.data.labels)
        )

    @cached_property
    def frozen(self) -> Bools:
        """By row: whether a limit forbids editing it."""
        return _any_locked([limit for limit in self.limits if isinstance(limit, RowLock)], len(self.data))

    @property
    def budgets(self) -> list[Budget]:
        return [limit for limit in self.limits if isinstance(limit, Budget)]

    @cached_property
    def itemsets(self) -> Itemsets:
        """The frequent itemsets at the owner's thresholds. May raise `BudgetExceeded`."""
        return self.mine(self.thresholds.min_count(self.data.n))

    def mine(self, min_count: int) -> Itemsets:
        if self.mined:
            return self.mined.itemsets(min_count)
        return frequent_itemsets(self.data, min_count=min_count, max_itemsets=self.max_itemsets)

    def is_hidden_in_data(self) -> bool:
        return all(condition.holds(self.data) for condition in self.conditions)

    def is_solved(self) -> bool:
        return self.is_hidden_in_data() and all(view.is_hidden() for view in self.views)


def _any_locked(locks: Sequence[Lock], size: int) -> Bools:
    return np.any([np.zeros(size, np.bool_), *(lock.locked for lock in locks)], axis=0)


@dataclass(frozen=True)
class Outcome:
    """A hider that cannot hide everything returns its best attempt; the verifier passes judgement."""

    edits: Edits
    notes: tuple[str, ...] = ()
    """Sentences for the owner's report."""
    details: dict[str, JsonValue] = field(default_factory=dict)
    """The hider's own figures for the report, such as `optimal` and `bound`."""
