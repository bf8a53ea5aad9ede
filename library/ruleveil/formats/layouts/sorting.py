"""The orders in which a file may list things: by number, by name, or a catalogue's own."""

import heapq
from collections.abc import Iterator, Sequence

import numpy as np

from ruleveil._utils.arrays import Ints, distinct, distinct_pairs, pack, positions
from ruleveil.formats.amounts import Notation
from ruleveil.formats.texts import Texts

_NEARLY_ALL = 0.95
_SAMPLE = 20_000


def natural_orders(codes: Ints, values: Texts) -> list[Ints]:
    """Each entry's rank by each usual way to sort the values, rising."""
    plain = values.ranks()
    orders = [_ranks(plain, values.lengths()), plain, _ranks(plain, values.lower().ranks())]
    numbers = Notation.of(values, decimal_comma=False).read(values)
    if np.isfinite(numbers[values.filled()]).all():
        orders = [_ranks(plain, numbers), plain]
    return [order[codes] for order in {order.tobytes(): order for order in orders}.values()]


def _ranks(*keys: np.ndarray) -> Ints:
    return np.argsort(np.lexsort(keys)).astype(np.int32)


def both_ways(orders: Sequence[Ints]) -> Iterator[Ints]:
    yield from orders
    yield from (order.max() - order for order in orders)


def is_kept(order: Ints, before: Ints, after: Ints) -> bool:
    """Whether nearly all of these pairs of entries rise, of those that differ."""
    if (stride := len(before) // _SAMPLE) > 1:  # Most orders fail plainly on a sample.
        some = order[after[::stride]] - order[before[::stride]]
        if np.count_nonzero(some < 0) > max(_SAMPLE / 100, np.count_nonzero(some) / 5):
            return False
    steps = order[after] - order[before]
    rising = np.count_nonzero(steps > 0)
    return bool(rising >= max(_NEARLY_ALL * np.count_nonzero(steps), min(1, len(steps))))


def own_order(before: Ints, after: Ints, preferred: Ints) -> Ints | None:
    """Ranks that put each of `before` ahead of its `after`, and else follow `preferred`.

    None if the pairs contradict each other, or are so few that they could not.
    """
    if _contradict(before[:_SAMPLE], after[:_SAMPLE]):
        return None  # the usual case, and quick to see
    n_pairs, (before, after) = len(before), distinct_pairs(before, after)
    if not n_pairs or n_pairs < len(distinct(np.append(before, after))) or _contradict(before, after):
        return None
    starts = np.searchsorted(before, np.arange(len(preferred) + 1)).tolist()
    waiting = np.bincount(after, minlength=len(preferred)).tolist()
    priorities, followers = preferred.tolist(), after.tolist()
    ready = sorted((priorities[member], member) for member, count in enumerate(waiting) if not count)
    listed = []
    while ready:
        listed.append(member := heapq.heappop(ready)[1])
        for follower in followers[starts[member] : starts[member + 1]]:
            waiting[follower] -= 1
            if not waiting[follower]:
                heapq.heappush(ready, (priorities[follower], follower))
    return np.argsort(listed) if len(listed) == len(preferred) else None


def _contradict(before: Ints, after: Ints) -> bool:
    """Whether some pair, of a sample, also comes the other way round."""
    reversed_pairs = pack(after, before)[:: 1 + len(before) // _SAMPLE]
    return bool((positions(distinct(pack(before, after)), reversed_pairs) >= 0).any())
