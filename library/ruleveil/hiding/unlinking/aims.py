"""How low each rule's link should go. The aim is chance, and not the bound that the verifier checks."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import NormalDist

from ruleveil._utils.threads import in_threads
from ruleveil.core.conditions import LEAST_EXCESS, LINK_BOUND, UnlinkedRule
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.hiding.problem import Problem
from ruleveil.hiding.seen_view import SHORT_OF_BOUND, SeenView
from ruleveil.mining.links import ItemLink

NOTICEABLE = 2.0
"""A link up to this is left as it is. Chance gives a higher one once in 44 times."""
_BELOW_BOUND = LINK_BOUND - SHORT_OF_BOUND
_WIDEST_DRAW = 1.8
_OTHER_WAY = 2.5
_TOLERANCE = 0.25
_SMALL_EXCESS = 1.5


@dataclass(frozen=True)
class LinkAim:
    """A ceiling on one of a rule's links in one view."""

    view: int
    """Its place in `Problem.views`."""
    rule: SensitiveRule
    test: int
    """Which of the rule's links."""
    ceiling: float
    floor: float | None = None
    """Going under this would stand out too, so only other conditions may force it."""
    free_excess: float = 0
    """In a small view, an excess of this many meetings is let be, whatever its z score."""

    def measure(self, problem: Problem) -> ItemLink:
        return problem.seen_views[self.view].links.rule_link(self.rule, self.test)

    def most_excess(self, link: ItemLink) -> float:
        """Counts are whole, so half a meeting more makes the nearest count the one that is aimed at."""
        rounded = min(self.ceiling * link.deviation + 0.5, max(self.ceiling, NOTICEABLE) * link.deviation)
        return max(rounded, self.free_excess) if self.free_excess else rounded

    def shortfall(self, problem: Problem) -> float:
        """How many meetings the link is above its aim. 0 if it is near enough."""
        if not problem.seen_views[self.view].data.count_named(self.rule.items):
            return 0
        link = self.measure(problem)
        return max(0, link.excess - self.most_excess(link) - _TOLERANCE * link.deviation)


def link_aims(problem: Problem) -> list[LinkAim]:
    def aims_in(place: int) -> Iterator[LinkAim]:
        seen = problem.seen_views[place]
        conditions = (each for each in seen.view.conditions if isinstance(each, UnlinkedRule))
        for rule in dict.fromkeys(condition.rule.undirected for condition in conditions):
            is_dealt = not problem.products.isdisjoint(rule.items)
            draw = chance_link(problem.seed, problem.release, problem.data.n, rule)
            yield from _aims_for(rule, place, seen, draw, is_dealt=is_dealt)

    by_view = in_threads(lambda place: list(aims_in(place)), range(len(problem.seen_views)))
    return [aim for aims in by_view for aim in aims]


def _aims_for(
    rule: SensitiveRule, place: int, seen: SeenView, draw: float, *, is_dealt: bool
) -> Iterator[LinkAim]:
    """A deal has left the link to chance already. In a view, it then only has to stay within the bound."""
    view = seen.view
    let_be = _BELOW_BOUND if is_dealt and not view.is_plain else NOTICEABLE
    if not (links := seen.links.rule_links(rule)):
        return
    is_main = view.is_plain and not seen.has_earlier_rows
    aim = aimed_link(
        draw, is_slice=not (view.is_plain or view.is_grouped), has_earlier_rows=seen.has_earlier_rows
    )
    weakest = min(range(len(links)), key=lambda test: links[test].z)
    if links[weakest].z > let_be:
        test = min(range(len(links)), key=lambda test: links[test].excess - aim * links[test].deviation)
        test, ceiling = weakest if len(links) == 2 else test, aim
    else:
        test, ceiling = weakest, min(let_be, max(links[weakest].z, aim) + 0.5)
    free = 0 if is_main else _SMALL_EXCESS
    if is_dealt and not view.is_plain:
        free = LEAST_EXCESS
    floor = min(ceiling, links[test].z, 0) - 1 if is_main else None
    yield LinkAim(place, rule, test, ceiling, floor, free)
    if len(links) == 2 and not is_dealt:
        yield LinkAim(place, rule, 1 - test, _OTHER_WAY, free_excess=free)


def aimed_link(draw: float, *, is_slice: bool, has_earlier_rows: bool) -> float:
    if has_earlier_rows:  # Only the new rows can make up for the rest, so ask no more than is needed.
        return NOTICEABLE
    return 1 + abs(draw) / 2 if is_slice else draw  # The slices' own draws would add up to less than chance.


def chance_link(seed: int, release: int, n: int, rule: SensitiveRule) -> float:
    """What chance might give. It differs by rule and by file, so that links neither line up nor add up."""
    digest = hashlib.sha256(json.dumps([seed, release, n, rule]).encode()).digest()
    normal = NormalDist()
    tail = normal.cdf(-_WIDEST_DRAW)
    return normal.inv_cdf(tail + (1 - 2 * tail) * int.from_bytes(digest[:6]) / 2**48)
