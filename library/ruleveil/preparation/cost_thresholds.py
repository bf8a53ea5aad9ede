"""Picks the thresholds at which to count lost and ghost rules, for a spec that gives none."""

from contextlib import suppress

import numpy as np

from ruleveil.core.thresholds import Thresholds, exact
from ruleveil.errors import BudgetExceeded
from ruleveil.mining import MinedData
from ruleveil.mining.limits import Effort

CONFIDENCE = 0.2
_SUPPORTS = (1.0, 0.9, 0.8, 0.6, 0.4, 0.3, 0.2, 0.1, 0.05, 0.03, 0.02, 0.01, 0.005, 0.002, 0.001, 0.0005)
_ENOUGH_RULES = 500
_BUDGET = 100_000
_LEAST_COUNT = 5
_SAMPLE_ROWS = 30_000


def pick_support(mined: MinedData) -> float:
    """The highest round support that gives enough rules for the cost to mean something, if that is cheap."""
    if (step := len(mined.data) // _SAMPLE_ROWS) > 1:
        # A sample tells which support that will be, and a mining there answers for all the higher ones.
        sample = mined.data.take(np.arange(0, len(mined.data), step))
        mined.prefetch(Thresholds(exact(pick_support(MinedData(sample, mined.spec)))), _BUDGET)
    data, chosen, effort = mined.data, _SUPPORTS[0], Effort.for_data(mined.data)
    with suppress(BudgetExceeded):
        for support in _SUPPORTS[1:]:
            thresholds = Thresholds(exact(support), exact(CONFIDENCE))
            min_count = thresholds.min_count(data.n)
            if min_count < _LEAST_COUNT:
                break
            frequent = int((data.item_counts >= min_count).sum())
            could_be_enough = 3 ** min(frequent, 20) >= _ENOUGH_RULES
            found = len(mined.rules(thresholds, _BUDGET, _BUDGET, effort)) if could_be_enough else 0
            chosen = support
            if found >= _ENOUGH_RULES:
                break
    return chosen
