"""Questions about a whole set of mined rules."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, offsets, pack, positions, spans
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.mining.rules import Rules


class RuleIndex:
    """Finds rules by their items. Methods return indices into `rules`."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self._itemsets = rules.itemsets.as_rows

    def overlaps(self, items: Sequence[int]) -> Ints:
        """How many of these items each itemset holds."""
        rows = self._itemsets.cell_rows[np.isin(self._itemsets.items, items)]
        return np.bincount(rows, minlength=len(self._itemsets))

    def equal_to(self, rule: SensitiveRule) -> Ints:
        found = self._extending(rule)
        return found[self._itemsets.lengths[self.rules.itemset[found]] == len(rule.items)]

    def more_specific_than(self, rule: SensitiveRule) -> Ints:
        return np.setdiff1d(self._extending(rule), self.equal_to(rule))

    def _extending(self, rule: SensitiveRule) -> Ints:
        """The sensitive rule itself, and rules with more items on either side."""
        found = self._containing(rule.items)
        if not rule.antecedent:
            return found[:0]
        on_left = self._held(self.rules.antecedent[found], rule.antecedent) == len(rule.antecedent)
        on_right = self._held(self.rules.consequent[found], rule.consequent) == len(rule.consequent)
        return found[on_left & on_right]

    def implying(self, rule: SensitiveRule) -> Ints:
        """Rules that cannot be visible unless the sensitive rule is, the sensitive rule among them."""
        found = self._containing(rule.items)
        if not rule.antecedent:
            return found
        left = self.rules.antecedent[found]
        return found[self._held(left, rule.antecedent) == self._itemsets.lengths[left]]

    def classify(self, sensitive_rules: Iterable[SensitiveRule]) -> tuple[Bools, Bools]:
        """Which rules are sensitive, and which others every hider must lose."""
        sensitive, implying = np.zeros((2, len(self.rules)), np.bool_)
        for rule in sensitive_rules:
            sensitive[self.equal_to(rule)] = True
            implying[self.implying(rule)] = True
        return sensitive, implying & ~sensitive

    def count_by_item(self, chosen: Bools) -> Ints:
        """By item id, how many of the chosen rules hold it."""
        itemsets = self._itemsets
        rules = np.bincount(self.rules.itemset[chosen], minlength=len(itemsets))
        return np.bincount(itemsets.items, rules[itemsets.cell_rows], len(itemsets.labels)).astype(np.int64)

    def locate(self, others: Rules) -> Ints:
        """The index of each of the other rules, which use the same item ids, or -1."""
        itemset = self.rules.itemsets.find(others.itemsets.indptr, others.itemsets.items)
        keys = pack(self.rules.itemset, self.rules.antecedent)
        order = np.argsort(keys)
        # An itemset that is missing here is -1, which makes a negative key that matches nothing.
        at = positions(keys[order], pack(itemset[others.itemset], itemset[others.antecedent]))
        return np.append(order, -1)[at]

    def _supersets(self, names: Sequence[str]) -> Ints:
        ids = self._itemsets.ids
        if not all(name in ids for name in names):
            return np.empty(0, np.int64)
        return self._itemsets.supporters(ids[name] for name in names)

    def _containing(self, names: Sequence[str]) -> Ints:
        order, starts = self._by_itemset
        supersets = self._supersets(names)
        return order[spans(starts[supersets], starts[supersets + 1] - starts[supersets])]

    def _held(self, itemsets: Ints, names: Sequence[str]) -> Ints:
        held: Ints = np.sum([positions(self._supersets([name]), itemsets) >= 0 for name in names], axis=0)
        return held

    @cached_property
    def _by_itemset(self) -> tuple[Ints, Ints]:
        itemset = self.rules.itemset
        return np.argsort(itemset, kind="stable"), offsets(
            np.bincount(itemset, minlength=len(self._itemsets))
        )
