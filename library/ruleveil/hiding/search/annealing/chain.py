"""One annealing chain: the Python side, which sets the schedule and calls the kernels."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np

from ruleveil._utils.arrays import Bools, Floats, Ints
from ruleveil._utils.records import records
from ruleveil.hiding.problem import Problem
from ruleveil.hiding.search.annealing import steps
from ruleveil.hiding.search.annealing.schedule import FINISH, Schedule
from ruleveil.hiding.search.annealing.state import CONTROL, COUNTER, SAMPLE, TERM, ChainState
from ruleveil.hiding.search.model.build import SearchSpace
from ruleveil.hiding.search.model.records import ROWS

STAGES = 16
FINISH_SHARE = 0.15
"""The share of an attempt's work that goes to the `FINISH` stages."""
MAX_PASSES = 100
PULL_UNTIL = 0.6
"""The share of an attempt's stages after which rules lose their pull, so that a costly repair is undone."""
ITEM_PENALTY = 1e5
MIN_GAIN, MIN_GAIN_BY_EDITS = 0.004, 0.02
"""As shares of the cost. The second applies where the damage is no less."""


@dataclass(frozen=True, order=True)
class Solution:
    """Ordered so that the better solution is the lesser: by `excess`, then `emptied`, then `cost`."""

    excess: float
    """The edits still needed to hide everything."""
    emptied: int
    """The rows left without items, unless dropping rows is how the job edits."""
    cost: float
    """The damage, plus the cost of the edits."""
    damage: int = field(compare=False)
    visible: int = field(compare=False)
    """The targets that are not hidden."""
    edits: Ints = field(compare=False)
    """Indices of candidate edits."""
    multipliers: Floats = field(compare=False)
    """Each target's Lagrange multiplier, for an attempt that resumes from here."""

    def gains_on(self, other: "Solution") -> bool:
        """Whether it is better by enough to be worth searching for. Cost matters only once all is hidden."""
        if self.excess or other.excess:
            return self.excess < other.excess
        least = MIN_GAIN if self.damage < other.damage else MIN_GAIN_BY_EDITS
        return (self.emptied, self.cost) < (other.emptied, other.cost * (1 - least))


