"""How a hider describes itself. The catalogue, option checks and the docs' table all come from this."""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any, Literal, Self

from ruleveil.core.model import Model

EditKind = Literal["move", "remove", "add", "drop", "blank", "replace", "unknown", "rebuild"]
INVENTING: frozenset[EditKind] = frozenset({"add", "replace", "rebuild"})
SHOWING: frozenset[EditKind] = frozenset({"unknown"})
"""The edits that a recipient can see, and undo."""
IN_CELLS: frozenset[EditKind] = frozenset({"blank", "replace"})
"""The edits that change one cell of a table, and leave the rest of its row."""

Feature = Literal["unlinked", "protect", "views", "based_on", "max_edits", "max_item_loss"]
"""The parts of a spec that a hider may be unable to honour."""


class Options(Model):
    """The base of a hider's parameters."""

    def chosen_edits(self) -> frozenset[EditKind] | None:
        """The edits that these options allow, for a hider that lets the user choose."""
        return None

    def completed(self, *, unlinks: bool) -> Self:
        """With the defaults that depend on the spec's secrecy filled in."""
        return self


@dataclass(frozen=True, kw_only=True)
class Hider:
    id: str
    summary: str
    origin: str
    """Authors and year."""
    function: str
    """`module:name` of a `(Problem, options) -> Outcome`. Named, so that listing hiders compiles nothing."""
    edits: frozenset[EditKind] = frozenset({"remove"})
    """The edits that it makes with default options."""
    can_fail: bool = False
    """Whether it may leave a rule visible with default options, even though nothing is protected."""
    honours: frozenset[Feature] = frozenset({"protect"})
    options: type[Options] = Options
    departures: str = ""
    """Where this reading departs from the publication, and how far it was checked against it."""
    same_as: str | None = None
    """The hider that this is another name for."""

    def edits_with(self, options: Options) -> frozenset[EditKind]:
        return options.chosen_edits() or self.edits

    def load(self) -> Callable[..., Any]:
        return resolve_name(self.function)


class HiderInfo(Model):
    """An entry of the catalogue."""

    id: str
    summary: str
    origin: str
    default: bool
    edits: list[EditKind]
    """The edits that it makes with default options."""
    can_fail: bool
    """Whether it may leave a rule visible. The job then fails and releases nothing."""
    invents_data: bool
    edits_show: bool
    """Whether a recipient can see which cells were edited."""
    honours: list[Feature]
    """The optional parts of a spec that it accepts."""
    options: dict[str, object]
    """The JSON Schema of its `options`."""
    departures: str
    """Where this reading departs from the publication, and how far it was checked against it."""
    same_as: str | None
    """The hider that this is another name for."""
