"""What each column of a file is, and whether it goes out."""

from typing import Literal

from ruleveil.core.dates import DateOrder
from ruleveil.core.model import Model

Role = Literal[
    "key",
    "item",
    "date",
    "customer",
    "store",
    "currency",
    "order_detail",
    "product_detail",
    "quantity",
    "price",
    "amount",
    "line_detail",
    "line_id",
    "reference",
    "derived",
    "unknown",
]


class ColumnSpec(Model):
    """Corrects what was found of a column."""

    role: Role | None = None
    """`date` is that of the sale. `derived` is a figure that the lines add up to. `unknown` is left out."""
    date_order: DateOrder | None = None
    """The order of day, month and year, where the dates do not show it."""


class ColumnRole(Model):
    name: str
    role: Role
    formula: str | None = None
    """How the column is worked out again when lines move, if it is."""
    doubt: str | None = None
    """Why it could show the edits. Such a column goes out only if `accept_exposure` names it."""
    personal: bool = False
    """Whether it looks like people's names, emails, phone numbers or addresses. It goes out only by name."""

    @property
    def remark(self) -> str:
        """What there is to say of it in a table, if anything."""
        if self.doubt:
            return f"It {self.doubt}."
        if self.formula:
            return f"Worked out again: {self.formula}."
        return "It looks like the names or addresses of people." if self.personal else ""


class ReleasedColumn(ColumnRole):
    released: bool
    reason: str | None = None
    """Why it is left out although `keep_columns` asks for it."""

    @property
    def fate(self) -> str:
        """Whether it goes out, and how or why not."""
        if self.released:
            return f"Yes. {self.remark}".strip()
        return f"No. It {self.reason}." if self.reason else "No."
