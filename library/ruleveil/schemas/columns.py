"""What each column of a file is, and whether it goes out."""

from typing import Literal, Self

from pydantic import ConfigDict, Field, model_validator

from ruleveil.core.dates import DateOrder
from ruleveil.core.model import Model
from ruleveil.schemas.marks import ByColumn, Item, Items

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

Send = Literal["pseudonym", "hour", "day", "week", "blank", "as_is"]
Subject = Literal["order", "customer", "store"]

TIME_STEPS: tuple[Send, ...] = ("hour", "day", "week")
"""From the finest."""


class ColumnSpec(Model):
    """Corrects what was found of a column, and says how it goes out."""

    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    role: Role | None = None
    """`date` is that of the sale. `derived` is a figure that the lines add up to. `unknown` is left out."""
    date_order: DateOrder | None = None
    """The order of day, month and year, where the dates do not show it."""
    send: Send | None = None
    """`pseudonym` replaces each id with a stand-in that only this recipient gets. `hour`, `day` and `week`
    cut a time down to the start of that period. `blank` empties the cells. `as_is` ends a treatment that
    earlier releases had. None of them releases a column that `keep_columns` leaves out."""
    for_: Item | Items | ByColumn | None = Field(None, alias="for")
    """Blank only the lines of these products, given as in a `products` mark."""
    except_: Item | Items | ByColumn | None = Field(None, alias="except")
    """Blank the lines of all products but these."""
    refers_to: Subject | None = None
    """What a column of pseudonyms names, if its role does not say. Columns that name the same kind of thing
    give one id the same pseudonym."""

    @model_validator(mode="after")
    def _fits_the_treatment(self) -> Self:
        if self.for_ and self.except_:
            raise ValueError("give `for` or `except`, not both")
        if (self.for_ or self.except_) and self.send != "blank":
            raise ValueError('`for` and `except` go only with "send": "blank"')
        if self.refers_to and self.send != "pseudonym":
            raise ValueError('`refers_to` goes only with "send": "pseudonym"')
        return self

    @property
    def treatment(self) -> Send | None:
        """None if the column goes out as it is."""
        return None if self.send == "as_is" else self.send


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


class SentAs(Model):
    """How a column was treated."""

    send: Send
    partly: bool = False
    """Whether it is blank only for some products."""
    because_of: str | None = None
    """The blanked column whose values it would give back, if the spec does not ask for its own blanks."""

    def __str__(self) -> str:
        if self.send == "blank":
            reason = f", since it would give back {self.because_of}" if self.because_of else ""
            return f"blank{' for some products' * self.partly}{reason}"
        wordings = {"pseudonym": "as a pseudonym", "week": "as the Monday of its week"}
        return wordings.get(self.send, f"as its {self.send}")


class ReleasedColumn(ColumnRole):
    released: bool
    reason: str | None = None
    """Why it is left out although `keep_columns` asks for it."""
    sent_as: SentAs | None = None

    @property
    def fate(self) -> str:
        """Whether it goes out, and how or why not."""
        if self.released:
            how = f", {self.sent_as}" if self.sent_as else ""
            return f"Yes{how}. {self.remark}".strip()
        return f"No. It {self.reason}." if self.reason else "No."


class SingledOut(Model):
    """How many of a release's orders some of its columns identify."""

    columns: list[str]
    share: float
    """Of the orders, those whose values in these columns no other order of the file has."""
