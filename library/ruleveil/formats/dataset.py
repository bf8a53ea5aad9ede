"""What every layout gives the rest of the library."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ruleveil._utils.arrays import Floats, Ints
from ruleveil.core.file_rows import Column, FileRows
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.formats.product_catalogue import ProductCatalogue
from ruleveil.schemas.read_options import ReadOptions, Summary


@dataclass(frozen=True, eq=False)
class Written:
    reading: ReadOptions
    """The options that read the file back."""
    order: Ints
    """For each transaction that is read back, its row in the edited data."""
    path_columns: Mapping[str, Column]
    """For each row that is read back, what the name of its file will say."""


class Dataset(ABC):
    """A file read as transactions, which can be written again with edits."""

    path: Path
    sha256: str
    transactions: Transactions
    """The non-empty transactions, in order of first appearance."""
    catalogue: ProductCatalogue | None = None
    path_columns: Mapping[str, Column] = {}
    """What the names of a folder's files say of each of its rows."""

    @property
    @abstractmethod
    def summary(self) -> Summary: ...

    def how_it_was_read(self) -> str:
        """For the errors that a wrong reading can cause."""
        return self.summary.described()

    @abstractmethod
    def rows(self, columns: Sequence[str]) -> FileRows:
        """With an entry each time that a row mentions a mined item, in file order, and any of its columns.

        Details that stand on one line of an order are filled in on the others, as an analyst would.
        """

    @abstractmethod
    def places(self) -> tuple[Floats, Floats]:
        """For each cell, the part of [0, 1] that its first mention takes among those of its transaction."""

    @abstractmethod
    def keys(self) -> Sequence[str] | None:
        """Each transaction's key as text, or None if the file has none, or only numbers its rows.

        The columns of a compound key are joined by the unit separator, U+001F.
        """

    @abstractmethod
    def item_columns(self) -> Ints | None:
        """In a `table`, a number for the column of each item id; otherwise None."""

    @abstractmethod
    def check_writable(self, keep_columns: Sequence[str], *, adds: bool, unknowns: bool) -> None:
        """Raise `InvalidSpec` if edits of these kinds cannot be written with these columns.

        `adds` is about invented cells. Moves can be written with any columns.
        """

    @abstractmethod
    def stale_totals(self, keep_columns: Sequence[str]) -> list[str]:
        """Those of the columns that are titled like an order's total, but that `write` cannot recompute."""

    def habit_broken_by(self, release: "Dataset") -> str | None:
        """How the edited rows of a release are spelled unlike this file's rows, if they are."""
        return None

    @abstractmethod
    def write(self, edits: Edits, path: Path, keep_columns: Sequence[str] = ()) -> Written:
        """Write the edited file in the input's shape.

        The same arguments give the same bytes.
        """
