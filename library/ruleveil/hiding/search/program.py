"""A board of removals as an integer program for HiGHS."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import highspy
import numpy as np

from ruleveil._utils.arrays import Ints
from ruleveil.hiding.search.board import Layout
from ruleveil.hiding.search.costs import TINY
from ruleveil.hiding.search.records import ROWS, Record

Expression = Any

# The annealer's answer is hard to better, so the solver's time goes to the proof.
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


class Test(NamedTuple):
    """A threshold: it is met when `slack`, a whole number within `reach` of 0, is 0 or more."""

    slack: Expression
    reach: int


class Program:
    def __init__(self, layout: Layout, control: Record, may_empty: int) -> None:
        self.layout, self.board = layout, layout.board
        self.solver = solver = highspy.Highs()
        solver.silent()
        self.edits = [solver.addBinary() for _ in self.board.edits]
        self.counts = self._counts([self._filled(slot) for slot in range(len(layout.stock))])
        if control["empty_price"]:
            solver.addConstr(self.counts[ROWS] >= int(layout.counts[ROWS]) - may_empty)
        for goal in self.board.goals:
            self._fail_one(self._tests(goal, goal["total"], goal), unless=0)
        damage = solver.qsum(self._damage(rule, control) for rule in self.board.rules)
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
        bound = math.floor(max(0, solver.getInfo().mip_dual_bound) / self.scale + TINY)
        return Answer(
            edits if solution.value_valid else None, status == highspy.HighsModelStatus.kOptimal, bound
        )

    def _filled(self, index: int) -> Expression | None:
        """Whether a slot is filled; None for a limit, or if no edit changes it."""
        slot, stock = self.board.slots[index], int(self.layout.stock[index])
        movers = self.board.movers[slot["first_mover"] : slot["end_mover"]].tolist()
        if not movers:
            return None
        left = stock + self.solver.qsum(amount * self.edits[edit] for edit, amount in movers)
        if slot["group"] < 0:
            self.solver.addConstr(left >= 0)
            return None
        if stock == 1:
            return left
        filled = self.solver.addBinary()
        self.solver.addConstrs(filled <= left, stock * filled >= left)
        return filled

    def _occurrences(self, slots: list[Expression | None]) -> Iterator[tuple[int, list[Expression]]]:
        """For each itemset in each group: its counter, and the changeable slots that it needs."""
        for first_slot, end_slot, first_entry, first_word, width in self.board.groups.tolist():
            size = end_slot - first_slot
            words = self.board.words[first_word : first_word + size * width].reshape(size, width, 1)
            needs = (words >> np.arange(64, dtype=np.uint64) & 1).reshape(size, 64 * width)
            for place in np.flatnonzero(needs.any(axis=0)):
                needed = (slots[first_slot + slot] for slot in np.flatnonzero(needs[:, place]))
                yield self.board.entries[first_entry + place], [slot for slot in needed if slot is not None]

    def _counts(self, slots: list[Expression | None]) -> list[Expression]:
        solver = self.solver
        broken: list[list[Expression]] = [[] for _ in self.layout.counts]
        for counter, needed in self._occurrences(slots):
            if needed:
                gone = solver.addVariable(0, 1)
                solver.addConstrs(gone >= 1 - slot for slot in needed)
                solver.addConstr(gone <= len(needed) - solver.qsum(needed))
                broken[counter].append(gone)
        counts = []
        for before, losses in zip(self.layout.counts.tolist(), broken, strict=True):
            counts.append(solver.addIntegral(before - len(losses), before))
            solver.addConstr(counts[-1] + solver.qsum(losses) == before)
        return counts

    def _tests(self, watch: Record, total: int, thresholds: Record) -> list[Test]:
        whole, most = self.counts[watch["whole"]], int(self.layout.counts[watch["whole"]])
        least, tests = math.ceil(thresholds["least"]), []
        for base, ratio in (total, thresholds["share"]), (watch["left"], thresholds["confidence"]):
            if ratio and (limit := int(self.layout.counts[base])):
                top, bottom = _simplest(ratio, limit)
                tests.append(Test(bottom * whole - top * self.counts[base], max(bottom * most, top * limit)))
        return [Test(whole - least, max(most, least)), *tests]

    def _fail_one(self, tests: list[Test], unless: Expression) -> None:
        fails = [self.solver.addBinary() for _ in tests]
        self.solver.addConstr(self.solver.qsum(fails) + unless >= 1)
        for test, failed in zip(tests, fails, strict=True):
            self.solver.addConstr(test.slack <= test.reach - (test.reach + 1) * failed)

    def _damage(self, rule: Record, control: Record) -> Expression:
        flipped, tests = self.solver.addBinary(), self._tests(rule, ROWS, control)
        if rule["weight"] < 0:
            self._fail_one(tests, unless=flipped)
        else:
            self.solver.addConstrs(test.slack >= -test.reach * flipped for test in tests)
        return abs(int(rule["weight"])) * flipped


def _simplest(ratio: float, limit: int) -> tuple[int, int]:
    """A fraction of small terms that judges counts up to `limit` as `ratio` does."""
    bottoms = np.arange(1, limit + 1)
    tops = np.ceil(ratio * bottoms - TINY)
    best = np.argmin(tops / bottoms)
    return int(tops[best]), int(bottoms[best])
