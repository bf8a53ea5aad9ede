"""Hiders that search for the edits that do least damage."""

from typing import Literal, Self

from pydantic import Field, model_validator

from ruleveil.catalogue.hider import EditKind, Feature, Hider, Options

Effort = Literal["fast", "normal", "thorough"]


class BalancedOptions(Options):
    effort: Effort = "normal"
    """How long to search. It is counted in steps, so the result does not depend on the machine."""
    edits: list[Literal["move", "remove", "add", "blank", "replace"]] | None = Field(None, min_length=1)
    """By default `move` and `remove` under `unlinked`, and `remove` under `thresholds`. `move` takes a line
    to another transaction, and leaves `remove` for where no move will do. `add` invents items to repair
    rules. In a table `remove` drops rows, unless `blank` lets it empty single cells, and `replace` changes
    a value to another of its column."""

    @model_validator(mode="after")
    def _can_hide(self) -> Self:
        if self.edits and set(self.edits) == {"add"}:
            raise ValueError('adding alone cannot hide every rule; give edits as ["remove", "add"]')
        return self

    def chosen_edits(self) -> frozenset[EditKind]:
        return frozenset(self.edits or ["remove"])

    def completed(self, *, unlinks: bool) -> Self:
        return self.model_copy(
            update={"edits": self.edits or (["move", "remove"] if unlinks else ["remove"])}
        )


class ExactOptions(Options):
    effort: Effort = "normal"
    """How many branch-and-bound nodes to allow: 20, 2,000 or 200,000."""


_ALL_LIMITS: frozenset[Feature] = frozenset({"protect", "views", "based_on", "max_edits", "max_item_loss"})

HIDERS: tuple[Hider, ...] = (
    Hider(
        id="balanced",
        summary="Searches for the edits that lose and invent the fewest rules, then for the fewest edits.",
        origin="ruleveil",
        function="ruleveil.hiding.unlinking.unlink:hide",
        edits=frozenset({"move", "remove"}),
        honours=_ALL_LIMITS | {"unlinked"},
        options=BalancedOptions,
    ),
    Hider(
        id="exact",
        summary="For small files: the least possible damage by integer programming, or a bound on it.",
        origin="ruleveil",
        function="ruleveil.hiding.search.exact:hide",
        honours=_ALL_LIMITS,
        options=ExactOptions,
    ),
)
