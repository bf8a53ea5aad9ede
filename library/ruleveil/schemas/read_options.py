"""How a file is to be read, and what was found in it. Free of heavy imports, for the API's sake."""

from typing import Literal

from pydantic import Field, field_validator

from ruleveil.core.model import Model
from ruleveil.schemas.columns import ColumnRole

Layout = Literal["basket", "long", "onehot", "table"]
ContainerName = Literal["text", "spmf", "xlsx", "parquet", "json", "jsonl", "arff"]
Quantities = Literal["none", "2 x tea", "2 tea", "tea x2", "tea=2", "tea (2)", "mixed"]
RowNames = Literal["none", "numbers", "key"]
_NAMED_CHARACTERS = {"tab": "\t", "\\t": "\t", "newline": "\n", "\\n": "\n"}


class ReadOptions(Model):
    """Whatever is left out is recognised from the file, if the file makes it plain.

    A column is given by its name in the header or, without a header, by its number from 1.
    """

    layout: Layout | None = None
    """How rows form transactions."""
    transaction: list[str] = []
    """The columns that together identify a transaction."""
    item: str | None = None
    """The column that holds items: one a row in `long`, all of a transaction's in `basket`."""
    other_columns: list[str] = []
    """Columns that hold neither the key nor items, such as a date or a customer."""
    ignore_items: list[str] = []
    """Items that are not mined, such as postage. They pass through to the output."""
    header: bool | None = None
    """Whether the first row names the columns."""
    skip_rows: int | None = Field(None, ge=0)
    """How many rows, such as a title, come before the header or the data. Blank rows do not count."""
    skip_footer: int | None = Field(None, ge=0)
    """How many rows, such as totals, come after the data."""
    skip_totals: bool | None = None
    """Whether to leave out subtotal rows that stand among the data, such as `7001 Total`."""
    column_names: list[str] = []
    """Names for the columns from the left, in place of the header's names or the numbers."""
    row_names: RowNames | None = None
    """What the first cells are if the header is one cell short, as from R. `numbers` are written anew."""
    blank_keys: Literal["refuse", "skip", "previous"] = "refuse"
    """What becomes of a row with no key: an error, left out, or given the key of the row above."""
    container: ContainerName | None = None
    """The kind of file. `xlsx` also reads .xls. Any of them may be gzipped, or alone in a zip archive."""
    delimiter: str | None = Field(None, min_length=1, max_length=1)
    """The character between cells. A space stands for any run of spaces; a tab may be given as `tab`."""
    item_separator: str | None = Field(None, pattern=r"^([\s\S]|numpy|r-vector)$")
    """The character between items, where one cell holds a whole basket.

    Give `newline` for a line break, `[` for a JSON or Python list, `{` for an object of items and their
    quantities, and `numpy` or `r-vector` for those.
    """
    item_field: str | None = None
    """The field that names the item, where the `item` column holds lists of records, such as line items."""
    quantities: Quantities | None = None
    """How a quantity is written with an item's name. It is no part of the name, and moves with the item."""
    cells_per_item: int | None = Field(None, ge=1, le=100)
    """In a `basket` row, the cells that each item takes: 2 if its quantity follows it."""
    whole_numbers: bool | None = None
    """Whether `101.0` is the item `101`."""
    decimal: Literal[".", ","] | None = None
    """In a `table`, the decimal mark. The other of the two then groups thousands."""
    encoding: str | None = None
    """The text encoding, such as `utf-8` or `cp1250`."""
    sheet: str | None = None
    """The name of the worksheet to read."""
    as_shown: bool | None = None
    """If false, a workbook's hidden rows and columns are read, its errors are blank and `00007` is 7."""
    bins: int = Field(4, ge=1, le=1000)
    """In a `table`, the number of ranges that a numeric column is cut into."""
    binning: Literal["frequency", "width", "none"] = "frequency"
    """Ranges of equal frequency or equal width; with `none`, only columns in `bin_edges` are binned."""
    bin_edges: list[str] = []
    """Where to cut a numeric column, such as `age=18,40,65`."""
    recognise: bool = True
    """If false, the file has no header, title, key or other column but those that the options name."""

    @field_validator("delimiter", "item_separator", mode="before")
    @classmethod
    def _character_by_name(cls, value: object) -> object:
        return _NAMED_CHARACTERS.get(value, value) if isinstance(value, str) else value

    @field_validator("delimiter")
    @classmethod
    def _can_part_cells(cls, value: str | None) -> str | None:
        if value and (not value.isascii() or value in '"\r\n\0'):
            raise ValueError("must be an ASCII character other than a quote or a line end")
        return value


class ItemCount(Model):
    item: str
    count: int


class Summary(Model):
    """A file as it was read."""

    layout: Layout
    container: ContainerName
    media_type: str
    """The media type of the file, and of any output made from it."""
    extension: str
    """The usual ending of such a file's name, such as `.csv` or `.dat.gz`."""
    reading: ReadOptions
    """Every choice made, given or recognised. These options read the file the same way again."""
    transactions: int
    """Non-empty transactions."""
    items: int
    """Distinct items."""
    occurrences: int
    """Items summed over all transactions."""
    columns: list[str]
    """The file's columns, if it has any."""
    other_columns: list[str]
    """Columns that are neither key nor items. Only those in `keep_columns` are released."""
    nested_columns: list[str] = []
    """The fields of nested line items. Each is released with its item, if it can be vouched for."""
    path_columns: list[str] = []
    """What the names of a folder's files say: each partition, and `(file)`. These are always released."""
    roles: list[ColumnRole] = []
    """What each column is. Empty for a dataset that an earlier version read."""
    preview: list[list[str]]
    """The items of the first transactions."""
    top_items: list[ItemCount]
    notes: list[str] = []
    """What to know about this reading, such as that hidden rows are left out."""

    @property
    def all_columns(self) -> list[str]:
        """Those that a spec may name."""
        return [*self.columns, *self.nested_columns, *self.path_columns]

    def described(self) -> str:
        reading = self.reading
        roles = [f"{self.layout} layout"]
        roles += [f"keyed by {' and '.join(reading.transaction)}"] if reading.transaction else []
        roles += [f"items from {reading.item}"] if reading.item else []
        first = "; ".join(str([item[:40] for item in items[:6]]) for items in self.preview[:3])
        return (
            f"The file was read as {self.transactions:,} transactions of {self.items:,} items "
            f"({', '.join(roles)}), starting {first}."
        )
