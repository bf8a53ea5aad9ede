"""Requests. The body of a job, a `--spec` file and the library's keywords are the same model."""

from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, Field, model_validator

from ruleveil.catalogue import DEFAULT_HIDER, check_hider, hiders
from ruleveil.catalogue.hider import INVENTING, EditKind, Feature
from ruleveil.core.model import Model
from ruleveil.core.thresholds import Thresholds, exact
from ruleveil.schemas.columns import ColumnSpec
from ruleveil.schemas.marks import ByColumn, Cohesion, Item, Items, Products, RuleById, Sensitive, StandIns
from ruleveil.schemas.rule import Measure
from ruleveil.schemas.views import Conditions, ViewSpec

Miner = Literal["matrix-apriori", "apriori", "fp-growth"]

Secrecy = Literal["unlinked", "thresholds"]

_MAX_GLOBS = 1000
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


class ItemsetRequest(ItemsetSpec):
    """Which frequent itemsets to list."""

    max_length: int | None = Field(None, ge=1, lt=2**31)
    """The most items in an itemset."""
    items: list[Item] = Field([], max_length=_MAX_GLOBS)
    """Only these items, each an exact name or a glob. By default, all."""


class RuleLimits(Model):
    """Which rules to look for. No spec for hiding has these: a pattern's other rules would stay visible."""

    max_length: int | None = Field(None, ge=2, lt=2**31, examples=[3])
    """The most items in a rule, on both sides together."""
    max_antecedent: int | None = Field(None, ge=1, lt=2**31)
    """The most items on the left."""
    max_consequent: int | None = Field(None, ge=1, lt=2**31)
    """The most items on the right."""
    antecedent_items: list[Item] = Field([], max_length=_MAX_GLOBS)
    """Only these items may stand on the left, each an exact name or a glob. By default, all may."""
    consequent_items: list[Item] = Field([], max_length=_MAX_GLOBS)
    """Only these items may stand on the right, each an exact name or a glob. By default, all may."""


class MineRequest(RuleLimits, MineSpec):
    """Which rules to list, and in what order."""

    min_link: float | None = Field(None, examples=[3])
    """The least link. 3 leaves out the rules that say no more than a simpler one, or than chance."""
    sort: Measure = "confidence"
    """The measure whose highest values come first."""
    links: bool | None = None
    """Whether to measure links. By default they are, unless that would take much longer than saving the
    rules and neither `min_link` nor `sort` needs them."""

    @model_validator(mode="after")
    def _has_links_if_needed(self) -> Self:
        if self.links is False and self.needs_links:
            raise ValueError("min_link and sorting by link need links, so leave out `links: false`")
        return self

    @property
    def needs_links(self) -> bool:
        return bool(self.links) or self.min_link is not None or self.sort == "link"


