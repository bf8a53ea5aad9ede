"""What the other ways to share tell the owner. A report never travels with the output."""

from ruleveil.core.model import Model
from ruleveil.schemas.report import Sides
from ruleveil.schemas.sharing_specs import Estimator

MEDIA_TYPE, EXTENSION = "text/csv", ".csv"
"""Of every output."""


class ShareRulesReport(Model):
    output_sha256: str
    rules: int
    """Rules in the data."""
    released: int
    sensitive: list[Sides]
    withheld: list[list[str]]
    """No released rule holds all the items of any of these."""
    side_effect_factor: float
    """The share of the other rules that were withheld too."""
    recovery_factor: float
    """The share of the sensitive itemsets that forward or backward inference finds in the written file."""


class AnonymizeReport(Model):
    output_sha256: str
    k: int
    m: int
    smallest_count: int
    """Of all sets of at most `m` items in the written file, the count of the rarest."""
    transactions_before: int
    transactions_after: int
    items_before: int
    items_after: int
    generalised: dict[str, str]
    """The category that stands for each of these items."""
    suppressed: list[str]
    share_generalised: float
    """Of all occurrences of items."""
    share_suppressed: float


class Accuracy(Model):
    """What one estimator makes of the written file, against the true frequent itemsets."""

    estimator: Estimator
    found: int
    missed: int
    spurious: int
    support_error: float
    """The mean relative error in the supports of the itemsets that were rightly found."""


class RandomizeReport(Model):
    output_sha256: str
    p: float
    transactions: int
    items: int
    odds_per_cell: float
    """The factor by which one cell changes the odds that a transaction holds the item: p / (1 - p)."""
    true_share: float
    """The share of the 1s in the output that are true."""
    frequent_itemsets: int
    """In the original."""
    accuracy: list[Accuracy]


class ItemsetCounts(Model):
    counts: list[int]
    """In the order asked."""
