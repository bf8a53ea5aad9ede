"""How hiders measure the conditions on secret products in a view."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property

import numpy as np

from ruleveil._utils.arrays import Bools, Floats, Ints
from ruleveil.core.conditions import LEAST_EXCESS, UnlinkedProduct
from ruleveil.hiding.seen_view import SHORT_OF_BOUND
from ruleveil.mining.product_links import Likeness
from ruleveil.preparation.sliced_links import SlicedLinks
from ruleveil.views.product_view import ProductView

_ROUNDING = 1e-6


class SeenProducts:
    """`sent_before` is by row."""

    def __init__(self, view: ProductView, likeness: Callable[[], Likeness], sent_before: Bools) -> None:
        self.view, self._likeness, self._sent_before = view, likeness, sent_before
        self._known: dict[str, Ints] = {}
        self._groups: dict[str, Ints] = {}

    def failing_slices(self, condition: UnlinkedProduct) -> Ints:
        if condition.product not in self._known:
            self._known[condition.product] = self.trial([condition])(self.view.shares_with(condition.product))
        return self._known[condition.product]

    def take_as_unlinked(self, products: Iterable[str]) -> None:
        """For products that were measured as they were dealt."""
        self._known |= dict.fromkeys(products, np.empty(0, np.int64))

    def trial(
        self, own: Sequence[UnlinkedProduct], of_rules: Sequence[UnlinkedProduct] = ()
    ) -> Callable[[Ints], Ints]:
        """Gives the slices in which some condition on one product would fail, if these shares held it.

        Those are left out in which earlier releases are to blame, as the verifier will waive them. A
        condition `of_rules` has the rest of a rule for partners.
        """
        links = self._links
        scored = cache(lambda condition: links.scores(map(self._groups_with, condition.partners)))

        def beyond_chance(holding: Ints) -> Bools:
            odds = links.odds(holding)
            found = (
                _is_beyond_chance(*links.link(odds, scored(each), as_for_a_rule=place >= len(own)), each)
                for place, each in enumerate((*own, *of_rules))
            )
            return np.array(list(found))

        def failing_slices(holding: Ints) -> Ints:
            failing = beyond_chance(holding)
            if failing.any() and len(sent := holding[self._sent_before[self.view.shares.rows[holding]]]):
                failing &= ~beyond_chance(sent)
            return np.flatnonzero(failing.any(axis=0))

        return failing_slices

    def _groups_with(self, name: str) -> Ints:
        if name not in self._groups:
            self._groups[name] = self._links.groups_of(self.view.shares_with(name))
        return self._groups[name]

    @cached_property
    def _links(self) -> SlicedLinks:
        return SlicedLinks(self.view.shares, self._likeness())


def _is_beyond_chance(excess: Floats, variance: Floats, condition: UnlinkedProduct) -> Bools:
    distance = np.abs(excess) if condition.two_sided else excess
    bound = (condition.bound - SHORT_OF_BOUND) * np.sqrt(variance)
    return (distance > np.maximum(bound, LEAST_EXCESS - _ROUNDING)) & (variance > 1e-9)
