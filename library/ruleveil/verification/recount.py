"""A plain recount of named rules. Sharing no code with the miner or the hiders, it shares no bug."""

from collections.abc import Sequence

import numpy as np

from ruleveil._utils.arrays import Ints
from ruleveil.core.file_rows import FileRows
from ruleveil.core.measures import RuleCounts
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.views.definition import View


class Recount:
    """A file as one view sees it. `possible` is the same file with unknown cells taken as present."""

    def __init__(self, rows: FileRows, view: View, possible: "Recount | None" = None) -> None:
        self.view = view
        self._possible = possible
        self._slice_names: Sequence[str] = [""]
        self._holders: dict[tuple[str, ...], Ints] = {}
        self._last: tuple[SensitiveRule, dict[str, RuleCounts[int]]] | None = None
        self._baskets, self._items, self._item_names = self._mentions(rows)
        self._sizes = self._per_slice(np.unique(self._baskets))

    def counts(self, rule: SensitiveRule) -> dict[str, RuleCounts[int]]:
        """By the name of each slice that is large enough. Empty if the rule has no meaning in this view."""
        if self._last is None or self._last[0] != rule:  # Several checks ask about one rule in turn.
            renamed = rule.renamed(self.view.names)
            self._last = rule, self._count(renamed) if renamed else {}
        return self._last[1]

    def _count(self, rule: SensitiveRule) -> dict[str, RuleCounts[int]]:
        spec = self.view.spec
        floor = spec.min_transactions if spec and spec.slice_by else 1
        count, consequent = self._counts(rule.items), self._counts(rule.consequent)
        antecedent = (self._possible or self)._counts(rule.antecedent) if rule.antecedent else self._sizes
        table = np.column_stack([count, antecedent, consequent, self._sizes])
        large = np.flatnonzero(self._sizes >= floor).tolist()
        return {self._slice_names[k]: RuleCounts(*table[k].tolist()) for k in large}

    def _mentions(self, rows: FileRows) -> tuple[Ints, Ints, Sequence[str]]:
        """Each mention's basket, as slice * 2^32 + group, and its item, as an index into the names."""
        data, spec = rows.transactions, self.view.spec
        baskets = np.repeat(np.arange(len(data.indptr) - 1), np.diff(data.indptr))
        items: Ints = data.items
        names: Sequence[str] = [self.view.names.get(label, label) for label in data.labels]
        if spec is None:
            return baskets, items, names
        baskets, items = baskets[rows.cells], items[rows.cells]
        if spec.group_by:
            baskets = np.zeros_like(baskets)
            for name in spec.group_by:
                baskets = np.unique(baskets * 2**32 + rows.columns[name].codes, return_inverse=True)[1]
        if spec.slice_by:
            baskets = baskets + rows.columns[spec.slice_by].codes.astype(np.int64) * 2**32
            self._slice_names = rows.columns[spec.slice_by].values
        if spec.item:
            items, names = rows.columns[spec.item].codes, rows.columns[spec.item].values
        filled = np.ones(len(baskets), np.bool_)
        for name in spec.columns:
            column = rows.columns[name]
            filled &= np.array([value != "" for value in column.values], np.bool_)[column.codes]
        return baskets[filled], items[filled], names

    def _counts(self, itemset: tuple[str, ...]) -> Ints:
        return self._per_slice(self._baskets_with(itemset))

    def _baskets_with(self, itemset: tuple[str, ...]) -> Ints:
        if len(itemset) > 1:
            baskets, *others = sorted((self._baskets_with((item,)) for item in itemset), key=len)
            for other in others:
                baskets = baskets[np.isin(baskets, other, assume_unique=True)]
            return baskets
        if itemset not in self._holders:
            is_named = np.array([name == itemset[0] for name in self._item_names], np.bool_)
            self._holders[itemset] = np.unique(self._baskets[is_named[self._items]])
        return self._holders[itemset]

    def _per_slice(self, baskets: Ints) -> Ints:
        return np.bincount(baskets // 2**32, minlength=len(self._slice_names))
