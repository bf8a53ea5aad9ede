"""Requests that outlast a passing fault."""

import random
import re
import secrets
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

import httpx2
from pydantic import BaseModel, ValidationError

from ruleveil.client.errors import Outage, as_error
from ruleveil.client.resources import Problem
from ruleveil.errors import InvalidSpec, RuleveilError

T = TypeVar("T")
M = TypeVar("M", bound=BaseModel)

_FIRST_PAUSE, _LONGEST_PAUSE = 0.25, 8.0
_TIMEOUT = httpx2.Timeout(120, connect=10)
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class RetryableFailure(Exception):
    """An attempt failed, and another may succeed after `pause` seconds."""

    def __init__(self, outage: Outage, pause: float = 0) -> None:
        self.outage, self.pause = outage, pause


class Connection:
    def __init__(self, url: str, key: str, patience: float, transport: httpx2.BaseTransport | None) -> None:
        if not re.fullmatch(r"[!-~]+", key):
            raise InvalidSpec("the API key is missing or malformed; set RULEVEIL_API_KEY")
        address = _checked(url)
        self.patience = patience
        self.http = httpx2.Client(
            base_url=address,
            headers={"Authorization": f"Bearer {key}"},
            timeout=_TIMEOUT,
            transport=transport,
            # What is meant for this machine must not go to a proxy.
            trust_env=address.host not in _LOOPBACK,
        )

    def send(
        self,
        method: str,
        path: str,
        *,
        body: Callable[[], Iterable[bytes]] | None = None,
        headers: Mapping[str, str] | None = None,
        **request: Any,
    ) -> httpx2.Response:
        """`body` is called for each attempt. All attempts at a POST bear one key, so it acts once."""
        once = {"Idempotency-Key": secrets.token_hex(16)} if method == "POST" else {}
        request["headers"] = {**once, **(headers or {})}
        attempts = 0

        def attempt() -> httpx2.Response:
            nonlocal attempts
            attempts += 1
            # The answer to an earlier attempt, which did the deleting, may have been lost.
            gone = 404 if method == "DELETE" and attempts > 1 else None
            with self.stream(
                method, path, also=gone, content=body() if body else None, **request
            ) as response:
                response.read()
                return response

        return self.retry(attempt)

    @contextmanager
    def stream(
        self, method: str, path: str, *, also: int | None = None, **request: Any
    ) -> Iterator[httpx2.Response]:
        """One attempt, whose status must be a success or `also`."""
        try:
            with self.http.stream(method, path, **request) as response:
                if not response.is_success and response.status_code != also:
                    raise _failure(response)
                yield response
        except httpx2.RequestError as error:
            cause = str(error) or type(error).__name__
            raise RetryableFailure(
                Outage(f"no answer from {self.http.base_url.netloc.decode()}: {cause}")
            ) from None

    def retry(self, attempt: Callable[[], T]) -> T:
        """Repeat an attempt, with growing pauses, for `patience` seconds after it first fails."""
        pause, deadline = _FIRST_PAUSE, None
        while True:
            try:
                return attempt()
            except RetryableFailure as failure:
                deadline = deadline or time.monotonic() + self.patience
                left = deadline - time.monotonic()
                if left <= failure.pause:
                    raise failure.outage from None
                time.sleep(min(left, failure.pause + random.uniform(pause / 2, pause)))
                pause = min(2 * pause, _LONGEST_PAUSE)


def parse(response: httpx2.Response, model: type[M]) -> M:
    try:
        return model.model_validate_json(response.content)
    except ValidationError:
        raise Outage(
            f"the answer to {response.url.path} is not a {model.__name__}: "
            "check the URL, and that the service is the same release of ruleveil",
            "bad_answer",
        ) from None


def _checked(url: str) -> httpx2.URL:
    try:
        address = httpx2.URL(url)
    except httpx2.InvalidURL:
        address = httpx2.URL()
    if address.scheme not in ("http", "https") or not address.host:
        raise InvalidSpec("the service's URL must be like https://host or http://127.0.0.1:8000")
    return address


def _failure(response: httpx2.Response) -> RuleveilError | RetryableFailure:
    status = response.status_code
    try:
        problem = Problem.model_validate_json(response.read())
    except ValidationError:  # a proxy's page, or another kind of server
        detail = f"{response.url.netloc.decode()} answered {status} {response.reason_phrase}"
        problem = Problem(status=status, code="bad_answer", detail=f"{detail}, not as ruleveil does")
    error, asked = as_error(problem), response.headers.get("Retry-After", "")
    return (
        RetryableFailure(error, int(asked) if asked.isdecimal() else 0)
        if isinstance(error, Outage)
        else error
    )
