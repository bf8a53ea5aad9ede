"""The request to find the links that a recipient would learn, and its answer."""

from typing import Literal, Self

from pydantic import Field, model_validator

from ruleveil.core.model import Model
from ruleveil.schemas.marks import ByColumn, Item, Items, Products, Sensitive
from ruleveil.schemas.spec import SanitizeSpec

Hidden = Literal["yes", "partly", "no"]


class DiscoverSpec(SanitizeSpec):
    """Whose links to rank. The other fields are those of a sanitize spec, which may be unfinished."""

    products: Item | Items | ByColumn | None = Field(None, examples=[{"supplier": "Tolliver"}])
    """The recipient's products, given as in a `products` mark. By default those of `protect`, or else those
    of `orders_with`. With none of the three, the links of the whole file are ranked."""
    levels: list[str] | None = Field(None, max_length=20, examples=[["brand", "category"]])
    """Columns of the catalogue or the file by which to group products. By default, all that group them,
    and each view's `item`. Single products are always looked at."""
    top: int = Field(20, ge=1, le=200)
    """The most findings to give."""
    sensitive: list[Sensitive] = []
    """The marks so far. Each finding says whether they hide it."""
    based_on: str | Literal[False] | None = None
    """It has no effect: the links are those of one file alone."""

    @model_validator(mode="after")
    def _has_whole_thresholds(self) -> Self:
        if self.has_thresholds and self.min_confidence is None:
            raise ValueError("`discover` needs no thresholds: leave out the support, or add min_confidence")
        return self


class LinkSide(Model):
    """One product, or several that count as one."""

    level: str | None
    """The column in which its products share `value`. Null for a single product, and for all of the
    recipient's."""
    value: str | None
    """That value, or a single product's code. Null for all of the recipient's products."""
    name: str
    """What to call it in front of people. A partner that is only a part of its group is `other VALUE`."""
    products: int
    """How many products it has that were sold. A partner never has the recipient's, or a protected one."""
    example: str | None
    """For a group, the name of its product that is in most of the shared baskets."""
    baskets: int
    """The transactions that hold any of its products. Marking it moves their lines."""
    revenue: float | None
    """The money on its lines in the shared baskets, less returns. Null without prices in one currency."""


class GroupLink(Model):
    """Two sides that are bought together more often than chance has it."""

    subject: LinkSide
    """Products of the recipient. If none were given, the side that sells more."""
    partner: LinkSide
    """What goes with them."""
    baskets: int
    """The shared baskets: the transactions that hold both sides."""
    expected: float
    """How many of them chance gives, among transactions of like size."""
    lift: float
    """As for a mined rule. Unlike `expected` and `link`, it makes no allowance for large baskets."""
    link: float
    """How far `baskets` is above `expected`, as a z score: chance gives between -3 and 3."""
    revenue: float | None
    """That of both sides together. The baskets' other lines do not count."""
    hidden: Hidden | None
    """Whether the spec's marks unlink all, some or none of the pairs of products that meet here. Null if it
    has no marks."""
    mark: Products
    """An entry for `sensitive`. It hides all that goes with the partner."""


class Finding(GroupLink):
    within: str | None
    """The brand or the narrow group that holds both sides, if there is one. Among the links of a whole
    file, such findings come last."""
    related: list[GroupLink]
    """Up to five weaker links that have the same partner, or say the same in wider or narrower terms."""


class Discovery(Model):
    """What a recipient would learn from the file as it is. It names the secrets, so keep it to yourself."""

    findings: list[Finding]
    """The strongest first. The order is by likelihood ratio, so that a few baskets do not come first for
    their high link."""
    products: int | None
    """How many of the recipient's products were sold. Null if none were given."""
    products_from: Literal["products", "protect", "orders_with"] | None
    """The field that gave them."""
    levels: list[str]
    """The columns by which products were grouped."""
    tests: int
    """The pairs of sides that were tested. A finding stands out from chance even among so many."""
    untested: int
    """Slow sellers that were left out as subjects, to save time. They still count as partners, and within
    their groups."""
