"""The result of a preview."""

from ruleveil.core.model import Model
from ruleveil.schemas.columns import ReleasedColumn
from ruleveil.schemas.links import Cut
from ruleveil.schemas.report import CostThresholds, Measures, Sides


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
    """The fewest items whose removal hides this rule alone, margin included, once earlier edits are made."""


class Partner(Model):
    item: str
    link: float
    """A z score: chance gives between -3 and 3."""


class BestPartners(Model):
    """What an analyst gets from the original, who asks what goes with a product."""

    item: str
    partners: list[Partner]
    """Up to ten whose link is beyond chance, the strongest first."""


class ExpectedCost(Model):
    """An estimate of what unlinking will cost. The job's report counts it."""

    lines: int
    lines_to_move: int
    """All the lines of the secret and the cut products, and one for each time that the items of any other
    secret rule meet beyond chance. Some will stay by chance, and other lines may move to make room."""
    rules: int | None
    """In the original, at `thresholds`. Null if there are too many to mine."""
    rules_to_go: int | None
    """Those that are not selected, but hold a secret or a cut item."""
    thresholds: CostThresholds


class Preview(Model):
    grid: list[GridCell]
    """Rule counts by falling support, then rising confidence, at supports that have rules. Empty unless the
    spec asks for them."""
    rules: int | None = None
    """At the spec's thresholds. Null if it has none, or if there are too many to mine."""
    selected: list[Selected] = []
    unlinked_rules: list[Sides] = []
    """Under `unlinked`, the secret rules as the report counts them. A rule and its reverse are one, and a
    pattern gives its pairs of items or its `products`."""
    products: list[str] = []
    """Under `unlinked`, the items whose partners will be hidden."""
    uncatalogued: list[str] = []
    """Items that are treated as secret only because the product catalogue lacks them."""
    cuts: list[Cut] = []
    """The items that will be cut. A job cuts more if it finds stand-ins in a view, such as by customer."""
    expected_cost: ExpectedCost | None = None
    """Null under `thresholds`, where `least_edits` and `unavoidable` tell the cost."""
    protected_secrets: list[str] = []
    """Protected items that are secret products, or make up a whole secret rule. Hiding then has to edit
    other items, if it can succeed at all."""
    partners: list[BestPartners] = []
    """For the 50 commonest of the secret products, and then of the selected rules' items."""
    unmatched: list[str] = []
    """What a policy marks or protects, and neither the file, the catalogue nor an earlier release has."""
    descriptions: dict[str, str] = {}
    """Names for the items listed here, from the catalogue or a column of the file."""
    columns: list[ReleasedColumn] = []
    """Each column's role, and whether it will go out. A job leaves out more if the copy shows its edits."""
    chosen_orders: int | None = None
    """About how many transactions `orders_with` will send. Hiding changes which hold a secret product."""
    sent_before: int = 0
    """Transactions that an earlier release holds too."""
    repeated_edits: int = 0
    """The items that are moved or removed in those again."""
    least_edits: int = 0
    """A lower bound on the items to move or remove: `repeated_edits`, and those that the thresholds need.
    Unlinking and views may need more."""
    unavoidable: int | None = None
    """Other rules that imply a selected one or, under `unlinked`, that hold a secret."""
    unavoidable_rules: list[Sides] = []
    """The 100 most confident of them."""
    next_step: str | None = None
    """If nothing is marked, how to find out what to mark."""
