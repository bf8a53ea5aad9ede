"""Gathers what a release, or its forecast, must know: what its recipient holds, and what the others do."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from sqlalchemy import select

from ruleveil.operations.registry import SANITIZE
from ruleveil.preparation.preparing import why_not_build_on
from ruleveil.preparation.selection import veiled_mark
from ruleveil.releases import Ledger
from ruleveil.releases.background import Background
from ruleveil.releases.merging import merged
from ruleveil.releases.recognition import ItemsRenamed
from ruleveil.schemas.marks import Sensitive
from ruleveil.schemas.read_options import ReadOptions
from ruleveil.schemas.spec import SanitizeSpec
from ruleveil_store.errors import BaseDeleted, FileMissing
from ruleveil_store.ledgers import Basis, stored_ledger
from ruleveil_store.models import DEFAULT_RECIPIENT, Job, PolicyVersion, Recipient, Release
from ruleveil_store.recipients import must_build_on, releases_to
from ruleveil_worker.job_context import JobContext


class BackgroundReader:
    """`gather` is the job's `Gatherer`, and fills in the rest."""

    basis: Basis
    passed_over: list[str]
    """The releases that have some of the job's transactions, though it cannot build on them."""

    def __init__(self, context: JobContext, spec: SanitizeSpec) -> None:
        self._context, self._store, self._job, self._spec = context, context.store, context.job, spec
        job = context.job
        with self._store.reading() as session:
            # A forecast does not make the default recipient, so there may be none yet.
            recipient = session.get(Recipient, job.recipient_id or "") or Recipient(
                id="", name=DEFAULT_RECIPIENT
            )
            self._is_named = recipient.name != DEFAULT_RECIPIENT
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

    def gather(self, reading: ReadOptions, is_in_file: Callable[[Ledger], bool]) -> Background:
        spec, job = self._spec, self._job
        ledgers: dict[str, Ledger] = {}
        unrelated, self.passed_over = [], []
        for release in self._releases if spec.based_on is not False else ():
            if release.bundle is None and not self._is_only_record(release):
                unrelated.append(release.id)
                continue
            ledger = stored_ledger(self._store, release.id)
            if release.id in self._required and spec.can_build_on_a_release:
                ledgers[release.id] = ledger
                continue
            fits = spec.can_build_on_a_release and not why_not_build_on(ledger, reading, spec)
            if fits and self._has_same_marks(ledger):
                ledgers[release.id] = ledger
            elif is_in_file(ledger):
                if fits:
                    ledgers[release.id] = ledger
                else:
                    self.passed_over.append(release.id)
            elif release.id not in self._required:
                unrelated.append(release.id)
        released = list(ledgers)
        known = {release.id for release in self._releases}
        unreleased = [job_id for job_id in self._named if job_id not in known]
        ledgers |= {job_id: stored_ledger(self._store, job_id) for job_id in unreleased}
        own_policy = self._policies.get(job.policy_version or 0)
        stands_alone = own_policy is not None and own_policy.based_on is False
        self.basis = Basis(
            releases=released, unreleased=unreleased, unrelated=unrelated, stands_alone=stands_alone
        )
        self._context.based_on = spec.based_on or next(iter(released), None)
        earlier = merged(list(ledgers.values())) if ledgers else None
        return replace(
            self._context.background(),
            salt=self._salt(earlier),
            is_assumed=not job.names_recipient and self._required.isdisjoint(ledgers),
            dropped_marks=self._dropped_marks(),
            based_on=self._context.based_on,
            earlier=earlier,
            others=dict(self._others(is_in_file)),
        )

    def _salt(self, earlier: Ledger | None) -> str:
        """The default recipient may be several people, so each of its chains has its own pseudonyms."""
        if self._is_named:
            return f"recipient {self._job.recipient_id}"
        return (earlier and earlier.salt) or f"chain {self._job.policy_id or self._job.id}"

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

    def _dropped_marks(self) -> list[Sensitive]:
        marks = {veiled_mark(mark): mark for policy in self._policies.values() for mark in policy.sensitive}
        return [mark for mark in marks.values() if mark not in self._spec.sensitive]

    def _others(self, is_in_file: Callable[[Ledger], bool]) -> Iterator[tuple[str, Ledger]]:
        """A copy of this very file counts once it is made, as a pipeline may download all at the end."""
        job = self._job
        with self._store.reading() as session:
            others = select(Recipient).where(
                Recipient.owner_id == job.owner_id, Recipient.id != job.recipient_id
            )
            made = select(Job.recipient_id, Job.id).where(
                Job.dataset_id == job.dataset_id, Job.kind == SANITIZE.kind, Job.status == "succeeded"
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
            if ledgers := list(self._sharing(dict.fromkeys(job_ids), is_in_file)):
                yield name, merged(ledgers)

    def _sharing(self, job_ids: Iterable[str], is_in_file: Callable[[Ledger], bool]) -> Iterator[Ledger]:
        for job_id in job_ids:
            with suppress(BaseDeleted, FileMissing, ItemsRenamed):
                if is_in_file(ledger := stored_ledger(self._store, job_id)):
                    yield ledger
