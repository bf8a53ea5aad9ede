"""One database's itemsets and rules at whatever thresholds a job needs, from as few minings as possible."""

import sys
from contextlib import suppress
from functools import cached_property

from ruleveil.core.progress import Progress, silent
from ruleveil.core.thresholds import Thresholds
from ruleveil.core.transactions import Transactions
from ruleveil.errors import BudgetExceeded
from ruleveil.mining.api import ANY_EFFORT, EffortExceeded, run_miner
from ruleveil.mining.derive import derive_rules
from ruleveil.mining.itemsets import Itemsets
from ruleveil.mining.limits import NO_LIMITS, Effort, Limits
from ruleveil.mining.rule_index import RuleIndex
from ruleveil.mining.rules import Rules
from ruleveil.schemas.spec import ItemsetSpec, MineSpec

SHORT_LENGTHS = (3, 2)
"""The lengths of rule to settle for, in turn, where all the rules are out of reach."""
_SHORT_BUDGET = 1_000_000


class MinedData:
    """Keeps the itemsets of the lowest support mined so far, which answer for any higher one.

    So a caller who will need several supports asks for the lowest first. Budgets default to the spec's.
    A caller who can do without the answer gives an `Effort`, so that mining for it cannot stall the job.
    """

    def __init__(
        self,
        data: Transactions,
        spec: MineSpec,
        progress: Progress = silent,
        limits: Limits = NO_LIMITS,
    ) -> None:
        self.data = data
        self.spec = spec
        self._progress = progress
        self._limits = limits
        self._shorter: dict[int, MinedData] = {}
        self._lowest: Itemsets | None = None
        self._refusals: list[tuple[int, int, int, BudgetExceeded]] = []

    def under(self, spec: MineSpec) -> "MinedData":
        """The same data and all that has been mined of it, for a spec with other thresholds."""
        other = MinedData(self.data, spec, self._progress, self._limits)
        other._lowest, other._refusals = self._lowest, self._refusals
        return other

    def up_to(self, max_length: int | None) -> "MinedData":
        """Only the rules of at most this many items."""
        if max_length is None:
            return self
        if max_length not in self._shorter:
            budgets = {
                name: min(getattr(self.spec, name), _SHORT_BUDGET) for name in ("max_itemsets", "max_rules")
            }
            is_last_resort = max_length == SHORT_LENGTHS[-1]
            spec = self.spec if is_last_resort else self.spec.model_copy(update=budgets)
            self._shorter[max_length] = MinedData(self.data, spec, self._progress, Limits(max_length))
        return self._shorter[max_length]

    def itemsets(
        self, min_count: int, max_itemsets: int | None = None, effort: Effort | None = None
    ) -> Itemsets:
        budget = max_itemsets or self.spec.max_itemsets
        if self._lowest is None or min_count < self._lowest.min_count:
            self._lowest = self._mine(min_count, budget, effort)
        found = self._lowest.at_least(min_count)
        if len(found) > budget:
            raise BudgetExceeded(f"more than {budget:,} itemsets occur at least {min_count:,} times")
        return found

    def rules(
        self,
        thresholds: Thresholds,
        max_itemsets: int | None = None,
        max_rules: int | None = None,
        effort: Effort | None = None,
    ) -> Rules:
        itemsets = self.itemsets(thresholds.min_count(self.data.n), max_itemsets, effort)
        return derive_rules(itemsets, thresholds, max_rules or self.spec.max_rules, self._limits)

    def prefetch(self, thresholds: Thresholds, max_itemsets: int | None = None) -> None:
        """Mine at a support that will be needed later, unless that is over the budget or slow."""
        with suppress(BudgetExceeded):
            self.itemsets(thresholds.min_count(self.data.n), max_itemsets, Effort.for_data(self.data))

    @cached_property
    def visible(self) -> RuleIndex | None:
        """The rules at the spec's own thresholds, or None if they are too many or too slow to mine."""
        with suppress(BudgetExceeded):
            return RuleIndex(self.rules(self.spec.thresholds, effort=Effort.for_data(self.data)))
        return None

    def _mine(self, min_count: int, budget: int, effort: Effort | None) -> Itemsets:
        steps = effort.steps if effort else ANY_EFFORT
        for refused_count, refused_budget, refused_steps, refusal in self._refusals:
            if min_count <= refused_count and budget <= refused_budget and steps <= refused_steps:
                raise refusal
        spec = self.spec.model_copy(update={"max_itemsets": budget})
        try:
            return run_miner(self.data, spec, self._progress, min_count, limits=self._limits, effort=effort)
        except BudgetExceeded as refusal:
            # Too slow is too slow under any budget, and too many are too many at any effort.
            bounds = (sys.maxsize, steps) if isinstance(refusal, EffortExceeded) else (budget, ANY_EFFORT)
            # A fresh error, since this one's traceback would keep the miner's tree in memory.
            self._refusals.append((min_count, *bounds, BudgetExceeded(str(refusal))))
            raise


def affordable_itemsets(
    data: Transactions,
    min_count: int,
    max_itemsets: int,
    share: float = 1,
    max_length: int | None = None,
) -> Itemsets:
    """One mining that a job can do without, with this `share` of the usual effort."""
    spec = ItemsetSpec(min_count=min_count, max_itemsets=max_itemsets)
    limits = Limits(max_length) if max_length else NO_LIMITS
    return run_miner(data, spec, silent, limits=limits, effort=Effort.for_data(data, share))
