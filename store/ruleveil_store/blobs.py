"""File bytes, in a folder or an object store, with a prefix for each bundle."""

import errno
import hashlib
import shutil
from collections.abc import AsyncIterable, AsyncIterator, Container
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import Any

import obstore
from obstore.exceptions import BaseError, GenericError
from obstore.store import LocalStore, S3Store

from ruleveil.core.model import Model
from ruleveil_store.errors import SetupError
from ruleveil_store.settings import Settings

_CHUNK = 2**20

BlobsUnreachable = GenericError
"""What obstore raises when a request has failed after its retries."""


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


def _open(settings: Settings) -> LocalStore | S3Store:
    if settings.blob_url is None:
        return LocalStore(settings.data_dir / "blobs", mkdir=True)
    if not settings.blob_url.startswith("s3:"):
        return LocalStore.from_url(settings.blob_url, mkdir=True)
    given: dict[str, Any] = {
        "endpoint": settings.s3_endpoint,
        "region": settings.s3_region,
        "access_key_id": settings.s3_access_key_id,
        "secret_access_key": settings.s3_secret_access_key
        and settings.s3_secret_access_key.get_secret_value(),
    }
    return S3Store.from_url(
        settings.blob_url,
        # The default timeout covers a whole response, and would cut off a long download after 30 s.
        client_options={
            "allow_http": (settings.s3_endpoint or "").startswith("http:"),
            "timeout": timedelta(days=1),
            "read_timeout": timedelta(minutes=5),
        },
        retry_config={"max_retries": 5},
        **{name: value for name, value in given.items() if value},
    )


class Blobs:
    def __init__(self, settings: Settings) -> None:
        try:
            self._store = _open(settings)
        except (BaseError, ValueError):
            raise SetupError("RULEVEIL_BLOB_URL must be a writable file:///folder or s3://bucket") from None

    async def put_stream(self, key: str, chunks: AsyncIterable[bytes]) -> StoredFile:
        digest, size = hashlib.sha256(), 0

        async def measured() -> AsyncIterator[bytes]:
            nonlocal size
            async for chunk in chunks:
                digest.update(chunk)
                size += len(chunk)
                yield chunk

        await obstore.put_async(self._store, key, measured(), max_concurrency=2)
        return StoredFile(key=key, size=size, sha256=digest.hexdigest())

    def put_file(self, key: str, path: Path) -> StoredFile:
        with path.open("rb") as file:
            sha256 = hashlib.file_digest(file, "sha256").hexdigest()
        obstore.put(self._store, key, path)
        return StoredFile(key=key, size=path.stat().st_size, sha256=sha256)

    def put_unmeasured(self, key: str, path: Path) -> None:
        obstore.put(self._store, key, path, max_concurrency=4)

    def write(self, key: str, content: memoryview) -> None:
        obstore.put(self._store, key, content)

    def read(self, key: str) -> bytes:
        return bytes(obstore.get(self._store, key).bytes())

    def copy(self, source: str, key: str) -> int:
        """Returns the size."""
        obstore.copy(self._store, source, key)
        return obstore.head(self._store, key)["size"]

    def fetch(self, key: str, path: Path) -> Path:
        with path.open("wb") as file:
            file.writelines(obstore.get(self._store, key).stream(_CHUNK))
        return path

    async def stream(self, key: str, span: tuple[int, int] | None = None) -> AsyncIterator[memoryview]:
        """Opens the file before returning, so that a missing one fails before a response has begun."""
        result = await obstore.get_async(self._store, key, options={"range": span} if span else {})
        return (memoryview(chunk) async for chunk in result.stream(_CHUNK))

    def delete(self, key: str) -> None:
        with suppress(FileNotFoundError):
            obstore.delete(self._store, key)

    def erase_all_but(self, bundle: int, names: Container[str]) -> None:
        if isinstance(self._store, LocalStore) and self._store.prefix:
            for path in (self._store.prefix / str(bundle)).glob("*"):
                if path.name not in names:
                    path.unlink(missing_ok=True)
            return
        for blob in obstore.list(self._store, str(bundle)).collect():
            if blob["path"].partition("/")[2] not in names:
                self.delete(blob["path"])

    def erase(self, bundle: int) -> None:
        if isinstance(self._store, LocalStore) and self._store.prefix:
            # A killed writer leaves a partial file that listing does not show.
            erase_folder(self._store.prefix / str(bundle))
            return
        for batch in obstore.list(self._store, str(bundle)):
            obstore.delete(self._store, [blob["path"] for blob in batch])

    def sizes(self, bundle: int | None) -> dict[str, int]:
        """Of a bundle's files, by name."""
        blobs = obstore.list(self._store, str(bundle)).collect()
        return {blob["path"].partition("/")[2]: blob["size"] for blob in blobs}

    def bundles(self) -> set[int]:
        prefixes = obstore.list_with_delimiter(self._store)["common_prefixes"]
        return {int(prefix) for prefix in prefixes if prefix.isdecimal() and int(prefix) < 2**63}

    def last_written(self, bundle: int) -> float:
        if isinstance(self._store, LocalStore) and self._store.prefix:
            folder = self._store.prefix / str(bundle)
            return folder.stat().st_mtime if folder.exists() else 0
        blobs = obstore.list(self._store, str(bundle)).collect()
        return max((blob["last_modified"].timestamp() for blob in blobs), default=0)

    def check(self) -> None:
        """Raise unless the store answers."""
        obstore.list_with_delimiter(self._store, "probe")


def erase_folder(folder: Path) -> None:
    """Another process may be erasing it too. If a stale job is writing to it, its worker erases it later."""

    def unless_raced(_function: object, _path: str, raised: Any) -> None:
        if raised[1].errno not in (errno.ENOENT, errno.ENOTEMPTY):
            raise raised[1]

    shutil.rmtree(folder, onerror=unless_raced)
