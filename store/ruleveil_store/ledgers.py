"""The stored ledgers of releases.

A job keeps its whole ledger, which is erased with it. The recipient keeps a copy of only what was sent.
"""

from contextlib import suppress
from io import BytesIO

from sqlalchemy import select

from ruleveil.core.model import Model
from ruleveil.releases import Ledger
from ruleveil.releases.ledger_file import read_ledger, write_ledger
from ruleveil_store import bundles
from ruleveil_store.blobs import blob_key
from ruleveil_store.errors import BaseDeleted
from ruleveil_store.models import Job, Release
from ruleveil_store.store import Store

_WHOLE, _SENT = "ledger", "sent"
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
    """Returns the bytes stored."""
    size = 0
    for name, part in ((_SENT, ledger.as_sent()), (_WHOLE, ledger)):
        write_ledger(part, file := BytesIO())
        store.blobs.write(blob_key(bundle, name), file.getbuffer())
        size += file.tell()
    return size


def fetch_ledger(store: Store, job_id: str) -> Ledger:
    """With its edits, unless the job has been erased."""
    with store.reading() as session:
        whole = session.scalar(select(Job.bundle).where(Job.id == job_id, Job.status == "succeeded"))
        sent = session.scalar(select(Release.bundle).where(Release.id == job_id))
    for bundle, name in ((whole, _WHOLE), (sent, _SENT)):
        with suppress(FileNotFoundError):  # The job may have been deleted this moment.
            if bundle is not None:
                return read_ledger(BytesIO(store.blobs.read(blob_key(bundle, name))))
    raise BaseDeleted(job_id)


def copy_what_was_sent(store: Store, job: Job) -> tuple[int, int]:
    """A new bundle and its size. Refer to it soon, and call `stop_keeping` in any case."""
    with store.writing() as session:
        bundle = bundles.open_bundle(session, _KEEP_SECONDS)
    try:
        return bundle, store.blobs.copy(blob_key(job.bundle, _SENT), blob_key(bundle, _SENT))
    except FileNotFoundError:
        raise BaseDeleted(job.id) from None
