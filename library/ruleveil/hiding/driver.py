"""Runs any hider until its edits hold in the file that will be written."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
from pydantic import JsonValue

from ruleveil._utils.arrays import Ints, distinct
from ruleveil.catalogue.hider import Hider, Options
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.hiding.problem import Problem
from ruleveil.views.projected import ProjectedView

_MAX_ROUNDS = 100


@dataclass
class Driver:
    """Gathers what the hider reports over all the problems of one job."""

    hider: Hider
    options: Options
    unknown: Ints = field(default_factory=lambda: Edits().unknown)
    notes: list[str] = field(default_factory=list)
    details: dict[str, JsonValue] = field(default_factory=dict)

    def hide(self, data: Transactions, pose: Callable[[Transactions], Problem]) -> Transactions:
        """The edited data, or `data` itself if nothing changed. `pose` gives the problem that is left.

        A transaction that is emptied or dropped is not written, which lowers the support threshold
        and can expose a rule again. So the hider goes on for as long as that keeps happening.
        """
        problem = pose(data)
        for _ in range(_MAX_ROUNDS):
            if _all_hidden(problem):
                break
            edits = self._edits(problem)
            if not len(edits):
                break
            before, data = data, edits.apply(data)
            if len(edits.unknown) or (data.n >= before.n and not problem.views):
                break
            problem = pose(data)
        return data

    def _edits(self, problem: Problem) -> Edits:
        if "views" in self.hider.honours:
            edits = self._run(problem)
        elif any(target.visible(problem.data) for target in problem.targets):
            edits = self._run(replace(problem, views=()))
        else:
            edits = self._edits_in_a_view(problem)
        if problem.whole_rows:
            edits = _as_whole_rows(edits, problem)
        self._check(edits, problem)
        self.unknown = np.concatenate([self.unknown, edits.unknown])
        return edits

    def _run(self, problem: Problem) -> Edits:
        outcome = self.hider.run(problem, self.options)
        self.notes += [note for note in outcome.notes if note not in self.notes]
        # Only the first run faces the owner's whole problem, so its figures stand.
        self.details = outcome.details | self.details
        return outcome.edits

    def _edits_in_a_view(self, problem: Problem) -> Edits:
        """A hider that knows no views still has to hide where similar names are merged."""
        if not self.hider.edits_with(self.options) <= {"remove", "drop"}:
            return Edits()
        view = next(view for view in problem.views if not _hidden_in(view))
        seen = view.transactions()
        protected = np.zeros(len(view.labels), np.bool_)
        protected[view.items[problem.protected[problem.data.items[view.cells]]]] = True
        frozen = np.zeros(len(seen), np.bool_)
        as_seen = Problem(
            data=seen,
            thresholds=problem.thresholds,
            targets=view.targets,
            protected=protected,
            frozen=frozen,
            seed=problem.seed,
            max_itemsets=problem.max_itemsets,
        )
        gone = np.isin(seen.find(view.groups, view.items), seen.find(*self._run(as_seen).removed.T))
        return Edits(problem.data.pairs(distinct(view.cells[gone])))

    def _check(self, edits: Edits, problem: Problem) -> None:
        """A hider may come from another package, and a broken promise must not reach the output."""
        rows, items = np.concatenate([edits.removed, edits.added, edits.unknown]).T
        removals = np.bincount(edits.removed[:, 1], minlength=len(problem.data.labels))
        broken = {
            "protect": problem.protected[items].any(),
            "based_on": problem.frozen[rows[rows < len(problem.frozen)]].any(),
            "max_edits": problem.max_edits is not None and len(edits) > problem.max_edits,
            "max_item_loss": problem.max_removals is not None and (removals > problem.max_removals).any(),
        }
        if any(broken.values()):
            raise RuntimeError(f"{self.hider.id} did not honour {next(filter(broken.get, broken))}")


def _all_hidden(problem: Problem) -> bool:
    in_data = not any(target.visible(problem.data) for target in problem.targets)
    return in_data and all(map(_hidden_in, problem.views))


def _hidden_in(view: ProjectedView) -> bool:
    seen = view.transactions()
    return not any(target.visible(seen) for target in view.targets)


def _as_whole_rows(edits: Edits, problem: Problem) -> Edits:
    data = problem.data
    sheltered = data.cell_rows[problem.protected[data.items]]
    return replace(edits, removed=Edits.dropping(data, np.setdiff1d(edits.removed[:, 0], sheltered)).removed)
