"""What every layout gives the rest of the library."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ruleveil._utils.arrays import Bools, Floats, Ints
from ruleveil._utils.hashing import hashes
from ruleveil.core.file_rows import Column, FileRows
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.formats.lines import Lines
from ruleveil.formats.product_catalogue import ProductCatalogue
from ruleveil.formats.roles import RoleTable
from ruleveil.formats.texts import Texts
from ruleveil.formats.treatments import Treatment
from ruleveil.schemas.columns import ColumnSpec
from ruleveil.schemas.read_options import ReadOptions, Summary


@dataclass(frozen=True, eq=False)
class Written:
    reading: ReadOptions
    """The options that read the file back."""
    order: Ints
    """For each transaction that is read back, its row in the edited data."""
    path_columns: Mapping[str, Column]
    """For each row that is read back, what the name of its file will say."""
    roles: RoleTable
    """Those of the input, which the output keeps."""
    is_several: bool
    """Whether it is a zip of a folder's files."""


class Dataset(ABC):
    """A file read as transactions, which can be written again with edits."""

    paths: Sequence[Path]
    transactions: Transactions
    """The non-empty transactions, in order of first appearance."""
    catalogue: ProductCatalogue | None = None
    path_columns: Mapping[str, Column] = {}
    """What the names of a folder's files say of each of its rows."""

    given: Mapping[str, ColumnSpec] = {}
    """What the owner, or an earlier release, has settled about some columns."""
    _untreated: "Dataset | None" = None

    @property
    @abstractmethod
    def roles(self) -> RoleTable: ...

    @abstractmethod
    def with_roles(self, given: Mapping[str, ColumnSpec]) -> "Dataset":
        """The same file, with these corrections to its roles."""

    @abstractmethod
    def treated(self, treatments: Mapping[str, Treatment], entropy: int) -> "Dataset":
        """The same transactions, with these columns as the recipient gets them.

        Its `keys` stay the true ones. A file that has none is written in an order drawn from `entropy`.
        """

    @property
    def untreated(self) -> "Dataset":
        """The file as the owner has it."""
        return self._untreated or self

    def with_items(self, names: Collection[str]) -> "Dataset":
        """The same file, also knowing these items that it lacks, if its layout can write a line of them."""
        return self

    @property
    @abstractmethod
    def lines(self) -> Lines:
        """With every column as it stands in the file."""

    @property
    @abstractmethod
    def orders(self) -> Ints:
        """For each transaction, the number of its order among the `lines`."""

    @property
    @abstractmethod
    def row_count(self) -> int:
        """The rows of data in the file, without any header."""

    @property
    @abstractmethod
    def sha256(self) -> str:
        """Of the file or, for several, of their names and digests."""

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
    def entries(self, columns: Sequence[str]) -> FileRows:
        """As `rows`, but with entries even if there is no column."""

    @abstractmethod
    def values(self, name: str) -> Texts:
        """The distinct values in one of the file's own columns."""

    @abstractmethod
    def places(self, cells: Ints | slice) -> tuple[Floats, Floats]:
        """For each of these cells, the part of [0, 1] that its first mention takes in its transaction."""

    @abstractmethod
    def keys(self) -> Texts | None:
        """Each transaction's key as text, or None if the file has none, or only numbers its rows.

        The columns of a compound key are joined by the unit separator, U+001F.
        """

    @abstractmethod
    def stated_keys(self) -> Texts | None:
        """As `keys`, but as this file states them: treated, and even if they only number its rows."""

    @cached_property
    def key_hashes(self) -> Ints | None:
        """What a ledger knows the transactions by."""
        keys = self.keys()
        return None if keys is None else hashes(keys)

    @abstractmethod
    def item_columns(self) -> Ints | None:
        """In a `table`, a number for the column of each item id; otherwise None."""

    @abstractmethod
    def check_writable(self, keep_columns: Sequence[str], *, adds: bool, unknowns: bool) -> None:
        """Raise `InvalidSpec` if edits of these kinds cannot be written with these columns.

        `adds` is about invented cells. Moves can be written with any columns.
        """

    def habit_broken_by(self, release: "Dataset") -> str | None:
        """How the edited rows of a release are spelled unlike this file's rows, if they are."""
        return None

    @abstractmethod
    def write(
        self, edits: Edits, path: Path, keep_columns: Sequence[str] = (), only: Bools | None = None
    ) -> Written:
        """Write the edited file in the input's shape.

        `keep_columns` may name nested fields too. The same arguments give the same bytes. With `only`, by
        row of the edited data, the file has just the rows that the whole would have for those transactions.
        """
