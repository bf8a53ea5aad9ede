"""What an analyst finds who asks what goes with a product, and what hiding that cost in sales."""

from collections.abc import Iterable
from typing import Literal

from ruleveil.core.conditions import LINK_BOUND
from ruleveil.core.model import Model
from ruleveil.core.names import enumerated
from ruleveil.core.sensitive_rule import SensitiveRule, spell

_LISTED_RULES = 100
Leak = Literal["linked", "shown_before", "predicted", "below_chance"]
Exact = Literal["all", "chosen", "none"]
Standing = Leak | Literal["rare_before", "too_few", "chance"]


class PartnerRank(Model):
    """One item in the answer to "what goes with this product", ranked by link from 1."""

    item: str
    link_before: float | None
    """Null in an audit, which has no original."""
    link_after: float
    rank_before: int | None
    rank_after: int


class StandIn(Model):
    """An item that is not secret, and whose own links still tell much of the secret.

    A rule's is linked to both its sides, and `stand_ins: "cut"` leaves none. To close the gap that a
    product's leaves, mark it as `products` too.
    """

    item: str
    stands_for: str
    """The secret's item that it takes the place of."""
    link: float
    """With the rule's other side. For a product, with the product's other partners."""


class LinkResult(Model):
    """A secret as an analyst sees it. A link is a z score: chance gives between -3 and 3."""

    kind: Literal["rule", "product"]
    antecedent: list[str]
    """Empty for a product or an itemset."""
    consequent: list[str]
    link_before: float | None
    """A rule's weakest link, or that of a product with its best partners together. Null in an audit."""
    link_after: float
    linked: bool
    """Whether an analyst can still tell the secret from chance, in the file or in a view that was checked."""
    linked_in: list[str]
    """The views in which that is so."""
    shown_before: bool = False
    """Whether rows that earlier releases sent are what gives it away. No later release can change those."""
    below_chance: bool
    """Whether the items now meet so seldom that this stands out, as thresholds can force them to."""
    partners_of: list[str]
    """The product whose partners are ranked: for a rule, one of its sides."""
    among: list[str]
    """For a longer rule, the ranking is among the transactions that hold these other items of it."""
    ranked: int
    """How many items were ranked. 0 for the secrets past the first 200, which get no ranking."""
    secret_partner: PartnerRank | None
    """For a rule, its own item in the ranking."""
    best_partners: list[PartnerRank]
    """The ten best in the original, or in an audited file."""
    partners_found: float | None
    """For a product, the share of its best partners that are still among its ten best."""
    stand_ins: list[StandIn]
    """The three strongest. A rule that has any can be found through them."""

    @property
    def subject(self) -> str:
        return self.consequent[0] if self.kind == "product" else spell(self.antecedent, self.consequent)

    @property
    def leaks(self) -> list[Leak]:
        """The ways in which a recipient can still find the secret, the worst first."""
        is_earlier = self.shown_before or (bool(self.linked_in) and not self.linked)
        found: dict[Leak, object] = {
            "linked": self.linked and not is_earlier,
            "shown_before": is_earlier,
            "predicted": self.kind == "rule" and self.stand_ins and not self.linked,
            "below_chance": self.below_chance and (self.link_before or 0) >= -LINK_BOUND,
        }
        return [leak for leak, applies in found.items() if applies]

    @property
    def standing(self) -> Standing:
        if self.leaks:
            return self.leaks[0]
        if self.below_chance:
            return "rare_before"
        return "too_few" if abs(self.link_after) > LINK_BOUND else "chance"


class Cut(Model):
    """An item whose lines are all dealt out, so that no stand-in points at a secret rule.

    A recipient can see that it has no partners, but not which they were.
    """

    item: str
    secret_rules: list[str]
    """Up to 100 of those that it is cut for."""
    lines: int
    """Its lines that were moved or removed. In a preview, the transactions that hold it."""
    rules_lost: int | None
    """Rules that hold it and no secret, and can no longer be mined. In a preview, all that are at risk.
    Null if the rules were too many to count."""

    @staticmethod
    def of(item: str, rules: Iterable[SensitiveRule], lines: int, rules_lost: int | None) -> "Cut":
        """`rules` are all the secret ones."""
        own = [str(rule) for rule in rules if item in rule.items]
        return Cut(item=item, secret_rules=own[:_LISTED_RULES], lines=lines, rules_lost=rules_lost)

    def costliest_first(self) -> tuple[int, int]:
        return -(self.rules_lost or 0), -self.lines


class Amounts(Model):
    total: float
    """In the original."""
    moved: float
    """Now on another transaction. Totals by product do not change."""
    removed: float
    """What the products that fall short of the original lack."""
    added: float = 0
    """What the other products have beyond the original, as when a window holds lines from outside it."""
    left_out: float = 0
    """In the orders that are not sent. The release has total - removed + added - left_out."""


class SalesChange(Model):
    lines: Amounts
    units: Amounts | None
    """Null unless the release holds the quantity."""
    money: Amounts | None
    """Null unless the release holds each line's amount or, if the file has none, its price and quantity."""


class ProductChange(SalesChange):
    item: str


class SalesCost(SalesChange):
    """For the whole file."""

    totals_by: list[str]
    """The columns within whose values a recount of the release found that moves changed no item's totals."""
    recounted: list[str] = []
    """The numeric columns of the lines that the release holds. They were recounted with the lines."""
    exact: Exact | None = None
    """The products whose totals in this file are those of the original: `all`, the `chosen` ones that
    `orders_with` selects, or `none` that can be promised. Null in older reports."""
    transactions_left_out: int = 0
    """Those that `orders_with` did not choose, and those that came again with no change to be seen."""
    from_outside: int = 0
    """The moved lines that are as an earlier release sent them, and that this file's original lacks."""
    held_back: int = 0
    """The moved lines whose corrections wait until enough like orders have changed to hide them."""
    products: list[ProductChange]
    """The 200 items that changed most: those with lines removed first."""

    @property
    def held(self) -> str:
        """The totals that the release holds, such as "lines, Quantity and Price"."""
        return enumerated(["lines", *self.recounted])

    @property
    def caveats(self) -> list[str]:
        """In sentences, what keeps the totals from being exact, besides lines that were removed."""
        sentences = []
        if self.exact == "chosen":
            sentences.append(f"Only the chosen products' totals are exact: their {self.held} were recounted.")
        if self.transactions_left_out:
            sentences.append(f"Transactions that are not sent: {self.transactions_left_out:,}.")
        if self.lines.added:
            sentences.append(f"Lines beyond their products' totals in the original: {self.lines.added:,.0f}.")
        if self.held_back:
            sentences.append(f"Moved lines whose corrections are held back: {self.held_back:,}.")
        return sentences
