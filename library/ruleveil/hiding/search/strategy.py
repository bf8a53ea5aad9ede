"""How the search spends its effort: a few fresh starts, then attempts to improve on the best."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from ruleveil._utils.arrays import Ints
from ruleveil.core.progress import Progress
from ruleveil.hiding.problem import Problem
from ruleveil.hiding.search.board import Layout
from ruleveil.hiding.search.demand import Demand
from ruleveil.hiding.search.schedule import Schedule
from ruleveil.hiding.search.walker import Solution, Walker

CHAINS = 2
"""Fixed, so that the result does not depend on the number of cores."""
FRESH_UNTIL, APART_UNTIL = 0.22, 0.6
"""The shares of the budget after which chains stop starting afresh, and go on from the best of them all."""
NONE = np.empty(0, np.int64)


@dataclass(frozen=True)
class Budget:
    attempts: int
    """For each chain. Fewer are made, and longer, where many edits are needed."""
    work: float
    """Of one attempt on a large board. A unit is about the cost of visiting one counter."""
    edit_price: float
    """The damage that saving one edit is worth."""


def search(
    problem: Problem,
    layout: Layout,
    demand: Demand,
    budget: Budget,
    rng: np.random.Generator,
    progress: Progress,
    start: Ints | None = None,
    spare: Ints = NONE,
) -> Solution:
    """The best solution found; with `start`, none worse than those edits."""
    work = budget.work * min(1, 0.01 + len(layout.menu) / 60_000)
    work /= min(3, max(1, len(layout.menu) / 150_000))  # A board that outgrows the processor's cache is slow.
    total = work * budget.attempts
    work = min(max(work, 2e4 * demand.total), total)
    walkers = [Walker(problem, layout, budget.edit_price, own) for own in rng.spawn(CHAINS)]
    bests: list[Solution | None] = [None] * CHAINS
    if start is not None:
        walkers[0].move_to(start)
        bests = [walkers[0].solution()] * CHAINS
    done = 0.0

    def attempt(walker: Walker, best: Solution | None) -> Solution:
        fresh = start is None and done < FRESH_UNTIL
        found = _attempt(walker, None if fresh else best, demand, work, spare)
        return min(found, best or found)

    with ThreadPoolExecutor(CHAINS) as threads:
        while True:
            progress("hiding", done)
            found = list(threads.map(attempt, walkers, bests))
            done = max(walker.work for walker in walkers) / total
            if done + work / total / 2 > 1:
                return min(found)
            bests = [min(found)] * CHAINS if done > APART_UNTIL else [*found]


def _attempt(walker: Walker, best: Solution | None, demand: Demand, work: float, spare: Ints) -> Solution:
    rng = walker.rng
    schedule = Schedule.draw(demand.typical, rng)
    if best is None:
        walker.move_to(NONE)
        return walker.descend(schedule, 0, work, NONE, spare)
    walker.resume(best)
    if len(spare):
        return walker.descend(schedule, rng.uniform(0.05, 0.4), work, NONE, spare)
    weights = np.sqrt(demand.by_goal)
    redo = rng.choice(len(weights), rng.choice([0, 0, 1, 2]), p=weights / weights.sum())
    return walker.descend(schedule, rng.uniform(0.1, 0.8), work, redo, spare)
