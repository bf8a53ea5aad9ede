"""Receiving a folder's files, in any order and from any process, and making a dataset of them."""

import secrets
from dataclasses import replace
from pathlib import PurePosixPath

from fastapi import Request
from sqlalchemy import update
from sqlalchemy.orm import Session
from starlette.concurrency import run_in_threadpool

from ruleveil._utils.folders import check_name, digest_of
from ruleveil._utils.table_logs import refuse_logged_names
from ruleveil.errors import InvalidSpec, LimitExceeded, RuleveilError
from ruleveil_service.http.auth import Caller
from ruleveil_service.http.conditions import check_preconditions
from ruleveil_service.http.errors import ApiError
from ruleveil_service.http.idempotency import IdempotentCreation
from ruleveil_service.http.quotas import check_quota
from ruleveil_service.http.streaming import uploaded
from ruleveil_service.uploads import NewUpload, add_upload
from ruleveil_store.blobs import StoredFile, blob_key
from ruleveil_store.database import flush_deleted, now
from ruleveil_store.errors import BlobsUnreachable, ErasurePending
from ruleveil_store.folders import MOST_FILES, files_of
from ruleveil_store.models import Folder, NamedFile, Upload
from ruleveil_store.outages import logged_outage
from ruleveil_store.owners import lock_owner


async def put_file(
    caller: Caller, request: Request, folder_id: str, name: str, sha256: str | None
) -> NamedFile:
    """Each request writes a blob of its own, so that one which fails cannot damage a file that arrived."""
    check_name(name)
    store, blob = caller.store, secrets.token_hex(16)

    def admit() -> int:
        with store.reading() as session:
            folder = caller.one(session, Folder, folder_id)
            _check_room(session, caller, folder, name, int(request.headers.get("Content-Length", 0)))
            return folder.bundle

    bundle = await run_in_threadpool(admit)
    try:
        async with uploaded(request, store.settings.max_upload_mb) as (chunks, _):
            stored = await store.blobs.put_stream(blob_key(bundle, blob), chunks)
        if sha256 not in (None, stored.sha256):
            raise ApiError("digest_mismatch", f"the bytes that arrived have the SHA-256 {stored.sha256}")
        file = NamedFile(bundle=bundle, name=name, blob=blob, size=stored.size, sha256=stored.sha256)
        await run_in_threadpool(_replace, caller, request, folder_id, name, file)
    except (ApiError, RuleveilError):  # After any other error, the commit may have gone through.
        await run_in_threadpool(store.blobs.delete, blob_key(bundle, blob))
        raise
    except FileNotFoundError:
        raise ApiError("not_found", "the folder has been completed or deleted") from None
    return file


def remove_file(caller: Caller, request: Request, folder_id: str, name: str) -> None:
    try:
        if not _replace(caller, request, folder_id, name, None):
            raise ApiError("not_found", f"the folder has no file {name[:80]!r}")
    except BlobsUnreachable as error:
        logged_outage(error)
        raise ErasurePending("this file", "when the folder is completed or deleted") from None
    finally:
        flush_deleted(caller.store.engine)


def complete(
    caller: Caller, creation: IdempotentCreation, folder_id: str, count: int, new: NewUpload
) -> Upload:
    def build(session: Session) -> Upload:
        check_quota(session, caller)
        folder = caller.one(session, Folder, folder_id, lock=True)
        if folder.opened_by != caller.key.id:  # The dataset would be this key's to read.
            caller.require("read")
        files = files_of(session, folder.bundle)
        # Refused as it arrived, a log would be missing, and the rest would pass for a plain folder.
        refuse_logged_names(file.name for file in files)
        sha256 = _checked_digest(folder, files, count)
        whole = StoredFile(key=blob_key(folder.bundle, ""), size=folder.size, sha256=sha256, files=count)
        session.delete(folder)
        return add_upload(session, caller, folder.bundle, whole, replace(new, name=new.name or folder.name))

    dataset = creation.create(Upload, "dataset.created", build, folder_id)
    caller.notify_queued(dataset.read_job)
    with caller.store.reading() as session:
        blobs = {file.blob for file in files_of(session, dataset.bundle)}
    caller.store.blobs.erase_all_but(dataset.bundle, blobs)  # What a killed process had received.
    return dataset


def _checked_digest(folder: Folder, files: list[NamedFile], count: int) -> str:
    if len(files) != count:
        raise ApiError("incomplete", f"the folder has {len(files):,} files, and not {count:,}")
    digests = {file.name: file.sha256 for file in files}
    if clashes := digests.keys() & {str(up) for name in digests for up in PurePosixPath(name).parents}:
        raise InvalidSpec(f"{min(clashes)!r} names both a file and a folder; delete one of them")
    if folder.sha256 not in (None, sha256 := digest_of(digests)):
        raise ApiError("digest_mismatch", f"the files have the digest {sha256}, and not the folder's")
    return sha256


def _check_room(
    session: Session, caller: Caller, folder: Folder, name: str, size: int, *, is_stored: bool = False
) -> None:
    old = session.get(NamedFile, (folder.bundle, name))
    if old is None and folder.files >= MOST_FILES:
        raise LimitExceeded(f"a folder may have {MOST_FILES:,} files; join small ones")
    check_quota(session, caller, size - (old.size if old else 0), is_stored=is_stored)


def _replace(caller: Caller, request: Request, folder_id: str, name: str, file: NamedFile | None) -> bool:
    """Whether the folder had a file of this name."""
    with caller.store.writing() as session:
        lock_owner(session, caller.owner_id)
        folder = caller.one(session, Folder, folder_id, lock=True)
        old = session.get(NamedFile, (folder.bundle, name))
        check_preconditions(request, old.sha256 if old else None)
        files, size = folder.files, folder.size
        if file:
            _check_room(session, caller, folder, name, file.size, is_stored=True)
            files, size = files + 1, size + file.size
        if old:
            session.delete(old)
            session.flush()
            files, size = files - 1, size - old.size
        session.add_all([file] if file else [])
        session.execute(
            update(Folder).filter_by(id=folder.id).values(files=files, size=size, updated_at=now())
        )
    if old:
        caller.store.blobs.delete(blob_key(old.bundle, old.blob))
    return old is not None
