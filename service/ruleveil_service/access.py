"""What a key without the scope `read` may get out of data that another key uploaded.

It may get a release whose secrets were chosen by a key that can read the data, and nothing else. Any other
job would show the data, in its output or in its figures, or confirm a guess at a secret.
"""

from sqlalchemy import select
from sqlalchemy.orm import Session

from ruleveil.operations.registry import SANITIZE
from ruleveil_service.http.auth import Caller
from ruleveil_service.http.errors import ApiError
from ruleveil_store.models import Dataset, Job, Key, PolicyVersion, Recipient, Upload


def check_may_read(caller: Caller, dataset: Upload) -> None:
    if not _may_read(caller.key, dataset):
        raise ApiError(
            "forbidden",
            f"another key uploaded {dataset.id}, so this needs a key with the scope `read`. Without it, "
            "a key can only release that dataset for a recipient, under the recipient's policy",
        )


def check_may_submit(session: Session, caller: Caller, dataset: Dataset, job: Job) -> None:
    if not _is_agreed_release(session, job):
        check_may_read(caller, dataset)


def check_may_take_output(session: Session, caller: Caller, job: Job) -> None:
    dataset = caller.one(session, Dataset, job.dataset_id)
    if job.kind == SANITIZE.kind:
        submitter = session.get(Key, job.submitted_by or "")
        if job.released_at or (submitter and _may_read(submitter, dataset)):
            return
    check_may_submit(session, caller, dataset, job)


def _may_read(key: Key, dataset: Upload) -> bool:
    return "read" in key.scopes or dataset.read_job.submitted_by == key.id


def _is_agreed_release(session: Session, job: Job) -> bool:
    """Whether the job's policy is its recipient's or, if it names none, was not written without `read`."""
    if job.kind != SANITIZE.kind or job.policy_id is None:
        return False
    recipient = session.get(Recipient, job.recipient_id or "")
    if recipient and recipient.policy_id:
        return True
    # With a recipient of the key's own choice, the copy could pass by the approval of the policy's.
    if job.names_recipient:
        return False
    author = select(Key.scopes).join(PolicyVersion, PolicyVersion.created_by == Key.id)
    scopes = session.scalar(author.filter_by(policy_id=job.policy_id, version=job.policy_version))
    return scopes is None or "read" in scopes
