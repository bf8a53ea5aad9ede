"""For every request: an id, the key check before any body is read, limits and a log line."""

import re
import time

import structlog
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ruleveil_service.http.errors import ApiError, as_response
from ruleveil_service.http.lookups import Wanted
from ruleveil_store.logs import log
from ruleveil_store.models import Job, Key, new_id
from ruleveil_store.owners import digest

BODY_LIMIT_MB = 8
"""Upload routes replace this through `request.state.body_limit_mb`."""
SIGN_IN = "/v1/sign-in"
"""The only path under /v1 that needs no key."""

_OUR_ID = re.compile(r"[a-z]+_[0-9a-f]{24}")
_JOB_PATH = re.compile(f"/v1/jobs/({_OUR_ID.pattern})")


class RequestMiddleware:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        request, request_id, started = Request(scope), new_id("req"), time.monotonic()
        status = None

        async def send_with_headers(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                headers = MutableHeaders(scope=message)
                headers.update({"X-Request-Id": request_id, "X-Content-Type-Options": "nosniff"})
                headers.setdefault("Cache-Control", "no-store")
            await send(message)

        with structlog.contextvars.bound_contextvars(request_id=request_id):
            try:
                await self._check_request(request)
                await self.app(scope, _limited(request, receive), send_with_headers)
            except Exception as error:
                if status:
                    raise
                await as_response(error)(scope, receive, send_with_headers)
            finally:
                _log(request, status, time.monotonic() - started)

    async def _check_request(self, request: Request) -> None:
        request.state.body_limit_mb = BODY_LIMIT_MB
        if request.scope["path"].startswith("/v1/") and request.scope["path"] != SIGN_IN:
            request.state.key, request.state.polled_job = await look_up(request)
            request.app.state.rate_limit.spend(request.state.key.owner_id)
        if "\0" in request.scope["path"] or b"%00" in request.scope["query_string"]:
            raise ApiError("bad_request", "the URL holds a NUL character")


async def look_up(request: Request) -> tuple[Key, Job | None]:
    """The request's key and, if it asks for a job's status, that job."""
    detail = "send an API key as `Authorization: Bearer KEY`"
    if token := bearer_token(request):
        polled = _JOB_PATH.fullmatch(request.scope["path"])
        key, job = await request.app.state.lookups.find(Wanted(digest(token), polled[1] if polled else ""))
        if key:
            return key, job
        detail = "the API key is not known here, or has been revoked"
    raise ApiError("unauthorized", detail, headers={"WWW-Authenticate": "Bearer"})


def bearer_token(request: Request) -> str:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def _limited(request: Request, receive: Receive) -> Receive:
    """Starlette's own limit answers in plain text, and without saying what the limit is."""
    received = 0
    declared = int(request.headers.get("Content-Length", 0))

    def check() -> None:
        limit_mb = request.state.body_limit_mb
        if max(declared, received) > limit_mb * 2**20:
            raise ApiError("too_large", f"the body is over this service's limit of {limit_mb:,} MB")

    async def limited() -> Message:
        nonlocal received
        check()
        message = await receive()
        received += len(message.get("body", b""))
        check()
        return message

    return limited


def _log(request: Request, status: int | None, seconds: float) -> None:
    """Paths and queries can hold item names, so only the route's pattern and our own ids are logged."""
    route = request.scope.get("route")
    request.app.state.metrics.observe(getattr(route, "name", "none"), status, seconds)
    pattern = getattr(route, "path", None)
    if status == 200 and pattern in ("/healthz", "/readyz", "/metrics"):
        return
    ids = {name: value for name, value in request.path_params.items() if _OUR_ID.fullmatch(value)}
    if key := getattr(request.state, "key", None):
        ids |= {"owner_id": key.owner_id, "by_key": key.id}
    log.info("request", method=request.method, route=pattern, status=status, ms=round(seconds * 1000), **ids)
