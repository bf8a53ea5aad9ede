"""The rules that a recipient gets who lowers both thresholds by the same share."""

from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction

import numpy as np

from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.errors import BudgetExceeded
from ruleveil.mining.limits import Effort
from ruleveil.mining.mined_data import MinedData
from ruleveil.mining.rules import Rules

# These bound the cost to a small multiple of mining at the spec's own thresholds.
_DEEPEST = Fraction(1, 2)
_GROWTH = 4
_LEAST_BUDGET = 300_000
_TRIES = 3
_ROUNDING = 1e-12


class NearbyRules:
    """Lowers the thresholds by the share `wanted` or, if that is dear, by a part of it."""

    def __init__(self, mined: MinedData, visible: Rules, wanted: Fraction) -> None:
        self.depth, rules = _mine_lower(mined, visible, min(wanted, _DEEPEST))
        thresholds = mined.spec.thresholds
        support = rules.counts / float(thresholds.least(mined.data.n))
        confidence = rules.confidence / float(thresholds.confidence) if thresholds.confidence else support
        self._strengths = np.sort(np.minimum(support, confidence))

    def count(self, lowered_by: Fraction) -> int:
        """Exact down to `depth`; below it, the number at `depth`."""
        weaker = np.searchsorted(self._strengths, float(1 - lowered_by) - _ROUNDING)
        return len(self._strengths) - int(weaker)


def prefetch_nearby(mined: MinedData, sensitive: Iterable[SensitiveRule], like: MinedData | None) -> None:
    """Mine first at the lowest support that a report needs. `like` is similar data, to size the budget."""
    if like and not like.visible:
        return
    usual = len(like.visible.rules.itemsets) if like and like.visible else 0
    lowered = mined.spec.thresholds.lowered(_depth_of(sensitive, mined))
    mined.prefetch(lowered, _budget(usual, mined.spec.max_itemsets))


def _depth_of(sensitive: Iterable[SensitiveRule], mined: MinedData) -> Fraction:
    thresholds = mined.spec.thresholds
    counted = ((rule, rule.counts(mined.data)) for rule in sensitive)
    depths = (thresholds.for_rule(rule).shortfall(counts) for rule, counts in counted if counts.count)
    return min(max(depths, default=Fraction(0)), _DEEPEST)


def _mine_lower(mined: MinedData, visible: Rules, depth: Fraction) -> tuple[Fraction, Rules]:
    spec = mined.spec
    budgets = _budget(len(visible.itemsets), spec.max_itemsets), _budget(len(visible), spec.max_rules)
    for _ in range(_TRIES if depth else 0):
        with suppress(BudgetExceeded):
            effort = Effort.for_data(mined.data, 1 / _TRIES)
            return depth, mined.rules(spec.thresholds.lowered(depth), *budgets, effort)
        depth /= 2
    return Fraction(0), visible


def _budget(usual: int, most: int) -> int:
    return min(most, max(_LEAST_BUDGET, _GROWTH * usual))
