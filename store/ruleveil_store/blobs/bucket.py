"""A file store in an S3 bucket."""

import os
import re
from collections.abc import AsyncIterator, Container, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from typing import Any

import obstore
from obstore.exceptions import BaseError
from obstore.store import S3Store

from ruleveil_store.blobs.base import CHUNK, Blobs, as_bundles
from ruleveil_store.errors import BlobsUnreachable, FileMissing
from ruleveil_store.settings import Settings

_CODES = re.compile(r"<Code>(\w+)</Code>"), re.compile(r"status(?: code)?:? (\d{3})")
_YES = {"1", "true", "on", "yes", "y"}


@contextmanager
def _translated() -> Iterator[None]:
    """Only a missing key is a fact about a file. A refusal or a missing bucket is the operator's to mend."""
    try:
        yield
    except (BaseError, FileNotFoundError) as error:
        code = next((found[1] for pattern in _CODES if (found := pattern.search(str(error)))), "no answer")
        if isinstance(error, FileNotFoundError) and code != "NoSuchBucket":
            raise FileMissing from None
        raise BlobsUnreachable(code) from None


class BucketBlobs(Blobs):
    def __init__(self, settings: Settings) -> None:
        secret = settings.s3_secret_access_key
        given: dict[str, Any] = {
            "endpoint": settings.s3_endpoint,
            "region": settings.s3_region,
            "access_key_id": settings.s3_access_key_id,
            "secret_access_key": secret and secret.get_secret_value(),
        }
        # Any options of ours take the place of all those from the environment.
        allows_http = os.environ.get("AWS_ALLOW_HTTP", "").lower() in _YES
        try:
            self._store = S3Store.from_url(
                settings.blob_url or "",
                # The default timeout covers a whole response, and would cut off a long download after 30 s.
                client_options={
                    "allow_http": allows_http or (settings.s3_endpoint or "").startswith("http:"),
                    "timeout": timedelta(days=1),
                    "read_timeout": timedelta(minutes=5),
                },
                retry_config={"max_retries": 5},
                **{name: value for name, value in given.items() if value},
            )
        except BaseError:
            raise ValueError from None

    async def _put_chunks(self, key: str, chunks: AsyncIterator[bytes]) -> None:
        with _translated():
            await obstore.put_async(self._store, key, chunks, max_concurrency=2)

    def put_unmeasured(self, key: str, path: Path) -> None:
        with path.open("rb") as file, _translated():
            obstore.put(self._store, key, file, max_concurrency=4)

    @_translated()
    def write(self, key: str, content: memoryview) -> None:
        obstore.put(self._store, key, content)

    @_translated()
    def copy(self, source: str, key: str) -> int:
        obstore.copy(self._store, source, key)
        return obstore.head(self._store, key)["size"]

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
