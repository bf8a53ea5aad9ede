"""The default hider: simulated annealing that minimises the damage first, and then the number of edits."""

from dataclasses import dataclass, replace

import numpy as np

from ruleveil._utils.arrays import Ints
from ruleveil.catalogue.search import BalancedOptions, Effort
from ruleveil.edits import Edits
from ruleveil.hiding.explain_failure import explain_failure
from ruleveil.hiding.problem import Outcome, Problem
from ruleveil.hiding.search import additions
from ruleveil.hiding.search.annealing.chain import Chain, Solution
from ruleveil.hiding.search.annealing.restarts import NO_INDICES, SearchEffort, search
from ruleveil.hiding.search.annealing.stagnation import Stagnation
from ruleveil.hiding.search.blocked import count_blocked
from ruleveil.hiding.search.model.build import SearchSpace, build_space
from ruleveil.hiding.search.model.candidate_edits import CandidateEdits, candidate_removals
from ruleveil.hiding.search.model.estimate import estimate_edits
from ruleveil.hiding.search.model.tracked_rules import track_rules


@dataclass(frozen=True)
class _AdditionEffort:
    rounds: int
    """The most that follow the first."""
    patience: int
    """The most in a row that may gain nothing."""
    work: float
    """Of each round's one attempt."""


EFFORTS: dict[Effort, SearchEffort] = {
    "fast": SearchEffort(attempts=4, work=2.5e7, edit_cost=0.01, agreement=2),
    "normal": SearchEffort(attempts=48, work=3.5e7, edit_cost=0.01),
    "thorough": SearchEffort(attempts=64, work=7e7, edit_cost=0.0003, agreement=16, patience=32),
}
ADDITION_EFFORTS: dict[Effort, _AdditionEffort] = {
    "fast": _AdditionEffort(rounds=2, patience=2, work=1.2e8),
    "normal": _AdditionEffort(rounds=8, patience=4, work=1.2e8),
    "thorough": _AdditionEffort(rounds=24, patience=8, work=1.8e8),
}
ROUND_RESTARTS = (0.05, 0.7)
"""Early in the schedule, or a round would not get far enough from the last to use its new candidates."""
BLOCKED_EFFORT = SearchEffort(attempts=1, work=2.5e7, edit_cost=0.01, perturbed_share=0)
"""For a job that is bound to fail. It need only hide the other targets, so that they are not blamed."""
PARTLY_TRACKED = (
    "There were too many rules to track them all, so the search protected those most exposed to its edits. "
    "Hiding is not affected; higher thresholds would let it weigh every rule."
)


def hide(problem: Problem, options: BalancedOptions) -> Outcome:
    if problem.item_columns is not None and options.chosen_edits() == {"remove", "replace"}:
        problem = replace(problem, whole_rows=True)  # Only `blank` may leave a hole in a table.
    return _Rounds(problem, options).run()


@dataclass(frozen=True)
class _Round:
    """The result of one search over one set of candidate edits."""

    space: SearchSpace
    best: Solution
    complete: bool
    """Whether every rule at risk was tracked."""

    @property
    def chosen(self) -> CandidateEdits:
        return self.space.candidates.take(self.best.edits)


class _Rounds:
    """One round of search or, if items may be added, several, each with new candidate additions."""

    def __init__(self, problem: Problem, options: BalancedOptions) -> None:
        self.problem, self.kinds = problem, options.chosen_edits()
        self.estimate = estimate_edits(problem)
        self.rng = np.random.default_rng(problem.seed)
        may_add = bool(self.kinds & {"add", "replace"})
        self.effort, adding = EFFORTS[options.effort], ADDITION_EFFORTS[options.effort]
        self.rounds, self.patience = 1 + adding.rounds * may_add, adding.patience
        self.blocked = count_blocked(problem, may_add)
        if self.blocked:
            self.effort = BLOCKED_EFFORT
        elif may_add:  # Saving one rule by additions can take hundreds of them.
            self.effort = SearchEffort(
                1, adding.work, self.effort.edit_cost / 10, restart_between=ROUND_RESTARTS, perturbed_share=0
            )

    def run(self) -> Outcome:
        problem = self.problem
        if not self.estimate.total:
            return Outcome(Edits())
        replacements = CandidateEdits.empty(problem.data)
        if "replace" in self.kinds:  # These may be the only way to hide, so every round has them.
            replacements = additions.replacements(problem, self.estimate, self.rng)
        last = self._round(0, replacements, None, NO_INDICES)
        stagnation = Stagnation(last.best)
        for number in range(1, self.rounds):
            if self._is_settled(last.best) or stagnation.fruitless >= self.patience:
                break
            last = self._next_round(number, replacements, last)
            stagnation.record([last.best], restarted=True)
        while not last.best.excess and (dropped := int(last.chosen.drops.sum())) > self.estimate.drops:
            # The threshold fell further than estimated, so some ghost rules may not have been tracked.
            self.estimate = replace(self.estimate, drops=2 * dropped)
            last = self._round(self.rounds, replacements, last, NO_INDICES)
        edits = last.chosen.edits(problem.data)
        notes = explain_failure(problem, edits) if last.best.excess else []
        notes += [] if last.complete else [PARTLY_TRACKED]
        return Outcome(edits, tuple(notes), {"tracked_damage": last.best.damage})

    def _is_settled(self, best: Solution) -> bool:
        """Whether no further round could do better."""
        return best.visible <= self.blocked and (self.blocked > 0 or not best.damage)

    def _round(
        self, number: int, proposed: CandidateEdits, last: _Round | None, confidence_only: Ints
    ) -> _Round:
        """Search among the last round's chosen edits, the `proposed` ones, and removals."""
        problem, estimate = self.problem, self.estimate

        def progress(stage: str, done: float) -> None:
            problem.progress(stage, min(1, (number + done) / self.rounds))

        candidates = last.chosen | proposed if last else proposed
        tracked = track_rules(problem, estimate, candidates)
        if last and last.complete and not tracked.complete:
            return last  # These additions could create more rules than can be tracked.
        if self.kinds & {"remove", "blank"}:
            candidates |= candidate_removals(problem, estimate, tracked.editable, self.rng)
        space = build_space(problem, tracked, candidates)
        start = np.arange(len(last.best.edits)) if last else None
        best = search(problem, space, estimate, self.effort, self.rng, progress, start, confidence_only)
        return _Round(space, best, tracked.complete)

    def _next_round(self, number: int, replacements: CandidateEdits, last: _Round) -> _Round:
        """Propose additions that suit the last round's solution, and search again."""
        problem = self.problem
        chain = Chain(problem, last.space, self.effort.edit_cost, self.rng)
        chain.resume(last.best)
        confidence_only = additions.targets_to_hide_by_confidence(problem, chain, every=number == 1)
        proposed = replacements | additions.item_additions(problem, self.estimate, chain, confidence_only)
        if "add" in self.kinds:
            proposed |= additions.itemset_additions(problem, chain, confidence_only)
        return self._round(number, proposed, last, confidence_only)
