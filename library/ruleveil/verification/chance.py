"""The verifier's own sums of how often chance would have items meet one side of a rule."""

from typing import NamedTuple

import numpy as np

from ruleveil._utils.arrays import Floats, Ints
from ruleveil._utils.jit import kernel


class Chance(NamedTuple):
    """By class. An item in k baskets has the mean `rate * k`, and the variance `spread * k * (n - k)`."""

    rates: Floats
    spreads: Floats
    n: Floats

    @staticmethod
    def of(holding: Ints, sizes: Ints) -> "Chance":
        n = np.maximum(sizes, 1).astype(np.float64)
        rates = holding / n
        return Chance(rates, rates * (1 - rates) / np.maximum(n - 1, 1), n)


@kernel
def add_up(
    items: Ints,
    starts: Ints,
    classes: Ints,
    counts: Ints,
    chance: Chance,
    expected: Floats,
    variance: Floats,
) -> None:
    """Item `k` has the entries `starts[k]:starts[k + 1]`, each a class and its count in that."""
    rates, spreads, n = chance
    for item in items:
        mean = 0.0
        spread = 0.0
        for entry in range(starts[item], starts[item + 1]):
            own = classes[entry]
            count = counts[entry]
            mean += rates[own] * count
            spread += spreads[own] * count * (n[own] - count)
        expected[item] = mean
        variance[item] = spread
