"""The least damage, then the fewest edits, by integer programming. For small problems."""

from dataclasses import replace

import numpy as np

from ruleveil.catalogue.search import Effort, ExactOptions
from ruleveil.edits import Edits
from ruleveil.errors import BudgetExceeded
from ruleveil.hiding.explain_failure import explain_failure
from ruleveil.hiding.problem import Outcome, Problem
from ruleveil.hiding.search.annealing.chain import Chain
from ruleveil.hiding.search.annealing.restarts import SearchEffort, search
from ruleveil.hiding.search.integer_program import IntegerProgram
from ruleveil.hiding.search.model.build import SearchSpace, build_space
from ruleveil.hiding.search.model.candidate_edits import CandidateEdits, candidate_removals
from ruleveil.hiding.search.model.estimate import EditEstimate, estimate_edits
from ruleveil.hiding.search.model.tracked_rules import track_rules

NODES: dict[Effort, int] = {"fast": 20, "normal": 2_000, "thorough": 200_000}
MAX_CELLS = 5_000
MAX_PROGRAM_SIZE = 5_000
"""Occurrences of itemsets, plus rules."""


def hide(problem: Problem, options: ExactOptions) -> Outcome:
    estimate = estimate_edits(problem)
    if not estimate.total:
        return Outcome(Edits(), details={"optimal": True, "bound": 0})
    rng = np.random.default_rng(problem.seed)
    space = _build_full_space(problem, estimate, rng)
    edit_cost = 1 / (len(space.candidates) + 1)
    best = search(problem, space, estimate, SearchEffort(8, 1.2e8, edit_cost), rng, problem.progress)

    chain = Chain(problem, space, edit_cost, rng)
    answer = IntegerProgram(space, chain.control, best.emptied).solve(best.edits, NODES[options.effort])
    optimal = False
    if answer.edits is not None:
        chain.move_to(answer.edits)  # The solver works in floats, so count again.
        found = chain.solution()
        # The program takes the owner's thresholds as fixed, which they are not once a row is emptied.
        optimal = answer.proved and found <= best and not found.excess and not found.emptied
        best = min(best, found)
    edits = space.candidates.take(best.edits).edits(problem.data)
    notes = explain_failure(problem, edits) if best.excess else []
    return Outcome(
        edits, tuple(notes), {"optimal": optimal, "bound": answer.bound, "tracked_damage": best.damage}
    )


def _build_full_space(problem: Problem, estimate: EditEstimate, rng: np.random.Generator) -> SearchSpace:
    """A proof needs every removal as a candidate, and every rule tracked."""
    data = problem.data
    if len(data.items) > MAX_CELLS:
        raise _too_large(f"{MAX_CELLS:,} item occurrences, and this file has {len(data.items):,}")
    frequent = data.item_counts >= problem.thresholds.min_count(data.n)
    drops = data.n if problem.whole_rows else 0
    estimate = replace(estimate, items=estimate.items | frequent, rows=np.arange(len(data)), drops=drops)
    tracked = track_rules(problem, estimate, CandidateEdits.empty(data))
    if not tracked.complete or tracked.counts.sum() + len(tracked.rules) > MAX_PROGRAM_SIZE:
        raise _too_large(
            f"{MAX_PROGRAM_SIZE:,} rules and occurrences of itemsets, and these thresholds give more"
        )
    return build_space(problem, tracked, candidate_removals(problem, estimate, tracked.editable, rng))


def _too_large(limit: str) -> BudgetExceeded:
    return BudgetExceeded(f"exact takes at most {limit}; balanced has the same objective and no such limit")
