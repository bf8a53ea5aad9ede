"""Problems posed straight to a hider, on baskets of one-letter items."""

from fractions import Fraction

import numpy as np

from ruleveil.catalogue import hiders
from ruleveil.core.conditions import BelowThresholds
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.core.thresholds import Thresholds
from ruleveil.core.transactions import Transactions
from ruleveil.hiding.problem import Problem
from tests.support import EXAMPLE_A, brute_rules, random_baskets


class Case:
    def __init__(self, baskets, min_count, min_confidence, *rules):
        self.baskets, self.data = baskets, Transactions.from_baskets(baskets)
        self.limits = {"min_count": min_count, "min_confidence": min_confidence}
        self.sensitive = {tuple(map(frozenset, rule.split(">"))) for rule in rules}
        self.sensitive_itemsets = {left | right for left, right in self.sensitive}
        at = Thresholds(Fraction(min_count), Fraction(str(min_confidence)), absolute=True)
        conditions = tuple(BelowThresholds(SensitiveRule.of(*rule.split(">")), at) for rule in rules)
        self.problem = Problem(data=self.data, thresholds=at, conditions=conditions)

    def run(self, hider_id, **options):
        hider = hiders()[hider_id]
        return hider.load()(self.problem, hider.options.checked(options))

    def spell(self, edits):
        """As {"-d1", "+a6"}: d removed from the first transaction, and a added to the sixth."""
        kinds = {"?": edits.unknown} if len(edits.unknown) else {"-": edits.removed, "+": edits.added}
        return {f"{sign}{self.data.labels[item]}{t + 1}" for sign in kinds for t, item in kinds[sign]}

    def after(self, edits):
        return ["".join(basket) for basket in edits.apply(self.data)]

    def harm(self, edits):
        """Sensitive rules still visible, other rules lost, and ghost rules."""
        before, after = (brute_rules(rows, **self.limits) for rows in (self.baskets, self.after(edits)))
        return len(after & self.sensitive), len(before - after - self.sensitive), len(after - before)


def random_case(seed, n=40, min_count=6, min_confidence=0.5, rules=3):
    baskets = random_baskets(seed, n)
    visible = brute_rules(baskets, min_count=min_count, min_confidence=min_confidence)
    names = sorted(">".join("".join(sorted(side)) for side in rule) for rule in visible)
    return Case(baskets, min_count, min_confidence, *np.random.default_rng(seed).choice(names, rules, False))


A = Case(EXAMPLE_A, 3, 0.4, "a>bd", "a>cd", "d>ac")
EXAMPLE_B = ["XYZ", "XYZ", "XYZ", "XY", "X", "XZ"]
