"""Creating a dataset or a catalogue. Its file is stored first, so that an accepted upload cannot be lost."""

from dataclasses import dataclass, replace

from fastapi import Request
from pydantic import Field
from sqlalchemy.orm import Session
from starlette.concurrency import run_in_threadpool

from ruleveil.core.model import Model
from ruleveil_service.http.auth import Caller
from ruleveil_service.http.errors import ApiError
from ruleveil_service.http.idempotency import IdempotentCreation
from ruleveil_service.http.quotas import check_quota
from ruleveil_service.http.streaming import uploaded
from ruleveil_store import bundles, erasure, queue
from ruleveil_store.blobs import StoredFile, blob_key
from ruleveil_store.models import READ, Catalogue, Dataset, Json, Upload, new_id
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
    table: type[Dataset | Catalogue] = Dataset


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


def from_copy(caller: Caller, creation: IdempotentCreation, original: Json, new: NewUpload) -> Upload:
    bundle = _reserve(caller, creation, original["size"])
    try:
        file = StoredFile(**original | {"key": blob_key(bundle, "upload")})
        caller.store.blobs.copy(original["key"], file.key)
        return _accept(caller, creation, bundle, file, new)
    except Exception as error:
        _abandon(caller.store, bundle)
        if isinstance(error, FileNotFoundError):
            raise ApiError("not_found", "the dataset has been deleted") from None
        raise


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
    is_dataset = new.table is Dataset

    def build(session: Session) -> Upload:
        check_quota(session, caller, file.size)
        parent = caller.one(session, Dataset, new.parent_id, lock=True) if new.parent_id else None
        dataset = new.table(
            id=new_id("ds" if is_dataset else "cat"),
            owner_id=caller.owner_id,
            parent_id=new.parent_id,
            root_id=new.root_id,
            name="".join(filter(str.isprintable, new.name or ""))[:MAX_NAME] or new.table.__name__.lower(),
            bundle=bundle,
            upload=file.model_dump(),
            size=file.size,
        )
        bundles.stop_keeping(session, bundle)
        session.add(dataset)
        session.flush()
        session.add(
            queue.new_job(
                dataset, READ, new.spec, parent.read_job.id if parent else None, submitted_by=caller.key.id
            )
        )
        return dataset

    creation.depends_on(file.sha256)
    dataset = creation.create(Upload, "dataset.created" if is_dataset else "catalogue.created", build)
    if dataset.bundle == bundle:
        caller.notify_queued(dataset.read_job)
    else:
        _abandon(caller.store, bundle)
    return dataset
