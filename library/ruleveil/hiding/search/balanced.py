"""The default hider: simulated annealing on damage, then on the number of edits."""

from dataclasses import dataclass, replace

import numpy as np

from ruleveil._utils.arrays import Ints
from ruleveil.catalogue.search import BalancedOptions, Effort
from ruleveil.edits import Edits
from ruleveil.hiding.explain_failure import explain_failure
from ruleveil.hiding.problem import Outcome, Problem
from ruleveil.hiding.search import offers
from ruleveil.hiding.search.board import Layout, lay_out
from ruleveil.hiding.search.demand import estimate_demand
from ruleveil.hiding.search.ledger import build_ledger
from ruleveil.hiding.search.menu import Menu, removals
from ruleveil.hiding.search.strategy import NONE, Budget, search
from ruleveil.hiding.search.walker import Solution, Walker

BUDGETS: dict[Effort, Budget] = {
    "fast": Budget(attempts=1, work=1.2e8, edit_price=0.02),
    "normal": Budget(attempts=16, work=1.2e8, edit_price=0.02),
    "thorough": Budget(attempts=32, work=1.8e8, edit_price=0.0003),
}
OFFER_ROUNDS: dict[Effort, int] = {"fast": 2, "normal": 8, "thorough": 24}
PARTLY_TRACKED = (
    "There were too many rules to track them all, so the search protected those most exposed to its edits. "
    "Hiding is not affected; higher thresholds would let it weigh every rule."
)


def hide(problem: Problem, options: BalancedOptions) -> Outcome:
    if problem.item_columns is not None and set(options.edits) == {"remove", "replace"}:
        problem = replace(problem, whole_rows=True)  # Only `blank` may leave a hole in a table.
    return _Job(problem, options).run()


@dataclass(frozen=True)
class _Round:
    layout: Layout
    best: Solution
    complete: bool

    @property
    def chosen(self) -> Menu:
        return self.layout.menu.take(self.best.edits)


class _Job:
    """One round of search or, where items may be added, several, each with new additions on offer."""

    def __init__(self, problem: Problem, options: BalancedOptions) -> None:
        self.problem, self.kinds = problem, options.chosen_edits()
        self.demand = estimate_demand(problem)
        self.rng = np.random.default_rng(problem.seed)
        self.rounds = 1 + OFFER_ROUNDS[options.effort] if self.kinds & {"add", "replace"} else 1
        self.budget = budget = BUDGETS[options.effort]
        if self.rounds > 1:  # Saving one rule by additions can take hundreds of them.
            self.budget = Budget(1, budget.work, budget.edit_price / 20)

    def run(self) -> Outcome:
        problem = self.problem
        if not self.demand.total:
            return Outcome(Edits())
        standing = Menu.empty(problem.data)
        if "replace" in self.kinds:  # These may be the only way to hide, so they stay on offer.
            standing = offers.replacements(problem, self.demand, self.rng)
        last = self._round(0, standing, None, NONE)
        for number in range(1, self.rounds):
            if last.best.damage or last.best.excess:
                last = self._next_round(number, standing, last)
        while (dropped := int(last.chosen.drops.sum())) > self.demand.drops:
            # The threshold fell further than the ledger allowed for, so it may have missed ghosts.
            self.demand = replace(self.demand, drops=2 * dropped)
            last = self._round(self.rounds, standing, last, NONE)
        edits = last.chosen.edits(problem.data)
        notes = explain_failure(problem, edits) if last.best.excess else []
        notes += [] if last.complete else [PARTLY_TRACKED]
        return Outcome(edits, tuple(notes), {"tracked_damage": last.best.damage})

    def _round(self, number: int, offered: Menu, last: _Round | None, spare: Ints) -> _Round:
        problem, demand = self.problem, self.demand

        def progress(stage: str, done: float) -> None:
            problem.progress(stage, min(1, (number + done) / self.rounds))

        menu = last.chosen | offered if last else offered
        ledger = build_ledger(problem, demand, menu)
        if last and last.complete and not ledger.complete:
            return last  # These offers could create more rules than can be tracked.
        if self.kinds & {"remove", "blank"}:
            menu |= removals(problem, demand, ledger.editable, self.rng)
        layout = lay_out(problem, ledger, menu)
        start = np.arange(len(last.best.edits)) if last else None
        best = search(problem, layout, demand, self.budget, self.rng, progress, start, spare)
        return _Round(layout, best, ledger.complete)

    def _next_round(self, number: int, standing: Menu, last: _Round) -> _Round:
        problem = self.problem
        walker = Walker(problem, last.layout, self.budget.edit_price, self.rng)
        walker.resume(last.best)
        spare = offers.goals_to_spare(problem, walker, every=number == 1)
        offered = standing | offers.repairs(problem, self.demand, walker, spare)
        if "add" in self.kinds:
            offered |= offers.plantings(problem, walker, spare)
        return self._round(number, offered, last, spare)
