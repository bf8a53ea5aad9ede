"""Makes an arrival a dataset or a catalogue, as an upload would."""

import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from ruleveil._utils.folders import check_name, digest_of
from ruleveil._utils.table_logs import refuse_logged_names
from ruleveil.errors import LimitExceeded, RuleveilError, UnreadableFile
from ruleveil_service import uploads
from ruleveil_service.feeding.caller import FeedCaller
from ruleveil_service.feeding.sightings import Sighting
from ruleveil_service.http.errors import ApiError
from ruleveil_service.http.quotas import MB, check_quota
from ruleveil_store import bundles, feeds
from ruleveil_store.blobs import StoredFile, blob_key
from ruleveil_store.blobs.spooling import spooled
from ruleveil_store.errors import DiskFull, FileChanged
from ruleveil_store.folders import MOST_FILES
from ruleveil_store.leases import Lease
from ruleveil_store.locations import Entry, Place
from ruleveil_store.models import Arrival, Catalogue, Feed, NamedFile, Upload
from ruleveil_store.queue import failure
from ruleveil_store.store import Store


def collect(
    lease: Lease[Feed], caller: FeedCaller, arrival: Arrival, place: Place, sighting: Sighting | None
) -> None:
    """Store the arrival and start reading it, or record why it cannot be. An outage leaves it due."""
    try:
        with _new_bundle(caller.store) as bundle:
            _accept(lease, caller, arrival, bundle, _store(caller, arrival, place, sighting, bundle))
    except DiskFull:
        raise
    except (ApiError, RuleveilError) as error:
        code, detail = (
            (error.problem.code, error.detail) if isinstance(error, ApiError) else (error.code, error)
        )
        with lease.writing() as (session, _):
            row = session.get_one(Arrival, arrival.id)
            row.is_due = False
            row.error = failure(code, str(detail))


@contextmanager
def _new_bundle(store: Store) -> Iterator[int]:
    """It is erased unless the block gives it to an upload."""
    with store.writing() as session:
        bundle = bundles.open_bundle(session, uploads.LONGEST_UPLOAD_SECONDS)
    try:
        yield bundle
    finally:
        with store.writing() as session:
            bundles.stop_keeping(session, bundle)


def _store(
    caller: FeedCaller, arrival: Arrival, place: Place, sighting: Sighting | None, bundle: int
) -> StoredFile:
    """An arrival that is to be read again comes from its upload, as the source may have moved on."""
    store = caller.store
    with store.reading() as session:
        if earlier := session.get(Upload, arrival.upload_id or ""):
            check_quota(session, caller, earlier.size)
        elif sighting is None or sighting.version != arrival.version:
            raise FileChanged
        else:
            _check(sighting, store.settings.max_upload_mb)
            check_quota(session, caller, sum(entry.size for entry in sighting.files.values()))
    if earlier:
        return uploads.copy_into(store, earlier, bundle)
    assert sighting
    if sighting.is_folder:
        return _fetch_folder(store, place, sighting.files, bundle)
    return _fetch(store, place, sighting.deciding, blob_key(bundle, "upload"))


def _check(sighting: Sighting, most_mb: int) -> None:
    """Refuse what an upload of the same files would be refused for, and symlinks."""
    refuse_logged_names(entry.name for entry in sighting.entries.values())
    if not sighting.files:
        raise UnreadableFile("the folder holds no file of data")
    if len(sighting.files) > MOST_FILES:
        raise LimitExceeded(f"a folder may have {MOST_FILES:,} files; join small ones")
    for entry in sighting.files.values():
        check_name(entry.name)
        if not entry.is_plain:
            raise UnreadableFile(
                f"{entry.name!r} is a symlink or a special file, and a feed takes only plain files"
            )
        if entry.size > most_mb * MB:
            raise LimitExceeded(f"{entry.name!r} is over the limit of {most_mb:,} MB; split it into a folder")


def _fetch(store: Store, place: Place, entry: Entry, key: str) -> StoredFile:
    with spooled(place.chunks(entry), store.settings.scratch_dir) as spool:
        store.blobs.put_opened(key, spool.file, spool.size)
    return StoredFile(key=key, size=spool.size, sha256=spool.sha256)


def _fetch_folder(store: Store, place: Place, entries: Mapping[str, Entry], bundle: int) -> StoredFile:
    files = []
    for name, entry in entries.items():
        blob = secrets.token_hex(16)
        stored = _fetch(store, place, entry, blob_key(bundle, blob))
        files.append(NamedFile(bundle=bundle, name=name, blob=blob, size=stored.size, sha256=stored.sha256))
    with store.writing() as session:
        session.add_all(files)
    return StoredFile(
        key=blob_key(bundle, ""),
        size=sum(file.size for file in files),
        sha256=digest_of({file.name: file.sha256 for file in files}),
        files=len(files),
    )


def _accept(lease: Lease[Feed], caller: FeedCaller, arrival: Arrival, bundle: int, file: StoredFile) -> None:
    with lease.writing() as (session, feed):
        table, options = feeds.how_to_read(feed, arrival.name)
        if table is Catalogue and file.files:
            raise UnreadableFile("a catalogue is one file, and this is a folder")
        check_quota(session, caller, file.size, is_stored=True)
        new = uploads.NewUpload(arrival.name, options, table=table)
        upload = uploads.add_upload(session, caller, bundle, file, new)
        caller.record(session, new.action, upload.id, arrival.id)
        row = session.get_one(Arrival, arrival.id)
        row.upload_id = upload.id
        row.is_due = False
    caller.notify_worker()
