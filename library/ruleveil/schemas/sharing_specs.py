"""The requests of the other ways to share."""

from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Literal

from pydantic import Field, field_validator

from ruleveil.core.model import Model
from ruleveil.schemas.marks import Item, Items, Sensitive
from ruleveil.schemas.spec import ItemsetSpec, MineSpec

Estimator = Literal["unbiased", "em"]
KeepProbability = Annotated[float, Field(gt=0.5, lt=1)]

MAX_COUNTED = 20_000


class ShareRulesSpec(MineSpec):
    """Which rules to release in place of the data."""

    sensitive: list[Sensitive] = Field(min_length=1)
    """The rules that must be neither released nor implied by those that are."""
    margin: float = Field(0.1, ge=0, le=0.5)
    """Patterns match, and deductions are judged, at thresholds lowered by this share."""
    measures: bool = False
    """Release each rule's count, confidence, lift and so on, from which withheld counts can be estimated."""


class AnonymizeSpec(Model):
    """Every set of at most `m` items is to occur in no transaction, or in at least `k`."""

    k: int = Field(5, ge=2, lt=2**31)
    """The least number of transactions among which each one hides."""
    m: int = Field(2, ge=1, le=5)
    """How many of a transaction's items the recipient may know."""
    taxonomy: dict[Item, Item] = {}
    """The parent of each item and category. An item with no parent can only be suppressed."""

    @field_validator("taxonomy")
    @classmethod
    def _is_a_forest(cls, parents: dict[str, str]) -> dict[str, str]:
        try:
            TopologicalSorter({child: [parent] for child, parent in parents.items()}).prepare()
        except CycleError as error:
            raise ValueError(f"{error.args[1][0]!r} is its own ancestor") from None
        return parents


class RandomizeSpec(ItemsetSpec):
    """How much noise to add, and the support at which to measure its effect. There is no seed."""

    p: KeepProbability = 0.9
    """The chance that a cell is kept rather than flipped. Nearer 0.5 is more private and less useful."""


class MineRandomizedSpec(MineSpec):
    """Which rules to estimate from a randomized file."""

    estimator: Estimator = "unbiased"
    """`unbiased` inverts the noise directly; `em` finds the likeliest true counts."""


class CountSpec(Model):
    """Itemsets to count. An item that the dataset lacks occurs nowhere."""

    itemsets: list[Items] = Field(min_length=1, max_length=MAX_COUNTED)
