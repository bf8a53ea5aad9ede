"""The few steps of secure computation that mining needs. Only `total` and `if_frequent` open a value."""

from collections.abc import Sequence
from functools import reduce
from operator import add, mul
from typing import Any

import numpy as np

from ruleveil._utils.arrays import Bools, Ints
from ruleveil.sharing.party.network import Network

Shared = Any
"""An array of which each party holds a share, and none knows the values."""

_BITS = 32
_VALUES_AT_ONCE = 100_000


class Secure:
    """Every party must make the same calls, with arrays of the same shapes."""

    def __init__(self, network: Network) -> None:
        self._network, self._mpc = network, network.mpc
        self._type = self._mpc.SecInt(_BITS)

    def sums(self, own: Ints) -> Shared:
        """The sum of every party's values."""
        return reduce(add, self._mpc.input(self._type.array(own)))

    def vector(self, owner: int, values: Bools) -> Shared:
        """One party's values. The others give any of the same length."""
        pieces = []
        for piece in np.array_split(values.astype(np.int64), 1 + len(values) // _VALUES_AT_ONCE):
            pieces.append(self._mpc.input(self._type.array(piece), senders=owner))
            self._network.result(self._mpc.gather(pieces[-1]))
        return np.concatenate(pieces)

    def overlaps(self, groups: Sequence[Sequence[Shared]]) -> Shared:
        """For each group of two or more 0/1 vectors, in how many places all of them hold 1."""
        counts = []
        for last, *others in groups:
            counts.append(reduce(mul, others) @ last)
            self._network.result(self._mpc.gather(counts[-1]))
        return self._mpc.np_fromlist(counts)

    def replaced(self, values: Shared, places: Ints, others: Shared) -> Shared:
        return self._mpc.np_update(values, places, others)

    def total(self, counts: Shared) -> int:
        return int(self._opened(counts)[0])

    def if_frequent(self, counts: Shared, min_count: int, n: int) -> Ints:
        """The counts that reach `min_count`, and 0 for the rest, of which nothing more is learnt."""
        bits = max(n, min_count).bit_length() + 1
        rare = self._mpc.np_sgn(counts - min_count, l=bits, LT=True)
        return self._opened(counts * (1 - rare))

    def _opened(self, values: Shared) -> Ints:
        return np.array(self._network.result(self._mpc.output(values)), np.int64)
