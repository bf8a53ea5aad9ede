"""Runs the annealing attempts: a few from scratch, then more that restart from the best solution so far."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from ruleveil._utils.arrays import Ints
from ruleveil.core.progress import Progress
from ruleveil.hiding.problem import Problem
from ruleveil.hiding.search.annealing.chain import Chain, Solution
from ruleveil.hiding.search.annealing.schedule import Schedule
from ruleveil.hiding.search.model.build import SearchSpace
from ruleveil.hiding.search.model.estimate import EditEstimate

CHAINS = 2
"""Fixed, so that the result does not depend on the number of cores."""
FRESH_UNTIL, APART_UNTIL = 0.22, 0.6
"""Shares of the total work.

Until the first, attempts start from no edits. Until the second, each chain restarts from its own best
solution. After that, all restart from the best of any chain.
"""
NO_INDICES = np.empty(0, np.int64)


@dataclass(frozen=True)
class SearchEffort:
    attempts: int
    """For each chain. Fewer are made, and longer, where many edits are needed."""
    work: float
    """Of one attempt on a large model. A unit is about the time that it takes to visit one counter."""
    edit_cost: float
    """The damage that saving one edit is worth."""


def search(
    problem: Problem,
    space: SearchSpace,
    estimate: EditEstimate,
    effort: SearchEffort,
    rng: np.random.Generator,
    progress: Progress,
    start: Ints | None = None,
    confidence_only: Ints = NO_INDICES,
) -> Solution:
    """The best solution found. If `start` gives edits to start from, it is no worse than those."""
    work = effort.work * min(1, 0.01 + len(space.candidates) / 60_000)
    # Each unit of work is slower once the model outgrows the processor's cache.
    work /= min(3, max(1, len(space.candidates) / 150_000))
    total = work * effort.attempts
    work = min(max(work, 2e4 * estimate.total), total)
    chains = [Chain(problem, space, effort.edit_cost, own) for own in rng.spawn(CHAINS)]
    bests: list[Solution | None] = [None] * CHAINS
    if start is not None:
        chains[0].move_to(start)
        bests = [chains[0].solution()] * CHAINS
    done = 0.0

    def attempt(chain: Chain, best: Solution | None) -> Solution:
        fresh = start is None and done < FRESH_UNTIL
        found = _attempt(chain, None if fresh else best, estimate, work, confidence_only)
        return min(found, best or found)

    with ThreadPoolExecutor(CHAINS) as threads:
        while True:
            progress("hiding", done)
            found = list(threads.map(attempt, chains, bests))
            done = max(chain.work for chain in chains) / total
            if done + work / total / 2 > 1:
                return min(found)
            bests = [min(found)] * CHAINS if done > APART_UNTIL else [*found]


def _attempt(
    chain: Chain, best: Solution | None, estimate: EditEstimate, work: float, confidence_only: Ints
) -> Solution:
    rng = chain.rng
    schedule = Schedule.draw(estimate.typical, rng)
    if best is None:
        chain.move_to(NO_INDICES)
        return chain.anneal(schedule, 0, work, NO_INDICES, confidence_only)
    chain.resume(best)
    if len(confidence_only):
        return chain.anneal(schedule, rng.uniform(0.05, 0.4), work, NO_INDICES, confidence_only)
    weights = np.sqrt(estimate.by_target)
    redo = rng.choice(len(weights), rng.choice([0, 0, 1, 2]), p=weights / weights.sum())
    return chain.anneal(schedule, rng.uniform(0.1, 0.8), work, redo, confidence_only)
