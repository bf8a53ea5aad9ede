"""Sums under keys, for counts that add up over the parts of a file."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ruleveil._utils.arrays import Floats, Ints, numbered


@dataclass(frozen=True, eq=False)
class Tally:
    """Entry `k` has the key `keys[:, k]` and the sums `sums[:, k]`. Keys are distinct, and ascending."""

    keys: Ints
    sums: Floats

    @classmethod
    def of(cls, keys: Sequence[Ints], amounts: Sequence[Ints | Floats | None]) -> Self:
        """Adds up the amounts of equal keys, which are not negative. None counts the entries."""
        entries = numbered(*keys)
        count = int(entries.max(initial=-1)) + 1
        examples = np.empty(count, np.int64)
        examples[entries] = np.arange(len(entries))
        sums = np.array([np.bincount(entries, each, count) for each in amounts], np.float64)
        return cls(np.array([key[examples] for key in keys], np.int64), sums)

    def __add__(self, other: Self) -> Self:
        return self.of(list(np.hstack([self.keys, other.keys])), list(np.hstack([self.sums, other.sums])))
