"""A file store in a folder, which may be a shared volume."""

import asyncio
import errno
import os
import secrets
import shutil
from collections.abc import AsyncIterator, Container, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, Any, BinaryIO

from ruleveil_store.blobs.base import CHUNK, Blobs, as_bundles
from ruleveil_store.errors import FileMissing

_DRAFT = "#"
"""It is in the name of a file that is still being written."""


class FolderBlobs(Blobs):
    def __init__(self, root: Path) -> None:
        self._root = root
        if not root.is_dir():
            root.mkdir(parents=True, exist_ok=True)
            _sync_folder(root.parent)

    async def _put_chunks(self, key: str, chunks: AsyncIterator[bytes]) -> None:
        with self._draft(key) as file:
            held = bytearray()
            async for chunk in chunks:
                held += chunk
                if len(held) >= CHUNK:
                    await asyncio.to_thread(file.write, held)
                    held = bytearray()
            await asyncio.to_thread(file.write, held)
            await asyncio.to_thread(self._publish, file, key)

    def put_opened(self, key: str, file: IO[bytes], size: int) -> None:
        self._put(key, file)

    def write(self, key: str, content: memoryview) -> None:
        with self._draft(key) as file:
            file.write(content)
            self._publish(file, key)

    def copy(self, source: str, key: str) -> int:
        with self._open(source) as file:
            self._put(key, file)
            return file.tell()

    def chunks(self, key: str) -> Iterator[bytes]:
        with self._open(key) as file:
            yield from iter(partial(file.read, CHUNK), b"")

    async def stream(self, key: str, span: tuple[int, int]) -> AsyncIterator[bytes]:
        async def from_start() -> AsyncIterator[bytes]:
            with await asyncio.to_thread(self._open, key) as file:
                yield b""
                file.seek(span[0])
                while chunk := await asyncio.to_thread(file.read, min(CHUNK, span[1] - file.tell())):
                    yield chunk

        await anext(opened := from_start())
        return opened

    def delete(self, key: str) -> None:
        (self._root / key).unlink(missing_ok=True)

    def erase_all_but(self, bundle: int, names: Container[str]) -> None:
        for path in (self._root / str(bundle)).glob("*"):
            if path.name not in names:
                path.unlink(missing_ok=True)

    def erase(self, bundle: int) -> None:
        erase_folder(self._root / str(bundle))

    def sizes(self, bundle: int | None) -> dict[str, int]:
        found = {}
        for path in (self._root / str(bundle)).glob("*"):
            with suppress(FileNotFoundError):
                found[path.name] = path.stat().st_size
        return {name: size for name, size in found.items() if _DRAFT not in name}

    def bundles(self) -> set[int]:
        return as_bundles(path.name for path in self._root.iterdir())

    def last_written(self, bundle: int) -> float:
        folder = self._root / str(bundle)
        return folder.stat().st_mtime if folder.exists() else 0

    def check(self) -> None:
        os.scandir(self._root).close()

    def _open(self, key: str) -> BinaryIO:
        try:
            return (self._root / key).open("rb")
        except FileNotFoundError:
            raise FileMissing from None

    def _put(self, key: str, source: IO[bytes]) -> None:
        with self._draft(key) as file:
            shutil.copyfileobj(source, file, CHUNK)
            self._publish(file, key)

    @contextmanager
    def _draft(self, key: str) -> Iterator[BinaryIO]:
        draft = self._root / f"{key}{_DRAFT}{secrets.token_hex(8)}"
        draft.parent.mkdir(exist_ok=True)
        try:
            with draft.open("xb") as file:
                yield file
        finally:
            draft.unlink(missing_ok=True)

    def _publish(self, draft: BinaryIO, key: str) -> None:
        draft.flush()
        os.fsync(draft.fileno())
        _sync_folder(Path(draft.name).replace(self._root / key).parent)
        _sync_folder(self._root)  # The bundle's own folder may be new.


def _sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        sync_opened_folder(descriptor)
    finally:
        os.close(descriptor)


def sync_opened_folder(descriptor: int) -> None:
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno != errno.EINVAL:  # Some network volumes cannot, as they keep no names in a cache.
            raise


def erase_folder(folder: Path) -> None:
    """Another process may be erasing it too. If a stale job is writing to it, its worker erases it later."""

    def unless_raced(_function: object, _path: str, raised: Any) -> None:
        if raised[1].errno not in (errno.ENOENT, errno.ENOTEMPTY):
            raise raised[1]

    shutil.rmtree(folder, onerror=unless_raced)
