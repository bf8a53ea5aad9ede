"""The entries of a spec's `sensitive` list: the ways to mark rules."""

from typing import Annotated, Any, Literal, Self

from pydantic import Discriminator, Field, StringConstraints, Tag, model_validator

from ruleveil.core.model import Model

Item = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Items = Annotated[list[Item], Field(min_length=1)]


ByColumn = Annotated[dict[str, Annotated[Item, Field(coerce_numbers_to_str=True)]], Field(min_length=1)]
"""Globs by column of the file or the product catalogue, all of which must match one row of an item."""

StandIns = Literal["cut", "keep"]


class Reversible(Model):
    both_ways: bool = False
    """Hide the reverse too."""


class RuleByItems(Reversible):
    """A rule given by its two sides."""

    antecedent: Items
    consequent: Items

    @model_validator(mode="after")
    def _sides_are_disjoint(self) -> Self:
        if shared := sorted(set(self.antecedent) & set(self.consequent)):
            raise ValueError(f"the sides of a rule overlap: both hold {', '.join(map(repr, shared))}")
        return self


class RuleById(Reversible):
    """A rule given by the id that mining gave it."""

    id: str


class Itemset(Model):
    """Items that must not be frequent together."""

    itemset: Items


class Products(Model):
    """Nothing can be learned about what goes with these items, each other included. But if a customer is
    released, more than ten products of one mark keep their buyers as a range, and still meet each other."""

    products: Item | Items | ByColumn = Field(examples=["Larkfield*", {"Description": "*REGENCY*"}])
    """A glob on the item's name; a list of whole names; or globs by column, all of which must match."""


class Globs(Model):
    """Case-insensitive globs with `*` and `?`, each over a whole name. All that are given must match."""

    antecedent: Item | None = None
    """Some item of the antecedent matches."""
    consequent: Item | None = None
    """Some item of the consequent matches."""
    any: Item | None = None
    """Some item on either side matches."""
    column: str | None = None
    """Match this column's text, such as a description, in place of the items' own names."""

    @model_validator(mode="after")
    def _has_a_glob(self) -> Self:
        if not (self.antecedent or self.consequent or self.any):
            raise ValueError("a pattern needs antecedent, consequent or any")
        return self


class Pattern(Reversible):
    """Every rule that matches, at the thresholds lowered by the margin, in the input or the output.

    Under `unlinked`, one glob marks its items as `products` too, and several unlink each matching pair.
    """

    match: Globs


class CohesionLimits(Model):
    item_threshold: int | None = Field(None, ge=1)
    """The count from which an item is cohesive. By default, the mean count of the frequent items."""
    min_cohesion: float = Field(1.0, ge=0, le=1)
    """The least share of a rule's items that are cohesive."""
    top_k: int | None = Field(None, ge=1)
    """Take only this many rules: the best by cohesion, count, then confidence."""


class Cohesion(Model):
    """The rules that GPARH would choose: those made of common items."""

    cohesion: CohesionLimits


def _kind_of_mark(mark: Any) -> str:
    fields = mark if isinstance(mark, dict) else getattr(mark, "__dict__", {})
    return next(
        (kind for kind in ("id", "itemset", "products", "match", "cohesion") if kind in fields), "rule"
    )


Sensitive = Annotated[
    Annotated[RuleByItems, Tag("rule")]
    | Annotated[RuleById, Tag("id")]
    | Annotated[Itemset, Tag("itemset")]
    | Annotated[Products, Tag("products")]
    | Annotated[Pattern, Tag("match")]
    | Annotated[Cohesion, Tag("cohesion")],
    Discriminator(_kind_of_mark),
]
