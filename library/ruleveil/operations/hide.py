"""Edits the data until the secrets are hidden in it, in its views, and together with earlier releases."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from ruleveil._utils.arrays import Ints
from ruleveil.catalogue.hider import INVENTING
from ruleveil.core.file_rows import FileRows
from ruleveil.core.thresholds import exact
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.errors import InvalidSpec
from ruleveil.hiding.driver import Driver
from ruleveil.hiding.problem import Problem
from ruleveil.operations.prepare import Plan
from ruleveil.views import projection as posing

_MAX_PASSES = 30


class Editor:
    def __init__(self, plan: Plan, driver: Driver) -> None:
        self.plan = plan
        self.driver = driver
        self.secrets = list(plan.secrets)
        """Grows if editing creates a rule that a pattern matches."""
        self._start = plan.history.replayed() if plan.history else plan.data
        self._whole_rows = self._check_edit_kinds()

    def edit(self) -> tuple[Transactions, Edits]:
        """Hiding in one place can expose a rule in another, so go round until nothing more is needed."""
        data = self._start
        for _ in range(_MAX_PASSES):
            alone = self.driver.hide(data, self._pose_alone)
            data = self._hide_in_merged(alone)
            if not self._found_new_matches(data) and data is alone:
                break
        if not data.n:
            raise InvalidSpec("hiding these rules would leave no transaction to release")
        return data, replace(Edits.between(self.plan.data, data), unknown=self.driver.unknown)

    def _hide_in_merged(self, data: Transactions) -> Transactions:
        merged = self._merged(data)
        if merged is None:
            return data
        edited = self.driver.hide(merged.transactions, partial(self._pose, merged))
        return data if edited is merged.transactions else self._own_part(edited)

    def _found_new_matches(self, data: Transactions) -> bool:
        merged = self._merged(data)
        places = ([] if data is self.plan.data else [data]) + ([merged.transactions] if merged else [])
        known = len(self.secrets)
        matches = (secret for place in places for secret in self.plan.selector.matches(place))
        self.secrets = list(dict.fromkeys([*self.secrets, *matches]))
        return len(self.secrets) > known

    def _merged(self, data: Transactions) -> FileRows | None:
        """This release followed by the earlier rows that it lacks, if there are any."""
        history = self.plan.history
        if history is None or not history.absent.transactions.n:
            return None
        return self.plan.frame.edited(data).followed_by(history.absent)

    def _own_part(self, merged: Transactions) -> Transactions:
        return merged.take(np.arange(len(self.plan.data))).relabelled(self.plan.data.labels)

    def _pose_alone(self, data: Transactions) -> Problem:
        return self._pose(self.plan.frame, data)

    def _pose(self, frame: FileRows, data: Transactions) -> Problem:
        plan, spec = self.plan, self.plan.spec
        frame, demands = frame.edited(data), plan.demands(self.secrets)
        plain, *lenses = plan.lenses(self.secrets)
        limited = spec.max_edits is not None or spec.max_item_loss is not None
        frozen = np.zeros(len(data), np.bool_)
        if plan.history:
            frozen[:] = np.append(plan.history.frozen, np.ones(len(data) - len(plan.data), np.bool_))
        return Problem(
            data=data,
            thresholds=spec.thresholds,
            targets=posing.targets(demands, data.ids, plain),
            views=tuple(
                view for lens in lenses for view in posing.views(frame, lens, demands, look_ahead=not limited)
            ),
            protected=np.array([label in spec.protect for label in data.labels], np.bool_),
            frozen=frozen,
            seed=plan.seed,
            max_edits=self._edits_left(data),
            max_removals=self._removals_left(data),
            item_columns=plan.dataset.item_columns() if data.labels == plan.data.labels else None,
            whole_rows=self._whole_rows,
            max_itemsets=spec.max_itemsets,
            mined=plan.itemsets if data is plan.data else None,
            progress=plan.stopwatch.progress,
        )

    def _edits_left(self, data: Transactions) -> int | None:
        limit = self.plan.spec.max_edits
        return (
            None if limit is None else max(0, limit - len(Edits.between(self._start, self._own_part(data))))
        )

    def _removals_left(self, data: Transactions) -> Ints | None:
        if self.plan.spec.max_item_loss is None:
            return None
        share, before = exact(self.plan.spec.max_item_loss), self.plan.data
        allowed = np.array([math.floor(share * count) for count in before.item_counts.tolist()])
        left = np.zeros(len(data.labels), np.int64)
        left[[data.ids[label] for label in before.labels]] = (
            allowed - before.item_counts + self._own_part(data).item_counts
        )
        return np.maximum(left, 0)

    def _check_edit_kinds(self) -> bool:
        """Refuse edits that this file cannot hold, and tell whether a removal takes its whole row."""
        dataset, hider = self.plan.dataset, self.driver.hider
        kinds = hider.edits_with(self.driver.options)
        in_cells = bool(kinds & {"blank", "replace"})
        is_table = dataset.summary.layout == "table"
        if in_cells and not is_table:
            raise InvalidSpec("the edits `blank` and `replace` need the table layout")
        if is_table and kinds & {"add", "rebuild"}:
            raise InvalidSpec(
                f"{hider.id} would add items, but a row of a table holds one value for each column"
            )
        dataset.check_writable(
            self.plan.kept_columns, adds=bool(kinds & INVENTING), unknowns="unknown" in kinds
        )
        return is_table and not in_cells
