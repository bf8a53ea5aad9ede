"""Holding a file on its way between two stores."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, NamedTuple


class Spool(NamedTuple):
    file: IO[bytes]
    """Open at its start."""
    size: int
    sha256: str


@contextmanager
def spooled(chunks: Iterable[bytes | memoryview], folder: Path) -> Iterator[Spool]:
    """The file has no name, so a process that is killed leaves none of it behind."""
    digest = hashlib.sha256()
    with TemporaryFile(dir=folder) as file:
        for chunk in chunks:
            digest.update(chunk)
            file.write(chunk)
        size = file.tell()
        file.seek(0)
        yield Spool(file, size, digest.hexdigest())