class HidingSpec(MineSpec):
    """What to hide, whichever hider does it."""

    sensitive: list[Sensitive] = Field(min_length=1)
    """The rules and products to keep secret."""
    secrecy: Secrecy | None = None
    """`unlinked` hides from an analyst, by making the secrets' items meet only by chance. `thresholds` only
    takes the rules below the thresholds. The default is `unlinked`, unless `margin` is 0 or the hider
    cannot unlink."""
    stand_ins: StandIns = "cut"
    """A stand-in is an item that is linked to both sides of a rule, and so points at the hidden rule. Under
    `unlinked`, `cut` deals out all the lines of one of the rule's items. `keep` moves far fewer lines, but a
    recipient can then find the rule."""
    min_confidence: float | None = Field(None, ge=0, le=1, examples=[0.2])  # type: ignore[assignment]
    """The least confidence, from 0 to 1. Under `unlinked`, you may leave out both this and the support."""
    margin: float = Field(0.1, ge=0, le=0.5)
    """Each rule is hidden at thresholds lowered by its own share, between this and 1.5 times this."""
    protect: list[Item | ByColumn] = []
    """Items never to edit: each an exact name, or globs by column."""
    totals_by: list[str] | None = Field(None, max_length=20, examples=[["Store", "Date:week"]])
    """Columns within whose values every item's totals stay exact. By default the finest of store and day,
    store and week, week, and month that has about 100 orders in a group and gives no secret away. An empty
    list asks only for the whole file's totals."""
    rows: Conditions = Field({}, examples=[{"Country": "France", "Date": {"since": "2025-01-01"}}])
    """Send only the rows that pass a test in each of these columns, of the file or the product catalogue.
    They are chosen before hiding."""
    orders_with: Item | Items | ByColumn | None = Field(None, examples=[{"product_category": "COFFEE"}])
    """Send only the whole orders that hold one of these products, given as in a `products` mark. They are
    chosen after hiding, so the file must have all the orders."""
    keep_columns: list[str] | Literal["all"] = []
    """Columns to release besides the transaction key and the items. `all` leaves out those that could show
    the edits, and those that look like people's names or addresses."""
    columns: dict[str, ColumnSpec] = Field({}, examples=[{"Sold on": {"role": "date", "send": "day"}}])
    """By name, corrections to what `inspect` says of a column, and how the column is sent."""
    views: list[ViewSpec] = Field([], max_length=20)
    """Ways to mine the output in which to hide, besides those that single released columns allow."""
    accept_exposure: list[str] = []
    """Kept columns to release as they are, even if a secret or an edit shows through them."""
    disclose_secrets: bool = False
    """Whether the recipient's data note names the products whose lines were moved."""
    max_edits: int | None = Field(None, ge=0, lt=2**53)
    """The job fails rather than edit more items than this. A move counts twice: it removes and adds."""
    max_item_loss: float | None = Field(None, ge=0, le=1)
    """The job fails rather than remove more than this share of any one item."""
    seed: int | None = Field(None, ge=0, lt=2**53)
    """Fixes every random choice: under `unlinked`, together with the owner's secret key and the input. By
    default it derives from the input's digest."""

    @model_validator(mode="after")
    def _one_support(self) -> Self:
        if self.min_support is not None and self.min_count is not None:
            raise ValueError(_ONE_SUPPORT)
        if self.sensitive and self.has_thresholds != self._gives_confidence:
            raise ValueError("min_confidence is needed too" if self.has_thresholds else _ONE_SUPPORT)
        if not self.has_thresholds and any(isinstance(mark, RuleById | Cohesion) for mark in self.sensitive):
            raise ValueError(
                "a rule id or a cohesion mark needs min_support and min_confidence to select rules"
            )
        return self

    @model_validator(mode="after")
    def _secrecy_fits(self) -> Self:
        if not self.unlinks and (reason := self._reason_to_unlink):
            cause = (
                "this spec asks for" if self.secrecy else "`margin: 0`, or a hider that cannot unlink, means"
            )
            raise ValueError(f"{reason} needs secrecy `unlinked`, and {cause} `thresholds`")
        return self

    @model_validator(mode="after")
    def _choice_fits(self) -> Self:
        if self.orders_with and self.has_thresholds:
            raise ValueError(
                "orders_with chooses orders after hiding, so no thresholds can be promised in them: "
                "leave out min_support, min_count and min_confidence"
            )
        return self

    @property
    def has_thresholds(self) -> bool:
        return self.min_support is not None or self.min_count is not None

    @property
    def _gives_confidence(self) -> bool:
        return self.min_confidence is not None

    @property
    def unlinks(self) -> bool:
        """Whether the secrecy is `unlinked`, by choice or by default."""
        return self.secrecy == "unlinked" if self.secrecy else self.margin > 0

    @property
    def cuts_stand_ins(self) -> bool:
        """Hiding under `thresholds` cuts nothing, whatever `stand_ins` says."""
        return self.unlinks and self.stand_ins == "cut"

    @property
    def _reason_to_unlink(self) -> str | None:
        reasons = {
            "a `products` mark": any(isinstance(mark, Products) for mark in self.sensitive),
            "leaving out min_support and min_confidence": self.sensitive and not self.has_thresholds,
            "totals_by": self.totals_by,
            "orders_with": self.orders_with,
        }
        return next((reason for reason, applies in reasons.items() if applies), None)

    @property
    def edit_kinds(self) -> frozenset[EditKind]:
        """Those of the default hider."""
        return frozenset({"move", "remove"} if self.unlinks else {"remove"})

    @property
    def needs(self) -> set[Feature]:
        """What a hider must honour to run this spec."""
        given = {feature: getattr(self, feature, None) for feature in get_args(Feature)}
        given["unlinked"] = self.secrecy == "unlinked" or self._reason_to_unlink
        return {name for name, value in given.items() if value is not False and value not in (None, [], "")}


class SanitizeSpec(HidingSpec):
    """What to hide, and how."""

    hider: str = DEFAULT_HIDER
    """An id from the catalogue of hiders."""
    options: dict[str, Any] = {}
    """The hider's own parameters."""
    based_on: str | Literal[False] | None = None
    """An earlier release of the same data, whose rows are sent the same again: a job's id or, without
    the service, the path of its report. The service needs none: it builds on all that the recipient has."""

    @model_validator(mode="after")
    def _hider_can_do_it(self) -> Self:
        check_hider(self.hider, self.options, self.needs)
        edits = self.edit_kinds
        if (self.views or self.based_on) and edits & INVENTING:
            raise ValueError("views and based_on cannot be combined with edits that add items")
        if self.totals_by and "move" not in edits:
            raise ValueError("only moves can keep the totals of totals_by; add `move` to options.edits")
        return self

    @property
    def edit_kinds(self) -> frozenset[EditKind]:
        hider = hiders()[self.hider]
        return hider.edits_with(hider.options.checked(self.options).completed(unlinks=self.unlinks))

    def as_release(self) -> "SanitizeSpec":
        """The release that a job with this spec makes, or foresees."""
        return self

    @property
    def can_build_on_a_release(self) -> bool:
        return "based_on" in hiders()[self.hider].honours and not self.edit_kinds & INVENTING

    @property
    def unlinks(self) -> bool:
        hider = hiders().get(self.hider)
        return super().unlinks and bool(self.secrecy or not hider or "unlinked" in hider.honours)


class PreviewSpec(RuleLimits, SanitizeSpec):
    """A sanitize spec that may be unfinished. With no thresholds at all, it asks only for rule counts.

    `max_length` and the limits on the sides apply only to the grid.
    """

    sensitive: list[Sensitive] = []
    """The rules and products to keep secret."""
    min_confidence: float = Field(0.5, ge=0, le=1, examples=[0.2])
    """The least confidence, from 0 to 1."""
    grid: bool | None = None
    """Whether to count the rules at several thresholds. By default, only if nothing is marked."""

    @property
    def _gives_confidence(self) -> bool:
        return "min_confidence" in self.model_fields_set
