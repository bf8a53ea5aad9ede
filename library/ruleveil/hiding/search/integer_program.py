"""The search's model, with removals only, as an integer program for HiGHS."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import highspy
import numpy as np

from ruleveil._utils.arrays import Ints
from ruleveil.hiding.search.annealing.costs import EPSILON
from ruleveil.hiding.search.model.build import SearchSpace
from ruleveil.hiding.search.model.records import ROWS, Record

Expression = Any

# The annealer's answer is hard to beat, so the solver's time goes to the proof.
_OPTIONS = {
    "mip_rel_gap": 0.0,
    "mip_pscost_minreliable": 0,
    "mip_heuristic_effort": 0.0,
    "mip_heuristic_run_rins": False,
    "mip_heuristic_run_rens": False,
    "mip_heuristic_run_root_reduced_cost": False,
    "mip_allow_restart": False,
}


class Answer(NamedTuple):
    edits: Ints | None
    proved: bool
    bound: int | None
    """No solution does less damage. None if there is no solution at all."""


class Inequality(NamedTuple):
    """A threshold, which is met when `slack` is 0 or more. `big_m` bounds the size of that integer."""

    slack: Expression
    big_m: int


class IntegerProgram:
    """A binary variable for each edit. Every target must miss a threshold, at the least damage."""

    def __init__(self, space: SearchSpace, control: Record, may_empty: int) -> None:
        self.space, self.model = space, space.model
        self.solver = solver = highspy.Highs()
        solver.silent()
        self.edits = [solver.addBinary() for _ in self.model.edits]
        self.counts = self._counts([self._filled(slot) for slot in range(len(space.initial_levels))])
        if control["empty_row_cost"]:
            solver.addConstr(self.counts[ROWS] >= int(space.initial_counts[ROWS]) - may_empty)
        for target in self.model.targets:
            self._fail_one(self._inequalities(target, target["total"], target), unless=0)
        damage = solver.qsum(self._damage(rule, control) for rule in self.model.rules)
        self.scale = len(self.edits) + 1  # Less damage always beats fewer edits.
        solver.setObjective(self.scale * damage + solver.qsum(self.edits), highspy.ObjSense.kMinimize)

    def solve(self, start: Ints, nodes: int) -> Answer:
        solver, every = self.solver, np.arange(len(self.edits), dtype=np.int32)
        for option, value in (_OPTIONS | {"mip_max_nodes": nodes}).items():
            solver.setOptionValue(option, value)
        solver.setSolution(len(every), every, np.isin(every, start).astype(np.float64))
        solver.run()
        status, solution = solver.getModelStatus(), solver.getSolution()
        if status == highspy.HighsModelStatus.kInfeasible:
            return Answer(None, True, None)
        edits = np.flatnonzero(np.array(solution.col_value[: len(every)]) > 0.5)
        bound = math.floor(max(0, solver.getInfo().mip_dual_bound) / self.scale + EPSILON)
        return Answer(
            edits if solution.value_valid else None, status == highspy.HighsModelStatus.kOptimal, bound
        )

    def _filled(self, index: int) -> Expression | None:
        """Whether a slot is filled; None for a limit, or if no edit changes it."""
        slot, initial_level = self.model.slots[index], int(self.space.initial_levels[index])
        slot_edits = self.model.slot_edits[slot["first_edit"] : slot["end_edit"]].tolist()
        if not slot_edits:
            return None
        level = initial_level + self.solver.qsum(amount * self.edits[edit] for edit, amount in slot_edits)
        if slot["group"] < 0:
            self.solver.addConstr(level >= 0)
            return None
        if initial_level == 1:
            return level
        filled = self.solver.addBinary()
        self.solver.addConstrs(filled <= level, initial_level * filled >= level)
        return filled

    def _occurrences(self, slots: list[Expression | None]) -> Iterator[tuple[int, list[Expression]]]:
        """For each itemset in each group: its counter, and the changeable slots that it needs."""
        for first_slot, end_slot, first_entry, first_word, width in self.model.groups.tolist():
            size = end_slot - first_slot
            words = self.model.words[first_word : first_word + size * width].reshape(size, width, 1)
            needs = (words >> np.arange(64, dtype=np.uint64) & 1).reshape(size, 64 * width)
            for place in np.flatnonzero(needs.any(axis=0)):
                needed = (slots[first_slot + slot] for slot in np.flatnonzero(needs[:, place]))
                yield self.model.entries[first_entry + place], [slot for slot in needed if slot is not None]

    def _counts(self, slots: list[Expression | None]) -> list[Expression]:
        """A variable for each counter: its initial count, less the occurrences that the edits break."""
        solver = self.solver
        broken: list[list[Expression]] = [[] for _ in self.space.initial_counts]
        for counter, needed in self._occurrences(slots):
            if needed:
                gone = solver.addVariable(0, 1)
                solver.addConstrs(gone >= 1 - slot for slot in needed)
                solver.addConstr(gone <= len(needed) - solver.qsum(needed))
                broken[counter].append(gone)
        counts = []
        for before, losses in zip(self.space.initial_counts.tolist(), broken, strict=True):
            counts.append(solver.addIntegral(before - len(losses), before))
            solver.addConstr(counts[-1] + solver.qsum(losses) == before)
        return counts

    def _inequalities(self, rule: Record, total: int, thresholds: Record) -> list[Inequality]:
        """The thresholds that a rule or a target meets if it is visible."""
        count, max_count = self.counts[rule["itemset"]], int(self.space.initial_counts[rule["itemset"]])
        min_count, inequalities = math.ceil(thresholds["min_count"]), []
        for base, ratio in (
            (total, thresholds["min_support"]),
            (rule["antecedent"], thresholds["min_confidence"]),
        ):
            if ratio and (limit := int(self.space.initial_counts[base])):
                top, bottom = _simplest(ratio, limit)
                inequalities.append(
                    Inequality(bottom * count - top * self.counts[base], max(bottom * max_count, top * limit))
                )
        return [Inequality(count - min_count, max(max_count, min_count)), *inequalities]

    def _fail_one(self, inequalities: list[Inequality], unless: Expression) -> None:
        """Require that at least one of the thresholds is missed, unless `unless` is 1."""
        fails = [self.solver.addBinary() for _ in inequalities]
        self.solver.addConstr(self.solver.qsum(fails) + unless >= 1)
        for inequality, failed in zip(inequalities, fails, strict=True):
            self.solver.addConstr(inequality.slack <= inequality.big_m - (inequality.big_m + 1) * failed)

    def _damage(self, rule: Record, control: Record) -> Expression:
        damaged, inequalities = self.solver.addBinary(), self._inequalities(rule, ROWS, control)
        if rule["weight"] < 0:
            self._fail_one(inequalities, unless=damaged)
        else:
            self.solver.addConstrs(
                inequality.slack >= -inequality.big_m * damaged for inequality in inequalities
            )
        return abs(int(rule["weight"])) * damaged


def _simplest(ratio: float, limit: int) -> tuple[int, int]:
    """A fraction with a small denominator that judges counts up to `limit` as `ratio` does."""
    bottoms = np.arange(1, limit + 1)
    tops = np.ceil(ratio * bottoms - EPSILON)
    best = np.argmin(tops / bottoms)
    return int(tops[best]), int(bottoms[best])
