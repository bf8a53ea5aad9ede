"""Requests. The body of a job, a `--spec` file and the library's keywords are the same model."""

from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, Field, model_validator

from ruleveil.catalogue import DEFAULT_HIDER, check_hider, hiders
from ruleveil.catalogue.hider import INVENTING, Feature
from ruleveil.core.model import Model
from ruleveil.core.thresholds import Thresholds, exact
from ruleveil.schemas.marks import Item, Sensitive

MIN_SLICE = 100
"""In fewer transactions, a couple of coincidences reach any usual support threshold."""

Miner = Literal["matrix-apriori", "apriori", "fp-growth"]

_ONE_SUPPORT = "give exactly one of min_support (a share) and min_count (a number)"


def _a_share(value: float) -> float:
    if not 0 < value <= 1:
        raise ValueError(
            f"must be a share above 0 and at most 1, not {value:g} "
            "(5% is 0.05; for a number of transactions use min_count)"
        )
    return value


class ItemsetSpec(Model):
    """Which itemsets are frequent."""

    min_support: Annotated[float, AfterValidator(_a_share)] | None = Field(None, examples=[0.005])
    """The least share of transactions, above 0 and at most 1. Give this or `min_count`."""
    min_count: int | None = Field(None, ge=1, lt=2**31)
    """The least number of transactions."""
    miner: Miner = "matrix-apriori"
    """All miners give the same result; the default is the fastest."""
    max_itemsets: int = Field(5_000_000, ge=1, le=100_000_000)
    """Mining is refused, never cut short, if more itemsets are frequent."""

    @model_validator(mode="after")
    def _one_support(self) -> Self:
        if (self.min_support is None) == (self.min_count is None):
            raise ValueError(_ONE_SUPPORT)
        return self

    @property
    def thresholds(self) -> Thresholds:
        return Thresholds(exact(self.min_support or self.min_count or 0), absolute=self.min_support is None)


class MineSpec(ItemsetSpec):
    """Which rules are visible."""

    min_confidence: float = Field(ge=0, le=1, examples=[0.2])
    """The least confidence, from 0 to 1."""
    max_rules: int = Field(5_000_000, ge=1, le=100_000_000)
    """Mining is refused, never cut short, if there are more rules."""

    @property
    def thresholds(self) -> Thresholds:
        support = super().thresholds
        return Thresholds(support.support, exact(self.min_confidence), support.absolute)


class ViewSpec(Model):
    """Another way to form transactions from the released rows. The three ways may be combined."""

    group_by: list[str] = []
    """Columns whose values form the transactions. Rows that leave one blank are in none."""
    slice_by: str | None = None
    """A column each of whose values is mined alone."""
    min_transactions: int = Field(MIN_SLICE, ge=1)
    """Slices with fewer transactions are not checked."""
    item: str | None = None
    """A column whose values stand in for the items."""

    @model_validator(mode="after")
    def _names_a_column(self) -> Self:
        if not self.columns:
            raise ValueError("a view needs group_by, slice_by or item")
        return self

    @property
    def columns(self) -> list[str]:
        return [*self.group_by, *(column for column in (self.slice_by, self.item) if column)]

    def __str__(self) -> str:
        ways = {
            "grouped by": " and ".join(self.group_by),
            "sliced by": self.slice_by,
            "items from": self.item,
        }
        return ", ".join(f"{way} {column}" for way, column in ways.items() if column)


class HidingSpec(MineSpec):
    """What to hide, whichever hider does it."""

    sensitive: list[Sensitive] = Field(min_length=1)
    """The rules that must not be minable from the output."""
    margin: float = Field(0.1, ge=0, le=0.5)
    """Each rule is hidden at thresholds lowered by its own share, between this and 1.5 times this."""
    protect: list[Item] = []
    """Items never to edit."""
    keep_columns: list[str] | Literal["all"] = []
    """Columns to release besides the transaction key and the items."""
    views: list[ViewSpec] = Field([], max_length=20)
    """Other ways to mine the output, in each of which the rules must be hidden too."""
    accept_exposure: list[str] = []
    """Kept columns to release even if a sensitive rule can be mined through them."""
    max_edits: int | None = Field(None, ge=0, lt=2**53)
    """The job fails rather than edit more items than this."""
    max_item_loss: float | None = Field(None, ge=0, le=1)
    """The job fails rather than remove more than this share of any one item."""
    seed: int | None = Field(None, ge=0, lt=2**53)
    """Fixes every random choice. By default it derives from the input's digest."""

    @property
    def view_columns(self) -> list[str]:
        return [column for view in self.views for column in view.columns]

    @property
    def needs(self) -> set[Feature]:
        """What a hider must honour to run this spec."""
        given = {feature: getattr(self, feature, None) for feature in get_args(Feature)}
        return {name for name, value in given.items() if value is not False and value not in (None, [], "")}


class SanitizeSpec(HidingSpec):
    """What to hide, and how."""

    hider: str = DEFAULT_HIDER
    """An id from the catalogue of hiders."""
    options: dict[str, Any] = {}
    """The hider's own parameters."""
    based_on: str | Literal[False] | None = None
    """An earlier release of the same data, whose rows are sent the same again: a job's id or, without
    the service, the path of its report. `false` stops the service from choosing one."""

    @model_validator(mode="after")
    def _hider_can_do_it(self) -> Self:
        check_hider(self.hider, self.options, self.needs)
        hider = hiders()[self.hider]
        if (self.views or self.based_on) and hider.edits_with(
            hider.options.checked(self.options)
        ) & INVENTING:
            raise ValueError("views and based_on cannot be combined with edits that add items")
        return self


class PreviewSpec(SanitizeSpec):
    """A sanitize spec that may be unfinished. With no thresholds at all, it asks only for rule counts."""

    sensitive: list[Sensitive] = []
    """The rules that must not be minable from the output."""
    min_confidence: float = Field(0.5, ge=0, le=1, examples=[0.2])
    """The least confidence, from 0 to 1."""
    grid: bool | None = None
    """Whether to count the rules at several thresholds. By default, only if nothing is marked."""

    @model_validator(mode="after")
    def _one_support(self) -> Self:
        given = (self.min_support is not None) + (self.min_count is not None)
        if given > 1 or (self.sensitive and not given):
            raise ValueError(_ONE_SUPPORT)
        if self.sensitive and "min_confidence" not in self.model_fields_set:
            raise ValueError("min_confidence is needed to select sensitive rules")
        return self
