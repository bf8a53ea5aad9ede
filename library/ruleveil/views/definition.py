"""The ways in which a recipient may look at a file."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from ruleveil.core.file_rows import FileRows
from ruleveil.core.names import spellings
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.schemas.spec import ViewSpec


@dataclass(frozen=True, eq=False)
class View:
    """With no view and no names, the file as the owner mined it."""

    view: ViewSpec | None = None
    names: Mapping[str, str] = field(default_factory=dict)
    """What the recipient calls each item, where that differs."""

    @classmethod
    def of(cls, view: ViewSpec, frame: FileRows) -> "View":
        return cls(view, frame.commonest_values(view.item) if view.item else {})

    @property
    def columns(self) -> list[str]:
        return self.view.columns if self.view else []

    def __str__(self) -> str:
        merges = self.names and not (self.view and self.view.item)
        parts = [str(self.view or ""), "similar names merged" if merges else ""]
        return ", ".join(filter(None, parts)) or "as mined"


def required_lenses(
    frame: FileRows, views: Sequence[ViewSpec], secrets: Iterable[SensitiveRule]
) -> list[View]:
    """Every way of looking in which the secrets must be hidden, the plain one first."""
    lenses = [View(), *(View.of(view, frame) for view in views)]
    twins = spellings(frame.transactions.labels)
    if any(item in twins for secret in secrets for item in secret.items):
        merged = {label: group[0] for label, group in twins.items()}
        lenses += [View(lens.view, merged) for lens in lenses if not lens.names]
    return lenses
