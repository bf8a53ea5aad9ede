"""How hiders measure the conditions on secret products in a view."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from ruleveil._utils.arrays import Bools, Ints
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

    def failing_slices(self, condition: UnlinkedProduct) -> Ints:
        """Without those in which earlier releases are to blame, as the verifier will waive them."""
        if condition.product not in self._known:
            holding = self._parts_with(condition.product)
            failing = self._beyond_chance(holding, condition)
            if failing.any() and len(sent := holding[self._sent_before[self.view.parts.rows[holding]]]):
                failing &= ~self._beyond_chance(sent, condition)
            self._known[condition.product] = np.flatnonzero(failing)
        return self._known[condition.product]

    def _beyond_chance(self, holding: Ints, condition: UnlinkedProduct) -> Bools:
        excess, variance = self._links.link(holding, map(self._parts_with, condition.partners))
        distance = np.abs(excess) if condition.two_sided else excess
        bound = (condition.bound - SHORT_OF_BOUND) * np.sqrt(variance)
        return (distance > np.maximum(bound, LEAST_EXCESS - _ROUNDING)) & (variance > 1e-9)

    def _parts_with(self, name: str) -> Ints:
        return self.view.entry_parts[self.view.entries_of(name)]

    @cached_property
    def _links(self) -> SlicedLinks:
        return SlicedLinks(self.view.parts, self._likeness())
