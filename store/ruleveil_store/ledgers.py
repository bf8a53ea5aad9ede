"""The stored ledgers of releases.

A job keeps its whole ledger, which is erased with it. The recipient keeps a copy of only what was sent.
"""

from contextlib import suppress
from io import BytesIO
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import select

from ruleveil.core.model import Model
from ruleveil.errors import RuleveilError
from ruleveil.releases import Ledger
from ruleveil.releases.ledger_file import read_ledger, save_ledger
from ruleveil.releases.merging import merged
from ruleveil_store import bundles
from ruleveil_store.blobs import blob_key
from ruleveil_store.errors import BaseDeleted, FileMissing
from ruleveil_store.models import Job, Release
from ruleveil_store.store import Store

WHOLE, SENT = "ledger", "sent"
_KEEP_SECONDS = 3600


class Basis(Model):
    """What a `sanitize` job knew of its recipient when it ran. The gate judges the rest."""

    releases: list[str] = []
    """Those that it builds on, newest first."""
    unreleased: list[str] = []
    """The jobs that it builds on because `based_on` led to them."""
    unrelated: list[str] = []
    """The releases that it was found to have nothing in common with."""
    stands_alone: bool = False
    """Whether it is safe beside any release of other transactions, without being checked together."""


def store_ledger(store: Store, bundle: int, ledger: Ledger) -> int:
    """Store a release's whole ledger, and the copy of only what was sent. Returns the bytes stored."""
    size = 0
    for kind, version in ((SENT, ledger.as_sent()), (WHOLE, ledger)):
        with TemporaryDirectory() as folder:
            save_ledger(version, draft := Path(folder, kind))
            size += store.blobs.put_file(blob_key(bundle, kind), draft).size
    return size


def stored_ledger(store: Store, job_id: str) -> Ledger:
    """With its edits, unless the job has been erased. One of format 2 may be stored in several parts."""
    for bundle, kind in _places(store, job_id):
        names = [_name(kind, number) for number in range(_parts(store, bundle, kind))]
        with suppress(FileMissing):  # The job may have been deleted this moment.
            parts = [read_ledger(BytesIO(store.blobs.read(blob_key(bundle, name)))) for name in names]
            # A list that was made while the job was being erased may be short.
            if parts and (bundle, kind) in _places(store, job_id):
                return merged(parts)
    raise _absence(store, job_id)


def _absence(store: Store, job_id: str) -> RuleveilError:
    return FileMissing(f"the record of {job_id}") if _places(store, job_id) else BaseDeleted(job_id)


def _places(store: Store, job_id: str) -> list[tuple[int, str]]:
    with store.reading() as session:
        whole = session.scalar(select(Job.bundle).where(Job.id == job_id, Job.status == "succeeded"))
        sent = session.scalar(select(Release.bundle).where(Release.id == job_id))
    return [(bundle, kind) for bundle, kind in ((whole, WHOLE), (sent, SENT)) if bundle is not None]


def _parts(store: Store, bundle: int | None, kind: str) -> int:
    """How many ledgers of this kind the bundle has."""
    names = store.blobs.sizes(bundle)
    return next(number for number in count() if _name(kind, number) not in names)


def _name(kind: str, number: int) -> str:
    return f"{kind}.{number}" if number else kind


def copy_what_was_sent(store: Store, job: Job) -> tuple[int, int]:
    """A new bundle and its size. Refer to it soon, and call `stop_keeping` in any case."""
    with store.writing() as session:
        bundle = bundles.open_bundle(session, _KEEP_SECONDS)
    names = [_name(SENT, number) for number in range(_parts(store, job.bundle, SENT) or 1)]
    try:
        return bundle, sum(
            store.blobs.copy(blob_key(job.bundle, name), blob_key(bundle, name)) for name in names
        )
    except FileMissing:
        raise _absence(store, job.id) from None
