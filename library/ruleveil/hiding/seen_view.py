"""How hiders measure the conditions on rules in a view. The verifier does not use this."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ruleveil._utils.arrays import numbered
from ruleveil.core.conditions import (
    LINK_BOUND,
    BelowThresholds,
    HidingCondition,
    UnlinkedRule,
)
from ruleveil.core.row_classes import RowClasses
from ruleveil.mining.links import LinkCounter
from ruleveil.views.projection import Abridged, ProjectedView
from ruleveil.views.requirements import LARGE_GROUP, LEAST_LIFT

SHORT_OF_BOUND = 0.1
"""So that rounding never makes the verifier refuse what passed here."""


@dataclass(frozen=True, eq=False)
class SeenView:
    view: ProjectedView
    classes: RowClasses
    release: int
    by_size: bool

    @cached_property
    def data(self) -> Abridged:
        return self.view.transactions()

    def holds(self, condition: HidingCondition) -> bool:
        if condition not in self._known:
            self._known[condition] = self._measure(condition)
        return self._known[condition]

    @cached_property
    def _known(self) -> dict[HidingCondition, bool]:
        return {}

    def _measure(self, condition: HidingCondition) -> bool:
        match condition:
            case BelowThresholds():
                return not condition.least_removals(self.data)
            case UnlinkedRule():
                weakest = self.data.count_named(condition.items) and self.links.weakest_link(condition.rule)
                return not (weakest and weakest.exceeds(LINK_BOUND - SHORT_OF_BOUND))
        raise NotImplementedError(f"no hider can measure {type(condition).__name__}")

    def without_needless(self) -> ProjectedView:
        """Without the conditions that the verifier will waive, or that say nothing in this view."""
        view = self.view
        return replace(
            view, conditions=tuple(each for each in view.conditions if not self._is_needless(each))
        )

    def _is_needless(self, condition: HidingCondition) -> bool:
        view = self.view
        if isinstance(condition, BelowThresholds) and not view.declared:
            counts = condition.rule.counts(self.data)
            has_large_groups = view.is_grouped and counts.n * LARGE_GROUP <= len(view.row_groups[0])
            if has_large_groups and counts.count and counts.lift < LEAST_LIFT:
                return True
        if not self.has_earlier_rows or self.holds(condition):
            return False
        if isinstance(condition, BelowThresholds):
            fixed = self._as_sent_before.data.count_named(condition.items)
            return (
                condition.waivable
                and condition.lowered.surplus(replace(condition.rule.counts(self.data), count=fixed)) > 0
            )
        return not self._as_sent_before.holds(condition)

    @cached_property
    def links(self) -> LinkCounter:
        """A group is in the stratum of its rows. Those whose rows differ, as a customer's may, share one."""
        rows, groups = self.view.row_groups
        strata, found = self.classes.strata[rows] + 1, np.zeros(len(self.data), np.int64)
        found[groups] = strata
        found[groups[found[groups] != strata]] = 0
        return LinkCounter(self.data, numbered(found), self.by_size or self.view.is_grouped)

    @cached_property
    def has_earlier_rows(self) -> bool:
        return bool(self.release and (self.classes.release[self.view.row_groups[0]] < self.release).any())

    @cached_property
    def _as_sent_before(self) -> "SeenView":
        return replace(self, view=self.view.as_sent_before(self.classes.release < self.release))
