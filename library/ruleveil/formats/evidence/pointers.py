"""Whether the value of a line leads to an order: by what the order's other lines hold, or by its text."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ruleveil._utils.arrays import (
    Bools,
    Floats,
    Ints,
    counts_of,
    numbered,
    offsets,
    pack,
    run_starts,
    spans,
    sums_by,
)
from ruleveil.formats.evidence.facets import commonest_by, figures, highest_by, ranks
from ruleveil.formats.lines import Cells, Sample
from ruleveil.formats.texts import Texts

POINTS = 0.5
"""From this closeness on, a value leads to its order. 0 is chance, and 1 is the order's very own value."""
FIXES = 0.8
"""The bound for quantities and money. Those of one order are alike in any shop, but not as alike as this."""

_SURE = 4
_IN_STEP = 0.7
_BEYOND_ITS_BASE = 0.25
_RATIO_STEP = 0.01
_MOST_TEXTS = 300
_LONGEST_TEXT = 80
_PIECES = (3, 5)
_EXPECTED_REPEATS = 8
_MOST_COMPARED = 20


@dataclass(frozen=True, eq=False)
class Search:
    """A recipient's search for the orders that some lines were bought in.

    Each line is compared with its true order, and with a control of the same stratum.
    """

    sample: Sample
    probes: Ints
    true_orders: Ints
    strata: Ints
    """By order."""
    is_shuffled: bool = False
    """Whether any order may be the control. The next one also shares the day, and so the day's prices."""

    @staticmethod
    def of_every_line(sample: Sample, strata: Ints) -> "Search":
        """In an original, where each line is in its true order."""
        probes = np.random.default_rng(0).permutation(len(sample))
        return Search(sample, probes, sample.orders[probes], strata)

    def closeness(self, name: str, bases: Mapping[str, Floats], *, is_money: bool = False) -> float:
        """That of the column's most telling facet. It is also divided by, and reduced by, each base.

        Money tells only in relation to something.
        """
        cells = self.sample[name]
        own_facets = () if is_money else _facets(cells, self.sample.items)
        found = [0.0, *(self._closeness(facet, cells.telling) for facet in own_facets)]
        if not cells.holds_numbers:
            return max(found)
        numbers = cells.numbers
        for base in (np.ones(len(numbers)), *bases.values()):
            facets = _related(numbers, base, self.sample.items)
            own = max(self._closeness(facet, _unusual(facet)) for facet in facets)
            if own >= POINTS and own >= self._closeness(ranks(base), cells.telling) + _BEYOND_ITS_BASE:
                found.append(own)
        return max(found)

    def names_its_order(self, name: str, others: Sequence[str]) -> bool:
        """Whether pieces of a line's text stand in the `others` columns of its order, or among its items."""
        sample, cells = self.sample, self.sample[name]
        if cells.holds_numbers and not cells.holds_whole_numbers:
            return False
        every = np.ones(len(sample), np.bool_)
        probes, true_orders, controls = (each[:_MOST_TEXTS] for each in self._trials(cells.telling, every))
        columns = [sample[other].texts for other in others]
        leads = []
        for probe, *orders in zip(probes.tolist(), true_orders.tolist(), controls.tolist(), strict=True):
            own, control = (order_text(sample, columns, order, sample.items[probe]) for order in orders)
            leads.append(lead(cells.texts[probe], own, control))
        return is_led(leads)

    def _closeness(self, facet: Floats, telling: Bools) -> float:
        """Among all the lines that have the facet or, if that fixes the order, among the telling ones."""
        known = np.isfinite(facet)
        found = self._among(facet, known)
        is_sparse = 2 * np.count_nonzero(known & telling) < np.count_nonzero(known)
        among_few = self._among(facet, known & telling) if is_sparse else 0.0
        return max(found, among_few if among_few >= FIXES else 0.0)

    def _among(self, facet: Floats, lines: Bools) -> float:
        pairs = self._all_pairs if lines.all() else self._pairs(lines)
        own, control = (each.mean_distances(facet) for each in pairs)
        compared = np.isfinite(own + control)
        gains = (control - own)[compared]
        if len(gains) < _SURE:
            return 0.0
        sure = _SURE * (1 + _SURE / len(gains))  # Few trials tell their own spread badly.
        if gains.mean() <= sure * gains.std() / np.sqrt(len(gains) - 1):
            return 0.0
        return float(gains.mean() / control[compared].mean())

    @cached_property
    def _all_pairs(self) -> list["_Pairs"]:
        return self._pairs(np.ones(len(self.sample), np.bool_))

    def _pairs(self, lines: Bools) -> list["_Pairs"]:
        """Of each probe with the lines of its true order, and with those of its control."""
        sample, chosen = self.sample, np.flatnonzero(lines)
        probes, *both = self._trials(lines, lines)
        sizes = counts_of(sample.orders[chosen], sample.count)
        starts, found = offsets(sizes), []
        for orders in both:
            counts = np.minimum(sizes[orders], _MOST_COMPARED)
            trials = np.repeat(np.arange(len(probes)), counts)
            others = chosen[spans(starts[orders], counts)]
            differ = sample.items[others] != sample.items[probes[trials]]
            found.append(_Pairs(probes, trials[differ], others[differ]))
        return found

    def _trials(self, probed: Bools, compared: Bools) -> tuple[Ints, Ints, Ints]:
        """A probe for each true order, that order, and a control that has lines to compare with."""
        sample = self.sample
        usable = np.flatnonzero(probed[self.probes])
        usable = usable[np.unique(self.true_orders[usable], return_index=True)[1]]
        probes, true_orders = self.probes[usable], self.true_orders[usable]
        offered = np.unique(sample.orders[compared])
        if not len(offered):
            return probes[:0], probes[:0], probes[:0]
        turns = (
            np.random.default_rng(0).permutation(sample.count)
            if self.is_shuffled
            else np.arange(sample.count)
        )
        keys = pack(self.strata, turns)
        offered = offered[np.argsort(keys[offered])]
        places = np.searchsorted(keys[offered], keys[true_orders], "right")
        controls = offered[np.minimum(places, len(offered) - 1)]
        is_fair = (places < len(offered)) & (self.strata[controls] == self.strata[true_orders])
        is_fair &= controls != sample.orders[probes]
        return probes[is_fair], true_orders[is_fair], controls[is_fair]


