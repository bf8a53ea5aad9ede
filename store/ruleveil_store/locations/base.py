"""What every kind of location does. Others can write there, so nothing in it is trusted."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO


@dataclass(frozen=True)
class Entry:
    """Anything in a location but a folder of data."""

    name: str
    """Within the location, with `/` between its steps."""
    size: int
    version: str
    """It changes when the file is written again."""
    written_at: float
    arrived_at: float
    """Later than `written_at` if the file was moved there."""
    is_plain: bool = True
    """False for a link, a pipe, a device or a hidden folder."""


class Place(ABC):
    """The files at a location. Each method raises `LocationUnreachable` if that cannot be used."""

    shows_unfinished_files: bool
    """Whether a file can be listed while it is still being written."""

    @abstractmethod
    def entries(self) -> list[Entry]: ...

    @abstractmethod
    def chunks(self, entry: Entry) -> Iterator[bytes | memoryview]:
        """Raises `FileChanged`, at the latest after the last chunk, unless they are of that very version."""

    @abstractmethod
    def names_in(self, folder: str) -> set[str]:
        """Of the files directly in a folder, which need not exist."""

    @abstractmethod
    def write(self, name: str, file: IO[bytes], size: int) -> None:
        """The file is durable when this returns, and is never seen in part."""
