"""Files in and out, streamed, so that memory does not grow with their size."""

import re
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any
from urllib.parse import quote

from fastapi import Request, Response
from fastapi.responses import StreamingResponse
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.types import Receive, Scope, Send

from ruleveil_service.http.conditions import UNCHANGED, check_preconditions
from ruleveil_service.http.errors import ApiError, documented
from ruleveil_store.blobs import Blobs, StoredFile

BINARY = {"schema": {"type": "string", "format": "binary"}}
FILE_BODY: dict[str, Any] = {
    "requestBody": {
        "required": True,
        "description": "The file: as the raw body (`curl --data-binary @FILE`), or as a form's only part.",
        "content": {
            "application/octet-stream": BINARY,
            "multipart/form-data": {
                "schema": {"type": "object", "required": ["file"], "properties": {"file": BINARY["schema"]}}
            },
        },
    }
}
"""Upload routes declare no body parameter, as FastAPI would read all of it before they run."""
FILE_RESPONSES: dict[int | str, dict[str, Any]] = {
    200: {"description": "The file. Its `ETag` is its SHA-256.", "content": {"*/*": BINARY}},
    206: {"description": "The part that `Range` asked for.", "content": {"*/*": BINARY}},
    **UNCHANGED,
    **documented({410: "The file is missing from the file store.", 416: "`Range` lies outside the file."}),
}


@asynccontextmanager
async def uploaded(request: Request, limit_mb: int) -> AsyncIterator[tuple[AsyncIterator[bytes], str | None]]:
    """The request's file as chunks, and its name if it came in a form."""
    request.state.body_limit_mb = limit_mb
    if not request.headers.get("Content-Type", "").lower().startswith("multipart/form-data"):
        yield request.stream(), None
        return
    async with request.form(max_files=1, max_fields=20) as form:
        parts = [part for _, part in form.multi_items()]
        if len(parts) != 1 or not isinstance(parts[0], UploadFile):
            raise ApiError("bad_request", "a form must hold one file and no field; options go in the query")
        yield _chunks(parts[0]), parts[0].filename


async def _chunks(file: UploadFile) -> AsyncIterator[bytes]:
    while chunk := await file.read(2**20):
        yield chunk


def attachment(name: str) -> dict[str, str]:
    plain = re.sub(r"[^\w.-]", "_", name, flags=re.ASCII)
    exact = quote(re.sub(r"[/\\]", "_", name), safe="")
    return {"Content-Disposition": f"attachment; filename=\"{plain}\"; filename*=UTF-8''{exact}"}


async def download(
    request: Request,
    blobs: Blobs,
    file: StoredFile,
    name: str,
    before_sending: Callable[[], None],
    after_sending: Callable[[int, int, int], None] | None = None,
) -> Response:
    """`before_sending` may refuse. It is not called if no byte of the file would leave.

    However the download ends, `after_sending` gets the start and the end of what left, and the file's size.
    """
    etag = f'"{file.sha256}"'
    headers = {"ETag": etag, "Accept-Ranges": "bytes"}
    check_preconditions(request, file.sha256)
    unchanged = request.headers.get("If-Range", etag) == etag
    span = _span(request.headers.get("Range", ""), file.size) if unchanged else None
    start, end = span or (0, file.size)
    # Set here because Starlette would add a charset, and the file keeps the encoding that it came in.
    headers |= {"Content-Type": file.media_type, "Content-Length": str(end - start), **attachment(name)}
    if span:
        headers["Content-Range"] = f"bytes {start}-{end - 1}/{file.size}"
    if request.method == "HEAD":
        return Response(status_code=206 if span else 200, headers=headers)
    chunks = await blobs.stream(file.key, (start, end))  # What cannot be sent must not count as released.
    await run_in_threadpool(before_sending)

    def report(sent: int) -> None:
        if after_sending:
            after_sending(start, start + sent, file.size)

    return _CountedResponse(chunks, 206 if span else 200, headers, report)


class _CountedResponse(StreamingResponse):
    """Reports how many bytes it has sent, even if the client leaves or the file store fails."""

    def __init__(
        self,
        chunks: AsyncIterator[bytes | memoryview],
        status: int,
        headers: dict[str, str],
        report: Callable[[int], None],
    ) -> None:
        super().__init__(self._counted(chunks), status, headers)
        self._sent, self._report = 0, report

    async def _counted(self, chunks: AsyncIterator[bytes | memoryview]) -> AsyncIterator[bytes | memoryview]:
        async for chunk in chunks:
            yield chunk
            self._sent += len(chunk)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            await run_in_threadpool(self._report, self._sent)


def _span(header: str, size: int) -> tuple[int, int] | None:
    """The start and end of a single range. For anything else the whole file is sent, as HTTP allows."""
    match = re.fullmatch(r"bytes=([0-9]{0,18})-([0-9]{0,18})", header)
    if not match or not any(match.groups()):
        return None
    first, last = match.groups()
    start = int(first) if first else max(size - int(last), 0)
    end = min(int(last) + 1, size) if first and last else size
    if start >= end:
        headers = {"Content-Range": f"bytes */{size}"}
        raise ApiError("range_not_satisfiable", f"the file has {size} bytes", headers=headers)
    return start, end