@dataclass(frozen=True, eq=False)
class _Pairs:
    """Pair `k` is of the lines `probes[trials[k]]` and `others[k]`."""

    probes: Ints
    trials: Ints
    others: Ints

    def mean_distances(self, facet: Floats) -> Floats:
        """By trial, or NaN if it has no pair. No distance counts for more than 1."""
        distances = np.minimum(np.abs(facet[self.probes][self.trials] - facet[self.others]), 1)
        counts = sums_by(self.trials, None, len(self.probes))
        return sums_by(self.trials, distances, len(self.probes)) / np.where(counts, counts, np.nan)


def _facets(cells: Cells, items: Ints) -> Iterator[Floats]:
    """The value itself, its number, how that stands among its product's, and its text from either end."""
    numbers = figures(cells)
    yield cells.codes.astype(np.float64)
    yield ranks(numbers)
    yield ranks(_centred(numbers, items))
    if not cells.holds_numbers or cells.holds_whole_numbers:
        for texts in (cells.values, Texts.of(value[::-1] for value in cells.values)):
            yield ranks(np.where(cells.filled, texts.ranks()[cells.codes], np.nan))


def _centred(numbers: Floats, items: Ints) -> Floats:
    """Less the mean of each line's product. NaN where there is nothing to compare it with."""
    known = np.isfinite(numbers)
    products = numbered(items + 1)
    counts = sums_by(products, known)[products]
    means = sums_by(products, np.nan_to_num(numbers))[products] / np.maximum(counts, 1)
    return np.where(counts > 1, np.round(numbers - means, 6), np.nan)


