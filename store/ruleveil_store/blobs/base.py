"""What every file store does. A write is durable when it returns, and is never seen in part."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import AsyncIterable, AsyncIterator, Container, Iterator
from pathlib import Path
from typing import IO

from ruleveil._utils.atomic_files import sha256
from ruleveil.core.model import Model

CHUNK = 2**20


class StoredFile(Model):
    key: str
    size: int
    sha256: str
    media_type: str = "application/octet-stream"
    extension: str = ""
    files: int | None = None
    """Of a folder, how many it has. Its upload is then its bundle's `NamedFile`s, and its output a zip."""


def blob_key(bundle: int | None, name: str) -> str:
    return f"{bundle}/{name}"


def as_bundles(names: Iterator[str]) -> set[int]:
    return {int(name) for name in names if name.isdecimal() and int(name) < 2**63}


class Blobs(ABC):
    """Reading a key that has no file raises `FileMissing`."""

    async def put_stream(self, key: str, chunks: AsyncIterable[bytes]) -> StoredFile:
        digest, size = hashlib.sha256(), 0

        async def measured() -> AsyncIterator[bytes]:
            nonlocal size
            async for chunk in chunks:
                digest.update(chunk)
                size += len(chunk)
                yield chunk

        await self._put_chunks(key, measured())
        return StoredFile(key=key, size=size, sha256=digest.hexdigest())

    def put_file(self, key: str, path: Path) -> StoredFile:
        self.put_unmeasured(key, path)
        return StoredFile(key=key, size=path.stat().st_size, sha256=sha256(path))

    def read(self, key: str) -> bytes:
        return b"".join(self.chunks(key))

    def fetch(self, key: str, path: Path) -> Path:
        with path.open("wb") as file:
            file.writelines(self.chunks(key))
        return path

    @abstractmethod
    async def _put_chunks(self, key: str, chunks: AsyncIterator[bytes]) -> None: ...

    def put_unmeasured(self, key: str, path: Path) -> None:
        with path.open("rb") as file:
            self.put_opened(key, file, path.stat().st_size)

    @abstractmethod
    def put_opened(self, key: str, file: IO[bytes], size: int) -> None:
        """Store a file that is open at its start."""

    @abstractmethod
    def write(self, key: str, content: memoryview) -> None: ...

    @abstractmethod
    def copy(self, source: str, key: str) -> int:
        """Returns the size."""

    @abstractmethod
    def chunks(self, key: str) -> Iterator[bytes | memoryview]: ...

    @abstractmethod
    async def stream(self, key: str, span: tuple[int, int]) -> AsyncIterator[bytes | memoryview]:
        """Opens the file before returning, so that a missing one fails before a response has begun."""

    @abstractmethod
    def delete(self, key: str) -> None: ...

    @abstractmethod
    def erase_all_but(self, bundle: int, names: Container[str]) -> None: ...

    @abstractmethod
    def erase(self, bundle: int) -> None: ...

    @abstractmethod
    def sizes(self, bundle: int | None) -> dict[str, int]:
        """Of a bundle's files, by name."""

    @abstractmethod
    def bundles(self) -> set[int]: ...

    @abstractmethod
    def last_written(self, bundle: int) -> float: ...

    @abstractmethod
    def check(self) -> None:
        """Raise unless the store answers."""
