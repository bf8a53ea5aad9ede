"""The service's problems as exceptions."""

from ruleveil import errors
from ruleveil.client.resources import Problem
from ruleveil.errors import NotHidden, RuleveilError
from ruleveil.schemas.report import Report

_BY_CODE = {
    kind.code: kind
    for kind in vars(errors).values()
    if isinstance(kind, type) and issubclass(kind, RuleveilError) and "code" in vars(kind)
}
"""A subclass that only inherits its code must not stand for all errors with that code."""


class ServiceError(RuleveilError):
    """A failure that only the service has. `code` is the API's."""

    def __init__(self, message: str, code: str = "unavailable") -> None:
        super().__init__(message)
        self.code = code  # type: ignore[misc]


class Refused(ServiceError):
    """The request is at fault, as with `unauthorized`, `not_found` or `too_large`."""


class Outage(ServiceError):
    """The service is unreachable, busy or faulty. The same call may succeed later."""


def as_error(problem: Problem, report: Report | None = None) -> RuleveilError:
    if problem.status >= 500 or problem.status in (408, 429):
        return Outage(problem.detail, problem.code)
    kind = _BY_CODE.get(problem.code)
    if kind and not issubclass(kind, NotHidden):
        return kind(problem.detail)
    return kind(problem.detail, report) if kind and report else Refused(problem.detail, problem.code)
