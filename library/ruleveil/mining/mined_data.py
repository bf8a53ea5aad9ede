"""One database's itemsets and rules at whatever thresholds a job needs, from as few minings as possible."""

from contextlib import suppress
from functools import cached_property

from ruleveil.core.progress import Progress, silent
from ruleveil.core.thresholds import Thresholds
from ruleveil.core.transactions import Transactions
from ruleveil.errors import BudgetExceeded
from ruleveil.mining.api import run_miner
from ruleveil.mining.derive import derive_rules
from ruleveil.mining.itemsets import Itemsets
from ruleveil.mining.rule_index import RuleIndex
from ruleveil.mining.rules import Rules
from ruleveil.schemas.spec import MineSpec


class MinedData:
    """Keeps the itemsets of the lowest support mined so far, which answer for any higher one.

    So a caller who will need several supports asks for the lowest first. Budgets default to the spec's.
    """

    def __init__(self, data: Transactions, spec: MineSpec, progress: Progress = silent) -> None:
        self.data = data
        self.spec = spec
        self._progress = progress
        self._lowest: Itemsets | None = None
        self._refusals: list[tuple[int, int, BudgetExceeded]] = []

    def under(self, spec: MineSpec) -> "MinedData":
        """The same data and all that has been mined of it, for a spec with other thresholds."""
        other = MinedData(self.data, spec, self._progress)
        other._lowest, other._refusals = self._lowest, self._refusals
        return other

    def itemsets(self, min_count: int, max_itemsets: int | None = None) -> Itemsets:
        budget = max_itemsets or self.spec.max_itemsets
        if self._lowest is None or min_count < self._lowest.min_count:
            self._lowest = self._mine(min_count, budget)
        found = self._lowest.at_least(min_count)
        if len(found) > budget:
            raise BudgetExceeded(f"more than {budget:,} itemsets occur at least {min_count:,} times")
        return found

    def rules(
        self, thresholds: Thresholds, max_itemsets: int | None = None, max_rules: int | None = None
    ) -> Rules:
        itemsets = self.itemsets(thresholds.min_count(self.data.n), max_itemsets)
        return derive_rules(itemsets, thresholds, max_rules or self.spec.max_rules)

    def prefetch(self, thresholds: Thresholds, max_itemsets: int | None = None) -> None:
        """Mine at a support that will be needed later, unless that is over the budget."""
        with suppress(BudgetExceeded):
            self.itemsets(thresholds.min_count(self.data.n), max_itemsets)

    @cached_property
    def visible(self) -> RuleIndex | None:
        """The rules at the spec's own thresholds, or None if they are too many to mine."""
        with suppress(BudgetExceeded):
            return RuleIndex(self.rules(self.spec.thresholds))
        return None

    def _mine(self, min_count: int, budget: int) -> Itemsets:
        for refused_count, refused_budget, refusal in self._refusals:
            if min_count <= refused_count and budget <= refused_budget:
                raise refusal
        spec = self.spec.model_copy(update={"max_itemsets": budget})
        try:
            return run_miner(self.data, spec, self._progress, min_count)
        except BudgetExceeded as refusal:
            # A fresh error, since this one's traceback would keep the miner's tree in memory.
            self._refusals.append((min_count, budget, BudgetExceeded(str(refusal))))
            raise
