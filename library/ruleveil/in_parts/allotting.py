"""Plans from the sums: what each part must still do for the whole file to pass."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from ruleveil._utils.arrays import Floats, Ints
from ruleveil.core.conditions import BelowThresholds, UnlinkedProduct, UnlinkedRule
from ruleveil.core.parts import Parts
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.core.thresholds import Thresholds
from ruleveil.hiding.unlinking.aims import aimed_link
from ruleveil.verification.checks import CheckedView
from ruleveil.verification.verdict import Breach
from ruleveil.views.requirements import Requirement

_LEAST_RATE = 0.3
"""A small surplus goes to a few parts, which each give up this share of their meetings."""
_DEALT_TO = 1.0
"""A product is dealt again in enough parts that the others leave a link no stronger than this."""


@dataclass(frozen=True, eq=False)
class Surplus:
    """A rule's items meet too often in one slice of a view."""

    requirement: Requirement
    slice: str
    rule: SensitiveRule
    meetings: int
    by_confidence: bool = False
    """Whether they must go while the antecedent stays."""

    def ceiling(self, count: int, antecedent: int) -> BelowThresholds:
        """The condition that a part's count be at most this."""
        if self.by_confidence:
            return BelowThresholds(self.rule, Thresholds(Fraction(1), Fraction(count + 1, antecedent), True))
        return count_ceiling(self.rule, count)


def count_ceiling(rule: SensitiveRule, count: int) -> BelowThresholds:
    return BelowThresholds(SensitiveRule.of((), rule.items), Thresholds(Fraction(count + 1), absolute=True))


def surpluses(breach: Breach, view: CheckedView, draw: float) -> Iterator[Surplus]:
    """`draw` is a link that chance might give the breach's rule."""
    condition, requirement = breach.condition, breach.requirement
    if isinstance(condition, BelowThresholds):
        for name in breach.slices:
            counts, lowered = view.counts(condition.rule)[name], condition.lowered
            meetings = max(lowered.surplus(counts), 1)
            by_confidence = meetings <= counts.count - lowered.min_count(counts.n)
            yield Surplus(requirement, name, condition.rule, meetings, by_confidence)
    elif isinstance(condition, UnlinkedRule):
        whole = requirement.view.is_plain or requirement.view.is_grouped
        aim = aimed_link(draw, is_slice=not whole, has_earlier_rows=view.lens.since < view.release)
        links = view.rule_links(condition.rule)
        above = np.min([link.excess - aim * np.sqrt(link.variance) for link in links], axis=0)
        for name in breach.slices:
            yield Surplus(
                requirement, name, condition.rule, max(round(above[view.lens.slices.index(name)]), 1)
            )


def without_overlap(found: Sequence[Surplus]) -> list[Surplus]:
    """Meetings that go from the whole file go from its views too, so those wait for the next round."""
    in_file = {frozenset(each.rule.items) for each in found if each.requirement.view.is_plain}
    largest: dict[object, Surplus] = {}
    for each in sorted(found, key=lambda each: -each.meetings):
        view, items = each.requirement.view, frozenset(each.rule.items)
        if view.is_plain or items not in in_file:
            largest.setdefault((view, each.slice, items), each)
    return list(largest.values())


def allot(found: Sequence[Surplus], movable: Ints, order: Sequence[int]) -> Ints:
    """By surplus and part, how many meetings go. `movable` has how many could, and `order` who goes first.

    A meeting of a longer rule's items is one of a shorter rule's too, so the longer ones are allotted first.
    """
    taken, first = np.zeros_like(movable), dict[int, None]()
    holding: dict[object, list[int]] = defaultdict(list)
    for place in sorted(range(len(found)), key=lambda place: -len(found[place].rule.items)):
        surplus = found[place]
        keys = [(surplus.requirement.view, surplus.slice, item) for item in surplus.rule.items]
        longer = list(set.intersection(*(set(holding[key]) for key in keys)))
        given = np.minimum(taken[longer].max(axis=0, initial=0), movable[place])
        left = max(surplus.meetings - int(given.sum()), 0)
        taken[place] = given + _shares(left, movable[place] - given, list(first | dict.fromkeys(order)))
        first |= dict.fromkeys(np.flatnonzero(taken[place]).tolist())
        for key in keys:
            holding[key].append(place)
    return taken


def _shares(meetings: int, movable: Ints, order: list[int]) -> Ints:
    taken, offered = np.zeros_like(movable), movable[order]
    rate = min(meetings / max(int(offered.sum()), 1), 1)
    sums = (
        np.cumsum(np.ceil(_LEAST_RATE * offered))
        if rate < _LEAST_RATE
        else np.rint(rate * np.cumsum(offered))
    )
    taken[order] = np.diff(np.minimum(sums, meetings), prepend=0)
    return taken


def slack(condition: BelowThresholds, file: Parts) -> int:
    """How many more meetings the whole file could bear."""
    counts, lowered = condition.rule.counts(file), condition.lowered
    least_visible = max(lowered.min_count(counts.n), math.ceil(lowered.confidence * counts.antecedent))
    return max(least_visible - 1 - counts.count, 0)


def parts_to_deal(condition: UnlinkedProduct, view: CheckedView, slices: Sequence[str]) -> set[int]:
    """Those that add most to the product's link."""
    link, by_part, chosen = view.product_link(condition), view.product_excess_by_part(condition), set()
    for place in map(view.lens.slices.index, slices):
        own: Floats = by_part[:, place] * np.sign(link.excess[place])
        order = np.argsort(-own, kind="stable")
        left = abs(link.excess[place]) - np.cumsum(own[order])
        chosen |= set(order[: 1 + np.argmax(left <= _DEALT_TO * math.sqrt(link.variance[place]))].tolist())
    return chosen
