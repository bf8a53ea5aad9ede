"""Runs the search in rounds. Between rounds, links are measured exactly and new rules are tracked."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ruleveil.catalogue.search import Effort
from ruleveil.core.progress import Progress, silent
from ruleveil.edits import Edits
from ruleveil.hiding.problem import Problem
from ruleveil.hiding.search.balanced import PARTLY_TRACKED
from ruleveil.hiding.unlinking.aims import LinkAim
from ruleveil.hiding.unlinking.bands import size_bands
from ruleveil.hiding.unlinking.relocation.model import Model, build_model
from ruleveil.hiding.unlinking.relocation.steps import run_steps, sweep

EFFORTS: dict[Effort, float] = {"fast": 0.15, "normal": 1, "thorough": 6}
"""A unit of work is about a nanosecond or two, but is counted, so that any machine gives the same moves."""
_WORK_PER_MOVE, _LEAST_WORK, _MOST_WORK = 1.5e6, 5e6, 8e8
_LEAST_WORK_PER_MOVE, _LEAST_WORK_PER_MOVE_AMONG_MANY = 1e5, 5e3
_SWEEPS = 600
_EDIT_COST = 0.005
_HOT, _COLD = 0.06, 0.003
_TIDYING = 20


class _Round(NamedTuple):
    work: float
    start: float
    """How far it starts from hot (0) towards cold (1)."""
    coarseness: int
    """Size classes in a band. Sizes are merged further only for as long as the aims are not met."""

    @property
    def keeps_to_shelves(self) -> bool:
        """Once sizes have to be merged, a line may also go where its product was not on sale."""
        return self.coarseness <= _ROUNDS[0].coarseness


_ROUNDS = (_Round(1, 0, 2), _Round(0.35, 0.5, 2), *(_Round(0.1, 0.9, sizes) for sizes in (2, 2, 4, 64, 64)))


def relocate(
    home: Problem, aims: Sequence[LinkAim], effort: Effort, rng: np.random.Generator
) -> tuple[Problem, Edits, list[str]]:
    """The problem after the best moves found, those moves, and notes for the owner."""
    tidies = bool(home.products and home.conditions and not home.attempt)
    now, edits = home, Edits()
    best, notes = (now, edits), list[str]()
    least = _unmet(home, aims), math.inf
    for number, plan in enumerate(_ROUNDS if least[0] or tidies else ()):
        bands = size_bands(home, home.data.lengths, plan.coarseness)
        if now.shelves and not plan.keeps_to_shelves:
            now = replace(now, shelves=None)
        if not (model := build_model(home, now, edits, aims, bands, rng)):
            break
        if not number:
            moves = model.need + _TIDYING * tidies
            work = EFFORTS[effort] * np.clip(_WORK_PER_MOVE * moves, _LEAST_WORK, _MOST_WORK)
        control = model.layers.control[0]
        control["random"] = rng.integers(1, 2**63)
        control["max_edits"] = 2**62 if home.max_moves is None else 2 * home.max_moves
        # Where very many lines must move, most moves are easy to find.
        for_need = min(
            _LEAST_WORK_PER_MOVE * model.need, _MOST_WORK + _LEAST_WORK_PER_MOVE_AMONG_MANY * model.need
        )
        own_work = max(plan.work * work, for_need, _LEAST_WORK / 5)
        cost = _anneal(model, own_work, plan.start, silent if number else home.progress)
        edits = model.edits()
        now = home.after(edits)
        # The first round cannot know of the ghosts that its own moves bring within reach.
        if (standing := (_unmet(now, aims), cost if number else math.inf)) <= least:
            best, least = (now, edits), standing
            notes = [] if model.complete else [PARTLY_TRACKED]
        del model  # It is several times the size of its rows, and the next round builds another.
        if number and not least[0]:
            break
    return *best, notes


def _unmet(problem: Problem, aims: Sequence[LinkAim]) -> float:
    """Conditions that fail count for much more than links that are only above their aims."""
    return 100 * (problem.visible_rules() + problem.linked_rules()) + sum(
        aim.shortfall(problem) for aim in aims
    )


def _anneal(model: Model, work: float, start: float, progress: Progress) -> float:
    """Cool from `start`, a share of the way from hot to cold. Then go on until the conditions hold."""
    layers, search, control = model.layers, model.search, model.layers.control[0]
    control["edit_cost"] = _EDIT_COST
    sweeps = int(np.clip(work / (20 * len(search.terms) + 2e4), 20, _SWEEPS))
    cooled = start
    for number in range(sweeps):
        cooled += (1 - start) / sweeps
        control["temperature"] = _HOT * (_COLD / _HOT) ** cooled
        control["jump"] = 0.2 + 0.5 * cooled
        damage = sweep(layers, search, 1 + 30 / sweeps, 1 - (10 / sweeps if cooled < 0.9 else 0))
        if not (damage or control["failing"]):  # Nothing is left to gain but fewer moves.
            cooled += 5 * (1 - start) / sweeps
        if cooled > 1.01:
            break
        run_steps(layers, search, int(work / sweeps))
        if not number % 20:
            progress("hiding", min(cooled, 1))
    control["temperature"] = 0
    for _ in range(sweeps // 4 + 30):
        damage = sweep(layers, search, 1.5, 1)
        if not control["failing"]:
            break
        run_steps(layers, search, int(work / sweeps))
    return damage + _EDIT_COST * int(control["edits"])
