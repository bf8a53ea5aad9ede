"""Runs a hider on one part until the conditions hold in it and in its views."""

from dataclasses import dataclass, replace

import numpy as np
from pydantic import JsonValue

from ruleveil._utils.arrays import Ints, numbered
from ruleveil.catalogue.hider import IN_CELLS
from ruleveil.core.conditions import BelowThresholds, UnlinkedProduct
from ruleveil.core.file_rows import FileRows
from ruleveil.core.moves import Moves
from ruleveil.core.progress import Progress
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.hiding.driver import Driver
from ruleveil.hiding.limits import Budget, EditState, remaining_limits
from ruleveil.hiding.pairing import MovePairer
from ruleveil.hiding.problem import Outcome, Problem, WholeCounts
from ruleveil.hiding.starting_point import borrowed_start, own_start
from ruleveil.mining import MinedData
from ruleveil.preparation.part import PreparedPart
from ruleveil.views.product_view import project_products
from ruleveil.views.projection import project
from ruleveil.views.requirements import Requirement, Requirements

_MAX_RUNS = 100
_MAX_FRUITLESS_RUNS = 2


@dataclass(frozen=True, eq=False)
class EditedPart:
    """A hider's best attempt. Only the verifier can say whether it is good enough."""

    edits: Edits
    rows: FileRows
    """What the written part should hold, with the original's item ids and row numbers."""
    borrowed_from: str | None
    """The other recipient whose edits it repeats."""
    notes: tuple[str, ...]
    details: dict[str, JsonValue]


@dataclass(frozen=True, eq=False)
class Brief:
    """What the hider of one part among many is told of the whole."""

    attempt: int = 0
    due_products: frozenset[str] = frozenset()
    whole: WholeCounts | None = None
    neighbours: FileRows | None = None
    """Rows of other parts that share a group with its own. They stand in for those of earlier releases."""
    must_mend: bool = False


