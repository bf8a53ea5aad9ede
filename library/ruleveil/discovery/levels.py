"""The ways to group products, such as by brand or by category."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, distinct_pairs, members, offsets, spans
from ruleveil.core.file_rows import Column
from ruleveil.core.names import check_columns, folded, glob_matches, has_wildcard, speller_of
from ruleveil.core.transactions import Transactions
from ruleveil.errors import InvalidSpec
from ruleveil.formats import Dataset, ProductCatalogue, words
from ruleveil.formats.descriptions import product_details
from ruleveil.preparation.globs import fitting_catalogue
from ruleveil.schemas.discovery import DiscoverSpec

_BRAND = ".*(brand|manufacturer|maker|supplier|vendor|marke|marque|marca|hersteller|lieferant|fournisseur).*"
_KIND = ".*(categor|kategor|group|gruppe|class|type|family|department|dept|aisle|segment).*"
_MEASURE = re.compile(r"\W{0,2}\d")
_MOST_VALUES = 2.5
"""For a product, on average. It may have several suppliers."""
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
    def describes_products(self) -> bool:
        """False for a store or a date, of which each product has many."""
        return len(self.items) <= _MOST_VALUES * len(np.unique(self.items))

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


def column_levels(dataset: Dataset, spec: DiscoverSpec) -> list[Level]:
    """Those that the spec names or, by default, those of its views and of all columns that group products."""
    own = dataset.summary.all_columns
    catalogue = dataset.catalogue
    catalogued = [name for name in (catalogue.columns if catalogue else ()) if name not in own]
    named = [view.item for view in spec.views if view.item] if spec.levels is None else spec.levels
    check_columns(named, [*own, *catalogued])
    others = [*product_details(dataset), *catalogued] if spec.levels is None else []
    levels = _levels(dataset, list(dict.fromkeys([*named, *others])))
    fitting = [level for level in levels if level.describes_products]
    if spec.levels and (unfit := [level.column for level in levels if level not in fitting]):
        raise InvalidSpec(f"levels: the column {unfit[0]!r} does not describe products; each has many values")
    return [level for level in fitting if level.column in named or level.groups_products]


def _levels(dataset: Dataset, names: Sequence[str]) -> list[Level]:
    in_file = [name for name in names if name in dataset.summary.all_columns]
    levels = {}
    for name in in_file:
        rows = dataset.rows([name])
        levels[name] = Level.of_column(name, rows.columns[name], rows.entry_items)
    if catalogued := [name for name in names if name not in in_file]:
        catalogue = fitting_catalogue(dataset)
        catalogue_rows, items = _catalogue_rows(catalogue, dataset.transactions)
        for name in catalogued:
            column = catalogue.columns[name]
            levels[name] = Level.of_column(name, column.with_codes(column.codes[catalogue_rows]), items)
    return [levels[name] for name in names]


def _catalogue_rows(catalogue: ProductCatalogue, data: Transactions) -> tuple[Ints, Ints]:
    """Each row that describes one of the file's items, and that item."""
    spellings = speller_of(data.labels)
    pairs = [(row, data.ids[name]) for row, code in enumerate(catalogue.codes) for name in spellings(code)]
    rows, items = np.array(pairs, np.int64).reshape(-1, 2).T
    return rows, items
