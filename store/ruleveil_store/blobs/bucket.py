"""A file store in an S3 bucket."""

import asyncio
import math
import os
import re
from collections.abc import AsyncIterator, Container, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import IO, Any

import obstore
from obstore.exceptions import BaseError
from obstore.store import S3Store

from ruleveil.errors import LimitExceeded
from ruleveil_store.blobs.base import CHUNK, Blobs, as_bundles
from ruleveil_store.errors import BlobsUnreachable, FileMissing
from ruleveil_store.settings import S3Access, Settings

_CODE = re.compile(r"<Code>([\w.]+)</Code>")
_STATUS = re.compile(r"status(?: code)?:? (\d{3})")
_ABOUT_THE_REQUEST = {"400", "411", "413", "501"}
_PASSING = re.compile(
    "Auth|Token|Credential|Expired|KMS|Bucket|Region|Location"
    "|Timeout|Incomplete|Digest|Checksum|Mismatch|Throttl"
)
"""S3 also answers 400 if the keys or the bucket are set up wrongly, or if a transfer was damaged."""
_YES = {"1", "true", "on", "yes", "y"}

# The limits of AWS. A part can be no smaller, and an upload can have no more.
_LEAST_PART = 5 * 2**20
_MOST_PARTS = 10_000


@contextmanager
def _translated(*, storing: bool = False) -> Iterator[None]:
    """Turn obstore's errors into ours: a missing file, a file that S3 will never store, or an outage.

    Refused access or a missing bucket is an outage, as the operator can mend it.
    """
    try:
        yield
    except (BaseError, FileNotFoundError) as error:
        code = _first(_CODE, error)
        status = _first(_STATUS, error)
        if isinstance(error, FileNotFoundError) and code not in ("NoSuchBucket", "NoSuchUpload"):
            raise FileMissing from None
        if storing and _is_permanent(status, code):
            raise LimitExceeded(
                f"the service's file store refused a file as {code or status}, and would do so again. "
                "Send less data at a time, or ask the operator about the store's limits"
            ) from None
        raise BlobsUnreachable(cause_of(error)) from None


def _first(pattern: re.Pattern[str], error: Exception) -> str:
    found = pattern.search(str(error))
    return found[1] if found else ""


def _is_permanent(status: str, code: str) -> bool:
    """Whether S3 would give this answer to the same request whenever it was made."""
    # A long copy or upload may fail after its status has been sent as 200.
    return code.startswith("EntityToo") or (status in _ABOUT_THE_REQUEST and not _PASSING.search(code))


def _part_size(size: int) -> int:
    """The smallest parts in which a file of up to this size can be uploaded."""
    return max(_LEAST_PART, math.ceil(size / _MOST_PARTS))


def open_bucket(url: str, access: S3Access) -> S3Store:
    """Raises `ValueError` if the address is wrong."""
    secret = access.s3_secret_access_key
    given: dict[str, Any] = {
        "endpoint": access.s3_endpoint,
        "region": access.s3_region,
        "access_key_id": access.s3_access_key_id,
        "secret_access_key": secret and secret.get_secret_value(),
    }
    # Any options of ours take the place of all those from the environment.
    allows_http = os.environ.get("AWS_ALLOW_HTTP", "").lower() in _YES
    try:
        return S3Store.from_url(
            url,
            # The default timeout covers a whole response, and would cut off a long download after 30 s.
            client_options={
                "allow_http": allows_http or (access.s3_endpoint or "").startswith("http:"),
                "timeout": timedelta(days=1),
                "read_timeout": timedelta(minutes=5),
            },
            retry_config={"max_retries": 5},
            **{name: value for name, value in given.items() if value},
        )
    except BaseError:
        raise ValueError from None


def put_in_parts(bucket: S3Store, key: str, content: Any, size: int) -> None:
    obstore.put(bucket, key, content, chunk_size=_part_size(size), max_concurrency=4)


def cause_of(error: Exception) -> str:
    """S3's code for an error of obstore's, or else its status. The whole message has the address."""
    return _first(_CODE, error) or _first(_STATUS, error) or "no answer"


class BucketBlobs(Blobs):
    def __init__(self, settings: Settings) -> None:
        self._longest_stream = settings.max_upload_mb * 2**20
        self._store = open_bucket(settings.blob_url or "", settings)

    async def _put_chunks(self, key: str, chunks: AsyncIterator[bytes]) -> None:
        await self._put_async(key, chunks, self._longest_stream)

    def put_opened(self, key: str, file: IO[bytes], size: int) -> None:
        self._put(key, file, size)

    def write(self, key: str, content: memoryview) -> None:
        self._put(key, content, content.nbytes)

    def copy(self, source: str, key: str) -> int:
        try:
            with _translated(storing=True):
                obstore.copy(self._store, source, key)
        except LimitExceeded:  # AWS copies at most 5 GiB at once, and obstore cannot ask it to copy in parts.
            asyncio.run(self._relay(source, key))
        with _translated():
            return obstore.head(self._store, key)["size"]

    async def _relay(self, source: str, key: str) -> None:
        """Copy a file by downloading and uploading it at the same time."""
        with _translated():
            download = await obstore.get_async(self._store, source)
        size = download.meta["size"]
        await self._put_async(key, download.stream(CHUNK), size)

    async def _put_async(self, key: str, chunks: Any, most: int) -> None:
        with _translated(storing=True):
            await obstore.put_async(self._store, key, chunks, chunk_size=_part_size(most), max_concurrency=2)

    @_translated(storing=True)
    def _put(self, key: str, content: Any, size: int) -> None:
        put_in_parts(self._store, key, content, size)

    def chunks(self, key: str) -> Iterator[memoryview]:
        with _translated():
            yield from (memoryview(chunk) for chunk in obstore.get(self._store, key).stream(CHUNK))

    async def stream(self, key: str, span: tuple[int, int]) -> AsyncIterator[memoryview]:
        with _translated():
            result = await obstore.get_async(self._store, key, options={"range": span} if span[1] else {})
        return (memoryview(chunk) async for chunk in result.stream(CHUNK))

    def delete(self, key: str) -> None:
        with suppress(FileMissing), _translated():
            obstore.delete(self._store, key)

    def erase_all_but(self, bundle: int, names: Container[str]) -> None:
        if unwanted := [f"{bundle}/{name}" for name in self.sizes(bundle) if name not in names]:
            with _translated():
                obstore.delete(self._store, unwanted)

    def erase(self, bundle: int) -> None:
        self.erase_all_but(bundle, ())

    def sizes(self, bundle: int | None) -> dict[str, int]:
        return {blob["path"].partition("/")[2]: blob["size"] for blob in self._list(bundle)}

    @_translated()
    def bundles(self) -> set[int]:
        return as_bundles(iter(obstore.list_with_delimiter(self._store)["common_prefixes"]))

    def last_written(self, bundle: int) -> float:
        return max((blob["last_modified"].timestamp() for blob in self._list(bundle)), default=0)

    @_translated()
    def check(self) -> None:
        obstore.list_with_delimiter(self._store, "probe")

    @_translated()
    def _list(self, bundle: int | None) -> Any:
        return obstore.list(self._store, str(bundle)).collect()