class Chain:
    """A set of applied edits that annealing changes, with its own state and random generator."""

    def __init__(
        self, problem: Problem, space: SearchSpace, edit_cost: float, rng: np.random.Generator
    ) -> None:
        self.space, self.model, self.rng = space, space.model, rng
        self.state = _initial_state(problem, space)
        self.control = self.state.control[0]
        self._set({"random": int(rng.integers(1 << 63)), "edit_cost": edit_cost, **FINISH[-1]})

    @property
    def work(self) -> int:
        return int(self.control["work"])

    @property
    def edits(self) -> Ints:
        return self.state.applied[: self.control["applied"]].astype(np.int64)

    @property
    def counts(self) -> Ints:
        return np.asarray(self.state.counters["count"])

    def solution(self) -> Solution:
        excesses, damage = self._evaluate()
        gone = self.space.initial_counts[ROWS] - self.counts[ROWS]
        return Solution(
            excess=float(excesses.clip(0).sum()),
            emptied=int(gone) if self.control["empty_row_cost"] else 0,
            cost=float(damage + self.control["edit_cost"] * self.model.edits["size"][self.edits].sum()),
            damage=damage,
            visible=int(np.count_nonzero(excesses > 0)),
            edits=self.edits,
            multipliers=self.state.targets["multiplier"].copy(),
        )

    def move_to(self, edits: Ints) -> None:
        for changed in (np.setdiff1d(self.edits, edits), np.setdiff1d(edits, self.edits)):
            steps.toggle_all(self.model, self.state, changed)

    def resume(self, solution: Solution) -> None:
        self.move_to(solution.edits)
        self.state.targets["multiplier"] = solution.multipliers

    def costs_up(self, schedule: Schedule, progress: float, confidence_only: Ints) -> Floats:
        """By counter: the cost of one more occurrence, with the settings at this point of the schedule."""
        self._set(schedule.at(progress))
        with self._hiding_by_confidence(confidence_only):
            # With no target to hide, this only recomputes the marginal costs.
            steps.hide_greedily(self.model, self.state, np.empty(0, np.int64))
        return np.array(self.state.counters["cost_up"])

    def distances(self) -> Floats:
        """By rule: how many occurrences it is from being damaged, or negative once it is."""
        distances = np.empty(len(self.model.rules))
        steps.measure_rules(self.model, self.state, distances)
        return distances

    def hide_sparing(self, targets: Ints, spared: Bools) -> None:
        """Hide these targets greedily. Items that are `spared` are removed only as a last resort."""
        self.state.item_penalties[:] = ITEM_PENALTY * spared
        steps.hide_greedily(self.model, self.state, self.rng.permutation(targets))
        self.state.item_penalties[:] = 0

    def anneal(
        self,
        schedule: Schedule,
        start: float,
        work: float,
        confidence_only: Ints,
        perturb: Callable[["Chain"], None] | None = None,
    ) -> Solution:
        """Anneal from the point `start` of the schedule to its end, after `perturb` has changed the state.

        The targets in `confidence_only` are steered towards low confidence.
        """
        self._set(schedule.at(start))
        if perturb:
            perturb(self)
        self._hide_greedily()
        stages = np.linspace(start, 1, 3 + int(STAGES * (1 - start)))
        with self._hiding_by_confidence(confidence_only):
            for number, progress in enumerate(stages):
                if number >= PULL_UNTIL * len(stages):
                    self.state.pulls[:] = 0
                self._set(schedule.at(progress))
                steps.anneal(self.model, self.state, int(work * (1 - FINISH_SHARE) / len(stages)))
            if len(confidence_only):
                # Greedy hiding lowers support, so first try hard to finish by confidence.
                self._set({"penalty_offset": 0, "hidden_share": 1})
                steps.anneal(self.model, self.state, int(work * FINISH_SHARE))
        return self._finish(work * FINISH_SHARE)

    def _finish(self, work: float) -> Solution:
        """Hide every target, and keep them hidden while the edits that are not needed are reverted."""
        self._hide_greedily()
        multipliers = self.state.targets["multiplier"].copy()
        self.state.targets["multiplier"] = steps.MAX_MULTIPLIER
        for settings in FINISH:
            self._set(settings)
            steps.anneal(self.model, self.state, int(work / len(FINISH)))
        self._hide_greedily()
        self.state.targets["multiplier"] = multipliers
        return self.solution()

    @contextmanager
    def _hiding_by_confidence(self, targets: Ints) -> Iterator[None]:
        """Let only low confidence hide these targets, so that other rules over their items survive."""
        self.state.targets["count_floor"][targets] = self.control["min_count"] + 1
        self.state.targets["multiplier"][targets] = 0.05
        yield
        self.state.targets["count_floor"] = 0

    def _set(self, settings: dict[str, float]) -> None:
        for name, value in settings.items():
            self.control[name] = value

    def _evaluate(self) -> tuple[Floats, int]:
        excesses = np.empty(len(self.model.targets))
        return excesses, steps.evaluate(self.model, self.state, excesses)

    def _hide_greedily(self) -> None:
        """Hiding one target can expose another, so repeat until all are hidden or nothing changes."""
        before = np.empty(0)
        for _ in range(MAX_PASSES):
            excesses = self._evaluate()[0]
            if (excesses <= 0).all() or np.array_equal(before, excesses):
                return
            steps.hide_greedily(self.model, self.state, self.rng.permutation(len(excesses)))
            before = excesses


def _initial_state(problem: Problem, space: SearchSpace) -> ChainState:
    model, thresholds = space.model, problem.thresholds
    shrinks = problem.whole_rows and not thresholds.absolute
    control = records(
        CONTROL,
        1,
        min_count=thresholds.min_count(0 if shrinks else problem.data.n) - 0.5,
        min_support=thresholds.support if shrinks else 0,
        min_confidence=thresholds.confidence,
        empty_row_cost=0 if problem.whole_rows else steps.EMPTY_ROW_COST,
        rows=space.initial_counts[ROWS],
        adds=len(space.candidates.added.items) > 0,
    )
    edits, counters = len(model.edits), len(space.initial_counts)
    terms = len(model.targets) + len(model.rules)
    longest_group = (model.groups["end_slot"] - model.groups["first_slot"]).max(initial=0)
    return ChainState(
        control=control,
        levels=space.initial_levels.copy(),
        flags=np.zeros(edits, np.uint8),
        applied=np.zeros(edits, np.int32),
        places=np.zeros(edits, np.int32),
        counters=records(COUNTER, counters, count=space.initial_counts),
        counter_slots=model.counter_slots.copy(),
        rests=np.zeros(len(model.counter_slots), np.uint8),
        targets=model.targets.copy(),
        item_penalties=np.zeros(len(problem.data.labels) + 1),
        pulls=np.zeros(len(model.rules)),
        terms=records(TERM, terms),
        link_starts=np.zeros(counters + 1, np.int32),
        links=np.zeros(3 * terms, np.int32),
        toggled=np.zeros(edits, np.int32),
        touched=np.zeros(counters, np.int32),
        samples=records(SAMPLE, steps.SLOT_TRIES),
        empty_masks=np.zeros(longest_group, np.int32),
    )
