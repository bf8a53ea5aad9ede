"""Support and confidence thresholds, compared exactly."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

from ruleveil.core.measures import Count, RuleCounts
from ruleveil.core.sensitive_rule import SensitiveRule

_MAX_COUNT = 2**31 - 1


def exact(number: float) -> Fraction:
    """The number as it was typed: 0.07 is 7/100."""
    return Fraction(str(number))


@dataclass(frozen=True)
class Thresholds:
    """`support` is a share of the transactions, or a count if `absolute`."""

    support: Fraction
    confidence: Fraction = Fraction(0)
    absolute: bool = False
    floor: int = 1
    """No smaller count is frequent, whatever the support."""

    def least(self, n: int) -> Fraction:
        """The support threshold among `n` non-empty transactions, as a count that need not be whole."""
        return self.support if self.absolute else self.support * n

    def min_count(self, n: int) -> int:
        """The least count that is frequent among `n` non-empty transactions."""
        return max(self.floor, math.ceil(self.least(n)))

    def confident(self, count: Count, antecedent_count: Count) -> Any:
        """For one rule or, given arrays, for each of many."""
        numerator, denominator = self.confidence_ratio
        return count * denominator >= antecedent_count * numerator

    def visible(self, count: int, antecedent_count: int, n: int) -> bool:
        return count >= self.min_count(n) and self.confident(count, antecedent_count)

    def surplus(self, counts: RuleCounts[int]) -> int:
        """How far a rule's count must fall, while its antecedent's stays, before it is no longer visible."""
        numerator, denominator = self.confidence_ratio
        by_support = counts.count - self.min_count(counts.n) + 1
        by_confidence = (counts.count * denominator - counts.antecedent * numerator) // denominator + 1
        return max(0, min(by_support, by_confidence))

    def shortfall(self, counts: RuleCounts[int]) -> Fraction:
        """The share by which both thresholds must be lowered before a rule that occurs at all is visible."""
        reached = [counts.count / self.least(counts.n)]
        if self.confidence:
            reached.append(Fraction(counts.count, counts.antecedent) / self.confidence)
        return max(Fraction(0), 1 - min(reached))

    def for_rule(self, rule: SensitiveRule) -> "Thresholds":
        """An itemset has no confidence, so only its support decides."""
        return self if rule.antecedent else replace(self, confidence=Fraction(0))

    def lowered(self, margin: Fraction) -> "Thresholds":
        return replace(self, support=self.support * (1 - margin), confidence=self.confidence * (1 - margin))

    @cached_property
    def confidence_ratio(self) -> tuple[int, int]:
        """A numerator and denominator that judge every pair of counts as `confidence` does.

        Their products with a count fit in 64 bits, which those of 0.3333333333333333 would not.
        """
        nearest = self.confidence.limit_denominator(_MAX_COUNT)
        top, bottom = nearest.as_integer_ratio()
        if nearest >= self.confidence:
            return top, bottom
        # The next fraction up in the Farey sequence: no ratio of counts lies between the two.
        next_bottom = _MAX_COUNT - (_MAX_COUNT + pow(top, -1, bottom)) % bottom
        return (top * next_bottom + 1) // bottom, next_bottom
