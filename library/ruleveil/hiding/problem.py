"""What a hider is given, and what it gives back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from typing import Self

import numpy as np
from pydantic import JsonValue

from ruleveil._utils.arrays import Bools, Ints, index_type
from ruleveil._utils.threads import in_threads
from ruleveil.core.conditions import (
    BelowThresholds,
    HidingCondition,
    Target,
    UnlinkedRule,
    targets_of,
)
from ruleveil.core.progress import Progress, silent
from ruleveil.core.row_classes import RowClasses
from ruleveil.core.thresholds import Thresholds
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.hiding.limits import Budget, EditLimit, ItemLock, Lock, RowLock
from ruleveil.hiding.market import Shelves, Shoppers
from ruleveil.hiding.seen_products import SeenProducts
from ruleveil.hiding.seen_view import SeenView
from ruleveil.mining import Itemsets, MinedData, frequent_itemsets
from ruleveil.mining.product_links import Likeness
from ruleveil.views.product_view import ProductView, item_changes
from ruleveil.views.projection import CellsByRow, ProjectedView


@dataclass(frozen=True, kw_only=True, eq=False)
class Problem:
    """A hider must not change any of these arrays."""

    data: Transactions
    """May hold empty rows, which are never edited."""
    thresholds: Thresholds
    """The owner's thresholds, at which lost and ghost rules are counted."""
    conditions: tuple[BelowThresholds, ...]
    """The thresholds on the data itself, in the spec's order. Those that hold must go on holding."""
    limits: tuple[EditLimit, ...] = ()
    seed: int = 0
    views: tuple[ProjectedView, ...] = ()
    """Their conditions on rules must hold too. Given only to a hider that honours `views`."""
    item_columns: Ints | None = None
    """In a `table`, the column of each item id. A row holds at most one item of a column."""
    whole_rows: bool = False
    """A removal will take its whole row along, since a blank cell would show the edit."""
    max_itemsets: int = 5_000_000
    mined: MinedData | None = None
    """What the job has mined of `data` so far, if it keeps that."""
    progress: Progress = silent

    # The rest matters only to a hider that moves lines.
    products: frozenset[str] = frozenset()
    """The items to deal: the secret products, and the cut items."""
    spared: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For some of those, items whose meetings with them are no secret."""
    shoppers: Shoppers | None = None
    """Whose number and habits a deal keeps, if a customer is released."""
    shelves: Shelves | None = None
    """Where and when each of them was on sale, if a store or a date is released."""
    product_views: tuple[ProductView, ...] = ()
    """Where they must be unlinked."""
    earlier: Transactions | None = None
    """Rows that only earlier releases hold."""
    classes: RowClasses | None = None
    """Of the data's rows, and then of the earlier ones."""
    release: int = 0
    swap_columns: Ints | None = None
    """If rows must keep their length: by item id, a number that items share if one may replace another."""
    must_keep_totals: bool = False
    attempt: int = 0
    """How many times the job has run the hider before."""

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

    @property
    def by_size(self) -> bool:
        """Whether links compare only transactions of like size."""
        return self.swap_columns is None

    @property
    def row_classes(self) -> RowClasses:
        return self.classes or RowClasses.uniform(len(self.data))

    @property
    def max_moves(self) -> int | None:
        return min((most for budget in self.budgets if (most := budget.max_moves) is not None), default=None)

    @cached_property
    def seen_views(self) -> list[SeenView]:
        classes = self.row_classes
        return [SeenView(view, classes, self.release, self.by_size) for view in self.views]

    @cached_property
    def seen_products(self) -> list[SeenProducts]:
        classes, files = self.row_classes, [self.data, *filter(None, [self.earlier])]
        likeness = cache(partial(Likeness.of, files, classes, self.products, by_size=self.by_size))
        return [SeenProducts(view, likeness, classes.release < self.release) for view in self.product_views]

    def is_hidden_in_data(self) -> bool:
        return not any(condition.least_removals(self.data) for condition in self.conditions)

    def visible_rules(self) -> int:
        """How many of the conditions on thresholds fail, in the data and its views."""
        in_data = sum(condition.least_removals(self.data) > 0 for condition in self.conditions)
        return in_data + self._failing_in_views(BelowThresholds)

    def linked_rules(self) -> int:
        return self._failing_in_views(UnlinkedRule)

    def failures(self) -> int:
        linked = (seen.failing_slices(each) for seen in self.seen_products for each in seen.view.conditions)
        return self.visible_rules() + self.linked_rules() + sum(map(len, linked))

    def _failing_in_views(self, kind: type[HidingCondition]) -> int:
        def failing_in(seen: SeenView) -> int:
            return sum(isinstance(each, kind) and not seen.holds(each) for each in seen.view.conditions)

        return sum(in_threads(failing_in, self.seen_views))

    def after(self, edits: Edits) -> Self:
        """The problem that is left once these edits are made."""
        if not (len(edits.removed) or len(edits.added)):
            return self
        data = edits.apply(self.data)
        views = self.views
        if views:
            arrivals = data.find(*edits.added.T)
            new_cells = _cells_after(self.data.find(*edits.removed.T), arrivals, data)
            by_row = CellsByRow(edits.removed), CellsByRow(edits.added)
            views = tuple(in_threads(lambda view: view.edited(new_cells, arrivals, *by_row), views))
        changes = item_changes(edits, data)
        return replace(
            self,
            data=data,
            views=views,
            product_views=tuple(view.edited(changes) for view in self.product_views),
            limits=tuple(limit.after(edits) for limit in self.limits),
            mined=None,
        )


def _cells_after(departures: Ints, arrivals: Ints, after: Transactions) -> Ints:
    """Each cell's place once some have left and others have come, or -1."""
    places = np.delete(np.arange(len(after.items), dtype=index_type(len(after.items))), arrivals)
    departures = np.sort(departures)
    return np.insert(places, departures - np.arange(len(departures)), -1)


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
    hidden: Transactions | None = None
    """The edited data, if the hider has measured every condition on it, and found that all hold."""
