"""Gathers what a `sanitize` job must know: what its recipient holds, and what the others do."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from sqlalchemy import select

from ruleveil.formats import Dataset
from ruleveil.preparation.job import key_hashes, why_not_build_on
from ruleveil.preparation.selection import veiled_mark
from ruleveil.releases import Background, History, Ledger, merged
from ruleveil.releases.recognition import ItemsRenamed
from ruleveil.schemas.marks import Sensitive
from ruleveil.schemas.spec import SanitizeSpec
from ruleveil_store.errors import BaseDeleted
from ruleveil_store.ledgers import Basis, fetch_ledger
from ruleveil_store.models import DEFAULT_RECIPIENT, Job, PolicyVersion, Recipient, Release
from ruleveil_store.recipients import must_build_on, releases_to
from ruleveil_worker.job_context import JobContext


@dataclass(frozen=True)
class Gathered:
    background: Background
    basis: Basis
    passed_over: list[str]
    """The releases that have some of the job's transactions, though it cannot build on them."""


class BackgroundReader:
    def __init__(self, context: JobContext, data: Dataset, spec: SanitizeSpec) -> None:
        self._store, self._job, self._data, self._spec = context.store, context.job, data, spec
        self._keys, self._fetch = key_hashes(data), partial(fetch_ledger, context.store)
        job = context.job
        with self._store.reading() as session:
            recipient = session.get_one(Recipient, job.recipient_id)
            self._releases = releases_to(session, recipient.id)
            versions = select(PolicyVersion).where(PolicyVersion.policy_id == job.policy_id)
            self._policies = {
                row.version: SanitizeSpec.checked(row.spec)
                for row in session.scalars(versions.where(PolicyVersion.version <= (job.policy_version or 0)))
            }
            self._named = self._named_bases(session.get(Job, spec.based_on) if spec.based_on else None)
        chain = (
            each for each in self._releases if must_build_on(each, recipient, job.policy_id, context.dataset)
        )
        self._required = {*self._named, *(release.id for release in chain)}

    def gather(self) -> Gathered:
        spec, job = self._spec, self._job
        ledgers: dict[str, Ledger] = {}
        unrelated, passed_over = [], []
        for release in self._releases if spec.based_on is not False else ():
            if release.bundle is None and not self._is_only_record(release):
                unrelated.append(release.id)
                continue
            ledger = self._fetch(release.id)
            fits = spec.can_build_on_a_release and not why_not_build_on(ledger, self._data, spec)
            if (release.id in self._required and spec.can_build_on_a_release) or (
                fits and self._has_same_marks(ledger)
            ):
                ledgers[release.id] = ledger
            elif self._shares_transactions(ledger):
                if fits:
                    ledgers[release.id] = ledger
                else:
                    passed_over.append(release.id)
            elif release.id not in self._required:
                unrelated.append(release.id)
        released = list(ledgers)
        known = {release.id for release in self._releases}
        unreleased = [job_id for job_id in self._named if job_id not in known]
        ledgers |= {job_id: self._fetch(job_id) for job_id in unreleased}
        own_policy = self._policies.get(job.policy_version or 0)
        return Gathered(
            Background(
                earlier=merged(list(ledgers.values())) if ledgers else None,
                is_assumed=not job.names_recipient and self._required.isdisjoint(ledgers),
                others=dict(self._others()),
                under_policy=job.policy_id is not None,
                dropped_marks=self._dropped_marks(),
            ),
            Basis(
                releases=released,
                unreleased=unreleased,
                unrelated=unrelated,
                stands_alone=own_policy is not None and own_policy.based_on is False,
            ),
            passed_over,
        )

    def _named_bases(self, job: Job | None) -> list[str]:
        """The job in `based_on`, and what it builds on. Releases that were withdrawn since do not count."""
        basis = Basis.model_validate(job.basis or {}) if job else Basis()
        standing = [release.id for release in self._releases if release.id in basis.releases]
        return [self._spec.based_on, *basis.unreleased, *standing] if self._spec.based_on else []

    def _is_only_record(self, release: Release) -> bool:
        """Of a release with no copy of its own: before recipients, each ledger covered its whole chain."""
        return release.id == next((each.id for each in self._releases if each.id in self._required), None)

    def _has_same_marks(self, ledger: Ledger) -> bool:
        return set(ledger.marks) == set(map(veiled_mark, self._spec.sensitive))

    def _shares_transactions(self, ledger: Ledger) -> bool:
        return bool(History(ledger, self._data.transactions, self._keys).frozen.any())

    def _dropped_marks(self) -> list[Sensitive]:
        marks = {veiled_mark(mark): mark for policy in self._policies.values() for mark in policy.sensitive}
        return [mark for mark in marks.values() if mark not in self._spec.sensitive]

    def _others(self) -> Iterator[tuple[str, Ledger]]:
        """A copy of this very file counts once it is made, as a pipeline may download all at the end."""
        job = self._job
        with self._store.reading() as session:
            others = select(Recipient).where(
                Recipient.owner_id == job.owner_id, Recipient.id != job.recipient_id
            )
            made = select(Job.recipient_id, Job.id).where(
                Job.dataset_id == job.dataset_id, Job.status == "succeeded"
            )
            latest = {row.recipient_id: row.id for row in session.execute(made.order_by(Job.created_at))}
            copies = {
                recipient.name: [
                    *(release.id for release in releases_to(session, recipient.id) if release.bundle),
                    *(
                        [latest[recipient.id]]
                        if recipient.id in latest and recipient.name != DEFAULT_RECIPIENT
                        else []
                    ),
                ]
                for recipient in session.scalars(others.order_by(Recipient.created_at)).all()
            }
        for name, job_ids in copies.items():
            if ledgers := list(self._sharing(list(dict.fromkeys(job_ids)))):
                yield name, merged(ledgers)

    def _sharing(self, job_ids: Sequence[str]) -> Iterator[Ledger]:
        for job_id in job_ids:
            with suppress(BaseDeleted, ItemsRenamed):
                if self._shares_transactions(ledger := self._fetch(job_id)):
                    yield ledger
