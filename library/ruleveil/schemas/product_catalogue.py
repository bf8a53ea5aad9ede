"""How a product catalogue is to be read, and what was found in it."""

from pydantic import Field

from ruleveil.core.model import Model
from ruleveil.schemas.read_options import RowNames


class CatalogueOptions(Model):
    """Whatever is left out is recognised from the file. Without a header, columns are numbered from 1."""

    item: str | None = None
    """The column of item codes. If it is left out, each job takes the one that has most of its items."""
    label: list[str] = []
    """The columns that together name a product in reports."""
    delimiter: str | None = None
    """The character between cells."""
    encoding: str | None = None
    """The text encoding, such as `utf-8` or `cp1252`."""
    sheet: str | None = None
    """The name of the worksheet to read."""
    header: bool | None = None
    """Whether the first row names the columns."""
    column_names: list[str] = []
    """Names for the columns from the left, in place of the header's names or the numbers."""
    skip_rows: int | None = None
    """How many rows, such as a title, come before the header or the data."""
    skip_footer: int | None = Field(None, ge=0)
    """How many rows, such as totals, come after the data."""
    row_names: RowNames | None = None
    """What the first cells are if the header is one cell short, as R writes it. `numbers` are left out."""


class CatalogueSummary(Model):
    """A product catalogue as it was read."""

    reading: CatalogueOptions
    """Every choice made. Unless `item` was given, a job may take its codes from another column."""
    products: int
    columns: list[str]
    """Selectors, `protect` and `item` views may name any of them."""


class Product(Model):
    item: str
    name: str
