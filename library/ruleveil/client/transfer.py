"""Files up and down in constant memory, checked by their digests."""

import hashlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, BinaryIO

import httpx2

from ruleveil._utils.atomic_files import sha256 as sha256_of
from ruleveil._utils.atomic_files import whole_or_absent
from ruleveil.client.connection import Connection, RetryableFailure
from ruleveil.client.errors import Outage
from ruleveil.core.progress import Progress
from ruleveil.errors import UnreadableFile

_CHUNK = 2**20


def digest(file: Path) -> str:
    file.stat()  # A missing file raises the system's own error.
    if not file.is_file():
        raise UnreadableFile(f"{file} is not a regular file")
    return sha256_of(file)


def send_file(
    connection: Connection, method: str, path: str, file: Path, query: Mapping[str, Any], progress: Progress
) -> httpx2.Response:
    size = file.stat().st_size
    with file.open("rb") as source:

        def chunks() -> Iterator[bytes]:
            source.seek(0)
            while chunk := source.read(min(_CHUNK, size - source.tell())):
                progress("uploading", source.tell() / size)
                yield chunk

        headers = {"Content-Type": "application/octet-stream", "Content-Length": str(size)}
        return connection.send(method, path, params=query, headers=headers, body=chunks)


def fetch_file(
    connection: Connection, path: str, target: Path, sha256: str | None, progress: Progress
) -> None:
    """A download that is cut resumes where it stopped. Without `sha256`, the `ETag` is the digest."""
    with whole_or_absent(target) as draft, draft.open("w+b") as file:

        def attempt() -> None:
            etag = _fetch_rest(connection, path, file, progress)
            file.seek(0)
            if hashlib.file_digest(file, "sha256").hexdigest() != (sha256 or etag):
                _empty(file)
                raise RetryableFailure(
                    Outage("the download is not the file that was verified", "digest_mismatch")
                )

        connection.retry(attempt)


def _fetch_rest(connection: Connection, path: str, file: BinaryIO, progress: Progress) -> str:
    # From the last byte held, since a range that starts at the file's end is an error.
    start = file.seek(max(file.tell() - 1, 0))
    headers = {"Accept-Encoding": "identity", **({"Range": f"bytes={start}-"} if start else {})}
    with connection.stream("GET", path, headers=headers) as response:
        if response.status_code != 206:
            _empty(file)
        size = file.tell() + int(response.headers.get("Content-Length", 0))
        for chunk in response.iter_bytes():
            file.write(chunk)
            progress("fetching", file.tell() / max(size, file.tell()))
        return response.headers.get("ETag", "").strip('"')


def _empty(file: BinaryIO) -> None:
    file.seek(0)
    file.truncate()
