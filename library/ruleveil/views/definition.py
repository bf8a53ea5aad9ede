"""A view is one way for a recipient to form transactions from a file. These are the views that must hold."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

from ruleveil.core.file_rows import FileRows
from ruleveil.core.names import spellings
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.schemas.spec import ViewSpec


@dataclass(frozen=True, eq=False)
class View:
    """With no spec and no names it is the plain view: the file as the owner mined it."""

    spec: ViewSpec | None = None
    names: Mapping[str, str] = field(default_factory=dict)
    """What the recipient calls each item, where that differs."""

    @classmethod
    def of(cls, spec: ViewSpec, rows: FileRows) -> Self:
        return cls(spec, rows.commonest_values(spec.item) if spec.item else {})

    @property
    def columns(self) -> list[str]:
        return self.spec.columns if self.spec else []

    def __str__(self) -> str:
        merges = self.names and not (self.spec and self.spec.item)
        parts = [str(self.spec or ""), "similar names merged" if merges else ""]
        return ", ".join(filter(None, parts)) or "as mined"


def required_views(
    rows: FileRows, declared: Sequence[ViewSpec], rules: Iterable[SensitiveRule]
) -> tuple[View, ...]:
    """The plain and the declared views. If an item has several spellings, each again with them merged."""
    views = [View(), *(View.of(spec, rows) for spec in declared)]
    twins = spellings(rows.transactions.labels)
    if any(item in twins for rule in rules for item in rule.items):
        merged = {label: group[0] for label, group in twins.items()}
        views += [View(view.spec, merged) for view in views if not view.names]
    return tuple(views)
