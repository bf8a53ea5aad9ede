"""What "hidden" means: the conditions that a release must meet.

They are plain data. Hiders measure them in `hiding/seen_view.py`, and the verifier has a check of its
own for each kind in `verification/checks.py`.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from statistics import NormalDist
from typing import Self

from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.core.thresholds import Thresholds
from ruleveil.core.transactions import Transactions

LINK_BOUND = 3.0
"""A link is a z score, and chance gives a higher one about once in 740 times."""
LEAST_EXCESS = 2.0
"""A z score means little on tiny counts, so a link must also be this many meetings away from chance."""
STAND_IN_LIFT = 1.1
"""In a very large file, the slightest likeness gives a link. A stand-in needs this lift as well."""


def bound_among(tests: float) -> float:
    """The link that chance passes as seldom in this many tests as it passes `LINK_BOUND` in one."""
    normal = NormalDist()
    return -normal.inv_cdf(normal.cdf(-LINK_BOUND) / max(tests, 1))


class HidingCondition(ABC):
    @property
    @abstractmethod
    def items(self) -> tuple[str, ...]: ...

    @abstractmethod
    def renamed(self, names: Mapping[str, str]) -> Self | None:
        """The same condition in a view that has other names for items. None if it means nothing there."""

    def at_size(self, n: int) -> Self | None:
        """What a small slice must meet now, if anything, for the condition to hold at `n` transactions."""
        return None


@dataclass(frozen=True)
class RuleCondition(HidingCondition):
    rule: SensitiveRule

    @property
    def items(self) -> tuple[str, ...]:
        return self.rule.items

    def renamed(self, names: Mapping[str, str]) -> Self | None:
        if not names:
            return self
        rule = self.rule.renamed(names)
        return rule and replace(self, rule=rule)


@dataclass(frozen=True)
class BelowThresholds(RuleCondition):
    """The rule misses the support or the confidence threshold, even with both lowered by the margin."""

    thresholds: Thresholds
    margin: Fraction = Fraction(0)
    waivable: bool = False
    """It is waived where rows that were released before are enough to break it."""

    @cached_property
    def lowered(self) -> Thresholds:
        return self.thresholds.for_rule(self.rule).lowered(self.margin)

    def least_removals(self, data: Transactions) -> int:
        """The fewest items whose removal would meet this condition alone: 0 if it holds."""
        return self.lowered.surplus(self.rule.counts(data))

    def at_size(self, n: int) -> Self:
        by_count = Thresholds(Fraction(self.lowered.min_count(n)), self.lowered.confidence, absolute=True)
        return replace(self, thresholds=by_count, margin=Fraction(0))


@dataclass(frozen=True)
class UnlinkedRule(RuleCondition):
    """The rule's weakest link is at most `bound`, so that it says no more than a simpler rule.

    Each item is tested against the other side, among the transactions that hold the rest of its own side.
    """

    bound: float = LINK_BOUND


@dataclass(frozen=True)
class NoStandIn(HidingCondition):
    """Some item of the rule shares no partner with the other side, so its neighbours do not predict the rule.

    No hider measures this. A job meets it by cutting an item, which is then dealt as a product is.
    """

    rule: SensitiveRule
    rules_tested: int
    """The bound allows for chance in this many. With 0 it allows for none, as a mere warning may."""

    @property
    def items(self) -> tuple[str, ...]:
        return self.rule.items

    def renamed(self, names: Mapping[str, str]) -> Self | None:
        return None if names else self


@dataclass(frozen=True)
class UnlinkedProduct(HidingCondition):
    """The product meets its strongest original partners, taken together, as often as chance has it."""

    product: str
    partners: tuple[str, ...]
    bound: float = LINK_BOUND
    two_sided: bool = True
    """Whether meeting them too seldom fails as well. Thresholds on the product's rules can force that."""

    @property
    def items(self) -> tuple[str, ...]:
        return (self.product,)

    def renamed(self, names: Mapping[str, str]) -> Self | None:
        """A line takes its labels along when it moves, so other names tell nothing more about a product."""
        return None if names else self


@dataclass(frozen=True)
class UnlinkedRange(HidingCondition):
    """The products' links, added up, are within chance. Each may sell too little to show its own.

    Only an audit asks for this. Dealing meets it by itself.
    """

    products: tuple[UnlinkedProduct, ...]
    bound: float

    @property
    def items(self) -> tuple[str, ...]:
        return tuple(each.product for each in self.products)

    def renamed(self, names: Mapping[str, str]) -> Self | None:
        return None if names else self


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
