"""Runs a hider until the conditions hold in the file, in its views, and together with earlier releases."""

from dataclasses import dataclass, replace

import numpy as np
from pydantic import JsonValue

from ruleveil._utils.arrays import Ints, numbered
from ruleveil.catalogue.hider import INVENTING
from ruleveil.core.conditions import BelowThresholds, UnlinkedProduct
from ruleveil.core.file_rows import FileRows
from ruleveil.core.moves import Moves
from ruleveil.core.progress import Progress
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.errors import InvalidSpec
from ruleveil.hiding.driver import Driver
from ruleveil.hiding.limits import Budget, EditState, remaining_limits
from ruleveil.hiding.pairing import MovePairer
from ruleveil.hiding.pattern_search import PatternSearch
from ruleveil.hiding.presence import check_secrets_are_present
from ruleveil.hiding.problem import Outcome, Problem
from ruleveil.hiding.starting_point import borrowed_start, own_start
from ruleveil.mining import MinedData
from ruleveil.preparation.job import PreparedJob
from ruleveil.preparation.requirements import RequirementsBuilder
from ruleveil.views.product_view import project_products
from ruleveil.views.projection import project
from ruleveil.views.requirements import Requirement, Requirements

_MAX_PASSES = 30
_MAX_RUNS = 100
_MAX_FRUITLESS_RUNS = 2


@dataclass(frozen=True, eq=False)
class EditedData:
    """A hider's best attempt. Only the verifier can say whether it is good enough."""

    data: Transactions
    """With the original's item ids and row numbers."""
    edits: Edits
    rules: tuple[SensitiveRule, ...]
    """The job's sensitive rules, and any that editing created and a pattern matches."""
    requirements: Requirements
    """For those rules."""
    rows: FileRows
    """What the written file should hold."""
    borrowed_from: str | None
    """The other recipient whose edits it repeats."""
    mined: MinedData
    notes: tuple[str, ...]
    details: dict[str, JsonValue]


def hide(job: PreparedJob, driver: Driver, progress: Progress, *, may_borrow: bool = True) -> EditedData:
    """Hiding in one place can expose a rule in another, so this goes round until nothing more is needed."""
    rounds = _Rounds(job, driver, progress, may_borrow)
    for _ in range(_MAX_PASSES):
        rounds.run_hider()
        if not rounds.add_pattern_matches():
            break
    if not rounds.data.n:
        raise InvalidSpec("hiding these rules would leave no transaction to release")
    outcomes = rounds.outcomes
    unknown = np.concatenate([Edits().unknown, *(outcome.edits.unknown for outcome in outcomes)])
    details: dict[str, JsonValue] = {}
    for outcome in outcomes:  # Only the first run faces the owner's whole problem, so its figures stand.
        details = outcome.details | details
    notes = [*(note for outcome in outcomes[-1:] for note in outcome.notes), *rounds.patterns.notes]
    return EditedData(
        data=rounds.data,
        edits=replace(Edits.between(job.data, rounds.data), unknown=unknown, moves=rounds.moves),
        rules=tuple(rounds.patterns.rules),
        requirements=rounds.requirements,
        rows=rounds.rows,
        borrowed_from=rounds.start.borrowed_from,
        mined=rounds.mined,
        notes=tuple(dict.fromkeys(notes)),
        details=details,
    )


