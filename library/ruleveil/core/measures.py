"""A rule's counts, and every measure that follows from them."""

from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np

from ruleveil._utils.arrays import Ints

Count = TypeVar("Count", int, Ints)


@dataclass(frozen=True, eq=False)
class RuleCounts(Generic[Count]):
    """Of one rule or, as arrays, of many. The measures need a `count` above 0."""

    count: Count
    """Transactions that hold both sides."""
    antecedent: Count
    """Transactions that hold the antecedent: all of them, for an itemset."""
    consequent: Count
    n: int
    """Non-empty transactions."""

    @property
    def support(self) -> Any:
        return self.count / self.n

    @property
    def confidence(self) -> Any:
        return self.count / self.antecedent

    @property
    def lift(self) -> Any:
        return self.count * self.n / (self.antecedent * self.consequent)

    @property
    def leverage(self) -> Any:
        return (self.count * self.n - self.antecedent * self.consequent) / self.n**2

    @property
    def conviction(self) -> Any:
        """Infinite for a rule that never fails."""
        failures = self.antecedent - self.count
        expected = self.antecedent * (self.n - self.consequent)
        return np.where(failures > 0, expected / (np.maximum(failures, 1) * self.n), np.inf)
