"""Where an added item goes, so that its position does not give it away."""

from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter

import numpy as np

from ruleveil._utils.arrays import Floats, Ints, distinct, positions, spans

_NEARLY_ALL = 0.95


def places(
    lists: Ints, members: Ints, labels: Sequence[str], new: Ints, random: np.random.Generator
) -> tuple[Ints, Floats]:
    """Entry `k` puts `members[k]` at the end of list `lists[k]`. `new` has further (list, member) pairs.

    Returns, for each pair, the entry that it goes next to (-1 if the list is empty) and a shift between -1
    and 1 from there. It follows the order that the lists keep, and falls anywhere if they keep none.
    """
    entries = np.argsort(lists, kind="stable")
    lists, members = lists[entries], members[entries]
    starts = np.searchsorted(lists, new[:, 0])
    lengths = np.searchsorted(lists, new[:, 0], "right") - starts
    ranks = _ranks(lists, members, labels)
    if ranks is None:
        ahead, among_new = random.integers(lengths + 1), random.uniform(0.1, 0.9, len(new))
    else:
        asking = np.repeat(np.arange(len(new)), lengths)
        earlier = ranks[members[spans(starts, lengths)]] < ranks[new[asking, 1]]
        ahead = np.bincount(asking[earlier], minlength=len(new))
        among_new = (ranks[new[:, 1]] + 1) / (len(ranks) + 1)
    anchors = np.where(lengths > 0, entries[starts + np.minimum(ahead, lengths - 1)], -1)
    return anchors, (among_new - (ahead < lengths)) / 2


def _ranks(lists: Ints, members: Ints, labels: Sequence[str]) -> Ints | None:
    """Each member's place in the order that the lists keep: by number, by name, or a catalogue's own."""
    neighbours = (lists[1:] == lists[:-1]) & (members[1:] != members[:-1])
    before, after = members[:-1][neighbours], members[1:][neighbours]
    natural = [(len(label), label) for label in labels], labels, [label.casefold() for label in labels]
    orders = [np.argsort(sorted(range(len(labels)), key=keys.__getitem__)) for keys in natural]
    orders += [len(labels) - 1 - ranks for ranks in orders]
    kept = [np.count_nonzero(ranks[before] < ranks[after]) for ranks in orders]
    if max(kept) < len(before) and (own := _own_order(before, after, len(labels))) is not None:
        return own
    return orders[int(np.argmax(kept))] if max(kept) >= _NEARLY_ALL * len(before) else None


def _own_order(before: Ints, after: Ints, count: int) -> Ints | None:
    before, after = np.divmod(pairs := distinct(before.astype(np.int64) * count + after), count)
    if (positions(pairs, distinct(after * count + before)) >= 0).any():  # the usual case, and quick to see
        return None
    sorter: TopologicalSorter[int] = TopologicalSorter(dict.fromkeys(range(count), ()))
    for earlier, later in zip(before.tolist(), after.tolist(), strict=True):
        sorter.add(later, earlier)
    try:
        return np.argsort(list(sorter.static_order()))
    except CycleError:
        return None


def donors(items: Ints, wanted: Ints, random: np.random.Generator) -> Ints:
    """For each wanted item, one of the entries of `items` that hold it."""
    entries = np.flatnonzero(np.isin(items, wanted))
    entries = entries[np.argsort(items[entries], kind="stable")]
    held = items[entries]
    return entries[random.integers(np.searchsorted(held, wanted), np.searchsorted(held, wanted, "right"))]
