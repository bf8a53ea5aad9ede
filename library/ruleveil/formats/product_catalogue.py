"""A table that describes the items: their brand, supplier, category and name."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ruleveil._utils.arrays import Bools
from ruleveil.core.file_rows import Column
from ruleveil.core.names import plain
from ruleveil.formats import words
from ruleveil.schemas.product_catalogue import CatalogueOptions, CatalogueSummary

NAME = "(item|product|article)?(name|description|desc|title|label)|bezeichnung|libell[eé]"
_MOSTLY = 0.9
_NAMING_COLUMNS = 4


@dataclass(frozen=True, eq=False)
class ProductCatalogue:
    """Each column has an entry for each row. An item with several suppliers may have several rows."""

    columns: dict[str, Column]
    reading: CatalogueOptions
    given: CatalogueOptions
    """What the owner said. Only that binds."""
    rivals: Sequence[str] = ()
    """The columns that fit a dataset's items about equally well, if there are several and they disagree."""

    def fitted_to(self, items: Collection[str]) -> "ProductCatalogue":
        """With the column that has most of these items as its codes, unless `item` was given."""
        if self.given.item:
            return self
        best, *rivals = _best_columns(self.columns, self.reading.item or "", {*map(plain, items)})
        if best == self.reading.item and not (rivals or self.rivals):
            return self
        label = self.reading.label if self.given.label else label_columns(self.columns, best)
        reading = self.reading.model_copy(update={"item": best, "label": label})
        return replace(self, reading=reading, rivals=[best, *rivals] if rivals else ())

    @property
    def summary(self) -> CatalogueSummary:
        return CatalogueSummary(
            reading=self.reading, products=len(self._first_rows), columns=list(self.columns)
        )

    @cached_property
    def codes(self) -> list[str]:
        """By row."""
        return _texts(self.columns[self.reading.item or ""])

    def has(self, item: str) -> bool:
        return plain(item) in self._first_rows

    def is_unsold(self, item: str, sold: Iterable[str]) -> bool:
        """Whether it is listed, and is not among the `sold` items under another spelling."""
        return self.has(item) and plain(item) not in map(plain, sold)

    def select(self, rows: Bools, items: Iterable[str]) -> set[str]:
        """Those of the items that have one of these rows."""
        chosen = {plain(self.codes[row]) for row in np.flatnonzero(rows).tolist()}
        return {item for item in items if plain(item) in chosen}

    def values(self, name: str, items: Iterable[str]) -> dict[str, str]:
        """For the items that the column says something about."""
        column, rows = self.columns[name], ((item, self._first_rows.get(plain(item))) for item in items)
        return {
            item: text for item, row in rows if row is not None and (text := column.values[column.codes[row]])
        }

    def names(self, items: Sequence[str]) -> dict[str, str]:
        """What to call the items in front of people."""
        parts = [self.values(name, items) for name in self.reading.label if not self.rivals]
        named = ((item, dict.fromkeys(part[item] for part in parts if item in part)) for item in items)
        return {item: " ".join(texts) for item, texts in named if texts}

    @cached_property
    def _first_rows(self) -> dict[str, int]:
        return {plain(code): row for row, code in reversed(list(enumerate(self.codes))) if code}


def _best_columns(columns: dict[str, Column], likeliest: str, items: set[str]) -> list[str]:
    """The column that has most of the items, then any that has nearly as many, but in other rows."""
    overlaps: dict[str, set[str]] = {}
    most = 0
    for name in dict.fromkeys([likeliest, *columns]):
        if len(columns[name].values) >= _MOSTLY * most:
            overlaps[name] = items.intersection(map(plain, columns[name].values))
            most = max(most, len(overlaps[name]))
    if not most:
        return [likeliest]
    close = [name for name in overlaps if len(overlaps[name]) >= _MOSTLY * most]
    close = [name for name in close if is_key(columns[name])] or close
    best, *others = sorted(close, key=lambda name: -len(overlaps[name]))
    # Ids from 1 hold every small number, so a tie is no evidence. Only a title breaks it.
    if words.is_called(best, words.ITEM):
        others = [name for name in others if words.is_called(name, words.ITEM)]
    return [best, *(name for name in others if _disagree(columns[best], columns[name], items))]


def _disagree(column: Column, other: Column, items: set[str]) -> bool:
    """Whether, in most rows where the first column has one of the items, the other has something else."""
    pairs = zip(map(plain, _texts(column)), map(plain, _texts(other)), strict=True)
    differs = [code != rival for code, rival in pairs if code in items]
    return 2 * sum(differs) > len(differs)


def is_key(column: Column) -> bool:
    return len(column.values) >= _MOSTLY * len(column.codes)


def label_columns(columns: dict[str, Column], item: str) -> list[str]:
    """A column of names or, if there is none, the last few columns of words."""
    others = [name for name in columns if name != item]
    titled = [name for name in others if words.is_called(name, NAME, words.ITEM_NAME)]
    if titled or words.is_called(item, NAME) or not any(map(str.isdigit, "".join(columns[item].values))):
        return titled[:1]
    wordy = [name for name in others if any(map(str.isalpha, "".join(columns[name].values)))]
    return wordy[-_NAMING_COLUMNS:]


def _texts(column: Column) -> list[str]:
    return [column.values[code] for code in column.codes.tolist()]
