"""Picks the links that are worth reading: no habits of a few customers, no repeats, and the obvious last."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import islice

import numpy as np

from ruleveil._utils.arrays import Ints, counted, distinct, positions
from ruleveil.discovery.levels import Level
from ruleveil.discovery.search import WIDEST, Candidate
from ruleveil.discovery.sides import Side

_RELATED = 5
_OF_ONE_SET = 4
_LEAST_CUSTOMERS = 5
_MANY_CUSTOMERS = 50
"""A file with fewer has no links but their habits."""
_NARROW = 0.05
"""Of the file's lines. That two products of so small a group sell together surprises nobody."""
_MOSTLY = 0.75
_CANDIDATES_FOR_EACH = 200
"""For each finding that is asked for, at most so many are looked at."""
_SPARE_FOR_EACH = 10
"""So many more are looked at once the list is full, since they may be related to its entries."""


@dataclass(frozen=True)
class Entry:
    best: Candidate
    within: str | None
    related: list[Candidate] = field(default_factory=list)


class Shortlist:
    """`customers` has a number for the customer of each row, or 0. `counts` are the lines of each item.

    A link within a family is obvious, unless it is `for_recipient`: it then tells them of their rivals.
    """

    def __init__(self, levels: Sequence[Level], counts: Ints, customers: Ints | None, *, for_recipient: bool):
        self._for_recipient = for_recipient
        self._counts = counts
        self._families = [self._families_in(level) for level in levels if level.column]
        self._families_of = cache(self._find_families)
        has_many = customers is not None and _crowd(customers) >= _MANY_CUSTOMERS
        self._customers = customers if has_many else None

    def pick(self, candidates: Iterable[Candidate], top: int) -> list[Entry]:
        """`candidates` come with the strongest first."""
        telling: list[Entry] = []
        obvious: list[Entry] = []
        spare = _SPARE_FOR_EACH * top
        for candidate in islice(candidates, _CANDIDATES_FOR_EACH * top):
            if len(telling) >= top and (spare := spare - 1) < 0:
                break
            if self._customers is not None and _crowd(self._customers[candidate.shared]) < _LEAST_CUSTOMERS:
                continue
            within = self._shared_family(candidate)
            is_obvious = bool(within) and not self._for_recipient
            is_obvious = is_obvious or _is_more_of_the_same(candidate, telling)
            if original := _repeated(candidate, [*telling, *obvious] if is_obvious else telling):
                if len(original.related) < _RELATED:
                    original.related.append(candidate)
                continue
            entries = obvious if is_obvious else telling
            if len(entries) < top:
                entries.append(Entry(candidate, within))
        return [*telling, *obvious][:top]

    def _families_in(self, level: Level) -> Level:
        """With only the groups whose products are expected to sell together."""
        widest = WIDEST if level.is_brand else _NARROW
        return level.without(level.sums(self._counts) > widest * self._counts.sum())

    def _shared_family(self, candidate: Candidate) -> str | None:
        others = self._families_of(candidate.partner)
        return next((name for name in self._families_of(candidate.subject) if name in others), None)

    def _find_families(self, side: Side) -> list[str]:
        """The names of those that hold most of its lines."""
        names = []
        for level in self._families:
            places, groups = level.groups_of(side.items)
            lines = np.bincount(groups, self._counts[side.items[places]])
            names += [
                f"{level.column} {level.values[g]}"
                for g in np.flatnonzero(lines >= _MOSTLY * side.lines).tolist()
            ]
        return names


def _crowd(customers: Ints) -> float:
    """How many customers these orders are from, if each counts by its share. Unknown ones all differ."""
    orders = counted(customers[customers > 0])[1].astype(np.float64)
    return float(len(customers) ** 2 / (orders @ orders + np.count_nonzero(customers == 0)))


def _has_same_products(one: Candidate, other: Candidate) -> bool:
    return (one.partner.overlaps(other.partner) and one.subject.overlaps(other.subject)) or (
        one.partner.overlaps(other.subject) and one.subject.overlaps(other.partner)
    )


def _repeated(candidate: Candidate, stronger: Sequence[Entry]) -> Entry | None:
    """The entry that has the same partner, or else that says the same in wider or narrower terms."""
    for entry in stronger:
        if entry.best.partner.members == candidate.partner.members:
            return entry
    alike = [entry for entry in stronger if _has_same_products(entry.best, candidate)]
    if not alike:
        return None
    known = distinct(np.concatenate([entry.best.shared for entry in alike]))
    return alike[0] if 2 * _baskets_among(candidate, known) >= candidate.link.excess else None


def _is_more_of_the_same(candidate: Candidate, stronger: Sequence[Entry]) -> bool:
    """Whether several entries each have a third of its baskets, as do the pairs of a set that sells whole."""
    third = len(candidate.shared) / 3
    return sum(_baskets_among(candidate, entry.best.shared) >= third for entry in stronger) >= _OF_ONE_SET


def _baskets_among(candidate: Candidate, rows: Ints) -> int:
    return int(np.count_nonzero(positions(rows, candidate.shared) >= 0))
