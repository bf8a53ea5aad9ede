"""The one gate that an output passes on its way to a recipient, by download, link or delivery."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sqlalchemy import update
from sqlalchemy.orm import Session

from ruleveil.operations.registry import SANITIZE
from ruleveil.releases.overlap import sent_differently
from ruleveil_store import bundles, events
from ruleveil_store.catalogues import check_catalogue
from ruleveil_store.database import now
from ruleveil_store.errors import ApprovalRequired, BaseDeleted, ReleaseOutdated
from ruleveil_store.ledgers import Basis, copy_what_was_sent, stored_ledger
from ruleveil_store.models import Dataset, Job, Recipient, Release
from ruleveil_store.owners import lock_owner
from ruleveil_store.policies import check_policy
from ruleveil_store.recipients import must_build_on, releases_to
from ruleveil_store.store import Store


def check(store: Store, job: Job) -> None:
    """Raise what a release would, and change nothing."""
    _check_kind(job)
    if _is_gated(job):
        with store.reading() as session:
            _Gate(store, job).judge(session)


@contextmanager
def releasing(store: Store, job: Job, actor: str) -> Iterator[Callable[[Session], None]]:
    """Judges the job's output, and gives the function to call in the transaction that hands it out."""
    _check_kind(job)
    if not _is_gated(job):
        yield lambda _: None
        return
    gate, bundle = _Gate(store, job), None
    try:
        with store.reading() as session:  # Comparing ledgers can take seconds, so no lock is held yet.
            gate.judge(session)
        bundle, size = copy_what_was_sent(store, job)
        yield lambda session: gate.record(session, actor, bundle, size)
    except (ApprovalRequired, ReleaseOutdated) as refusal:
        with store.writing() as session:
            events.record(session, job.owner_id, actor, "release.refused", job.id, refusal.code)
        raise
    finally:
        if bundle is not None:
            with store.writing() as session:
                bundles.stop_keeping(session, bundle)


def _check_kind(job: Job) -> None:
    """Such a job is refused when it is submitted, but one may be stored."""
    if job.policy_id and job.kind != SANITIZE.kind:
        raise ReleaseOutdated.ignores_policy(job.kind, job.policy_id)


def _is_gated(job: Job) -> bool:
    return job.kind == SANITIZE.kind and job.released_at is None


class _Gate:
    def __init__(self, store: Store, job: Job) -> None:
        self._store, self._job = store, job
        self._basis = Basis.model_validate(job.basis)
        self._cleared = {*self._basis.releases, *self._basis.unreleased, *self._basis.unrelated}
        self._sha256 = (job.output or {})["sha256"]

    def judge(self, session: Session) -> None:
        job = self._job
        recipient, dataset = session.get(Recipient, job.recipient_id), session.get(Dataset, job.dataset_id)
        if recipient is None or dataset is None:
            raise BaseDeleted(job.id)
        check_policy(session, job)
        check_catalogue(session, job, dataset)
        releases = releases_to(session, recipient.id)
        if all(release.sha256 != self._sha256 for release in releases):
            standing = {release.id for release in releases}
            if withdrawn := [job_id for job_id in self._basis.releases if job_id not in standing]:
                raise ReleaseOutdated.built_on_withdrawn(withdrawn[0])
            for release in releases:
                if release.id not in self._cleared and job.id not in release.builds_on:
                    self._compare(
                        release, recipient, must_build_on(release, recipient, job.policy_id, dataset)
                    )
                    self._cleared.add(release.id)
        if recipient.requires_approval and job.approved_by is None:
            raise ApprovalRequired(job.id, recipient.name)

    def record(self, session: Session, actor: str, bundle: int, size: int) -> None:
        job = self._job
        lock_owner(session, job.owner_id)
        if session.get(Release, job.id):
            return
        self.judge(session)  # Only a release that has just been made is still to be compared.
        shared = {name: getattr(job, name) for name in ("id", "owner_id", "recipient_id", "dataset_id")}
        dataset = session.get_one(Dataset, job.dataset_id)
        session.add(
            Release(
                **shared,
                dataset_name=dataset.name,
                lineage=dataset.lineage,
                policy_id=job.policy_id,
                policy_version=job.policy_version,
                sha256=self._sha256,
                builds_on=[*self._basis.releases, *self._basis.unreleased],
                released_by=actor,
                approved_by=job.approved_by,
                bundle=bundle,
                size=size,
            )
        )
        session.execute(update(Job).where(Job.id == job.id).values(released_at=now()))
        events.record(session, job.owner_id, actor, "release.created", job.id, job.recipient_id)

    def _compare(self, release: Release, recipient: Recipient, is_in_chain: bool) -> None:
        if release.bundle:
            earlier, own = (stored_ledger(self._store, each.id) for each in (release, self._job))
            if count := sent_differently(earlier, own):
                raise ReleaseOutdated.undoes(release.id, recipient.name, count)
        if is_in_chain and not self._basis.stands_alone:
            raise ReleaseOutdated.not_checked_with(release.id, recipient.name)