class PartEditor:
    def __init__(
        self,
        part: PreparedPart,
        driver: Driver,
        progress: Progress,
        *,
        may_borrow: bool,
        mined: MinedData | None = None,
        brief: Brief | None = None,
    ) -> None:
        """`mined` is what the job has mined of the part already."""
        self._part, self._driver, self._progress, self._brief = part, driver, progress, brief or Brief()
        self._original = mined or MinedData(part.data, part.counted)
        self._whole_rows = part.item_columns is not None and not driver.edit_kinds & IN_CELLS
        self._pairer = MovePairer(part) if "move" in driver.edit_kinds else None
        self._swap_columns = _swap_columns(part) if part.has_one_length else None
        self._earlier = self._brief.neighbours if brief else part.earlier
        own = own_start(part, self._pairer)
        self.start = (may_borrow and borrowed_start(part, own, driver)) or own
        self._own_start = own.data
        self._outcomes: list[Outcome] = []
        self.accept(self.start.data)

    def run_hider(self, requirements: Requirements) -> None:
        """Until all conditions hold, or further runs stop helping.

        One run may not be enough. A transaction that is emptied is not written, which lowers the support
        threshold, and a hider's picture of a view may be only approximate.
        """
        fewest, fruitless = np.inf, 0
        for _ in range(_MAX_RUNS):
            problem = self._problem(requirements)
            # Links are to go down to chance, so the first run is needed even if all are within the bound.
            failures = np.inf if self._part.spec.unlinks and not self._outcomes else problem.failures()
            fruitless += bool(self._outcomes) and failures >= fewest
            if not failures or fruitless > _MAX_FRUITLESS_RUNS:
                return
            fewest = min(fewest, failures)
            self._outcomes.append(self._driver.run(problem))
            edits = self._outcomes[-1].edits
            if not len(edits):
                return
            self.accept(edits.apply(self.data))
            if self.data.n < problem.data.n:
                fewest = np.inf
            elif not (problem.views or problem.product_views) or len(edits.unknown):
                return

    def accept(self, data: Transactions) -> None:
        part = self._part
        self.data = data
        self.mined = self._original if data is part.data else MinedData(data, part.counted)
        new_moves = self._pairer.between(self.start.data, data) if self._pairer else Moves()
        self._moves = self.start.moves.followed_by(new_moves)
        self._rows = part.rows.edited(data, self._moves)
        self.merged_rows = self._rows.followed_by(self._earlier) if self._earlier else self._rows

    @property
    def own_edits(self) -> int:
        """Those that `max_edits` counts."""
        return len(Edits.between(self._own_start, self.data))

    def result(self) -> EditedPart:
        outcomes = self._outcomes
        unknown = np.concatenate([Edits().unknown, *(outcome.edits.unknown for outcome in outcomes)])
        details: dict[str, JsonValue] = {}
        for outcome in outcomes:  # Only the first run faces the owner's whole problem, so its figures stand.
            details = outcome.details | details
        return EditedPart(
            edits=replace(Edits.between(self._part.data, self.data), unknown=unknown, moves=self._moves),
            rows=self._rows,
            borrowed_from=self.start.borrowed_from,
            notes=tuple(note for outcome in outcomes[-1:] for note in outcome.notes),
            details=details,
        )

    def _problem(self, requirements: Requirements) -> Problem:
        part, data, brief = self._part, self.data, self._brief
        limits = remaining_limits(
            part.spec, EditState(part.data, self._own_start, data, self.start.fixed, part.protected)
        )
        # Edits made only for a slice's future must not use up a budget that the present needs.
        look_ahead = not any(isinstance(limit, Budget) for limit in limits)
        plain, *others = requirements.each
        own = tuple(condition for condition in plain.conditions if isinstance(condition, BelowThresholds))
        links = tuple(
            condition for condition in plain.conditions if not isinstance(condition, BelowThresholds)
        )
        needed = [each for each in (replace(plain, conditions=links), *others) if not each.accepted]
        views = (
            view
            for each in map(_about_rules, needed)
            if each.conditions
            for view in project(
                self._rows_for(each), data, each, look_ahead=look_ahead and each.view.declared
            )
        )
        product_views = (project_products(self._rows_for(each), data, each) for each in needed)
        problem = Problem(
            data=data,
            thresholds=part.thresholds,
            conditions=own,
            views=tuple(view for view in views if view.conditions),
            limits=limits,
            seed=part.entropy,
            item_columns=part.item_columns,
            whole_rows=self._whole_rows,
            max_itemsets=part.spec.max_itemsets,
            mined=self.mined,
            progress=self._progress,
            products=requirements.products if part.spec.unlinks else frozenset(),
            spared=part.secrets.spared,
            product_views=tuple(filter(None, product_views)),
            earlier=self._earlier.transactions if self._earlier else None,
            classes=self.merged_rows.classes,
            release=part.release,
            swap_columns=self._swap_columns,
            must_keep_totals=bool(part.spec.totals_by),
            attempt=brief.attempt + len(self._outcomes),
            due_products=frozenset() if self._outcomes else brief.due_products,
            whole=brief.whole,
            must_mend=brief.must_mend,
        )
        trimmed = (seen.without_needless() for seen in problem.seen_views)
        return replace(problem, views=tuple(view for view in trimmed if view.conditions))

    def _rows_for(self, requirement: Requirement) -> FileRows:
        return self.merged_rows if requirement.scope.with_earlier else self._rows


def _about_rules(requirement: Requirement) -> Requirement:
    conditions = (each for each in requirement.conditions if not isinstance(each, UnlinkedProduct))
    return replace(requirement, conditions=tuple(conditions))


def _swap_columns(part: PreparedPart) -> Ints:
    """In baskets of one length, an item that always has the same place is in effect a column's value."""
    data, columns = part.data, part.item_columns
    if columns is not None:
        return columns
    places = numbered(np.rint(part.arrangement.places[0] * data.lengths[0]).astype(np.int64))
    columns = np.zeros(len(data.labels), np.int64)
    columns[data.items] = places
    return columns if (columns[data.items] == places).all() else np.zeros_like(columns)
