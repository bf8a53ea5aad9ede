"""What "hidden" means: the conditions that a release must meet for each sensitive rule.

A hider works until `holds` is true. The verifier does not call it, but has a check of its own for
each kind of condition, in `verification/checks.py`.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Self

from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.core.thresholds import Thresholds
from ruleveil.core.transactions import Transactions


@dataclass(frozen=True)
class HidingCondition(ABC):
    rule: SensitiveRule

    @abstractmethod
    def holds(self, data: Transactions) -> bool: ...

    def renamed(self, names: Mapping[str, str]) -> Self | None:
        """The same condition in a view that has other names for items. None if it means nothing there."""
        rule = self.rule.renamed(names)
        return rule and replace(self, rule=rule)

    def at_size(self, n: int) -> Self:
        """What a small slice must meet now, if the condition is to hold once it has `n` transactions."""
        return self


@dataclass(frozen=True)
class BelowThresholds(HidingCondition):
    """The rule misses the support or the confidence threshold, even with both lowered by the margin."""

    thresholds: Thresholds
    margin: Fraction = Fraction(0)

    @cached_property
    def lowered(self) -> Thresholds:
        return self.thresholds.for_rule(self.rule).lowered(self.margin)

    def holds(self, data: Transactions) -> bool:
        return not self.least_removals(data)

    def least_removals(self, data: Transactions) -> int:
        """The fewest items whose removal would meet this condition alone."""
        return self.lowered.surplus(self.rule.counts(data))

    def at_size(self, n: int) -> Self:
        by_count = Thresholds(Fraction(self.lowered.min_count(n)), self.lowered.confidence, absolute=True)
        return replace(self, thresholds=by_count, margin=Fraction(0))


@dataclass(frozen=True)
class Target:
    """`BelowThresholds` as a hider reads it: in item ids, with the margin taken off the thresholds.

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


def targets_of(conditions: Iterable[HidingCondition], labels: Iterable[str]) -> tuple[Target, ...]:
    """A rule with an item that is not among the labels needs no hiding, and gives no target."""
    ids = {label: item for item, label in enumerate(labels)}
    return tuple(
        Target(
            tuple(ids[name] for name in condition.rule.antecedent),
            tuple(ids[name] for name in condition.rule.consequent),
            condition.lowered,
        )
        for condition in conditions
        if isinstance(condition, BelowThresholds) and all(name in ids for name in condition.rule.items)
    )
