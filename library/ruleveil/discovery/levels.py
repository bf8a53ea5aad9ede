"""The ways to group products, such as by brand or by category."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, distinct_pairs, members, offsets, spans
from ruleveil.core.file_rows import Column
from ruleveil.core.names import check_columns, folded, glob_matches, has_wildcard
from ruleveil.formats import Dataset, words
from ruleveil.preparation.globs import fitting_catalogue

_BRAND = ".*(brand|manufacturer|maker|supplier|vendor|marke|marque|marca|hersteller|lieferant|fournisseur).*"
_KIND = ".*(categor|kategor|group|gruppe|class|type|family|department|dept|aisle|segment).*"
_MEASURE = re.compile(r"\W{0,2}\d")
_MOST_GROUPS = 0.75
"""For each product. A column with more values, such as a name or a barcode, groups nothing."""


@dataclass(frozen=True, eq=False)
class Level:
    """The item `items[k]` is in the group `groups[k]`. As in a mark, an item has all its rows' values."""

    column: str | None
    """None if each product is a group."""
    values: Sequence[str]
    """By group."""
    groups: Ints
    """Ascending."""
    items: Ints

    @classmethod
    def of_products(cls, labels: Sequence[str]) -> Self:
        return cls(None, labels, np.arange(len(labels)), np.arange(len(labels)))

    @classmethod
    def of_column(cls, name: str, column: Column, items: Ints) -> Self:
        """`items` has the item of each of the column's entries. Spellings of a value are one group."""
        codes, items = distinct_pairs(column.codes, items)
        first_codes: dict[str, int] = {}
        spelled_as = np.full(len(column.values), -1)
        for code in np.unique(codes).tolist():
            if (text := folded(column.values[code])) not in words.MISSING:
                spelled_as[code] = first_codes.setdefault(text, code)
        is_filled = spelled_as[codes] >= 0
        used, groups = np.unique(spelled_as[codes[is_filled]], return_inverse=True)
        values = [column.values[code] for code in used.tolist()]
        return cls(name, values, *distinct_pairs(groups, items[is_filled]))

    @property
    def is_brand(self) -> bool:
        return words.is_called(self.column or "", _BRAND)

    @property
    def groups_products(self) -> bool:
        """Whether products share its values, and those are no sizes, prices or dates."""
        if not 1 < len(self.values) <= _MOST_GROUPS * len(np.unique(self.items)):
            return False
        title = self.column or ""
        has_figures = 2 * sum(bool(_MEASURE.match(value)) for value in self.values) > len(self.values)
        return not has_figures or words.is_an_id(title) or words.is_called(title, _BRAND, _KIND)

    def only(self, is_kept: Bools) -> Self:
        """With the same groups, and only these items in them."""
        return self._with(is_kept[self.items])

    def without(self, is_emptied: Bools) -> Self:
        """With the same groups, and no items in these."""
        return self._with(~is_emptied[self.groups])

    def items_of(self, group: int) -> Ints:
        return self.items[self._group_starts[group] : self._group_starts[group + 1]]

    def groups_of(self, items: Ints) -> tuple[Ints, Ints]:
        """Each group of each of the items: the item's place among them, and the group."""
        order, starts = self._by_item
        known = np.flatnonzero(items < len(starts) - 1)
        firsts = starts[items[known]]
        counts = starts[items[known] + 1] - firsts
        return np.repeat(known, counts), self.groups[order[spans(firsts, counts)]]

    def sums(self, by_item: Ints) -> Ints:
        """By group."""
        return np.bincount(self.groups, by_item[self.items], len(self.values)).astype(np.int64)

    def selects_only(self, group: int, items: Ints) -> bool:
        """Whether the group's value, read as a glob, means just these items."""
        value = self.values[group]
        is_literal = not has_wildcard(value) or glob_matches([value], self.values).sum() == 1
        return bool(is_literal) and len(items) == len(self.items_of(group))

    def _with(self, entries: Bools) -> Self:
        return type(self)(self.column, self.values, self.groups[entries], self.items[entries])

    @cached_property
    def _group_starts(self) -> Ints:
        return offsets(np.bincount(self.groups, minlength=len(self.values)))

    @cached_property
    def _by_item(self) -> tuple[Ints, Ints]:
        return members(self.items, int(self.items.max(initial=-1)) + 1)


def column_levels(dataset: Dataset, names: Sequence[str] | None) -> list[Level]:
    """Those of the named columns or, by default, of all that group products."""
    own = dataset.summary.all_columns
    catalogue = dataset.catalogue
    catalogued = [name for name in (catalogue.columns if catalogue else ()) if name not in own]
    check_columns(names or (), [*own, *catalogued])
    if names is not None:
        return _levels(dataset, list(dict.fromkeys(names)))
    plans = dataset.roles.plans
    details = [name for name in dataset.summary.other_columns if plans[name].role == "product_detail"]
    return [level for level in _levels(dataset, [*details, *catalogued]) if level.groups_products]


def _levels(dataset: Dataset, names: Sequence[str]) -> list[Level]:
    in_file = [name for name in names if name in dataset.summary.all_columns]
    levels = {}
    for name in in_file:
        rows = dataset.rows([name])
        levels[name] = Level.of_column(name, rows.columns[name], rows.entry_items)
    if catalogued := [name for name in names if name not in in_file]:
        catalogue = fitting_catalogue(dataset)
        catalogue_rows, items = catalogue.rows_of(dataset.transactions.labels)
        for name in catalogued:
            column = catalogue.columns[name]
            levels[name] = Level.of_column(name, column.with_codes(column.codes[catalogue_rows]), items)
    return [levels[name] for name in names]
