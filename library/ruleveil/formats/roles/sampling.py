"""The orders on which roles are decided."""

from collections.abc import Sequence

import numpy as np

from ruleveil._utils.arrays import Ints, distinct
from ruleveil._utils.threads import in_threads
from ruleveil.formats.lines import Lines, Sample

_ORDERS, _LINES = 1500, 24_000
_RARE = 60


def sample_of(whole: Lines, names: Sequence[str]) -> tuple[Sample, int]:
    """The first orders, some from all through the file, and some that fill a column which is seldom filled.

    Also returns how many the first orders are.
    """
    count = int(np.clip(_LINES * whole.count // len(whole), _RARE, _ORDERS))
    if whole.count <= count:
        return whole.of_orders(np.arange(whole.count)), whole.count
    first = np.arange(count // 3)
    # Whole stretches would show too few customers, and a fixed step could fall in with a pattern.
    spread = np.random.default_rng(0).choice(whole.count, count - len(first), replace=False)
    orders = distinct(np.append(first, spread))
    sample = whole.of_orders(orders)
    rare = [name for name in names if len(sample) - sample[name].counts.max() < _RARE]
    if not rare:
        return sample, len(first)
    unusual = in_threads(lambda name: _with_unusual_values(whole, name), rare)
    return whole.of_orders(distinct(np.concatenate([orders, *unusual]))), len(first)


def _with_unusual_values(whole: Lines, name: str) -> Ints:
    cells = whole[name]
    orders = distinct(whole.orders[cells.codes != cells.counts.argmax()])
    return orders[:: 1 + len(orders) // _RARE]
