"""Which outputs have been given out, and so which of them the next release must build on."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, Select, exists, select
from sqlalchemy.orm import Session

from ruleveil.operations.registry import SANITIZE
from ruleveil_store.errors import BaseDeleted, ReleaseOutdated
from ruleveil_store.models import Dataset, Job, Json, Release
from ruleveil_store.owners import lock_owner


def record_release(session: Session, job: Job) -> None:
    """Only the first time counts: fetching an old file again must not make it the latest release."""
    if job.kind != SANITIZE.kind:
        return
    lock_owner(session, job.owner_id)
    recorded, dataset = session.get(Release, job.id), session.get(Dataset, job.dataset_id)
    if recorded or dataset is None:
        return
    release = _release(job, dataset)
    earlier = _released_from(session, dataset, job.policy_id)
    if same := [old for old in earlier if _output_digest(old) == _output_digest(job)]:
        # A rerun gives out nothing new either.
        release.created_at = session.get_one(Release, same[0].id).created_at
    elif job.spec.get("based_on") is None:
        _check_nothing_missed(session, job, dataset)
    session.add(release)
    _record_named_bases(session, job)


def _check_nothing_missed(session: Session, job: Job, dataset: Dataset) -> None:
    """Two months may both be sanitized before either is downloaded, so that neither builds on the other."""
    base_time = session.scalar(select(Release.created_at).where(Release.id == job.based_on)) or 0
    since = Release.dataset_id != dataset.id, Release.created_at > base_time
    if missed := session.scalar(latest(_related(dataset, job.policy_id), *since)):
        raise ReleaseOutdated(missed)


def _record_named_bases(session: Session, job: Job) -> None:
    """A base that was never downloaded has now gone out, as part of what builds on it."""
    unrecorded = select(Job, Dataset).join_from(Job, Dataset).where(~exists().where(Release.id == Job.id))
    while found := session.execute(unrecorded.where(Job.id == job.based_on)).first():
        job, dataset = found
        session.add(_release(job, dataset, created_at=job.created_at))


def _release(job: Job, dataset: Dataset, **more: float) -> Release:
    ids = {"owner_id": job.owner_id, "dataset_id": dataset.id, "policy_id": job.policy_id}
    return Release(id=job.id, lineage=dataset.lineage, **ids, **more)


def default_base(session: Session, dataset: Dataset, policy_id: str | None, spec: Json) -> str | None:
    """The last release of another version of the dataset, or under the policy.

    A rerun of a release takes the base that it had, and so gives the same bytes.
    """
    for earlier in _released_from(session, dataset, policy_id):
        if _same_request(earlier.spec, spec):
            return earlier.based_on
    return session.scalar(latest(_related(dataset, policy_id)))


def _related(dataset: Dataset, policy_id: str | None) -> ColumnElement[bool]:
    related = (Release.lineage == dataset.lineage) & (Release.dataset_id != dataset.id)
    if policy_id:
        related |= Release.policy_id == policy_id
    return (Release.owner_id == dataset.owner_id) & related


def latest(*which: ColumnElement[bool]) -> Select[str]:
    """Of a release and its reruns, one that still exists."""
    releases = select(Release.id).outerjoin(Job, Job.id == Release.id).where(*which)
    return releases.order_by(Release.created_at.desc(), Job.id.is_(None), Job.created_at).limit(1)


def base_job(session: Session, job_id: str) -> Job:
    job = session.get(Job, job_id)
    if job is None:
        raise BaseDeleted(job_id)
    return job


def other_copies(session: Session, dataset: Dataset, sha256: str | None) -> list[str]:
    """The releases of this very dataset that differ from the file with this digest, or may."""
    releases = select(Release.id, Job.output).outerjoin(Job, Job.id == Release.id)
    own = releases.where(Release.owner_id == dataset.owner_id, Release.dataset_id == dataset.id)
    found = session.execute(own.order_by(Release.created_at))
    return [job_id for job_id, output in found if not output or output["sha256"] != sha256]


def _released_from(session: Session, dataset: Dataset, policy_id: str | None) -> Sequence[Job]:
    """Newest first."""
    released = select(Job).join(Release, Release.id == Job.id).order_by(Release.created_at.desc())
    return session.scalars(released.where(Job.dataset_id == dataset.id, Job.policy_id == policy_id)).all()


def _output_digest(job: Job) -> str | None:
    return job.output["sha256"] if job.output else None


def _same_request(earlier: Json, later: Json) -> bool:
    """Apart from the base. One may name the secrecy that the other has by default."""
    first, second = (spec | {"based_on": None, "secrecy": None} for spec in (earlier, later))
    return first == second and SANITIZE.spec.checked(earlier).unlinks == SANITIZE.spec.checked(later).unlinks
