"""Runs any hider on one problem, and holds it to the job's limits."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from ruleveil._utils.arrays import distinct
from ruleveil.catalogue import hiders
from ruleveil.catalogue.hider import EditKind, Hider, Options
from ruleveil.core.conditions import BelowThresholds
from ruleveil.edits import Edits
from ruleveil.hiding.limits import ProtectedItems
from ruleveil.hiding.problem import Outcome, Problem


@dataclass(frozen=True)
class Driver:
    """A hider with its options chosen."""

    hider: Hider
    options: Options
    function: Callable[[Problem, Any], Outcome]

    @classmethod
    def of(cls, hider_id: str, options: Mapping[str, Any], *, unlinks: bool) -> Self:
        hider = hiders()[hider_id]
        return cls(hider, hider.options.checked(options).completed(unlinks=unlinks), hider.load())

    @property
    def edit_kinds(self) -> frozenset[EditKind]:
        return self.hider.edits_with(self.options)

    def run(self, problem: Problem) -> Outcome:
        if "views" in self.hider.honours:
            outcome = self.function(problem, self.options)
        elif not problem.is_hidden_in_data():
            outcome = self.function(replace(problem, views=()), self.options)
        else:
            outcome = self._run_in_a_view(problem)
        if problem.whole_rows and "move" not in self.edit_kinds:
            outcome = replace(outcome, edits=_as_whole_rows(outcome.edits, problem))
        # A hider may come from another package, and a broken promise must not reach the output.
        for limit in problem.limits:
            if not limit.allows(outcome.edits):
                raise RuntimeError(f"{self.hider.id} did not honour {limit.feature}")
        return outcome

    def _run_in_a_view(self, problem: Problem) -> Outcome:
        """A hider that knows no views still has to hide in those that were not declared."""
        if not self.edit_kinds <= {"remove", "drop"}:
            return Outcome(Edits())
        failing = next(each for each in problem.seen_views if not all(map(each.holds, each.view.conditions)))
        view, seen = failing.view, failing.data
        protected = np.zeros(len(view.labels), np.bool_)
        protected[view.items[problem.protected[problem.data.items[view.cells]]]] = True
        as_seen = Problem(
            data=seen,
            thresholds=problem.thresholds,
            conditions=tuple(each for each in view.conditions if isinstance(each, BelowThresholds)),
            limits=(ProtectedItems(protected),),
            seed=problem.seed,
            max_itemsets=problem.max_itemsets,
        )
        outcome = self.function(as_seen, self.options)
        gone = np.isin(seen.find(view.groups, view.items), seen.find(*outcome.edits.removed.T))
        return replace(outcome, edits=Edits(problem.data.pairs(distinct(view.cells[gone]))))


def _as_whole_rows(edits: Edits, problem: Problem) -> Edits:
    data = problem.data
    with_protected = data.cell_rows[problem.protected[data.items]]
    rows = np.setdiff1d(edits.removed[:, 0], with_protected)
    return replace(edits, removed=Edits.dropping(data, rows).removed)
