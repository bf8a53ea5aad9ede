"""Tries out a product's deal before the data is edited, so that an unlucky one is simply drawn again."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from ruleveil._utils.arrays import Ints
from ruleveil.core.conditions import UnlinkedProduct, UnlinkedRule
from ruleveil.hiding.problem import Problem
from ruleveil.hiding.seen_products import SeenProducts
from ruleveil.hiding.unlinking.aims import NOTICEABLE

DealTest = Callable[[Ints, Ints], int]
"""In how many slices chance would leave a product linked, if it went from some rows to others."""

_RULE_BOUND = 2.85
"""A deal must not leave one of its rules this near the bound in a view, which spares a search."""


class DealTests:
    def __init__(self, problem: Problem, products: Sequence[int]) -> None:
        self._problem, self._moving = problem, set(problem.data.names(products))
        conditions = {each for view in problem.views for each in view.conditions}
        self._rules = sorted({each.rule.undirected for each in conditions if isinstance(each, UnlinkedRule)})
        self.passed: set[str] = set()
        """The products whose last deal met all their conditions, whatever becomes of the others."""

    def of(self, product: int) -> DealTest:
        name = self._problem.data.labels[product]
        views = sorted(self._problem.seen_products, key=lambda seen: seen.view.shares.joins_rows)
        own = [each for seen in views for each in seen.view.conditions_by_product.get(name, ())]
        is_whole_test = all(self._moving.isdisjoint(each.partners) for each in own)
        trials = [
            (seen.view, seen.view.shares_with(name), seen.trial(*conditions))
            for seen in views
            if any(conditions := self._conditions(name, seen))
        ]

        def failures(origins: Ints, homes: Ints) -> int:
            """Groups are the slowest to measure, so they come last, and only if the rest holds."""
            origins, count = np.sort(origins), 0
            for view, holding, failing_slices in trials:
                if count and view.shares.joins_rows:
                    break
                count += len(failing_slices(view.moved(holding, origins, homes)))
            if is_whole_test and not count:
                self.passed.add(name)
            return count

        return failures

    def _conditions(self, name: str, seen: SeenProducts) -> list[list[UnlinkedProduct]]:
        """Its own, and one for each rule that holds it."""
        own = seen.view.conditions_by_product.get(name, [])
        bound = NOTICEABLE if seen.view.is_plain else _RULE_BOUND
        rules = (rule for rule in self._rules if own and name in rule.items)
        of_rules = [UnlinkedProduct(name, rule.items, bound, two_sided=False) for rule in rules]
        return [list(self._with_staying_partners(each)) for each in (own, of_rules)]

    def _with_staying_partners(self, conditions: list[UnlinkedProduct]) -> Iterator[UnlinkedProduct]:
        for condition in conditions:
            if partners := tuple(name for name in condition.partners if name not in self._moving):
                yield replace(condition, partners=partners)
