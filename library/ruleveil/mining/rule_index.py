"""Questions about a whole set of mined rules."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, offsets, pack, positions, spans
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.core.thresholds import Thresholds
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.mining import Itemsets, Rules, derive_rules, frequent_itemsets
from ruleveil.schemas.spec import MineSpec


def itemsets_at(data: Transactions, thresholds: Thresholds, spec: MineSpec) -> Itemsets:
    """With the spec's miner and budget, but at these thresholds."""
    min_count = thresholds.min_count(data.n)
    return frequent_itemsets(data, min_count=min_count, miner=spec.miner, max_itemsets=spec.max_itemsets)


def mine_at(data: Transactions, thresholds: Thresholds, spec: MineSpec) -> Rules:
    return derive_rules(itemsets_at(data, thresholds, spec), thresholds, spec.max_rules)


def certain_rules(data: Transactions, unknown: Ints, spec: MineSpec) -> Rules:
    """The rules that are visible whatever the unknown (row, item) cells hold."""
    rules = mine_at(data, spec.thresholds, spec)
    if not len(unknown):
        return rules
    possible = itemsets_at(Edits(added=unknown).apply(data), spec.thresholds, spec)
    most = possible.counts[possible.find(rules.itemsets.indptr, rules.itemsets.items)]
    numerator, denominator = spec.thresholds.confidence_ratio
    return rules.take(rules.counts * denominator >= most[rules.antecedent] * numerator)


class RuleIndex:
    """Finds rules by their items. Methods return indices into `rules`."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        itemsets = rules.itemsets
        self._itemsets = itemsets.as_rows

    def overlaps(self, items: Sequence[int]) -> Ints:
        """How many of these items each itemset holds."""
        rows = self._itemsets.cell_rows[np.isin(self._itemsets.items, items)]
        return np.bincount(rows, minlength=len(self._itemsets))

    def equal_to(self, secret: SensitiveRule) -> Ints:
        found = self._extending(secret)
        return found[self._itemsets.lengths[self.rules.whole[found]] == len(secret.items)]

    def more_specific_than(self, secret: SensitiveRule) -> Ints:
        return np.setdiff1d(self._extending(secret), self.equal_to(secret))

    def _extending(self, secret: SensitiveRule) -> Ints:
        """The secret itself, and rules with more items on either side."""
        found = self._containing(secret.items)
        if not secret.antecedent:
            return found[:0]
        on_left = self._held(self.rules.antecedent[found], secret.antecedent) == len(secret.antecedent)
        on_right = self._held(self.rules.consequent[found], secret.consequent) == len(secret.consequent)
        return found[on_left & on_right]

    def implying(self, secret: SensitiveRule) -> Ints:
        """Rules that cannot be visible unless the secret is, the secret among them."""
        found = self._containing(secret.items)
        if not secret.antecedent:
            return found
        left = self.rules.antecedent[found]
        return found[self._held(left, secret.antecedent) == self._itemsets.lengths[left]]

    def classify(self, secrets: Iterable[SensitiveRule]) -> tuple[Bools, Bools]:
        """Which rules are sensitive, and which others every hider must lose."""
        sensitive, implying = np.zeros((2, len(self.rules)), np.bool_)
        for secret in secrets:
            sensitive[self.equal_to(secret)] = True
            implying[self.implying(secret)] = True
        return sensitive, implying & ~sensitive

    def locate(self, others: Rules) -> Ints:
        """The index of each of the other rules, which use the same item ids, or -1."""
        itemset = self.rules.itemsets.find(others.itemsets.indptr, others.itemsets.items)
        keys = pack(self.rules.whole, self.rules.antecedent)
        order = np.argsort(keys)
        # An itemset that is missing here is -1, which makes a negative key that matches nothing.
        at = positions(keys[order], pack(itemset[others.whole], itemset[others.antecedent]))
        return np.append(order, -1)[at]

    def _supersets(self, names: Sequence[str]) -> Ints:
        ids = self._itemsets.ids
        if not all(name in ids for name in names):
            return np.empty(0, np.int64)
        return self._itemsets.supporters(ids[name] for name in names)

    def _containing(self, names: Sequence[str]) -> Ints:
        order, starts = self._by_whole
        wholes = self._supersets(names)
        return order[spans(starts[wholes], starts[wholes + 1] - starts[wholes])]

    def _held(self, itemsets: Ints, names: Sequence[str]) -> Ints:
        held: Ints = np.sum([positions(self._supersets([name]), itemsets) >= 0 for name in names], axis=0)
        return held

    @cached_property
    def _by_whole(self) -> tuple[Ints, Ints]:
        whole = self.rules.whole
        return np.argsort(whole, kind="stable"), offsets(np.bincount(whole, minlength=len(self._itemsets)))
