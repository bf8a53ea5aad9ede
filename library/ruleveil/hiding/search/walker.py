"""One chain of the search, as Python drives it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np

from ruleveil._utils.arrays import Floats, Ints, spans
from ruleveil.hiding.problem import Problem
from ruleveil.hiding.search import anneal
from ruleveil.hiding.search.board import Layout
from ruleveil.hiding.search.records import CONTROL, COUNTER, ROWS, WATCH, Chain, records
from ruleveil.hiding.search.schedule import FINISH, Schedule

STAGES = 32
FINISH_SHARE = 0.15
MAX_PASSES = 100
TOLL = 1e5


@dataclass(frozen=True, order=True)
class Solution:
    """The lesser is the better."""

    excess: float
    """The edits still needed to hide everything."""
    emptied: int
    cost: float
    damage: int = field(compare=False)
    edits: Ints = field(compare=False)
    """Indices into the menu."""
    prices: Floats = field(compare=False)


class Walker:
    def __init__(self, problem: Problem, layout: Layout, edit_price: float, rng: np.random.Generator) -> None:
        self.layout, self.board, self.rng = layout, layout.board, rng
        self.chain = _new_chain(problem, layout)
        self.control = self.chain.control[0]
        self._set({"random": int(rng.integers(1 << 63)), "edit_price": edit_price, **FINISH[-1]})

    @property
    def work(self) -> int:
        return int(self.control["work"])

    @property
    def edits(self) -> Ints:
        return self.chain.applied[: self.control["applied"]].astype(np.int64)

    @property
    def counts(self) -> Ints:
        return np.asarray(self.chain.counters["count"])

    def solution(self) -> Solution:
        excesses, damage = self._survey()
        gone = self.layout.counts[ROWS] - self.counts[ROWS]
        return Solution(
            excess=float(excesses.clip(0).sum()),
            emptied=int(gone) if self.control["empty_price"] else 0,
            cost=float(damage + self.control["edit_price"] * self.board.edits["size"][self.edits].sum()),
            damage=damage,
            edits=self.edits,
            prices=self.chain.goals["price"].copy(),
        )

    def move_to(self, edits: Ints) -> None:
        for toggled in (np.setdiff1d(self.edits, edits), np.setdiff1d(edits, self.edits)):
            anneal.toggle_all(self.board, self.chain, toggled)

    def resume(self, solution: Solution) -> None:
        self.move_to(solution.edits)
        self.chain.goals["price"] = solution.prices

    def rises(self, schedule: Schedule, progress: float, spare: Ints) -> Floats:
        """By counter: the cost of one more occurrence, as that point of the schedule sees it."""
        self._set(schedule.at(progress))
        with self._sparing(spare):
            anneal.force(self.board, self.chain, np.empty(0, np.int64))
        return np.array(self.chain.counters["rise"])

    def descend(self, schedule: Schedule, start: float, work: float, redo: Ints, spare: Ints) -> Solution:
        """Anneal from this point of the schedule on.

        The goals in `redo` first get other victims, and those in `spare` are steered to low confidence.
        """
        self._set(schedule.at(start))
        self._change_victims(redo)
        self._force()
        stages = np.linspace(start, 1, 2 + int(STAGES * (1 - start)))
        with self._sparing(spare):
            for progress in stages:
                self._set(schedule.at(progress))
                anneal.anneal(self.board, self.chain, int(work * (1 - FINISH_SHARE) / len(stages)))
            if len(spare):  # Forcing would go by support, so first give confidence its best chance.
                self._set({"give": 0, "firmness": 1})
                anneal.anneal(self.board, self.chain, int(work * FINISH_SHARE))
        return self._finish(work * FINISH_SHARE)

    def _finish(self, work: float) -> Solution:
        self._force()
        prices = self.chain.goals["price"].copy()
        self.chain.goals["price"] = anneal.MAX_PRICE
        for settings in FINISH:
            self._set(settings)
            anneal.anneal(self.board, self.chain, int(work / len(FINISH)))
        self._force()
        self.chain.goals["price"] = prices
        return self.solution()

    @contextmanager
    def _sparing(self, goals: Ints) -> Iterator[None]:
        """Let only low confidence count as hiding these goals, which spares their itemsets' other rules."""
        self.chain.goals["floor"][goals] = self.control["least"] + 1
        self.chain.goals["price"][goals] = 0.05
        yield
        self.chain.goals["floor"] = 0

    def _set(self, settings: dict[str, float]) -> None:
        for name, value in settings.items():
            self.control[name] = value

    def _survey(self) -> tuple[Floats, int]:
        excesses = np.empty(len(self.board.goals))
        return excesses, anneal.survey(self.board, self.chain, excesses)

    def _force(self) -> None:
        """Hiding one goal can expose another, so go over them until nothing changes."""
        before = np.empty(0)
        for _ in range(MAX_PASSES):
            excesses = self._survey()[0]
            if (excesses <= 0).all() or np.array_equal(before, excesses):
                return
            anneal.force(self.board, self.chain, self.rng.permutation(len(excesses)))
            before = excesses

    def _change_victims(self, goals: Ints) -> None:
        """Hide these goals afresh, each by editing one of its items, chosen at random."""
        against = [self._edits_against(goal) for goal in goals]
        if against:
            self.move_to(np.setdiff1d(self.edits, np.concatenate(against)))
        for goal, edits in zip(goals, against, strict=True):
            if len(edits):
                self.chain.tolls[:] = TOLL
                self.chain.tolls[self.board.edits["item"][self.rng.choice(edits)]] = 0
                anneal.force(self.board, self.chain, np.array([goal]))
        self.chain.tolls[:] = 0

    def _edits_against(self, goal: int) -> Ints:
        """The edits that take away one of the goal's supporters, or help to."""
        board = self.board
        whole = board.goals["whole"][goal]
        holders = board.holders[board.holder_starts[whole] : board.holder_starts[whole + 1]]
        slots = board.slots[holders["slot"]]
        movers = board.movers[spans(slots["first_mover"], slots["end_mover"] - slots["first_mover"])]
        return np.asarray(movers["edit"][movers["amount"] < 0])


def _new_chain(problem: Problem, layout: Layout) -> Chain:
    board, thresholds = layout.board, problem.thresholds
    shrinks = problem.whole_rows and not thresholds.absolute
    control = records(
        CONTROL,
        1,
        least=thresholds.min_count(0 if shrinks else problem.data.n) - 0.5,
        share=thresholds.support if shrinks else 0,
        confidence=thresholds.confidence,
        empty_price=0 if problem.whole_rows else anneal.EMPTY_PRICE,
        adds=len(layout.menu.added.items) > 0,
    )
    edits, counters, watches = len(board.edits), len(layout.counts), len(board.goals) + len(board.rules)
    return Chain(
        control=control,
        stock=layout.stock.copy(),
        marks=np.zeros(edits, np.uint8),
        applied=np.zeros(edits, np.int32),
        places=np.zeros(edits, np.int32),
        counters=records(COUNTER, counters, count=layout.counts),
        goals=board.goals.copy(),
        tolls=np.zeros(len(problem.data.labels) + 1),
        watches=records(WATCH, watches),
        link_starts=np.zeros(counters + 1, np.int32),
        links=np.zeros(3 * watches, np.int32),
        trail=np.zeros(edits, np.int32),
        touched=np.zeros(counters, np.int32),
        gaps=np.zeros((board.groups["end_slot"] - board.groups["first_slot"]).max(initial=0), np.int32),
    )
