"""What a hider is given, and what it gives back."""

from dataclasses import dataclass, field
from functools import cached_property

from pydantic import JsonValue

from ruleveil._utils.arrays import Bools, Ints
from ruleveil.core.conditions import Target
from ruleveil.core.progress import Progress, silent
from ruleveil.core.thresholds import Thresholds
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.mining import Itemsets, frequent_itemsets
from ruleveil.views.projected import ProjectedView


@dataclass(frozen=True, kw_only=True, eq=False)
class Problem:
    """A hider must not change any of these arrays."""

    data: Transactions
    """May hold empty rows, which are never edited."""
    thresholds: Thresholds
    """The owner's thresholds, at which lost and ghost rules are counted."""
    targets: tuple[Target, ...]
    """In the spec's order. Some may be hidden already, and must stay so."""
    protected: Bools
    """By item id: never to be removed or added."""
    frozen: Bools
    """By row: released before, so never to be edited."""
    seed: int = 0
    views: tuple[ProjectedView, ...] = ()
    """Their targets must be hidden too. Given only to a hider that honours `views`."""
    max_edits: int | None = None
    max_removals: Ints | None = None
    """By item id: how many of its cells may go."""
    item_columns: Ints | None = None
    """In a `table`, the column of each item id. A row holds at most one item of a column."""
    whole_rows: bool = False
    """A removal will take its whole row along, since a blank cell would show the edit."""
    max_itemsets: int = 5_000_000
    mined: Itemsets | None = None
    """The frequent itemsets of `data`, if the caller has them."""
    progress: Progress = silent

    @cached_property
    def itemsets(self) -> Itemsets:
        """The frequent itemsets at the owner's thresholds. May raise `BudgetExceeded`."""
        return self.mine(self.thresholds.min_count(self.data.n)) if self.mined is None else self.mined

    def mine(self, min_count: int) -> Itemsets:
        return frequent_itemsets(self.data, min_count=min_count, max_itemsets=self.max_itemsets)


@dataclass(frozen=True)
class Outcome:
    """A hider that cannot hide everything returns its best attempt; the verifier passes judgement."""

    edits: Edits
    notes: tuple[str, ...] = ()
    """Sentences for the owner's report."""
    details: dict[str, JsonValue] = field(default_factory=dict)
    """The hider's own figures for the report, such as `optimal` and `bound`."""
