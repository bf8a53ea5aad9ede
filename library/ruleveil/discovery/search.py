"""Tests each subject against every partner, and keeps the links that stand out among so many tests."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from ruleveil._utils.arrays import Bools, Floats, Ints, positions
from ruleveil._utils.threads import in_threads
from ruleveil.core.conditions import bound_among
from ruleveil.core.progress import Progress
from ruleveil.discovery.levels import Level
from ruleveil.discovery.sides import Baskets, Side, level_of
from ruleveil.mining.class_counts import Meetings
from ruleveil.mining.links import Link, Partners

WIDEST = 0.5
"""A group with more of the file's lines, such as `Other`, is no answer to what goes with a product."""
_LEAST_BASKETS = 5
_LEAST_RATIO = 1.4
"""To chance. In a large file the slightest likeness stands out, as between any two staples."""
_MOST_TESTS = 50_000_000
_SURE_SUBJECTS = 1000
"""At each level, so many best sellers are subjects however many tests that takes."""


@dataclass(frozen=True, eq=False)
class Candidate:
    subject: Side
    partner: Side
    link: Link
    """Measured from the partner's side, as the report of a release that has its mark does."""

    @cached_property
    def shared(self) -> Ints:
        """The rows that hold both sides, ascending."""
        fewer, more = sorted((self.subject.rows, self.partner.rows), key=len)
        return fewer[positions(more, fewer) >= 0]


class _Hit(NamedTuple):
    """A link that stands out. In a heap, the strongest comes first."""

    weakness: float
    level: int
    subject: int
    group: int
    forward: Link
    """Measured from the subject's side."""
    backward: Link | None = None


class Search:
    """`theirs` and `markable` say, by item, which may be in a subject and which in a partner.

    Without `theirs`, any two groups of one level are tested, and the one that sells less is the partner.
    """

    def __init__(self, baskets: Baskets, levels: Sequence[Level], theirs: Bools | None, markable: Bools):
        self._baskets = baskets
        self._levels = levels
        self._all_theirs = None if theirs is None else Side(baskets, np.flatnonzero(theirs))
        self._partner_levels = [self._narrow(level.only(markable)) for level in levels]
        self.tests = 0
        self.untested = 0
        self._subjects = [self._subjects_at(place, theirs) for place in range(len(levels))]
        self._bound = bound_among(self.tests)
        self._partner = cache(self._make_partner)
        self._subject_counts = cache(lambda level: baskets.partners(level_of(self._subjects[level])))
        self._met_by = cache(self._measure_partner)

    def candidates(self, progress: Progress) -> Iterator[Candidate]:
        """The strongest first."""
        hits: list[_Hit] = []
        for level, subjects in enumerate(self._subjects):
            progress("searching", level / len(self._levels))
            partners = self._baskets.partners(self._partner_levels[level])
            hits += chain(*in_threads(partial(self._hits, level, partners), range(len(subjects))))
        return self._mutual(hits)

    def _mutual(self, hits: list[_Hit]) -> Iterator[Candidate]:
        """Those that stand out from the partner's side too, in the order of their weaker side.

        What is mostly bought alone, as fuel is, seems from its own side to go with any small purchase.
        """
        heapq.heapify(hits)
        seen = set()
        while hits:
            hit = heapq.heappop(hits)
            subject = self._subjects[hit.level][hit.subject]
            partner = self._partner(hit.level, hit.group)
            pair = frozenset((subject.members, partner.members))
            if pair in seen or subject.overlaps(partner):
                continue
            if hit.backward is None:
                meetings = self._met_by(hit.level, hit.group)
                for _, strength, link in self._standing_out(meetings, np.array([hit.subject])):
                    heapq.heappush(hits, hit._replace(weakness=max(hit.weakness, -strength), backward=link))
                continue
            seen.add(pair)
            if self._all_theirs is None and partner.lines > subject.lines:
                yield Candidate(partner, subject, hit.forward)
            else:
                yield Candidate(subject, partner, hit.backward)

    def _narrow(self, level: Level) -> Level:
        """Without the groups that are too wide. No single product is."""
        counts = self._baskets.data.item_counts
        return level.without(level.sums(counts) > WIDEST * counts.sum()) if level.column else level

    def _subjects_at(self, place: int, theirs: Bools | None) -> list[Side]:
        """Also counts the tests that they will take."""
        counts = self._baskets.data.item_counts
        whole = self._levels[place]
        level = self._partner_levels[place] if theirs is None else whole.only(theirs)
        lines = level.sums(counts)
        sold = np.argsort(-lines, kind="stable")[: np.count_nonzero(lines >= _LEAST_BASKETS)].tolist()
        partners = int(np.count_nonzero(self._partner_levels[place].sums(counts) >= _LEAST_BASKETS))
        most = max(_SURE_SUBJECTS, _MOST_TESTS // max(partners, 1))
        subjects = [Side(self._baskets, level.items_of(group), whole, group) for group in sold[:most]]
        if everything := self._all_theirs:
            subjects = [everything, *(side for side in subjects if len(side.items) < len(everything.items))]
        self.tests += len(subjects) * partners
        self.untested += len(sold[most:])
        return subjects

    def _make_partner(self, level: int, group: int) -> Side:
        return Side(self._baskets, self._partner_levels[level].items_of(group), self._levels[level], group)

    def _measure_partner(self, level: int, group: int) -> Meetings:
        """By subject of its level."""
        return self._partner(level, group).meetings(self._subject_counts(level))

    def _hits(self, level: int, partners: Partners, subject: int) -> list[_Hit]:
        meetings = self._subjects[level][subject].meetings(partners)
        found = self._standing_out(meetings, np.flatnonzero(meetings.met))
        return [_Hit(-strength, level, subject, group, link) for group, strength, link in found]

    def _standing_out(self, meetings: Meetings, groups: Ints) -> Iterator[tuple[int, float, Link]]:
        """Those of the groups that are met beyond chance, each with its strength and its link."""
        least = np.maximum(_LEAST_BASKETS, _LEAST_RATIO * meetings.expected[groups])
        groups = groups[(meetings.met[groups] >= least) & (meetings.variance[groups] > 1e-9)]
        strengths = _strengths(meetings, groups)
        for place in np.flatnonzero(strengths > self._bound):
            group = int(groups[place])
            excess = meetings.met[group] - meetings.expected[group]
            yield group, float(strengths[place]), Link(float(excess), float(meetings.variance[group]))


def _strengths(meetings: Meetings, groups: Ints) -> Floats:
    """The root of each likelihood ratio statistic. It is close to the link where many meetings are expected.

    Where few are, the link is far too high: five meetings in place of 0.01 give a link of 50, and here 7.
    """
    met = meetings.met[groups]
    expected = meetings.expected[groups]
    deviance = 2 * (met * np.log(met / expected) - (met - expected))
    return np.sqrt(deviance * expected / meetings.variance[groups])
