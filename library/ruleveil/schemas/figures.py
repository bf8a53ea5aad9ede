"""The figures that a recipient usually works out, in the original and in the release."""

from typing import Literal

from ruleveil.core.model import Model

NOTABLE_ERROR = 0.1
"""From this error on, the headline names the worst figure."""

ProductGroup = Literal["edited", "protected"]
SalesUnit = Literal["money", "units", "lines"]
FigureName = Literal[
    "sales_by_product",
    "sales_by_product_and_week",
    "sales_by_store",
    "buyers",
    "frequency",
    "repeat_rate",
    "basket_size",
    "basket_value",
    "buyers_shared",
    "baskets_shared",
]

_TITLES: dict[FigureName, str] = {
    "sales_by_product": "sales by product",
    "sales_by_product_and_week": "sales by product and week",
    "sales_by_store": "sales by store",
    "buyers": "buyers",
    "frequency": "purchases for each buyer",
    "repeat_rate": "repeat rate",
    "basket_size": "lines in a basket",
    "basket_value": "value of a basket",
    "buyers_shared": "buyers who also buy an edited product",
    "baskets_shared": "baskets that also hold an edited product",
}
_SHARES = ("repeat_rate", "buyers_shared", "baskets_shared")


class Figure(Model):
    """One figure of a group of products, taken together."""

    products: ProductGroup
    """`edited` are the secret products, the cut items, and any other whose lines changed. Those that only
    the catalogue lacks are left out, unless there are no others."""
    name: FigureName
    before: float
    """For sales, the group's total."""
    after: float
    error: float
    """How far it is off, as a share of `before`. For sales, the errors of all the subtotals are added up."""
    unit: SalesUnit | None = None
    """What sales are counted in. It is `lines` if any were invented."""

    @property
    def title(self) -> str:
        return _TITLES[self.name] + (f", in {self.unit}" if self.unit else "")

    @property
    def is_notable(self) -> bool:
        return self.error >= NOTABLE_ERROR

    def spelled(self, value: float) -> str:
        """Its value before or after, as text."""
        if self.name in _SHARES:
            return f"{value:.1%}"
        return f"{value:,.2f}".removesuffix(".00")

    @property
    def error_in_words(self) -> str:
        if not self.error:
            return "none"
        return "under 1%" if self.error < 0.01 else f"{self.error:,.0%}"

    def __str__(self) -> str:
        subject = f"{_TITLES[self.name]}, for the {self.products} products"
        if self.unit:
            return f"{subject}: {self.error_in_words} off"
        return f"{subject}: {self.spelled(self.after)} in the copy, against {self.spelled(self.before)}"


def worst_in_words(figures: list[Figure]) -> str:
    """A sentence on the first of the figures, which is the worst. Empty if there is none."""
    if not figures:
        return ""
    if not figures[0].error:
        return "Every figure that was measured is as in the original."
    return f"The worst figure is {figures[0]}."
