"""Bundles. Each holds the files and rows of one upload, attempt at a job, job's parts, or release."""

import secrets
from pathlib import Path

from sqlalchemy import insert, update
from sqlalchemy.orm import Session

from ruleveil_store.database import now
from ruleveil_store.models import Bundle
from ruleveil_store.store import Store


def open_bundle(session: Session, keep_seconds: float = 0) -> int:
    """Refer to it in this transaction, or within `keep_seconds`."""
    bundle = secrets.randbits(63)
    session.execute(insert(Bundle).values(id=bundle, keep_until=now() + keep_seconds if keep_seconds else 0))
    return bundle


def stop_keeping(session: Session, bundle: int) -> None:
    session.execute(update(Bundle).where(Bundle.id == bundle).values(keep_until=0))


def scratch_folder(store: Store, bundle: int) -> Path:
    return store.settings.scratch_dir / str(bundle)


def new_helper_folder(store: Store, bundle: int) -> Path:
    """For a process that helps that attempt at a job. Several may share a machine."""
    return store.settings.scratch_dir / f"{bundle}-{secrets.token_hex(8)}"
