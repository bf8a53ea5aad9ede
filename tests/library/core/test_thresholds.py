import random
from fractions import Fraction

import pytest

from ruleveil.core.thresholds import Thresholds, exact


def test_a_share_means_what_was_typed():
    assert 0.07 * 100 > 7
    assert Thresholds(exact(0.07)).min_count(100) == 7


def test_both_thresholds_are_inclusive():
    thresholds = Thresholds(exact(0.5), exact(0.8))
    assert thresholds.visible(4, 5, 8)
    assert not thresholds.visible(4, 6, 8)
    assert not thresholds.visible(4, 5, 9)


@pytest.mark.parametrize("confidence", [1 / 3, 2 / 3, 0.1 + 0.2, 5 / 7, 1e-30, 1 - 1e-16, 0.8, 0, 1])
def test_the_short_ratio_judges_counts_as_the_exact_fraction_does(confidence):
    numerator, denominator = Thresholds(Fraction(1), exact(confidence)).confidence_ratio
    assert denominator < 2**31
    rng = random.Random(1)
    for whole in [*range(1, 50), *(rng.randrange(1, 2**31) for _ in range(300))]:
        near = int(whole * confidence)
        for part in (near - 1, near, near + 1):
            assert (part * denominator >= whole * numerator) == (Fraction(part, whole) >= exact(confidence))
