"""What the recipient is told about a release. Unlike the report, it is meant to be shared."""

from datetime import date
from typing import Literal

from ruleveil.core.model import Model
from ruleveil.schemas.columns import Role, SentAs

Change = Literal["moved", "removed", "added"]


class NotedColumn(Model):
    name: str
    role: Role
    sent_as: SentAs | None = None
    """Null if the column has its true values."""


class Replaces(Model):
    """The rows of earlier files that this one takes the place of. A list of their keys comes with it."""

    key_columns: list[str]
    """Empty if no key tells which they are. There is then no list."""
    item_column: str | None = None
    """The list's last column, in a file of order lines. It is blank where a whole order is replaced."""
    transactions: int


class Period(Model):
    first: date
    last: date


class ExactTotals(Model):
    """Each product's totals, as they were recounted in the file."""

    products: Literal["all", "chosen"]
    """`chosen` are those by which the orders were chosen."""
    orders: Literal["all", "new"] = "all"
    """`new` are those that no earlier file had. A file that corrects earlier orders promises only these."""
    columns: list[str]
    """Those whose totals are exact, besides the number of lines. Blanks count as nothing."""
    by: list[str]
    """They are exact within each combination of these too. `Date:week` is the ISO week of `Date`."""


class DataNote(Model):
    """It names no secret and measures no edit, unless the spec has `disclose_secrets`."""

    sha256: str
    """Of the file or, for a folder, of its zip."""
    folder_sha256: str | None
    """For a folder or a zip, the digest of what `sha256sum` prints for its files, sorted by name."""
    rows: int
    """Without any header."""
    columns: list[NotedColumn]
    """In a file that has a column for each item, only the others."""
    period: Period | None
    """Null unless the file holds the date of the sale, in a form that reads in only one way."""
    has_chosen_orders: bool
    """Whether the file has only the orders that hold certain products."""
    changes: list[Change]
    """What may have been done to some lines. It does not say whether any line needed that."""
    summary: str
    """The same in words."""
    exact_totals: ExactTotals | None
    """Null if no total is promised."""
    exact: list[str]
    """The figures that are as in the original, in words."""
    approximate: list[str]
    unreliable: list[str]
    """The analyses not to trust."""
    replaces: Replaces | None = None
    """Null if the recipient has none of these orders, and none was cancelled."""
    changed_products: list[str] | None
    """Those whose lines were changed. Null unless the owner chose to name them."""
