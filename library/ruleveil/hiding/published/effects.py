"""Which rules an edit would lose or create, without mining again."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

import numpy as np

from ruleveil._utils.arrays import Bools, Ints
from ruleveil.core.thresholds import Thresholds
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.errors import BudgetExceeded
from ruleveil.hiding.problem import Problem
from ruleveil.hiding.published.family import Family, touched
from ruleveil.hiding.published.workspace import as_rows
from ruleveil.mining import Itemsets, derive_rules, frequent_itemsets

_MAX_SPLITS = 20_000_000
_REACH = Fraction(9, 10)
"""New itemsets are sought down to this share of the minimum count. Much lower, dense data has millions."""


@dataclass(frozen=True, eq=False)
class Splits:
    """Rules at any confidence, as the indices of their itemsets and antecedents among some itemsets."""

    itemset: Ints
    antecedent: Ints

    @classmethod
    def of(cls, itemsets: Itemsets) -> Self:
        try:
            rules = derive_rules(
                itemsets, Thresholds(Fraction(itemsets.min_count), absolute=True), _MAX_SPLITS
            )
        except BudgetExceeded:
            raise BudgetExceeded(
                f"this hider would have to track more than {_MAX_SPLITS:,} possible rules; "
                "raise the minimum support, or choose another hider"
            ) from None
        return cls(rules.itemset.astype(np.intp), rules.antecedent.astype(np.intp))

    @classmethod
    def not_sensitive(cls, itemsets: Itemsets, problem: Problem) -> Self:
        splits, family = cls.of(itemsets), Family.of(itemsets)
        sensitive = family.containing(*(t.items for t in problem.targets if not t.antecedent))[splits.itemset]
        sides = as_rows((side for t in problem.targets for side in (t.items, t.antecedent)), itemsets.labels)
        for itemset, antecedent in itemsets.find(sides.indptr, sides.items).reshape(-1, 2):
            sensitive |= (splits.itemset == itemset) & (splits.antecedent == antecedent)
        return splits.take(~sensitive)

    def take(self, chosen: Bools) -> Self:
        return type(self)(self.itemset[chosen], self.antecedent[chosen])

    def visible(self, counts: Ints, antecedent_counts: Ints, thresholds: Thresholds, n: int) -> Bools:
        top, bottom = thresholds.confidence_ratio
        frequent_counts = np.where(counts >= thresholds.min_count(n), counts * bottom, -1)
        return frequent_counts[self.itemset] >= (antecedent_counts * top)[self.antecedent]


class Judge:
    """Scores edits by what they do to the rules of some itemsets, whose counts in the original it takes."""

    def __init__(self, problem: Problem, itemsets: Itemsets) -> None:
        self.problem = problem
        self.family = Family.of(itemsets)
        self.counts = self.family.count(problem.data)
        self.splits = Splits.not_sensitive(itemsets, problem)
        self.was_visible = self.splits.visible(self.counts, self.counts, problem.thresholds, problem.data.n)
        sides = (side for t in problem.targets for side in (t.items, t.antecedent or t.items))
        self.sides = Family(as_rows(sides, problem.data.labels))
        self.side_counts = self.sides.count(problem.data)

    def score(self, edits: Edits) -> tuple[int, int, int, int]:
        """Sensitive rules still visible, rules lost, ghost rules, and cells edited."""
        before, after = touched(self.problem.data, edits)
        n = self.problem.data.n + after.n - before.n
        counts = self.counts + self.family.count(after) - self.family.count(before)
        visible = self.splits.visible(counts, counts, self.problem.thresholds, n)
        sides = (
            (self.side_counts + self.sides.count(after) - self.sides.count(before)).reshape(-1, 2).tolist()
        )
        exposed = (
            t.thresholds.visible(z, x, n) for t, (z, x) in zip(self.problem.targets, sides, strict=True)
        )
        lost, ghost = (
            np.count_nonzero(visible < self.was_visible),
            np.count_nonzero(visible > self.was_visible),
        )
        return sum(exposed), int(lost), int(ghost), len(edits.removed) + len(edits.added)


def within_reach(problem: Problem, data: Transactions, least_count: int = 1) -> Itemsets:
    """The itemsets that are frequent in `data`, or nearly so and no rarer than `least_count`."""
    near = math.ceil(problem.thresholds.min_count(problem.data.n) * _REACH)
    return frequent_itemsets(data, min_count=max(near, least_count), max_itemsets=problem.max_itemsets)
