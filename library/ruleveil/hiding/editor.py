"""Runs a hider until the conditions hold in the file and in its views."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from pydantic import JsonValue

from ruleveil._utils.arrays import Ints, numbered
from ruleveil._utils.threads import in_threads
from ruleveil.catalogue.hider import IN_CELLS
from ruleveil.core.conditions import BelowThresholds, RuleCondition
from ruleveil.core.progress import Progress
from ruleveil.edits import Edits
from ruleveil.hiding.driver import Driver
from ruleveil.hiding.edited_file import EditedFile, ViewMaker
from ruleveil.hiding.limits import Budget, EditState, remaining_limits
from ruleveil.hiding.problem import Outcome, Problem
from ruleveil.hiding.shelves import find_shelves
from ruleveil.hiding.shoppers import find_shoppers
from ruleveil.hiding.starting_point import borrowed_start, own_start
from ruleveil.preparation.job import PreparedJob
from ruleveil.views.requirements import Requirement, Requirements

_MAX_RUNS = 100
_MAX_FRUITLESS_RUNS = 2


class Editor:
    """It holds a hider's best attempt. Only the verifier can say whether that is good enough."""

    def __init__(self, job: PreparedJob, driver: Driver, progress: Progress, *, may_borrow: bool) -> None:
        self._job, self._driver, self._progress = job, driver, progress
        self._own_start = own_start(job, driver)
        start = (may_borrow and borrowed_start(job, self._own_start, driver)) or self._own_start
        self.version = EditedFile(job, start, Edits(), start.data, "move" in driver.edit_kinds)
        self._outcomes: list[Outcome] = []
        self._shoppers = find_shoppers(job, start.fixed)
        self._shelves = find_shelves(job)

    def run_hider(self, requirements: Requirements) -> None:
        """Until all conditions hold, or further runs stop helping.

        One run may not be enough. A transaction that is emptied is not written, which lowers the support
        threshold, and a hider's picture of a view may be only approximate.
        """
        fewest, fruitless = np.inf, 0
        for _ in range(_MAX_RUNS):
            problem, inexact = self._problem(requirements, requirements.each)
            # Links are to go down to chance, so the first run is needed even if all are within the bound.
            failures = np.inf if self._job.spec.unlinks and not self._outcomes else problem.failures()
            fruitless += bool(self._outcomes) and failures >= fewest
            if not failures or fruitless > _MAX_FRUITLESS_RUNS:
                return
            fewest = min(fewest, failures)
            outcome = self._driver.run(problem)
            self._outcomes.append(outcome)
            if not len(outcome.edits):
                return
            self._accept(outcome)
            if self.version.data.n < problem.data.n:
                fewest = np.inf
                continue
            if not (problem.views or problem.product_views) or len(outcome.edits.unknown):
                return
            if outcome.hidden is not None and self._hold(requirements, inexact):
                return

    def _hold(self, requirements: Requirements, some: Sequence[Requirement]) -> bool:
        return not (some and self._problem(requirements, some)[0].failures())

    def _accept(self, outcome: Outcome) -> None:
        before, edits, data = self.version, outcome.edits, outcome.hidden
        if data is None:  # Another hider may add what a row holds already, or put back what it took.
            data = edits.apply(before.data)
            edits = Edits.between(before.data, data)
        self.version = replace(before, own_edits=before.own_edits.followed_by(edits), data=data)

    @property
    def edits(self) -> Edits:
        """Of the original."""
        unknown = np.concatenate([Edits().unknown, *(outcome.edits.unknown for outcome in self._outcomes)])
        return replace(self.version.edits, unknown=unknown)

    @property
    def notes(self) -> tuple[str, ...]:
        return self._outcomes[-1].notes if self._outcomes else ()

    @property
    def details(self) -> dict[str, JsonValue]:
        details: dict[str, JsonValue] = {}
        # Only the first run faces the owner's whole problem, so its figures stand.
        for outcome in self._outcomes:
            details = outcome.details | details
        return details

    def _problem(
        self, requirements: Requirements, viewed: Sequence[Requirement]
    ) -> tuple[Problem, list[Requirement]]:
        """With the views of some requirements. Also those whose views do not stay exact as lines move."""
        job, version, kinds = self._job, self.version, self._driver.edit_kinds
        state = EditState(job.data, self._own_start.data, version.data, version.start.fixed, job.protected)
        limits = remaining_limits(job.spec, state)
        plain = requirements.each[0]
        below = tuple(each for each in plain.conditions if isinstance(each, BelowThresholds))
        links = tuple(each for each in plain.conditions if not isinstance(each, BelowThresholds))
        in_views = (replace(each, conditions=links) if each is plain else each for each in viewed)
        needed = [each for each in in_views if each.conditions and not each.accepted]
        classes = version.classes.followed_by(job.earlier.classes) if job.earlier else version.classes
        dealt = requirements.products if job.spec.unlinks else frozenset()
        only_moves = job.spec.unlinks and "move" in kinds and not job.has_one_length
        seen = ViewMaker(
            version,
            was_sent=classes.release < job.release,
            listed=dealt.union(_rule_items(requirements.each)) if only_moves else None,
            # Edits made only for a slice's future must not use up a budget that the present needs.
            look_ahead=not any(isinstance(limit, Budget) for limit in limits),
        )
        found = list(in_threads(seen.project, needed))
        item_columns = job.dataset.item_columns()
        problem = Problem(
            data=version.data,
            thresholds=job.thresholds,
            conditions=below,
            views=tuple(view for each in found for view in each.views),
            limits=limits,
            seed=job.entropy,
            item_columns=item_columns,
            whole_rows=item_columns is not None and not kinds & IN_CELLS,
            max_itemsets=job.spec.max_itemsets,
            mined=version.mined,
            progress=self._progress,
            products=dealt,
            spared=job.secrets.spared,
            shoppers=self._shoppers,
            shelves=self._shelves,
            product_views=tuple(each.products for each in found if each.products),
            earlier=job.earlier.transactions if job.earlier else None,
            classes=classes,
            release=job.release,
            swap_columns=_swap_columns(job) if job.has_one_length else None,
            must_keep_totals=bool(job.spec.totals_by),
            attempt=len(self._outcomes),
        )
        trimmed = (view.without_needless() for view in problem.seen_views)
        problem = replace(problem, views=tuple(view for view in trimmed if view.conditions))
        return problem, [each for each, shown in zip(needed, found, strict=True) if not shown.is_exact]


def _rule_items(requirements: Iterable[Requirement]) -> set[str]:
    conditions = {each for requirement in requirements for each in requirement.conditions}
    return {name for each in conditions if isinstance(each, RuleCondition) for name in each.items}


def _swap_columns(job: PreparedJob) -> Ints:
    """In baskets of one length, an item that always has the same place is in effect a column's value."""
    data, columns = job.data, job.dataset.item_columns()
    if columns is not None:
        return columns
    places = numbered(np.rint(job.dataset.places(slice(None))[0] * data.lengths[0]).astype(np.int64))
    columns = np.zeros(len(data.labels), np.int64)
    columns[data.items] = places
    return columns if (columns[data.items] == places).all() else np.zeros_like(columns)
