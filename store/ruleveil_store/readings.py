"""A file's readings: a dataset, and those that were made to replace it."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import ColumnElement, Text, cast, delete, exists, func, select
from sqlalchemy.orm import Session, aliased

from ruleveil.operations.registry import DISCOVER, MINE, PREVIEW
from ruleveil_store.models import ACTIVE, READ, Dataset, Draft, Job, Key

_other = aliased(Dataset)
_ONLY_LOOKING = (READ, DISCOVER.kind, MINE.kind, PREVIEW.kind)


def _read_job_is(dataset: Any, *statuses: str) -> ColumnElement[bool]:
    job = aliased(Job)
    found = exists().where(job.dataset_id == dataset.id, job.kind == READ, job.status.in_(statuses))
    return found.correlate_except(job)


def _is_reading_of(dataset: Any, first_reading: object) -> ColumnElement[bool]:
    return (dataset.id == first_reading) | (dataset.first_reading_id == first_reading)


def is_reading_of(first_reading: str) -> ColumnElement[bool]:
    return _is_reading_of(Dataset, first_reading)


def _is_later() -> ColumnElement[bool]:
    is_same_file = _other.first_reading_id == func.coalesce(Dataset.first_reading_id, Dataset.id)
    return is_same_file & (_other.created_at > Dataset.created_at)


def _has_later(*statuses: str) -> ColumnElement[bool]:
    return exists().where(_is_later(), _read_job_is(_other, *statuses))


def is_current() -> ColumnElement[bool]:
    """The newest of a file's readings that is ready or, if none is, the newest."""
    has_ready = exists().where(
        _is_reading_of(_other, Dataset.first_reading_id), _read_job_is(_other, "succeeded")
    )
    is_best = _read_job_is(Dataset, "succeeded") | ~(has_ready | _has_later("failed", *ACTIVE))
    return is_best & ~_has_later("succeeded")


def is_replaced() -> ColumnElement[bool]:
    """Whether a reading is to be erased, because a key with the scope `delete` has corrected it.

    Any job that did more than look at it keeps it.
    """
    is_outdone = _has_later("succeeded") | (_read_job_is(Dataset, "failed") & _has_later("failed"))
    has_work = exists().where(Job.dataset_id == Dataset.id, Job.kind.not_in(_ONLY_LOOKING))
    # This is asked every few seconds, and most files have one reading.
    has_several = Dataset.first_reading_id.is_not(None) | Dataset.id.in_(
        select(_other.first_reading_id).correlate(None)
    )
    may_delete = exists().where(Key.id == replacing_key(), cast(Key.scopes, Text).contains('"delete"'))
    return has_several & is_outdone & ~has_work & may_delete


def replacing_key() -> ColumnElement[str | None]:
    """The key that asked for the file's newest reading."""
    job = aliased(Job)
    keys = select(job.submitted_by).join(_other, _other.id == job.dataset_id).correlate(Dataset)
    newest = keys.where(job.kind == READ, _is_later()).order_by(_other.created_at.desc())
    return newest.limit(1).scalar_subquery()


def delete_drafts_without_a_file(session: Session, owner_ids: Collection[str]) -> None:
    """Call in the transaction that deletes datasets, since a draft names secrets."""
    is_theirs = Draft.owner_id.in_(owner_ids)
    # Two transactions that delete a file's last two readings would each see the other's, and keep the draft.
    session.execute(select(Draft.id).where(is_theirs).order_by(Draft.id).with_for_update())
    session.execute(delete(Draft).where(is_theirs, ~exists().where(_is_reading_of(Dataset, Draft.id))))
