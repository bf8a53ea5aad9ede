"""Completes the migration to recipients, in the stored files that a schema migration cannot reach."""

from contextlib import suppress

import numpy as np
from sqlalchemy import select, update
from sqlalchemy.orm import Session

from ruleveil.operations.registry import SANITIZE
from ruleveil_store import bundles
from ruleveil_store.errors import BaseDeleted, FileMissing
from ruleveil_store.ledgers import Basis, copy_what_was_sent, store_ledger, stored_ledger
from ruleveil_store.logs import log
from ruleveil_store.models import Job, Release
from ruleveil_store.recipients import releases_to
from ruleveil_store.store import Store


def convert_old_ledgers(store: Store) -> None:
    """An old ledger holds the edits of its whole chain, and its recipient has no copy. Safe to repeat."""
    old = select(Job.id).where(Job.kind == SANITIZE.kind, Job.status == "succeeded", Job.basis.is_(None))
    with store.reading() as session:
        job_ids = session.scalars(old).all()
    for job_id in job_ids:
        _convert(store, job_id)
    if job_ids:
        log.info("ledgers_converted", jobs=len(job_ids))


def _convert(store: Store, job_id: str) -> None:
    with store.reading() as session:
        job = session.get(Job, job_id)
        if job is None or job.bundle is None or job.report is None:
            return
        basis, own_rows = _basis(session, job), job.report["transactions_before"]
    copy = None
    with suppress(BaseDeleted, FileMissing):  # Its file is missing, which a job that needs it will report.
        ledger = stored_ledger(store, job.id)
        of_earlier_files = (np.arange(len(ledger.ids)) >= own_rows) & (job.based_on is not None)
        store_ledger(store, job.bundle, ledger.without_edits(of_earlier_files))
        copy = copy_what_was_sent(store, job) if job.released_at else None
    with store.writing() as session:
        session.execute(update(Job).where(Job.id == job.id).values(basis=basis.model_dump()))
        if copy:
            without_copy = update(Release).where(Release.id == job.id, Release.bundle.is_(None))
            session.execute(without_copy.values(bundle=copy[0], size=copy[1], builds_on=basis.releases))
            bundles.stop_keeping(session, copy[0])


def _basis(session: Session, job: Job) -> Basis:
    """A base covered all that had been released before it."""
    base = session.get(Release, job.based_on) if job.based_on else None
    if base is None:
        return Basis(unreleased=[job.based_on] if job.based_on else [])
    earlier = (each for each in releases_to(session, job.recipient_id) if each.created_at <= base.created_at)
    return Basis(releases=[each.id for each in earlier if each.lineage == base.lineage or each.policy_id])
