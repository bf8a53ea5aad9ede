"""Keeps the evidence that a search has stopped gaining."""

from collections.abc import Sequence
from dataclasses import dataclass

from ruleveil.hiding.search.annealing.chain import Solution


@dataclass
class Stagnation:
    """Counted in batches of attempts, in which each chain makes one."""

    best: Solution | None = None
    """As of the last gain, so that small gains add up."""
    agreed: int = 0
    """The latest batches in which every attempt matched the best. Such a problem has one easy answer."""
    fruitless: int = 0
    """The batches of restarts since the last gain."""

    def record(self, batch: Sequence[Solution], restarted: bool) -> None:
        if self.best is None or min(batch).gains_on(self.best):
            self.best, self.agreed, self.fruitless = min(batch), 0, 0
        else:
            self.fruitless += restarted
        # Failing alike is no reason to give up: under tight limits, solutions are rare.
        matched = not self.best.excess and not self.best.gains_on(max(batch))
        self.agreed = self.agreed + 1 if matched else 0
