"""Failures that only the service has."""

from collections.abc import Sequence
from typing import Any, Literal, Self

from ruleveil.errors import InvalidSpec, RuleveilError

OutdatedBy = Literal["other_edits", "other_release", "withdrawal", "policy", "catalogue"]


class SetupError(RuleveilError):
    """A setting, or what it points to, keeps the program from starting."""

    code = "invalid_setup"


class BlobsUnreachable(Exception):
    def __init__(self, code: str) -> None:
        self.code = code
        """S3's own, or else its status."""


class LocationUnreachable(Exception):
    """The operator can mend it. Its message is for owners, so it has no path or address."""

    def __init__(self, name: str, cause: str) -> None:
        super().__init__(f"the location {name!r} cannot be used: {cause}")


class FileChanged(RuleveilError):
    code = "file_changed"

    def __init__(self) -> None:
        super().__init__(
            "the file was rewritten or removed before it could be collected. If it was rewritten, it arrives "
            "again; skip this arrival to go on"
        )


class FileMissing(RuleveilError):
    code = "file_missing"

    def __init__(self, what: str = "a file that this needs") -> None:
        super().__init__(
            f"{what} is missing from the service's file store, as can happen when that is restored from a "
            "backup. Upload the data, or run the job, again. The operator can list what is lost with "
            "`ruleveil check`"
        )


class DiskFull(RuleveilError):
    code = "disk_full"

    def __init__(self) -> None:
        super().__init__(
            "the service's disk has too little room for this. Delete datasets or jobs, which still works, "
            "or ask the operator to make room"
        )


class ErasurePending(RuleveilError):
    code = "erasure_pending"

    def __init__(self, what: str, when: str = "as soon as it can") -> None:
        super().__init__(
            f"the erasure of {what} is pending: it is out of use, but its files could not be erased yet. "
            f"The service erases them {when}"
        )


class BaseDeleted(RuleveilError):
    code = "base_deleted"

    def __init__(self, job_id: str) -> None:
        super().__init__(
            f"this needs the ledger of {job_id}, which has been deleted. If that was a release, withdraw "
            "it to go on without it; a recipient who holds both files may then recover what was withheld"
        )


class ReleaseOutdated(RuleveilError):
    code = "release_outdated"

    def __init__(self, message: str, cause: OutdatedBy, release_id: str | None = None) -> None:
        super().__init__(message)
        self.cause, self.release_id = cause, release_id
        self.passes_by_itself = False

    @classmethod
    def undoes(cls, job_id: str, recipient: str, transactions: int) -> Self:
        message = (
            f"this copy would undo {job_id}, which went to the recipient {recipient!r}: the two differ in "
            f"{transactions:,} of the same transactions. {_way_on(job_id)}"
        )
        return cls(message, "other_edits", job_id)

    @classmethod
    def not_checked_with(cls, job_id: str, recipient: str) -> Self:
        message = (
            f"this copy does not build on {job_id}, which went to the recipient {recipient!r}, and merged "
            f"they could show a secret. {_way_on(job_id)}"
        )
        return cls(message, "other_release", job_id)

    @classmethod
    def built_on_withdrawn(cls, job_id: str) -> Self:
        return cls(
            f"this copy builds on {job_id}, which has been withdrawn. Submit the job again", "withdrawal"
        )

    @classmethod
    def behind_policy(cls, policy_id: str, version: int, unmet: Sequence[str]) -> Self:
        message = (
            f"this copy falls short of version {version} of the policy {policy_id}, which now applies: "
            f"{'; '.join(unmet)}. Submit the job again"
        )
        return cls(message, "policy")

    @classmethod
    def behind_former_policy(cls, policy_id: str) -> Self:
        message = (
            f"this copy was not known to meet the policy {policy_id} when that was deleted, or ceased to "
            "bind its recipient. Submit the job again"
        )
        return cls(message, "policy")

    @classmethod
    def ignores_policy(cls, kind: str, policy_id: str) -> Self:
        message = f"`{kind}` cannot keep the secrets of the policy {policy_id}. Submit a `sanitize` job"
        return cls(message, "policy")

    @classmethod
    def behind_catalogue(cls, catalogue_id: str, status: str) -> Self:
        problems = {
            "reading": "is still being read. Try again once it is ready",
            "failed": "could not be read. Upload one that can be, or delete it",
            "ready": "may mark more of its products, or group them differently. Submit the job again",
        }
        message = f"this copy rests on another catalogue than the newest, {catalogue_id}, which "
        refusal = cls(message + problems[status], "catalogue")
        refusal.passes_by_itself = status == "reading"
        return refusal


def _way_on(job_id: str) -> str:
    return (
        "Submit the job again, with the default hider and no `based_on`, and it will build on that release. "
        "If this copy is for somebody else, name them in `recipient`. "
        f"If that release was never sent, withdraw it with POST /v1/jobs/{job_id}/withdraw"
    )


class ApprovalRequired(RuleveilError):
    code = "approval_required"

    def __init__(self, job_id: str, recipient: str) -> None:
        super().__init__(
            f"releases to {recipient!r} need approval. A key with the scope `approve`, other than the "
            f"submitter's, can GET /v1/jobs/{job_id}/review and then POST /v1/jobs/{job_id}/approve"
        )


class AlreadySent(RuleveilError):
    code = "already_sent"

    def __init__(self, job_id: str, how: str = "it has been fetched through a download URL") -> None:
        super().__init__(f"{job_id} cannot be withdrawn, as {how}")


class PolicyLoosened(InvalidSpec):
    def __init__(self, policy_id: str, ways: Sequence[str]) -> None:
        self.policy_id = policy_id
        super().__init__(
            f"a job may tighten its policy, and never loosen it: {'; '.join(ways)}. "
            f"To change what was agreed, save a new version of {policy_id}"
        )


class CatalogueFailed(RuleveilError):
    code = "catalogue_failed"

    def __init__(self, catalogue_id: str) -> None:
        super().__init__(
            f"the spec names a column that the file lacks, and the newest catalogue, {catalogue_id}, could "
            "not be read. Upload one that can be, or delete it to go back to the one before"
        )


class DatasetFailed(RuleveilError):
    code = "dataset_failed"

    def __init__(self, dataset_id: str, cause: dict[str, Any] | None) -> None:
        super().__init__(f"dataset {dataset_id} could not be read: {(cause or {}).get('detail')}")
