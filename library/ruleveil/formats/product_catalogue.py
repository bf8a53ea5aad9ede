"""A table that describes the items: their brand, supplier, category and name."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from ruleveil._utils.arrays import Bools
from ruleveil.core.file_rows import Column
from ruleveil.core.names import plain
from ruleveil.errors import AmbiguousFile, UnreadableFile
from ruleveil.formats import words
from ruleveil.formats.containers import open_container
from ruleveil.formats.frame import Frame, listed
from ruleveil.schemas.product_catalogue import CatalogueOptions, CatalogueSummary
from ruleveil.schemas.read_options import ReadOptions
from ruleveil.tables import Source, as_file

_NAME = "(item|product|article)?(name|description|desc|title|label)|bezeichnung|libell[eé]"
_MOSTLY = 0.9
_NAMING_COLUMNS = 4


@dataclass(frozen=True, eq=False)
class ProductCatalogue:
    """Each column has an entry for each row. An item with several suppliers may have several rows."""

    columns: dict[str, Column]
    reading: CatalogueOptions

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
        parts = [self.values(name, items) for name in self.reading.label]
        named = ((item, dict.fromkeys(part[item] for part in parts if item in part)) for item in items)
        return {item: " ".join(texts) for item, texts in named if texts}

    @cached_property
    def _first_rows(self) -> dict[str, int]:
        return {plain(code): row for row, code in reversed(list(enumerate(self.codes))) if code}


def read_catalogue(
    table: Source, options: CatalogueOptions | None = None, /, **keywords: Any
) -> ProductCatalogue:
    """From a file or an Arrow-compatible table. Keywords are fields of `CatalogueOptions`."""
    given = CatalogueOptions.checked({**dict(options or CatalogueOptions()), **keywords})
    with as_file(table) as path:
        frame = _read_frame(path, given)
    columns = {}
    for number, name in enumerate(frame.names):
        if not frame.is_spare(number):
            codes, values = frame.column(number)
            columns[name] = Column(codes, list(values))
    if len(columns) < 2:
        raise UnreadableFile(f"a catalogue needs item codes and at least one more column; {frame.listing()}")
    item = frame.names[frame.find([given.item], "item")[0]] if given.item else _code_column(columns)
    label = [frame.names[number] for number in frame.find(given.label, "label")] or _label_columns(
        columns, item
    )
    return ProductCatalogue(columns, given.model_copy(update={"item": item, "label": label}))


def _read_frame(path: Path, given: CatalogueOptions) -> Frame:
    options = ReadOptions.checked(given.model_dump(exclude={"item", "label"}) | {"header": True})
    return Frame.of(open_container(path, options).read().without_blank_rows(), options)


def _code_column(columns: dict[str, Column]) -> str:
    def is_key(name: str) -> bool:
        return len(columns[name].values) >= _MOSTLY * len(columns[name].codes)

    titled = [name for name in columns if words.is_called(name, words.ITEM)]
    codes = [name for name in titled if not words.is_called(name, words.ITEM_NAME, _NAME)]
    if found := codes or titled or list(filter(is_key, columns)):
        return next(filter(is_key, found), found[0])
    raise AmbiguousFile(f"which of {listed(list(columns))} holds the item codes? Give it as `item`")


def _label_columns(columns: dict[str, Column], item: str) -> list[str]:
    """A column of names or, if there is none, the last few columns of words."""
    others = [name for name in columns if name != item]
    titled = [name for name in others if words.is_called(name, _NAME, words.ITEM_NAME)]
    if titled or words.is_called(item, _NAME) or not any(map(str.isdigit, "".join(columns[item].values))):
        return titled[:1]
    wordy = [name for name in others if any(map(str.isalpha, "".join(columns[name].values)))]
    return wordy[-_NAMING_COLUMNS:]


def _texts(column: Column) -> list[str]:
    return [column.values[code] for code in column.codes.tolist()]
