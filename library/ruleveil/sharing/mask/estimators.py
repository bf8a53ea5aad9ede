"""True counts from noisy ones. A pattern says which of an itemset's items a row shows, a bit for each."""

from functools import cache, reduce
from itertools import compress, product

import numpy as np

from ruleveil._utils.arrays import Floats, Ints
from ruleveil.core.transactions import Transactions
from ruleveil.errors import BudgetExceeded
from ruleveil.schemas.sharing_specs import Estimator
from ruleveil.sharing.counting import Counter

MAX_SIZE = 10
_ROUNDS, _SETTLED = 500, 1e-6


class Estimates:
    """Estimates the counts of itemsets of one size, a row each."""

    def __init__(self, noisy: Transactions, p: float, estimator: Estimator) -> None:
        counter = Counter(noisy)
        self._n, self._estimator = len(noisy), estimator
        self._count = cache(lambda itemset: counter.count(itemset) if itemset else self._n)
        self._noise = np.array([[p, 1 - p], [1 - p, p]])

    def __call__(self, itemsets: Ints) -> Ints:
        size = itemsets.shape[1]
        if size > MAX_SIZE:
            raise BudgetExceeded(f"itemsets of over {MAX_SIZE} items cannot be estimated: raise the support")
        seen = self._pattern_shares(itemsets)
        if self._estimator == "em":
            shares = _likeliest(seen, _for_each_item(self._noise, size))[:, -1]
        else:
            shares = seen @ _for_each_item(np.linalg.inv(self._noise), size)[-1]
        return np.rint(shares.clip(0, 1) * self._n).astype(np.int64)

    def _pattern_shares(self, itemsets: Ints) -> Floats:
        """By inclusion and exclusion over the counts of the subsets."""
        size = itemsets.shape[1]
        patterns = list(product((0, 1), repeat=size))
        counts = [[self._count(tuple(compress(row, bits))) for bits in patterns] for row in itemsets.tolist()]
        return counts @ _for_each_item(np.array([[1.0, 0], [-1, 1]]), size) / self._n


def _for_each_item(matrix: Floats, size: int) -> Floats:
    return reduce(np.kron, [matrix] * size)  # type: ignore[arg-type]


def _likeliest(seen: Floats, noise: Floats) -> Floats:
    """Expectation-maximisation (Agrawal and Aggarwal, 2001) of the true patterns' shares."""
    true = np.full_like(seen, 1 / seen.shape[1])
    moving = np.arange(len(seen))
    for _ in range(_ROUNDS):
        before = true[moving]
        true[moving] = after = before * (seen[moving] / (before @ noise) @ noise)
        moving = moving[np.abs(after - before).max(axis=1) >= _SETTLED]
    return true
