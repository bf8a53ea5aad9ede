"""A plain recount of named rules. Sharing no code with the miner or the hiders, it shares no bug."""

from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

if TYPE_CHECKING:
    from ruleveil._utils.arrays import Ints
    from ruleveil.core.file_rows import FileRows
    from ruleveil.core.sensitive_rule import SensitiveRule
    from ruleveil.schemas.spec import MineSpec
    from ruleveil.views.definition import View


class Tally(NamedTuple):
    """The counts of one rule in one slice, or in a whole view."""

    slice: str
    n: int
    both: int
    antecedent: int
    consequent: int
    is_itemset: bool

    def shows(self, spec: "MineSpec", margin: Fraction = Fraction(0)) -> bool:
        return self.both > 0 and self.strength(spec) >= 1 - margin

    def strength(self, spec: "MineSpec") -> Fraction:
        """The lesser of support and confidence, each as a multiple of its threshold."""
        if not self.both:
            return Fraction(0)
        support = Fraction(self.both) / (spec.min_count or Fraction(str(spec.min_support)) * self.n)
        if self.is_itemset or not spec.min_confidence:
            return support
        return min(support, Fraction(self.both, self.antecedent) / Fraction(str(spec.min_confidence)))


class Recount:
    """A file as seen through one lens. `possible` is the same file with unknown cells taken as present."""

    def __init__(self, frame: "FileRows", lens: "View", possible: "Recount | None" = None) -> None:
        self._lens = lens
        self._possible = possible
        self._slice_names: Sequence[str] = [""]
        self._holders: dict[tuple[str, ...], Ints] = {}
        self._baskets, self._items, self._item_names = self._mentions(frame)
        self._sizes = self._per_slice(np.unique(self._baskets))

    def tallies(self, secret: "SensitiveRule") -> list[Tally]:
        """One for each slice that is large enough. None at all if the rule has no meaning in this view."""
        rule = secret.renamed(self._lens.names)
        if rule is None:
            return []
        view = self._lens.view
        floor = view.min_transactions if view and view.slice_by else 1
        both, consequent = self._counts(rule.items), self._counts(rule.consequent)
        antecedent = (self._possible or self)._counts(rule.antecedent) if rule.antecedent else self._sizes
        counts = np.column_stack([self._sizes, both, antecedent, consequent])
        return [
            Tally._make([self._slice_names[k], *counts[k].tolist(), not rule.antecedent])
            for k in np.flatnonzero(self._sizes >= floor).tolist()
        ]

    def _mentions(self, frame: "FileRows") -> tuple["Ints", "Ints", Sequence[str]]:
        """Each mention's basket, as slice * 2^32 + group, and its item, as an index into the names."""
        data, view = frame.transactions, self._lens.view
        baskets = np.repeat(np.arange(len(data.indptr) - 1), np.diff(data.indptr))
        items: Ints = data.items
        names: Sequence[str] = [self._lens.names.get(label, label) for label in data.labels]
        if view is None:
            return baskets, items, names
        baskets, items = baskets[frame.cells], items[frame.cells]
        if view.group_by:
            baskets = np.zeros_like(baskets)
            for name in view.group_by:
                baskets = np.unique(baskets * 2**32 + frame.columns[name].codes, return_inverse=True)[1]
        if view.slice_by:
            baskets = baskets + frame.columns[view.slice_by].codes.astype(np.int64) * 2**32
            self._slice_names = frame.columns[view.slice_by].values
        if view.item:
            items, names = frame.columns[view.item].codes, frame.columns[view.item].values
        filled = np.ones(len(baskets), np.bool_)
        for name in view.columns:
            column = frame.columns[name]
            filled &= np.array([value != "" for value in column.values], np.bool_)[column.codes]
        return baskets[filled], items[filled], names

    def _counts(self, itemset: tuple[str, ...]) -> "Ints":
        return self._per_slice(self._baskets_with(itemset))

    def _baskets_with(self, itemset: tuple[str, ...]) -> "Ints":
        if len(itemset) > 1:
            baskets, *others = sorted((self._baskets_with((item,)) for item in itemset), key=len)
            for other in others:
                baskets = baskets[np.isin(baskets, other, assume_unique=True)]
            return baskets
        if itemset not in self._holders:
            is_named = np.array([name == itemset[0] for name in self._item_names], np.bool_)
            self._holders[itemset] = np.unique(self._baskets[is_named[self._items]])
        return self._holders[itemset]

    def _per_slice(self, baskets: "Ints") -> "Ints":
        return np.bincount(baskets // 2**32, minlength=len(self._slice_names))
