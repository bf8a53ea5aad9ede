"""Creating a dataset or a catalogue. Its file is stored first, so that an accepted upload cannot be lost."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

from fastapi import Request
from pydantic import Field
from sqlalchemy.orm import Session
from starlette.concurrency import run_in_threadpool

from ruleveil.core.model import Model
from ruleveil_service.http.auth import Caller
from ruleveil_service.http.idempotency import IdempotentCreation
from ruleveil_service.http.quotas import check_quota
from ruleveil_service.http.streaming import uploaded
from ruleveil_store import bundles, erasure, queue
from ruleveil_store.blobs import StoredFile, blob_key
from ruleveil_store.errors import FileMissing
from ruleveil_store.events import Action
from ruleveil_store.folders import files_of
from ruleveil_store.models import READ, Catalogue, Dataset, Json, NamedFile, Upload, new_id
from ruleveil_store.store import Store

MAX_NAME = 200
LONGEST_UPLOAD_SECONDS = 24 * 3600
"""After this, what an upload left behind when its process was killed is erased."""


class Named(Model):
    name: str | None = Field(None, max_length=MAX_NAME, examples=["orders.csv"])
    """A name for lists and downloads."""


@dataclass(frozen=True)
class NewUpload:
    name: str | None
    spec: Json
    """Of its read job: reading options, or a version's `action`."""
    parent_id: str | None = None
    root_id: str | None = None
    first_reading_id: str | None = None
    table: type[Dataset | Catalogue] = Dataset

    @property
    def action(self) -> Action:
        return "dataset.created" if self.table is Dataset else "catalogue.created"


async def from_request(
    caller: Caller, creation: IdempotentCreation, request: Request, new: NewUpload
) -> Upload:
    store = caller.store
    bundle = await run_in_threadpool(
        _reserve, caller, creation, int(request.headers.get("Content-Length", 0))
    )
    try:
        async with uploaded(request, store.settings.max_upload_mb) as (chunks, filename):
            file = await store.blobs.put_stream(blob_key(bundle, "upload"), chunks)
        return await run_in_threadpool(
            _accept, caller, creation, bundle, file, replace(new, name=new.name or filename)
        )
    except Exception:
        await run_in_threadpool(_abandon, store, bundle)
        raise


def from_copy(caller: Caller, creation: IdempotentCreation, source: Upload, new: NewUpload) -> Upload:
    bundle = _reserve(caller, creation, StoredFile.model_validate(source.file).size)
    try:
        return _accept(caller, creation, bundle, copy_into(caller.store, source, bundle), new)
    except Exception as error:
        _abandon(caller.store, bundle)
        if isinstance(error, FileMissing):
            caller.find(Dataset, source.id)  # It may have been deleted this moment.
        raise


def copy_into(store: Store, source: Upload, bundle: int) -> StoredFile:
    """Copy an upload's file, or files, to a new bundle."""
    original = StoredFile.model_validate(source.file)
    file = original.model_copy(update={"key": blob_key(bundle, "upload")})
    if original.files:
        _copy_files(store, source.bundle, bundle, original.files)
    else:
        store.blobs.copy(original.key, file.key)
    return file


def _copy_files(store: Store, source: int, bundle: int, count: int) -> None:
    with store.reading() as session:
        files = files_of(session, source)
    if len(files) < count:
        raise FileMissing
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda f: store.blobs.copy(blob_key(source, f.blob), blob_key(bundle, f.blob)), files))
    with store.writing() as session:
        session.add_all(
            NamedFile(bundle=bundle, name=file.name, blob=file.blob, size=file.size, sha256=file.sha256)
            for file in files
        )


def _reserve(caller: Caller, creation: IdempotentCreation, expected_size: int) -> int:
    with caller.store.writing() as session:
        if not creation.is_retry(session):
            check_quota(session, caller, expected_size)
        return bundles.open_bundle(session, LONGEST_UPLOAD_SECONDS)


def _abandon(store: Store, bundle: int) -> None:
    """Erases the bundle only if no dataset has it: a commit that seemed to fail may have gone through."""
    with store.writing() as session:
        bundles.stop_keeping(session, bundle)
    erasure.erase_unreferenced(store)


def _accept(
    caller: Caller, creation: IdempotentCreation, bundle: int, file: StoredFile, new: NewUpload
) -> Upload:
    def build(session: Session) -> Upload:
        check_quota(session, caller, file.size, is_stored=True)
        bundles.stop_keeping(session, bundle)
        return add_upload(session, caller, bundle, file, new)

    creation.depends_on(file.sha256)
    dataset = creation.create(Upload, new.action, build)
    if dataset.bundle == bundle:
        caller.notify_queued(dataset.read_job)
    else:
        _abandon(caller.store, bundle)
    return dataset


def add_upload(session: Session, caller: Caller, bundle: int, file: StoredFile, new: NewUpload) -> Upload:
    """With the job that reads it."""
    parent = caller.one(session, Dataset, new.parent_id, lock=True) if new.parent_id else None
    dataset = new.table(
        id=new_id("ds" if new.table is Dataset else "cat"),
        owner_id=caller.owner_id,
        parent_id=new.parent_id,
        root_id=new.root_id,
        first_reading_id=new.first_reading_id,
        name=shown_name(new.name) or new.table.__name__.lower(),
        bundle=bundle,
        upload=file.model_dump(),
        size=file.size,
    )
    session.add(dataset)
    session.flush()
    after = parent.read_job.id if parent else None
    session.add(queue.new_job(dataset, READ, new.spec, after, submitted_by=caller.key.id))
    return dataset


def shown_name(name: str | None) -> str:
    return "".join(filter(str.isprintable, name or ""))[:MAX_NAME]
