"""How a product catalogue is to be read, and what was found in it."""

from ruleveil.core.model import Model


class CatalogueOptions(Model):
    """Whatever is left out is recognised from the file, whose first row must name the columns."""

    item: str | None = None
    """The column of item codes, as the transactions have them."""
    label: list[str] = []
    """The columns that together name a product in reports."""
    delimiter: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    skip_rows: int | None = None
    """How many rows, such as a title, come before the header."""


class CatalogueSummary(Model):
    """A product catalogue as it was read."""

    reading: CatalogueOptions
    products: int
    columns: list[str]
    """Selectors, `protect` and `item` views may name any of them."""


class Product(Model):
    item: str
    name: str
