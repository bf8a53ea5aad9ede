"""Where a new mention goes among those of its transaction, so that its position does not give it away."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ruleveil._utils.arrays import Floats, Ints, offsets, pack, run_starts, spans
from ruleveil.formats.layouts import sorting

_ALWAYS = 0.75  # postage is last in four orders of five in real exports
_COINCIDENCE = 0.01
_DEPTH = 3  # how many lines, such as postage and then tax, may close a list
_RANK_BITS = 28


@dataclass(frozen=True, eq=False)
class Lists:
    """Entry `k` is the item `items[k]` in the list `owners[k]`. The owners ascend."""

    owners: Ints
    items: Ints
    orders: Sequence[Ints]  # each entry's rank in each order that the lists may keep

    def places(self, lists: Ints, models: Ints, wanted: Floats) -> tuple[Ints, Floats]:
        """For new entries that sort as the entries `models` do, and else go `wanted` of the way along.

        Returns the entry that each goes next to (-1 in an empty list), and a shift between -0.5 and 0.5.
        """
        keys, new_keys = self._sort_keys(lists, models)
        starts, ends = np.searchsorted(self.owners, lists), np.searchsorted(self.owners, lists, "right")
        gaps = np.minimum(starts + (wanted * (ends - starts + 1)).astype(np.int64), ends)
        old = ends > starts
        if old.any():
            gaps[old] = self._fitted(keys, new_keys[old], starts[old], ends[old], gaps[old])
        order = np.lexsort([wanted, new_keys, gaps, lists])
        spots = pack(lists, gaps)[order]
        first, last = np.searchsorted(spots, spots), np.searchsorted(spots, spots, "right")
        among_new = np.empty(len(order))
        among_new[order] = (np.arange(len(order)) - first + 1) / (last - first + 1)
        return np.where(old, np.minimum(gaps, ends - 1), -1), (among_new - (gaps < ends)) / 2

    def _fitted(self, keys: Ints, new_keys: Ints, starts: Ints, ends: Ints, wanted: Ints) -> Ints:
        """The gap that suits each new key. A list may be sorted in stretches, or but for a stray entry."""
        breaks = np.concatenate([[True], (np.diff(self.owners) != 0) | (np.diff(keys) < 0)])
        stretches, bounds = np.cumsum(breaks) - 1, np.append(np.flatnonzero(breaks), len(keys))
        counts = stretches[ends - 1] - stretches[starts] + 1
        asking, tried = np.repeat(np.arange(len(starts)), counts), spans(stretches[starts], counts)
        ordered, sought = pack(stretches, keys), pack(tried, new_keys[asking])
        gaps = np.clip(
            wanted[asking], np.searchsorted(ordered, sought), np.searchsorted(ordered, sought, "right")
        )
        # The entry at a break may be the stray one, so two entries on each side are the surest fit.
        left = np.where(bounds[tried] == starts[asking], 2, gaps - bounds[tried])
        right = np.where(bounds[tried + 1] == ends[asking], 2, bounds[tried + 1] - gaps)
        fit = np.minimum(np.minimum(left, right), 2)
        short = 4 * np.diff(bounds)[tried] < (ends - starts)[asking]
        return gaps[np.lexsort([np.abs(gaps - wanted[asking]), short, -fit, asking])[offsets(counts)[:-1]]]

    @cached_property
    def _neighbours(self) -> Ints:
        """The entries that another item follows in the same list."""
        return np.flatnonzero((np.diff(self.owners) == 0) & (np.diff(self.items) != 0))

    def _sort_keys(self, lists: Ints, models: Ints) -> tuple[Ints, Ints]:
        """A key for each entry, and for each new one. Keys are equal where any order will do."""
        ranks = np.zeros(len(self.items), np.int64)
        if not self.orders:
            return ranks, ranks[models]
        items, pairs, zones = self.items, self._neighbours, self._zones()
        free = pairs[(zones[items[pairs]] == 0) & (zones[items[pairs + 1]] == 0)]
        if kept := [one for one in sorting.both_ways(self.orders) if sorting.is_kept(one, free, free + 1)]:
            ranks += max(kept, key=lambda order: np.count_nonzero(order[pairs] < order[pairs + 1]))
            # An item that comes last only because it sorts last may yet be followed.
            falls = pairs[ranks[pairs] >= ranks[pairs + 1]]
            before, after = items[falls], items[falls + 1]
            early, late = before[zones[after] <= 0], after[zones[before] >= 0]
            out_of_order = np.concatenate([early[zones[early] < 0], late[zones[late] > 0]])
            zones *= np.isin(np.arange(len(zones)), out_of_order)
        bases = (zones[items] + _DEPTH) << _RANK_BITS
        keys = bases + ranks
        if (keys[pairs] >= keys[pairs + 1]).any():
            preferred = np.zeros(len(zones), np.int64)
            preferred[items] = keys
            if (catalogue := sorting.own_order(items[pairs], items[pairs + 1], preferred)) is not None:
                return catalogue[items], catalogue[items[models]]
        if 2 * np.count_nonzero(ranks[free] < ranks[free + 1]) >= len(free):
            return keys, keys[models]
        new_keys = keys[models]
        choices = self._order_of_each_list(free, int(max(self.owners[-1], lists.max())) + 1)
        of_entries = choices[self.owners]
        ordered = np.flatnonzero(of_entries >= 0)
        for choice, order in enumerate(sorting.both_ways(self.orders)):
            own, new = ordered[of_entries[ordered] == choice], choices[lists] == choice
            keys[own], new_keys[new] = bases[own] + order[own], bases[models[new]] + order[models[new]]
        return keys, new_keys

    def _order_of_each_list(self, pairs: Ints, n_lists: int) -> Ints:
        """The order, of both ways, that each list keeps better than chance would; or -1."""
        choices = np.full(n_lists, -1)
        if not len(pairs):
            return choices
        firsts = np.flatnonzero(run_starts(owners := self.owners[pairs]))
        steps = [np.sign(np.diff(order)).astype(np.int8)[pairs] for order in self.orders]
        up, down = (
            np.array([np.add.reduceat(each == sign, firsts, dtype=np.int32) for each in steps])
            for sign in (1, -1)
        )
        lead = np.concatenate([up - down, down - up])
        lead[lead < 5 + 4 * np.concatenate([down, up])] = 0
        choices[owners[firsts]] = np.where(lead.any(axis=0), lead.argmax(axis=0), -1)
        return choices

    def _zones(self) -> Ints:
        """For each item: above 0 if it always comes last, and below if first. Farther out is greater."""
        totals = np.bincount(self.items)
        zones, bounds = np.zeros(len(totals), np.int64), offsets(np.bincount(self.owners))
        starts, lasts = bounds[:-1].copy(), bounds[1:] - 1
        for depth in range(_DEPTH, 0, -1):
            for side, edges in ((1, lasts), (-1, starts)):
                several = np.flatnonzero(lasts > starts)
                outer = self.items[edges[several]]
                alone = np.bincount(self.items[starts[lasts == starts]], minlength=len(totals))
                surprise = np.bincount(outer, np.log((lasts - starts + 1)[several]), len(totals))
                hits, chances = np.bincount(outer, minlength=len(totals)), totals - alone
                surprise = surprise - (chances - hits) * np.log(chances + 1) / 2
                always = (hits >= _ALWAYS * chances) & (surprise >= np.log(len(totals) / _COINCIDENCE))
                zones[always & (zones == 0)] = side * depth
                edges[several[side * zones[outer] > 0]] -= side
            if not zones.any():
                break
        return zones
