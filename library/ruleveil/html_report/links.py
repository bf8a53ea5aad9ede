"""What the pictures of links show. Places are percentages of a picture's width."""

from itertools import starmap
from math import asinh
from typing import NamedTuple

from ruleveil.core.conditions import LINK_BOUND
from ruleveil.schemas.links import LinkResult, PartnerRank, StandIn, Standing
from ruleveil.schemas.report import Report, Sides

CHANCE = LINK_BOUND
LISTED_SECRETS = 200
_PARTNERS_OF_A_RULE = 5
_TICKS = (-100, -10, 0, 10, 30, 100, 1000)
_TICK_GAP = 12

_WORST_FIRST: list[Standing] = ["linked", "shown_before", "predicted", "below_chance"]


class LinkScale(NamedTuple):
    """Even near chance and logarithmic beyond it, so that a link of 1 shows beside one of 80."""

    lowest: float
    highest: float

    @classmethod
    def fitting(cls, links: list[LinkResult]) -> "LinkScale":
        shown: list[LinkResult | PartnerRank] = [*links, *(each for link in links for each in partners(link))]
        values = [value for each in shown for value in (each.link_before or 0, each.link_after)]
        return cls(1.2 * min([-CHANCE, *values]), 1.2 * max([10, *values]))

    def place(self, link: float) -> float:
        start, here, end = (asinh(value / CHANCE) for value in (self.lowest, link, self.highest))
        return round(100 * (here - start) / (end - start), 2)

    def span(self, one: float, other: float) -> tuple[float, float]:
        """The start and the width."""
        start, end = sorted(map(self.place, (one, other)))
        return start, round(end - start, 2)

    @property
    def ticks(self) -> list[int]:
        ticks: list[int] = []
        for tick in sorted((tick for tick in _TICKS if self.lowest < tick < self.highest), key=abs):
            if all(abs(self.place(tick) - self.place(other)) >= _TICK_GAP for other in ticks):
                ticks.append(tick)
        return ticks


def forced_below_chance(report: Report) -> list[LinkResult]:
    """Items that avoided each other in the original too give nothing away."""
    return [link for link in report.audit.links if "below_chance" in link.leaks]


def worst_first(report: Report) -> list[LinkResult]:
    """Those that stand out, so that none is lost past the last one listed, and then the strongest."""

    def order(link: LinkResult) -> tuple[list[bool], bool, float]:
        return [link.standing != bad for bad in _WORST_FIRST], not link.ranked, -(link.link_before or 0)

    return sorted(report.audit.links, key=order)[:LISTED_SECRETS]


def partners(link: LinkResult) -> list[PartnerRank]:
    """The rows of a secret's picture. Partners that were no more than chance would only pad it."""
    real = [each for each in link.best_partners if (each.link_before or 0) > CHANCE]
    if not (secret := link.secret_partner):
        return real or link.best_partners[:3]
    # The secret's own row shows the link that was judged, which the ranking only approximates.
    judged = secret.model_copy(update={"link_before": link.link_before, "link_after": link.link_after})
    others = [each for each in real if each.item != secret.item][: _PARTNERS_OF_A_RULE - 1]
    return sorted([judged, *others], key=lambda each: each.rank_before or 0)


class Hint(NamedTuple):
    """A stand-in, with what a recipient finds through it."""

    item: str
    stands_for: str
    link: float
    rule: Sides | None
    """The secret rule with the stand-in in it. None for a product."""


def hints(report: Report) -> list[Hint]:
    """Those that still lead to a secret rule's right side come first, and then the strongest.

    Products of one range share their stand-ins, which are listed once.
    """
    found = [
        (link, stand_in) for link in report.audit.links if not link.linked for stand_in in link.stand_ins
    ]
    found.sort(key=lambda pair: (pair[1].stands_for not in pair[0].antecedent, -pair[1].link))
    distinct: dict[tuple[str, str], Hint] = {}
    for hint in starmap(_hint, found):
        distinct.setdefault((hint.item, str(hint.rule)), hint)
    return list(distinct.values())


def _hint(link: LinkResult, stand_in: StandIn) -> Hint:
    left, right = (
        [stand_in.item if name == stand_in.stands_for else name for name in side]
        for side in (link.antecedent, link.consequent)
    )
    rule = Sides.of(left, right) if link.kind == "rule" else None
    return Hint(stand_in.item, stand_in.stands_for, stand_in.link, rule)
