"""A view is one way for a recipient to form transactions from a file. These are the views that must hold."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from ruleveil._utils.arrays import Bools
from ruleveil.core.file_rows import FileRows, Units
from ruleveil.core.names import first_spellings
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.schemas.views import ViewSpec


@dataclass(frozen=True, eq=False)
class View:
    """With no spec and no names it is the plain view: the file as the owner mined it."""

    spec: ViewSpec | None = None
    names: Mapping[str, str] = field(default_factory=dict)
    """What the recipient calls each item, where that differs."""
    declared: bool = True
    """False for a view that the released columns allow, though the spec does not name it."""
    title: str | None = None

    @classmethod
    def of(cls, spec: ViewSpec, rows: FileRows, *, declared: bool = True, title: str | None = None) -> Self:
        return cls(spec, rows.commonest_values(spec.item) if spec.item else {}, declared, title)

    @property
    def columns(self) -> list[str]:
        return self.spec.columns if self.spec else []

    @property
    def is_plain(self) -> bool:
        return not (self.spec or self.names)

    @property
    def is_grouped(self) -> bool:
        return bool(self.spec and self.spec.group_by)

    def units(self, rows: FileRows) -> Units:
        """With the columns that it reads. An item that comes from a column is an entry's."""
        takes_items = self.spec and self.spec.item
        return rows.entries_with(self.columns) if takes_items else rows.seen_through(self.columns)

    def includes(self, units: Units) -> Bools:
        """For each unit, whether it is in this view."""
        included = np.ones(len(units.rows), np.bool_)
        for name in self.spec.forming_columns if self.spec else ():
            included &= units.columns[name].filled
        for name, test in self.spec.tests.items() if self.spec else ():
            included &= test.passed_by(units.columns[name])
        return included

    def __str__(self) -> str:
        merges = self.names and not (self.title or (self.spec and self.spec.item))
        parts = [self.title or str(self.spec or ""), "similar names merged" if merges else ""]
        return ", ".join(filter(None, parts)) or "as mined"


def declared_views(
    specs: Sequence[ViewSpec],
    own: Sequence[View],
    catalogued: Mapping[str, Mapping[str, str]],
    labels: tuple[str, ...],
    rules: Iterable[SensitiveRule],
) -> list[View]:
    """The plain and the declared views. If an item has several spellings, each again with them merged.

    `own` are the views on the file's own columns. `catalogued` has what each item is in those columns of the
    product catalogue that a view names.
    """
    views = [View()]
    for spec in specs:
        if spec.item and spec.item in catalogued:
            rest = spec.model_copy(update={"item": None})
            views.append(View(rest if rest.columns else None, catalogued[spec.item], title=str(spec)))
        else:
            views.append(next(view for view in own if str(view.spec) == str(spec)))
    merged = first_spellings(labels)
    if any(item in merged for rule in rules for item in rule.items):
        views += [View(view.spec, merged) for view in views if not view.names]
    return views
