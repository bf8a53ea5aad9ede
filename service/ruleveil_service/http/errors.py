"""Every error leaves as an RFC 9457 problem with a stable `code`."""

import json
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any, Self

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import Field
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from ruleveil.core.model import Model, explain
from ruleveil.errors import InvalidSpec, RuleveilError
from ruleveil_store.errors import DiskFull
from ruleveil_store.logs import log
from ruleveil_store.outages import Outage, logged_outage

MEDIA_TYPE = "application/problem+json"

_STATUSES = {
    "bad_request": 400,
    "unauthorized": 401,
    "forbidden": 403,
    "not_found": 404,
    "not_acceptable": 406,
    "method_not_allowed": 405,
    "dataset_failed": 409,
    "catalogue_failed": 409,
    "dataset_in_use": 409,
    "not_ready": 409,
    "incomplete": 409,
    "job_failed": 409,
    "job_cancelled": 409,
    "job_ended": 409,
    "base_deleted": 409,
    "release_outdated": 409,
    "approval_required": 409,
    "already_sent": 409,
    "digest_mismatch": 409,
    "name_taken": 409,
    "location_in_use": 409,
    "recipient_in_use": 409,
    "undeliverable": 409,
    "file_changed": 409,
    "already_deleted": 409,
    "storage_full": 409,
    "file_missing": 410,
    "precondition_failed": 412,
    "too_large": 413,
    "range_not_satisfiable": 416,
    "rate_limited": 429,
    "queue_full": 429,
    "crashed": 500,
    "internal_error": 500,
    "unavailable": 503,
    "erasure_pending": 503,
    "disk_full": 507,
}
"""Any other code is a fault in the request or its file: 422."""
_TITLES = {
    413: "Request Entity Too Large",
    416: "Requested Range Not Satisfiable",
    422: "Unprocessable Entity",
}
"""Python 3.13 has renamed these."""


class Problem(Model):
    """An error, as RFC 9457 describes it."""

    type: str = "about:blank"
    title: str = Field(examples=["Unprocessable Entity"])
    status: int = Field(examples=[422])
    code: str = Field(examples=["unknown_item"])
    """Stable, for programs to act on."""
    detail: str = Field(examples=["the data has no item 'buter'; did you mean 'butter'?"])
    """The cause and what to change, for people. It may name items, so keep it out of logs."""

    @classmethod
    def of(cls, code: str, detail: str, status: int | None = None) -> Self:
        status = status or _STATUSES.get(code, 422)
        return cls(
            title=_TITLES.get(status, HTTPStatus(status).phrase), status=status, code=code, detail=detail
        )

    def response(self, headers: Mapping[str, str] | None = None) -> Response:
        return Response(json.dumps(self.model_dump()), self.status, headers, MEDIA_TYPE)


class ApiError(HTTPException):
    def __init__(self, code: str, detail: str, *, headers: Mapping[str, str] | None = None) -> None:
        self.problem = Problem.of(code, detail)
        super().__init__(self.problem.status, detail, headers)


def documented(descriptions: Mapping[int, str]) -> dict[int | str, dict[str, Any]]:
    """A route's `responses`, for the errors that it can give."""
    content = {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
    return {status: {"description": text, "content": content} for status, text in descriptions.items()}


def as_response(error: Exception) -> Response:
    match error:
        case ApiError():
            return error.problem.response(error.headers)
        case HTTPException(status_code=HTTPStatus.NOT_MODIFIED):
            return Response(status_code=error.status_code, headers=error.headers)
        case HTTPException():
            code = HTTPStatus(error.status_code).name.lower()
            return Problem.of(code, error.detail, error.status_code).response(error.headers)
        case RequestValidationError():
            return _invalid(error).response()
        case RuleveilError() if not isinstance(error, DiskFull):
            return Problem.of(error.code, str(error)).response()
        case ClientDisconnect():
            return Problem.of("bad_request", "the request was cut short").response()
    if outage := logged_outage(error):
        if outage is Outage.disk_full:
            return Problem.of(DiskFull.code, str(DiskFull())).response({"Retry-After": "5"})
        return Problem.of("unavailable", outage.value).response({"Retry-After": "5"})
    log.error("request_failed", exc_info=True)
    return Problem.of("internal_error", "the request failed unexpectedly; quote its X-Request-Id").response()


def handle_errors(app: FastAPI) -> None:
    """Replace FastAPI's own handlers. All other exceptions reach the middleware."""

    async def handle(_: Request, error: Exception) -> Response:
        return as_response(error)

    app.add_exception_handler(HTTPException, handle)
    app.add_exception_handler(RequestValidationError, handle)


def _invalid(invalid: RequestValidationError) -> Problem:
    errors = invalid.errors()
    if errors[0]["type"] == "json_invalid":
        cause = f"{errors[0]['ctx']['error']} at character {errors[0]['loc'][1]}"
        return Problem.of("bad_request", f"the body is not valid JSON: {cause}")
    # A place begins with `query`, `header` or `body`, which is worth naming only if it is all there is.
    placed = ({**error, "loc": error["loc"][1:] or error["loc"]} for error in errors[:20])
    return Problem.of(InvalidSpec.code, explain(placed))
