"""What choosing the secrets needs to know of a file, which may be too large to hold."""

from collections.abc import Sequence
from typing import Protocol

from ruleveil.core.file_rows import FileRows
from ruleveil.core.parts import Counted
from ruleveil.formats import ProductCatalogue
from ruleveil.schemas.read_options import Summary


class Described(Protocol):
    """A `Dataset` is one."""

    @property
    def sha256(self) -> str: ...

    @property
    def summary(self) -> Summary: ...

    @property
    def transactions(self) -> Counted: ...

    @property
    def catalogue(self) -> ProductCatalogue | None: ...

    def rows(self, columns: Sequence[str]) -> FileRows:
        """With at least one entry for each item and the texts that it has in these columns."""

    def how_it_was_read(self) -> str: ...
