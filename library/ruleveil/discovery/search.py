"""Tests each subject against every partner, and keeps the links that stand out among so many tests."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from ruleveil._utils.arrays import Bools, Floats, Ints, positions
from ruleveil._utils.threads import in_threads
from ruleveil.core.conditions import bound_among
from ruleveil.core.progress import Progress
from ruleveil.discovery.levels import Level
from ruleveil.discovery.sides import Baskets, Side
from ruleveil.mining.class_counts import Meetings
from ruleveil.mining.links import Partners

LEAST_BASKETS = 5
LEAST_LIFT = 1.5
"""In a large file the slightest likeness stands out, as between any two things of a weekly shop."""
WIDEST = 0.5
"""A group with more of the file's lines, such as `Other`, is no answer to what goes with a product."""
_MOST_SUBJECTS = 1000
"""For each level. Each costs a pass over the classes of its baskets."""


@dataclass(frozen=True, eq=False)
class Candidate:
    subject: Side
    partner: Side
    excess: float
    """The shared baskets beyond those that chance gives."""

    @cached_property
    def shared(self) -> Ints:
        """The rows that hold both sides, ascending."""
        fewer, more = sorted((self.subject.rows, self.partner.rows), key=len)
        return fewer[positions(more, fewer) >= 0]


class _Hit(NamedTuple):
    strength: float
    excess: float
    subject: Side
    level: int
    group: int


class Search:
    """`theirs` and `markable` say, by item, which may be in a subject and which in a partner.

    Without `theirs`, any two groups of one level are tested, and the one that sells less is the partner.
    """

    def __init__(self, baskets: Baskets, levels: Sequence[Level], theirs: Bools | None, markable: Bools):
        self._baskets = baskets
        self._levels = levels
        self._theirs = theirs
        self._partner_levels = [self._narrow(level.only(markable)) for level in levels]
        self._partner_sides: dict[tuple[int, int], Side] = {}
        self.tests = 0
        self.untested = 0
        self._subjects = [self._subjects_at(place) for place in range(len(levels))]

    def candidates(self, progress: Progress) -> Iterator[Candidate]:
        """The strongest first."""
        bound = bound_among(self.tests)
        hits: list[_Hit] = []
        for place, subjects in enumerate(self._subjects):
            progress("searching", place / len(self._levels))
            partners = self._baskets.partners(self._partner_levels[place])
            for found in in_threads(partial(self._hits, place, partners, bound), subjects):
                hits += found
        hits.sort(key=lambda hit: -hit.strength)
        return self._each_pair_once(hits)

    def _each_pair_once(self, hits: Sequence[_Hit]) -> Iterator[Candidate]:
        seen = set()
        for hit in hits:
            subject = hit.subject
            partner = self._partner(hit.level, hit.group)
            if self._theirs is None and partner.lines > subject.lines:
                subject, partner = partner, subject
            pair = frozenset((subject.items.tobytes(), partner.items.tobytes()))
            if pair not in seen and not subject.overlaps(partner):
                seen.add(pair)
                yield Candidate(subject, partner, hit.excess)

    def _narrow(self, level: Level) -> Level:
        """Without the groups that are too wide. No single product is."""
        counts = self._baskets.data.item_counts
        return level.without(level.sums(counts) > WIDEST * counts.sum()) if level.column else level

    def _subjects_at(self, place: int) -> list[Side]:
        """Also counts the tests that they will take."""
        counts = self._baskets.data.item_counts
        whole = self._levels[place]
        level = self._partner_levels[place] if self._theirs is None else whole.only(self._theirs)
        lines = level.sums(counts)
        sold = np.argsort(-lines, kind="stable")[: np.count_nonzero(lines >= LEAST_BASKETS)].tolist()
        subjects = [Side(self._baskets, level.items_of(g), whole, g) for g in sold[:_MOST_SUBJECTS]]
        if self._theirs is not None:
            subjects.append(self._all_theirs)
        partners = np.count_nonzero(self._partner_levels[place].sums(counts) >= LEAST_BASKETS)
        self.tests += len(subjects) * int(partners)
        self.untested += len(sold[_MOST_SUBJECTS:])
        return subjects

    @cached_property
    def _all_theirs(self) -> Side:
        assert self._theirs is not None
        return Side(self._baskets, np.flatnonzero(self._theirs))

    def _partner(self, place: int, group: int) -> Side:
        if (place, group) not in self._partner_sides:
            items = self._partner_levels[place].items_of(group)
            self._partner_sides[place, group] = Side(self._baskets, items, self._levels[place], group)
        return self._partner_sides[place, group]

    def _hits(self, place: int, partners: Partners, bound: float, subject: Side) -> list[_Hit]:
        meetings = subject.meetings(partners)
        groups = np.flatnonzero(meetings.met >= LEAST_BASKETS)
        is_lifted = meetings.met[groups] >= LEAST_LIFT * meetings.expected[groups]
        groups = groups[is_lifted & (meetings.variance[groups] > 1e-9)]
        strengths = _strengths(meetings, groups)
        excesses = meetings.met[groups] - meetings.expected[groups]
        return [
            _Hit(float(strengths[k]), float(excesses[k]), subject, place, int(groups[k]))
            for k in np.flatnonzero(strengths > bound)
        ]


def _strengths(meetings: Meetings, groups: Ints) -> Floats:
    """The root of each likelihood ratio statistic. It is close to the link where many meetings are expected.

    Where few are, the link is far too high: five meetings in place of 0.01 give a link of 50, and here 7.
    """
    met = meetings.met[groups]
    expected = meetings.expected[groups]
    deviance = 2 * (met * np.log(met / expected) - (met - expected))
    return np.sqrt(deviance * expected / meetings.variance[groups])
