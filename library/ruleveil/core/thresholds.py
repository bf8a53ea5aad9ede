"""Support and confidence thresholds, compared exactly."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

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

    def min_count(self, n: int) -> int:
        """The least count that is frequent among `n` non-empty transactions."""
        return max(1, math.ceil(self.support if self.absolute else self.support * n))

    def visible(self, count: int, antecedent_count: int, n: int) -> bool:
        numerator, denominator = self.confidence_ratio
        return count >= self.min_count(n) and count * denominator >= antecedent_count * numerator

    def lowered(self, margin: Fraction) -> "Thresholds":
        return Thresholds(self.support * (1 - margin), self.confidence * (1 - margin), self.absolute)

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
