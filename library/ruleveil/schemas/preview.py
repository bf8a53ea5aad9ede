"""The result of a preview."""

from ruleveil.core.model import Model
from ruleveil.schemas.report import Measures, Sides


class GridCell(Model):
    min_support: float
    min_count: int
    min_confidence: float
    rules: int | None
    """Null past a million rules or itemsets, or if they would be slow to mine."""


class Selected(Sides):
    measures: Measures
    visible: bool
    """At the spec's own thresholds."""
    least_edits: int
    """The fewest items whose removal hides this rule alone, margin included."""


class Preview(Model):
    grid: list[GridCell]
    """Rule counts by falling support, then rising confidence, at supports that have rules. Empty unless the
    spec asks for them."""
    rules: int | None = None
    """At the spec's thresholds. Null if it has none, or if there are too many to mine."""
    selected: list[Selected] = []
    products: list[str] = []
    """Under `unlinked`, the items whose partners will be hidden."""
    descriptions: dict[str, str] = {}
    """If a pattern matches a label column, its text for the items of the selected rules."""
    least_edits: int = 0
    """A lower bound on the items to move or remove for the thresholds. Unlinking and views may need more."""
    unavoidable: int | None = None
    """Other rules that imply a selected one or, under `unlinked`, that hold a secret."""
    unavoidable_rules: list[Sides] = []
    """The 100 most confident of them."""
