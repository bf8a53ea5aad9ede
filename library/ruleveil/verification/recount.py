"""A plain recount of named items. Sharing no code with the miner or the hiders, it shares no bug."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ruleveil._utils.arrays import Bools, Ints
from ruleveil.core.file_rows import FileRows
from ruleveil.core.measures import RuleCounts
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.views.definition import View


class Recount:
    """A file as one view sees it. A *mention* is an item on a row, and a *basket* is a view's transaction.

    `possible` is the same file with its unknown cells taken as present.
    """

    def __init__(self, rows: FileRows, view: View, possible: "Recount | None" = None) -> None:
        self.rows, self.view, self._possible = rows, view, possible
        self.slice_names: Sequence[str] = [""]
        self.mention_rows, keys, self.mention_items, names = self._mentions()
        keys, self.mention_baskets = np.unique(keys, return_inverse=True)
        self.slice_of = keys // 2**32
        """By basket."""
        self.item_numbers = {name: number for number, name in enumerate(dict.fromkeys(names))}
        self.mention_items = np.array([self.item_numbers[name] for name in names])[self.mention_items]
        self._slice_starts = np.searchsorted(self.slice_of, np.arange(len(self.slice_names) + 1))
        self.slice_sizes = np.diff(self._slice_starts)
        self._known_holders: dict[str, Ints] = {}
        floor = view.spec.min_transactions if view.spec and view.spec.slice_by else 1
        self.large_slices: list[int] = np.flatnonzero(self.slice_sizes >= floor).tolist()
        self._last: tuple[SensitiveRule, dict[str, RuleCounts[int]]] | None = None

    def counts(self, rule: SensitiveRule) -> dict[str, RuleCounts[int]]:
        """By the name of each slice that is large enough. Empty if the rule has no meaning in this view."""
        if self._last is None or self._last[0] != rule:  # Several checks ask about one rule in turn.
            renamed = rule.renamed(self.view.names)
            self._last = rule, self._count(renamed) if renamed and self.large_slices else {}
        return self._last[1]

    def _count(self, rule: SensitiveRule) -> dict[str, RuleCounts[int]]:
        source = self._possible or self
        count, consequent = (
            self.per_slice(self.baskets_with(side)) for side in (rule.items, rule.consequent)
        )
        antecedent = (
            source.per_slice(source.baskets_with(rule.antecedent)) if rule.antecedent else self.slice_sizes
        )
        table = np.column_stack([count, antecedent, consequent, self.slice_sizes])
        return {self.slice_names[k]: RuleCounts(*table[k].tolist()) for k in self.large_slices}

    def mentions_of(self, name: str) -> Ints:
        order, items = self._by_item
        number = self.item_numbers.get(name, -1)
        return order[np.searchsorted(items, number) : np.searchsorted(items, number, "right")]

    def baskets_with(self, names: Sequence[str], rows: Bools | None = None) -> Ints:
        """The baskets that hold all these items, ascending, perhaps through certain rows only."""
        if not names:
            return np.arange(len(self.slice_of))
        found, *others = sorted((self._holders(name, rows) for name in names), key=len)
        for other in others:
            found = found[other[np.searchsorted(other[:-1], found)] == found]
        return found

    def _holders(self, name: str, rows: Bools | None) -> Ints:
        if rows is None and name in self._known_holders:
            return self._known_holders[name]
        mentions = self.mentions_of(name)
        if rows is not None:
            mentions = mentions[rows[self.mention_rows[mentions]]]
        baskets = np.sort(self.mention_baskets[mentions])
        baskets = baskets[np.diff(baskets, prepend=-1) > 0]
        if rows is None:
            self._known_holders[name] = baskets
        return baskets

    def per_slice(self, baskets: Ints) -> Ints:
        """For ascending baskets, which are numbered slice by slice."""
        return np.diff(np.searchsorted(baskets, self._slice_starts))

    @cached_property
    def _by_item(self) -> tuple[Ints, Ints]:
        keys = np.sort(self.mention_items * 2**32 + np.arange(len(self.mention_items)))
        return keys % 2**32, keys // 2**32

    def _mentions(self) -> tuple[Ints, Ints, Ints, Sequence[str]]:
        """Each mention's row; its basket, as slice * 2^32 + group; and its item, as a place in the names."""
        rows, data, spec = self.rows, self.rows.transactions, self.view.spec
        owners = np.repeat(np.arange(len(data.indptr) - 1), np.diff(data.indptr))
        items: Ints = data.items
        names: Sequence[str] = [self.view.names.get(label, label) for label in data.labels]
        if spec is None:
            return owners, owners, items, names
        baskets = owners = owners[rows.cells]
        items = items[rows.cells]
        if spec.group_by:
            baskets = rows.column(spec.group_by[0]).codes.astype(np.int64)
            for name in spec.group_by[1:]:
                baskets = np.unique(baskets * 2**32 + rows.column(name).codes, return_inverse=True)[1]
        if spec.slice_by:
            column = rows.column(spec.slice_by)
            baskets, self.slice_names = baskets + column.codes.astype(np.int64) * 2**32, column.values
        if spec.item:
            column = rows.column(spec.item)
            items, names = column.codes, column.values
        included = self.view.includes(rows)
        return owners[included], baskets[included], items[included], names