def follows_time(sample: Sample, name: str, times: Ints) -> bool:
    """Whether a product's values rise or fall with the time of the order, as an expiry date does."""
    numbers = figures(sample[name])
    own = _centred(numbers, sample.items)
    moments = _centred(np.where(np.isfinite(numbers), times[sample.orders], np.nan), sample.items)
    known = np.isfinite(own + moments)
    if known.sum() < _MOST_COMPARED or not (np.ptp(own[known]) and np.ptp(moments[known])):
        return False
    return bool(abs(np.corrcoef(ranks(own[known]), ranks(moments[known]))[0, 1]) > _IN_STEP)


def _related(numbers: Floats, base: Floats, items: Ints) -> Iterator[Floats]:
    """How they differ from a base, and how their ratio to it stands to the product's usual and highest."""
    with np.errstate(all="ignore"):
        ratios = np.abs(np.round(numbers / base, 6))
        ratios[np.isinf(ratios)] = np.nan
        if np.ptp(base):
            yield _coarse(ratios)
            yield ranks(ratios.round(3).astype(np.float64))
            yield ranks(np.round(numbers - base, 2).astype(np.float64))
        # A 0 is no share of the product's own figure, and would only tell whose orders have coupons.
        ratios[ratios == 0] = np.nan
        values, codes = np.unique(ratios, return_inverse=True)
        for level in (values[commonest_by(codes, items)], highest_by(ratios, items)):
            yield _coarse(ratios / level)


def _coarse(ratios: Floats) -> Floats:
    """Their ranks, in steps that the rounding of amounts does not blur."""
    steps = np.rint(np.log(np.maximum(ratios, _RATIO_STEP**2)) / _RATIO_STEP)
    return ranks(steps.astype(np.float64))


def _unusual(facet: Floats) -> Bools:
    values, counts = np.unique(facet, return_counts=True)
    return facet != values[counts.argmax()]


def order_text(sample: Sample, columns: Sequence[Sequence[str]], order: int, without_item: int = -2) -> str:
    """All that an order's lines hold in some columns, with their items."""
    lines = range(sample.starts[order], sample.starts[order + 1])[:_MOST_COMPARED]
    items = [sample.items[line] for line in lines]
    texts = {sample.labels[item] for item in items if item >= 0 and item != without_item}
    others = [line for line, item in zip(lines, items, strict=True) if item != without_item]
    return "\n".join(texts.union(column[line] for column in columns for line in others))


def lead(text: str, own: str, control: str) -> int:
    """1 if more pieces of the text stand in `own` than in `control`, and -1 if fewer."""
    text = text[:_LONGEST_TEXT]
    pieces = {text[start : start + size] for size in _PIECES for start in range(len(text) - size + 1)}
    return int(np.sign(sum((piece in own) - (piece in control) for piece in pieces)))


def is_led(leads: Sequence[int]) -> bool:
    """Whether the true orders lead their controls most of the time, and beyond chance."""
    return sum(leads) >= max(POINTS * len(leads), (_SURE - 1) * np.sqrt(np.count_nonzero(leads)), 1)


def repeats_within_orders(sample: Sample, name: str) -> Bools:
    """By order, whether two of its items have one value, of those that are not the column's usual one."""
    cells = sample[name]
    lines = np.flatnonzero(cells.telling)
    lines = lines[np.lexsort([sample.items[lines], cells.codes[lines], sample.orders[lines]])]
    is_repeat = ~run_starts(sample.orders[lines], cells.codes[lines]) & run_starts(sample.items[lines])
    return counts_of(sample.orders[lines[is_repeat]], sample.count) > 0


def never_repeats(sample: Sample, name: str) -> bool:
    """Whether no order has a value twice, though chance would often have it so. A rank is like that."""
    cells = sample[name]
    codes, items = cells.codes[cells.telling], sample.items[cells.telling] + 1
    alike, of_one_item = (
        np.square(counts_of(each), dtype=float).sum() for each in (codes, numbered(codes, items))
    )
    by_chance = float(alike - of_one_item) / max(len(cells), 1) ** 2
    pairs = float((sample.sizes * (sample.sizes - 1.0) / 2).sum())
    return by_chance * pairs >= _EXPECTED_REPEATS and not repeats_within_orders(sample, name).any()
