"""Erasing bundles. Deletion first drops the reference, so a crash can delay erasure but not undo it."""

from sqlalchemy import and_, delete, exists, func, or_, select
from sqlalchemy.orm import Session

from ruleveil_store.blobs import erase_folder
from ruleveil_store.bundles import scratch_folder
from ruleveil_store.database import flush_deleted, now
from ruleveil_store.models import Bundle, Folder, Job, Release, ResultRow, Upload
from ruleveil_store.result_rows import BATCH
from ruleveil_store.store import Store

_REFERENCES = Job.bundle, Job.parts_bundle, Upload.bundle, Folder.bundle, Release.bundle
_UNREFERENCED = and_(*(~exists().where(column == Bundle.id) for column in _REFERENCES))


def is_referenced(session: Session, bundle: int) -> bool:
    """If so, its erasure has not begun."""
    return bool(session.scalar(select(or_(*(exists().where(each == bundle) for each in _REFERENCES)))))


def erase_scratch(store: Store, bundle: int) -> None:
    erase_folder(scratch_folder(store, bundle))


def erase_unreferenced(store: Store) -> None:
    with store.reading() as session:
        unwanted = session.scalars(select(Bundle.id).where(Bundle.keep_until < now(), _UNREFERENCED)).all()
    erase(store, *unwanted)


def erase_if_unreferenced(store: Store, bundle: int | None) -> None:
    """Call after stopping a process that wrote to it. That may have gone on after the bundle's erasure."""
    if bundle is None:
        return
    with store.reading() as session:
        is_in_use = is_referenced(session, bundle)
    if not is_in_use:
        erase(store, bundle)


def complete_deletion(store: Store) -> None:
    """Call after deleting datasets or jobs. Even one with no bundle names sensitive rules in its row."""
    try:
        erase_unreferenced(store)
    finally:
        flush_deleted(store.engine)


def erase(store: Store, *bundles: int) -> None:
    """Erase whatever is left of bundles that nothing refers to. Safe to repeat."""
    try:
        for bundle in bundles:  # First, since on a full disk this makes room to erase the rows.
            store.blobs.erase(bundle)
    finally:
        for bundle in bundles:
            erase_scratch(store, bundle)
            for table in ResultRow.__subclasses__():
                _erase_rows(store, table, bundle)
    for bundle in bundles:
        with store.writing() as session:
            session.execute(delete(Bundle).where(Bundle.id == bundle))
    if bundles:
        flush_deleted(store.engine)


def erase_stale_scratch(store: Store) -> None:
    """Erase this machine's working files of attempts that are no longer running."""
    # Listed first: an attempt is recorded before its folder is made.
    folders = {folder: folder.name.partition("-")[0] for folder in store.settings.scratch_dir.iterdir()}
    with store.reading() as session:
        running = set(session.scalars(select(Job.bundle).where(Job.status == "running")))
    for folder, bundle in folders.items():
        if bundle.isdecimal() and int(bundle) not in running:
            erase_folder(folder)


def _erase_rows(store: Store, table: type[ResultRow], bundle: int) -> None:
    with store.reading() as session:
        last = session.scalar(select(func.max(table.position)).where(table.bundle == bundle))
    for start in range(0, 0 if last is None else last + 1, BATCH):
        with store.writing() as session:
            batch = table.position.between(start, start + BATCH - 1)
            session.execute(delete(table).where(table.bundle == bundle, batch))
