"""Slow, occasional clean-up: retention, and the orphaned data that a crash can leave."""

import time
from typing import Any

from sqlalchemy import ColumnElement, delete, exists, func, null, select
from sqlalchemy.orm import aliased

from ruleveil_store import erasure, events, readings
from ruleveil_store.database import now
from ruleveil_store.folders import idle_seconds
from ruleveil_store.logs import log
from ruleveil_store.models import (
    ACTIVE,
    READ,
    UNDER_WAY,
    UNFINISHED,
    Arrival,
    Bundle,
    Dataset,
    Delivery,
    FeedStep,
    Folder,
    Job,
    Link,
    Owner,
    Receipt,
    ResultRow,
)
from ruleveil_store.store import Store

DAY = 24 * 3600
_NOBODY = null()


def run_housekeeping(store: Store) -> None:
    with store.writing() as session:
        session.execute(delete(Receipt).where(Receipt.created_at < now() - DAY))
    if days := store.settings.retention_days:
        expire(store, days * DAY)
    if _delete(store, Folder, Folder.updated_at < now() - idle_seconds(store.settings), "folder.deleted"):
        erasure.complete_deletion(store)
    erase_orphans(store)


def expire(store: Store, seconds: float) -> None:
    """Delete old jobs that have no live link, and then old datasets that have no job left.

    What a delivery or a feed has yet to send is kept.
    """
    other = aliased(Job)
    is_linked = exists().where(Link.job_id == Job.id, Link.expires_at > now())
    old_job = (Job.kind != READ) & (Job.finished_at < now() - seconds) & ~is_linked
    built_on = exists().where(other.based_on == Job.id, other.status.in_(ACTIVE))
    is_on_its_way = exists().where(Delivery.id == Job.id, Delivery.status.in_(UNDER_WAY))
    jobs = _delete(store, Job, old_job & ~built_on & ~is_on_its_way, "job.deleted")
    has_jobs = exists().where(Job.dataset_id == Dataset.id, (Job.kind != READ) | Job.status.in_(ACTIVE))
    is_awaited = exists().where(
        Arrival.upload_id == Dataset.id, FeedStep.arrival_id == Arrival.id, FeedStep.status.in_(UNFINISHED)
    )
    old_dataset = (Dataset.created_at < now() - seconds) & ~is_awaited
    datasets = _delete(
        store, Dataset, old_dataset & ~has_jobs & ~_has_version_being_read(), "dataset.deleted"
    )
    if jobs or datasets:
        log.info("expired", jobs=jobs, datasets=datasets)
        erasure.complete_deletion(store)


def erase_replaced_readings(store: Store) -> None:
    replaced = readings.is_replaced() & ~_has_version_being_read()
    with store.reading() as session:  # Nearly always there is none, and a write would wait for others.
        if not session.scalar(select(Dataset.id).where(replaced).limit(1)):
            return
    if _delete(store, Dataset, replaced, "dataset.deleted", readings.replacing_key()):
        erasure.complete_deletion(store)


def _has_version_being_read() -> ColumnElement[bool]:
    version = aliased(Dataset)
    return exists().where(
        version.parent_id == Dataset.id, Job.dataset_id == version.id, Job.status.in_(ACTIVE)
    )


def _delete(
    store: Store,
    table: type[Job | Dataset | Folder],
    old: ColumnElement[bool],
    action: events.Action,
    asked_by: ColumnElement[Any] = _NOBODY,
) -> int:
    with store.writing() as session:
        # Locked, and then judged again: a job may just have been accepted for one of them.
        locked = select(table.id, asked_by).where(old).limit(5000).with_for_update(skip_locked=True)
        actors = {row[0]: row[1] for row in session.execute(locked)}
        removal = delete(table).where(table.id.in_(actors), old).returning(table.id, table.owner_id)
        deleted = session.connection().execute(removal).all()
        for row in deleted:
            events.record(session, row.owner_id, actors[row.id] or events.RETENTION, action, row.id)
        if deleted and table is Dataset:
            readings.delete_drafts_without_a_file(session, {row.owner_id for row in deleted})
    return len(deleted)


def erase_orphans(store: Store, grace_seconds: float = DAY) -> None:
    """Erase what belongs to no bundle, such as the writes of a job that outlived its deletion.

    Files older than the database are kept: the wrong database must not empty the file store.
    """
    # Listed first: a bundle is recorded before anything is written to it.
    written, with_rows = store.blobs.bundles(), _bundles_with_rows(store)
    with store.reading() as session:
        known = set(session.scalars(select(Bundle.id)))
        database_created_at = session.scalar(select(func.min(Owner.created_at)))
    stale = {
        bundle
        for bundle in written - known
        if database_created_at
        and database_created_at <= store.blobs.last_written(bundle) <= time.time() - grace_seconds
    }
    if orphans := stale | (with_rows - known):
        log.warning("orphans_erased", bundles=len(orphans))
        erasure.erase(store, *orphans)


def _bundles_with_rows(store: Store) -> set[int]:
    """Steps from bundle to bundle through the index, where DISTINCT would read every row."""
    found = set()
    for table in ResultRow.__subclasses__():
        bundle: int | None = -1
        with store.reading() as session:
            while bundle := session.scalar(select(func.min(table.bundle)).where(table.bundle > bundle)):
                found.add(bundle)
    return found
