"""A sensitive rule in terms of item ids."""

from dataclasses import dataclass

from ruleveil.core.thresholds import Thresholds
from ruleveil.core.transactions import Transactions


@dataclass(frozen=True)
class Target:
    """A rule to hide, with thresholds already lowered by its own margin.

    A sensitive itemset is a target with no antecedent and a confidence threshold of 0.
    """

    antecedent: tuple[int, ...]
    consequent: tuple[int, ...]
    thresholds: Thresholds

    @property
    def items(self) -> tuple[int, ...]:
        return tuple(sorted(self.antecedent + self.consequent))

    def visible(self, data: Transactions) -> bool:
        return self.thresholds.visible(data.count(self.items), data.count(self.antecedent), data.n)
