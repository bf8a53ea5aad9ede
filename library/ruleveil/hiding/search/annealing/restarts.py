"""Runs the annealing attempts: a few from scratch, then more that restart from the best solution so far."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from ruleveil._utils.arrays import Ints
from ruleveil.core.progress import Progress
from ruleveil.hiding.problem import Problem
from ruleveil.hiding.search.annealing.chain import Chain, Solution
from ruleveil.hiding.search.annealing.perturbations import Perturbation, draw_perturbation
from ruleveil.hiding.search.annealing.schedule import Schedule
from ruleveil.hiding.search.annealing.stagnation import Stagnation
from ruleveil.hiding.search.model.build import SearchSpace
from ruleveil.hiding.search.model.estimate import EditEstimate

CHAINS = 2
"""Fixed, so that the result does not depend on the number of cores."""
FRESH_UNTIL, APART_UNTIL = 0.055, 0.27
"""Shares of the total work.

Until the first, attempts start from no edits. Until the second, each chain restarts from its own best
solution. After that, all restart from the best of any chain.
"""
TRIALS, TRIAL_WORK = 2, 0.28
"""The perturbations that one restart compares, and the share of its work that each gets."""
POLISH_BETWEEN = (0.7, 1.0)
WORK_PER_EDIT = 2e4
NO_INDICES = np.empty(0, np.int64)


@dataclass(frozen=True)
class SearchEffort:
    attempts: int
    """The most for each chain. Fewer are made, and longer, where many edits are needed."""
    work: float
    """Of one attempt on a large model. A unit is about the time that it takes to visit one counter."""
    edit_cost: float
    """The damage that saving one edit is worth."""
    agreement: int = 6
    """The search ends once every chain has matched the best solution this many times running."""
    patience: int = 10
    """It also ends once every chain has restarted this many times without a gain."""
    restart_between: tuple[float, float] = (0.45, 0.95)
    """The points of the schedule at which a restart may begin."""
    perturbed_share: float = 0.65
    """The share of the restarts that begin with a perturbation."""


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
    work, total = _attempt_work(space, estimate, effort)
    chains = [Chain(problem, space, effort.edit_cost, own) for own in rng.spawn(CHAINS)]
    bests: list[Solution | None] = [None] * CHAINS
    if start is not None:
        chains[0].move_to(start)
        bests = [chains[0].solution()] * CHAINS
    # Few targets leave few choices of the items to remove.
    patience = effort.patience * min(1, (np.count_nonzero(estimate.by_target) + 3) / 9)
    stagnation, done = Stagnation(), 0.0

    def attempt(chain: Chain, best: Solution | None) -> Solution:
        return _attempt(chain, None if fresh else best, estimate, effort, work, confidence_only)

    with ThreadPoolExecutor(CHAINS) as threads:
        while True:
            progress("hiding", done)
            fresh = start is None and done < FRESH_UNTIL
            found = list(threads.map(attempt, chains, bests))
            stagnation.record(found, restarted=not fresh)
            kept = [min(new, best or new) for new, best in zip(found, bests, strict=True)]
            spent = max(chain.work for chain in chains)
            done = spent / total
            stalled = stagnation.agreed >= effort.agreement or stagnation.fruitless >= patience
            # The attempts on a small model are short, so that they prove little and cost little.
            if (stalled and spent >= effort.work) or done + work / total / 2 > 1:
                return min(kept)
            bests = [min(kept)] * CHAINS if done > APART_UNTIL else [*kept]


def _attempt_work(space: SearchSpace, estimate: EditEstimate, effort: SearchEffort) -> tuple[float, float]:
    """The work of one attempt, and the most for all those of a chain."""
    work = effort.work * min(1, 0.01 + len(space.candidates) / 60_000)
    # Each unit of work is slower once the model outgrows the processor's cache.
    work /= min(3, max(1, len(space.candidates) / 150_000))
    total = work * effort.attempts
    return min(max(work, WORK_PER_EDIT * estimate.total), total), total


def _attempt(
    chain: Chain,
    best: Solution | None,
    estimate: EditEstimate,
    effort: SearchEffort,
    work: float,
    confidence_only: Ints,
) -> Solution:
    rng = chain.rng

    def anneal(start: float, share: float, perturb: Perturbation | None = None) -> Solution:
        return chain.anneal(
            Schedule.draw(estimate.typical, rng), start, share * work, confidence_only, perturb
        )

    if best is None:
        chain.move_to(NO_INDICES)
        return anneal(0, 1)
    chain.resume(best)
    if len(confidence_only):
        return anneal(rng.uniform(0.05, 0.4), 1)
    if rng.random() >= effort.perturbed_share:
        return anneal(rng.uniform(*effort.restart_between), 1)
    # Most perturbations lead nowhere, and a short trial shows it. The work goes to the most promising.
    trials = []
    for _ in range(TRIALS):
        chain.resume(best)
        trials.append(anneal(rng.uniform(*effort.restart_between), TRIAL_WORK, draw_perturbation(rng)))
    chain.resume(min(trials))
    return min(*trials, anneal(rng.uniform(*POLISH_BETWEEN), 1 - TRIALS * TRIAL_WORK))
