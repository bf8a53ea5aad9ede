"""How many rules a recipient gets who lowers the thresholds."""

from contextlib import suppress
from fractions import Fraction

import numpy as np

from ruleveil.core.transactions import Transactions
from ruleveil.errors import BudgetExceeded
from ruleveil.mining import Rules
from ruleveil.mining.rule_index import mine_at
from ruleveil.schemas.spec import MineSpec

# These bound the audit's cost to a small multiple of mining at the spec's own thresholds.
_DEEPEST = Fraction(1, 2)
_GROWTH = 4
_LEAST_BUDGET = 300_000
_TRIES = 3
_ROUNDING = 1e-12


class Crowd:
    """Mines once, with both thresholds lowered by as much of `wanted` as is cheap."""

    def __init__(self, data: Transactions, spec: MineSpec, visible: Rules, wanted: Fraction) -> None:
        self.depth, rules = _mine_lower(data, spec, visible, min(wanted, _DEEPEST))
        support = rules.counts / (spec.min_count or float(spec.thresholds.support * data.n))
        confidence = rules.confidence / spec.min_confidence if spec.min_confidence else support
        self._strengths = np.sort(np.minimum(support, confidence))

    def size(self, lowered_by: Fraction) -> int:
        """Exact down to `depth`; below it, the number at `depth`."""
        weaker = np.searchsorted(self._strengths, float(1 - lowered_by) - _ROUNDING)
        return len(self._strengths) - int(weaker)


def _mine_lower(
    data: Transactions, spec: MineSpec, visible: Rules, depth: Fraction
) -> tuple[Fraction, Rules]:
    budgets = {
        "max_itemsets": min(spec.max_itemsets, max(_LEAST_BUDGET, _GROWTH * len(visible.itemsets))),
        "max_rules": min(spec.max_rules, max(_LEAST_BUDGET, _GROWTH * len(visible))),
    }
    for _ in range(_TRIES if depth else 0):
        with suppress(BudgetExceeded):
            return depth, mine_at(data, spec.thresholds.lowered(depth), spec.model_copy(update=budgets))
        depth /= 2
    return Fraction(0), visible
