"""Failures that only the service has."""

from typing import Any

from ruleveil.errors import RuleveilError


class SetupError(RuleveilError):
    """A setting, or what it points to, keeps the program from starting."""

    code = "invalid_setup"


class BaseDeleted(RuleveilError):
    code = "base_deleted"

    def __init__(self, job_id: str) -> None:
        super().__init__(
            f"this release must build on {job_id}, which has been deleted or has expired. Name another "
            "release in `based_on`, or send `based_on: false` to start afresh; a recipient who holds both "
            "files may then recover what was withheld"
        )


class ReleaseOutdated(RuleveilError):
    code = "release_outdated"

    def __init__(self, job_id: str) -> None:
        super().__init__(
            f"{job_id} has been released since this job was accepted, and the two files together could undo "
            "the hiding. Submit this job again, and it will build on that one; or, for another recipient, "
            "submit it with `based_on: false`"
        )


class DatasetFailed(RuleveilError):
    code = "dataset_failed"

    def __init__(self, dataset_id: str, cause: dict[str, Any] | None) -> None:
        super().__init__(f"dataset {dataset_id} could not be read: {(cause or {}).get('detail')}")
