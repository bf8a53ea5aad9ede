"""Counts who has bought a range, in truth and as dealt, while its products are dealt one after another."""

from collections.abc import Iterable, Mapping

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, distinct
from ruleveil.hiding.unlinking.dealing.urn import BUYERS, HOLDERS, REPEATERS, VISITS, Habits, Tally


class RangeHabits:
    """`true` and `dealt` have, for each of the range's products, the rows of its lines that stay put.

    `customers` and `is_lone` are by row. A lone row holds nothing but dealt products.
    """

    def __init__(
        self, customers: Ints, is_lone: Bools, true: Mapping[str, Ints], dealt: Mapping[str, Ints]
    ) -> None:
        self._customers = customers
        self._count = int(customers.max(initial=-1)) + 1
        self._is_lone = is_lone
        self._true_rows = true
        self._dealt_rows = dealt
        self._true = self._of_range(true.values())
        self._dealt = self._of_range(dealt.values())
        self._lone_visits = self._by_customer(np.flatnonzero(self._dealt.holds & is_lone))

    def for_a_draw(self, product: str) -> Habits:
        """A copy, which a draw of this product may change."""
        dealt = self._dealt_rows[product]
        return Habits(
            self._customers,
            self._of_product(self._true, self._true_rows[product]),
            self._of_product(self._dealt, dealt),
            self._lone_visits,
            self._by_customer(dealt[self._is_lone[dealt]]),
        )

    def keep(self, habits: Habits) -> None:
        """Go on from the draw that has left these."""
        self._true = habits.true
        self._dealt = habits.dealt

    def _of_range(self, rows_by_product: Iterable[Ints]) -> Tally:
        rows = distinct(np.concatenate(list(rows_by_product)))
        holds = np.zeros(len(self._customers), np.bool_)
        holds[rows] = True
        visits = self._by_customer(rows)
        figures = np.zeros(4, np.int64)
        figures[BUYERS] = np.count_nonzero(visits)
        figures[VISITS] = visits.sum()
        return Tally(holds, visits, visits[:0], figures)

    def _of_product(self, of_range: Tally, rows: Ints) -> Tally:
        purchases = self._by_customer(rows)
        figures = of_range.figures.copy()
        figures[HOLDERS] = np.count_nonzero(purchases)
        figures[REPEATERS] = np.count_nonzero(purchases > 1)
        return Tally(of_range.holds.copy(), of_range.visits.copy(), purchases, figures)

    def _by_customer(self, rows: Ints) -> Ints:
        customers = self._customers[rows]
        return np.bincount(customers[customers >= 0], minlength=self._count)


def no_habits() -> Habits:
    """Lines then go to any customer."""
    none = np.empty(0, np.int64)
    tally = Tally(np.empty(0, np.bool_), none, none, none)
    return Habits(none, tally, tally, none, none)