class _Rounds:
    def __init__(self, job: PreparedJob, driver: Driver, progress: Progress, may_borrow: bool) -> None:
        self._job, self._driver, self._progress = job, driver, progress
        self._whole_rows = _check_edit_kinds(job, driver)
        self._pairer = MovePairer(job) if "move" in driver.edit_kinds else None
        self._swap_columns = _swap_columns(job) if job.has_one_length else None
        self._builder = RequirementsBuilder(job)
        own = own_start(job, self._pairer)
        self.start = (may_borrow and borrowed_start(job, own, driver)) or own
        self._own_start = own.data
        self.patterns = PatternSearch(job)
        self.outcomes: list[Outcome] = []
        self.requirements = self._builder.build(job.rules)
        self._accept(self.start.data)
        self._searched: Transactions | None = None
        if self.patterns.search_views(self._merged_rows, self.data, self.requirements):
            self._require_matches()
        check_secrets_are_present(job, self.requirements, self.patterns)

    def run_hider(self) -> None:
        """Until all conditions hold, or further runs stop helping.

        One run may not be enough. A transaction that is emptied is not written, which lowers the support
        threshold, and a hider's picture of a view may be only approximate.
        """
        fewest, fruitless = np.inf, 0
        for _ in range(_MAX_RUNS):
            problem = self._problem()
            # Links are to go down to chance, so the first run is needed even if all are within the bound.
            failures = np.inf if self._job.spec.unlinks and not self.outcomes else problem.failures()
            fruitless += bool(self.outcomes) and failures >= fewest
            if not failures or fruitless > _MAX_FRUITLESS_RUNS:
                return
            fewest = min(fewest, failures)
            self.outcomes.append(self._driver.run(problem))
            edits = self.outcomes[-1].edits
            if not len(edits):
                return
            self._accept(edits.apply(self.data))
            if self.data.n < problem.data.n:
                fewest = np.inf
            elif not (problem.views or problem.product_views) or len(edits.unknown):
                return

    def add_pattern_matches(self) -> bool:
        """Whether the patterns select any new rule in the edited data, which then must be hidden too."""
        if self.data is self._searched:
            return False
        self._searched, rows = self.data, self._merged_rows
        found = self.patterns.search_file(self.mined, rows)
        if self.data is not self.start.data:
            found |= self.patterns.search_views(rows, self.data, self.requirements)
        if found:
            self._require_matches()
        return found

    def _require_matches(self) -> None:
        self.requirements = self._builder.build(list(self.patterns.rules), self.patterns.view_rules)

    def _accept(self, data: Transactions) -> None:
        job = self._job
        self.data, self.mined = data, job.mined if data is job.data else MinedData(data, job.mined.spec)
        new_moves = self._pairer.between(self.start.data, data) if self._pairer else Moves()
        self.moves = self.start.moves.followed_by(new_moves)
        self.rows = job.rows.edited(data, self.moves)
        earlier = self.requirements.earlier
        self._merged_rows = self.rows.followed_by(earlier) if earlier else self.rows

    def _problem(self) -> Problem:
        job, data, requirements = self._job, self.data, self.requirements
        limits = remaining_limits(
            job.spec, EditState(job.data, self._own_start, data, self.start.fixed, job.protected)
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
            thresholds=job.thresholds,
            conditions=own,
            views=tuple(view for view in views if view.conditions),
            limits=limits,
            seed=job.seed,
            item_columns=job.dataset.item_columns(),
            whole_rows=self._whole_rows,
            max_itemsets=job.spec.max_itemsets,
            mined=self.mined,
            progress=self._progress,
            products=requirements.products if job.spec.unlinks else frozenset(),
            product_views=tuple(filter(None, product_views)),
            earlier=requirements.earlier.transactions if requirements.earlier else None,
            classes=self._merged_rows.classes,
            release=job.release,
            swap_columns=self._swap_columns,
            must_keep_totals=bool(job.spec.totals_by),
            attempt=len(self.outcomes),
        )
        trimmed = (seen.without_needless() for seen in problem.seen_views)
        return replace(problem, views=tuple(view for view in trimmed if view.conditions))

    def _rows_for(self, requirement: Requirement) -> FileRows:
        return self._merged_rows if requirement.scope.with_earlier else self.rows


def _about_rules(requirement: Requirement) -> Requirement:
    conditions = (each for each in requirement.conditions if not isinstance(each, UnlinkedProduct))
    return replace(requirement, conditions=tuple(conditions))


def _swap_columns(job: PreparedJob) -> Ints:
    """In baskets of one length, an item that always has the same place is in effect a column's value."""
    data, columns = job.data, job.dataset.item_columns()
    if columns is not None:
        return columns
    places = numbered(np.rint(job.dataset.places()[0] * data.lengths[0]).astype(np.int64))
    columns = np.zeros(len(data.labels), np.int64)
    columns[data.items] = places
    return columns if (columns[data.items] == places).all() else np.zeros_like(columns)


def _check_edit_kinds(job: PreparedJob, driver: Driver) -> bool:
    """Refuse edits that this file cannot hold, and tell whether a removal takes its whole row."""
    kinds = driver.edit_kinds
    in_cells = bool(kinds & {"blank", "replace"})
    is_table = job.dataset.summary.layout == "table"
    if in_cells and not is_table:
        raise InvalidSpec("the edits `blank` and `replace` need the table layout")
    if is_table and kinds & {"add", "rebuild"}:
        raise InvalidSpec(
            f"{driver.hider.id} would add items, but a row of a table holds one value for each column"
        )
    job.dataset.check_writable(job.columns.kept, adds=bool(kinds & INVENTING), unknowns="unknown" in kinds)
    return is_table and not in_cells
