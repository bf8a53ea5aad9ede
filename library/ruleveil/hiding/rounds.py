"""Runs a hider until the conditions hold in the file, in its views, and together with earlier releases."""

from dataclasses import dataclass, replace

import numpy as np
from pydantic import JsonValue

from ruleveil.catalogue.hider import INVENTING
from ruleveil.core.file_rows import FileRows
from ruleveil.core.progress import Progress
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.errors import InvalidSpec
from ruleveil.hiding.driver import Driver
from ruleveil.hiding.limits import Budget, EditState, remaining_limits
from ruleveil.hiding.problem import Outcome, Problem
from ruleveil.mining import MinedData
from ruleveil.mining.nearby_rules import prefetch_nearby
from ruleveil.preparation.job import PreparedJob
from ruleveil.preparation.selection import pattern_matches
from ruleveil.views.projection import project

_MAX_PASSES = 30
_MAX_RUNS = 100


@dataclass(frozen=True, eq=False)
class EditedData:
    """A hider's best attempt. Only the verifier can say whether it is good enough."""

    data: Transactions
    """With the original's item ids and row numbers."""
    edits: Edits
    rules: tuple[SensitiveRule, ...]
    """The job's sensitive rules, and any that editing created and a pattern matches."""
    mined: MinedData
    notes: tuple[str, ...]
    details: dict[str, JsonValue]


def hide(job: PreparedJob, driver: Driver, progress: Progress) -> EditedData:
    """Hiding in one place can expose a rule in another, so this goes round until nothing more is needed."""
    rounds = _Rounds(job, driver, progress)
    data = rounds.start
    for _ in range(_MAX_PASSES):
        alone = rounds.hide_in(job.rows, data)
        data = rounds.hide_with_earlier_rows(alone)
        if not rounds.add_pattern_matches(data) and data is alone:
            break
    if not data.n:
        raise InvalidSpec("hiding these rules would leave no transaction to release")
    outcomes = rounds.outcomes
    unknown = np.concatenate([Edits().unknown, *(outcome.edits.unknown for outcome in outcomes)])
    details: dict[str, JsonValue] = {}
    for outcome in outcomes:  # Only the first run faces the owner's whole problem, so its figures stand.
        details = outcome.details | details
    return EditedData(
        data=data,
        edits=replace(Edits.between(job.data, data), unknown=unknown),
        rules=rounds.rules,
        mined=rounds.mined(data),
        notes=tuple(dict.fromkeys(note for outcome in outcomes for note in outcome.notes)),
        details=details,
    )


class _Rounds:
    def __init__(self, job: PreparedJob, driver: Driver, progress: Progress) -> None:
        self._job, self._driver, self._progress = job, driver, progress
        self._whole_rows = _check_edit_kinds(job, driver)
        self._mined = job.mined
        self._matched: Transactions | None = None
        self.start = job.history.replayed() if job.history else job.data
        self.rules = job.rules
        self.outcomes: list[Outcome] = []

    def hide_in(self, rows: FileRows, data: Transactions) -> Transactions:
        """The edited data, or `data` itself if nothing changed.

        A transaction that is emptied or dropped is not written, which lowers the support threshold
        and can expose a rule again. So the hider goes on for as long as that keeps happening.
        """
        for _ in range(_MAX_RUNS):
            problem = self._problem(rows.edited(data))
            if problem.is_solved():
                break
            self.outcomes.append(self._driver.run(problem))
            edits = self.outcomes[-1].edits
            if not len(edits):
                break
            data = edits.apply(data)
            if len(edits.unknown) or (data.n >= problem.data.n and not problem.views):
                break
        return data

    def hide_with_earlier_rows(self, data: Transactions) -> Transactions:
        merged = self._merged(data)
        if merged is None:
            return data
        edited = self.hide_in(merged, merged.transactions)
        return data if edited is merged.transactions else self._own_part(edited)

    def add_pattern_matches(self, data: Transactions) -> bool:
        """Whether the patterns select any new rule in the edited data, alone or with earlier releases."""
        patterns, known = self._job.selection.patterns, len(self.rules)
        if not patterns or data is self._matched:
            return False
        self._matched = data
        places = []
        if data is not self._job.data:
            places.append(self.mined(data))
            prefetch_nearby(places[0], self.rules, like=self._job.mined)
        if merged := self._merged(data):
            places.append(MinedData(merged.transactions, self._job.spec))
        matches = (rule for place in places for rule in pattern_matches(patterns, place))
        self.rules = tuple(dict.fromkeys([*self.rules, *matches]))
        return len(self.rules) > known

    def mined(self, data: Transactions) -> MinedData:
        if self._mined.data is not data:
            self._mined = MinedData(data, self._job.spec)
        return self._mined

    def _merged(self, data: Transactions) -> FileRows | None:
        """This release followed by the earlier rows that it lacks, if there are any."""
        history = self._job.history
        if history is None or not history.absent.transactions.n:
            return None
        return self._job.rows.edited(data).followed_by(history.absent)

    def _own_part(self, data: Transactions) -> Transactions:
        original = self._job.data
        if len(data) == len(original) and data.labels == original.labels:
            return data
        return data.take(np.arange(len(original))).relabelled(original.labels)

    def _problem(self, rows: FileRows) -> Problem:
        job, data = self._job, rows.transactions
        released = job.history.frozen if job.history else None
        limits = remaining_limits(
            job.spec, EditState(job.data, self.start, self._own_part(data), data, released)
        )
        # Edits made only for a slice's future must not use up a budget that the present needs.
        look_ahead = not any(isinstance(limit, Budget) for limit in limits)
        conditions, (_plain, *views) = job.conditions(self.rules), job.views(self.rules)
        return Problem(
            data=data,
            thresholds=job.spec.thresholds,
            conditions=conditions,
            views=tuple(
                part for view in views for part in project(rows, view, conditions, look_ahead=look_ahead)
            ),
            limits=limits,
            seed=job.seed,
            item_columns=job.dataset.item_columns() if data.labels == job.data.labels else None,
            whole_rows=self._whole_rows,
            max_itemsets=job.spec.max_itemsets,
            mined=self.mined(data),
            progress=self._progress,
        )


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
    job.dataset.check_writable(job.kept_columns, adds=bool(kinds & INVENTING), unknowns="unknown" in kinds)
    return is_table and not in_cells
