"""Checks the database against the file store, as after a restore. It changes nothing."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from ruleveil.operations.registry import SANITIZE
from ruleveil_store.blobs import blob_key
from ruleveil_store.errors import FileMissing
from ruleveil_store.ledgers import SENT, WHOLE
from ruleveil_store.models import (
    MATRIX,
    NOTE,
    READ,
    REPLACES,
    Bundle,
    Dataset,
    Folder,
    Job,
    NamedFile,
    Owner,
    Release,
    Upload,
)
from ruleveil_store.store import Store


@dataclass(frozen=True)
class Expected:
    """A file that a record refers to."""

    owner: str
    holder: str
    """The id that its owner knows."""
    bundle: int
    name: str
    size: int | None = None
    sha256: str | None = None
    bundle_size: int | None = None


def faulty_files(store: Store, *, digests: bool) -> Iterator[tuple[Expected, str]]:
    """Each with what is wrong. With `digests`, every upload and output is read."""
    with store.reading() as session:
        expected = sorted(_expected(session), key=lambda file: file.bundle)
    faults, bundle, sizes = {}, None, {}
    for file in expected:
        if file.bundle != bundle:
            bundle, sizes = file.bundle, store.blobs.sizes(file.bundle)
        if fault := _fault(store, file, sizes, digests):
            faults[file] = fault
    with store.reading() as session:  # The service may be running, and have deleted some meanwhile.
        still = set(_expected(session)) if faults else set()
    return ((file, fault) for file, fault in faults.items() if file in still)


def unknown_bundles(store: Store) -> set[int]:
    """Those that have files and no record."""
    written = store.blobs.bundles()
    with store.reading() as session:
        return written - set(session.scalars(select(Bundle.id)))


def _fault(store: Store, file: Expected, sizes: dict[str, int], digests: bool) -> str | None:
    if file.name not in sizes:
        return "missing"
    if file.size not in (None, sizes[file.name]) or file.bundle_size not in (None, sum(sizes.values())):
        return "of the wrong size"
    if not (digests and file.sha256):
        return None
    digest = hashlib.sha256()
    try:
        for chunk in store.blobs.chunks(blob_key(file.bundle, file.name)):
            digest.update(chunk)
    except FileMissing:
        return "missing"
    return None if digest.hexdigest() == file.sha256 else "changed"


def _expected(session: Session) -> Iterator[Expected]:
    def rows(table: Any, *columns: Any) -> Any:
        return select(Owner.name, table.id, table.bundle, *columns).join(Owner, Owner.id == table.owner_id)

    def described(file: Any) -> tuple[str, int, str]:
        return file["key"].partition("/")[2], file["size"], file["sha256"]

    for owner, upload_id, bundle, file in session.execute(rows(Upload, Upload.upload)):
        if not file.get("files"):
            yield Expected(owner, upload_id, bundle, *described(file))
    for table in (Upload, Folder):
        named = rows(table, NamedFile.blob, NamedFile.size, NamedFile.sha256)
        yield from (
            Expected(*row) for row in session.execute(named.join(NamedFile, NamedFile.bundle == table.bundle))
        )
    datasets = set(session.scalars(select(Dataset.id)))
    jobs = rows(Job, Job.dataset_id, Job.kind, Job.parts, Job.output, Job.products)
    jobs = jobs.where(Job.status == "succeeded")
    for owner, job_id, bundle, dataset_id, kind, parts, output, products in session.execute(jobs):
        holder: tuple[str, str, int] = owner, dataset_id if kind == READ else job_id, bundle
        if output:
            yield Expected(*holder, *described(output))
        if kind == SANITIZE.kind:
            yield Expected(*holder, WHOLE)
        yield from (Expected(*holder, name) for name in (NOTE, REPLACES) if name in products)
        if kind == READ and parts == 1 and dataset_id in datasets:
            yield Expected(*holder, MATRIX)
    for owner, job_id, bundle, size in session.execute(rows(Release, Release.size).where(Release.bundle > 0)):
        yield Expected(owner, f"the release {job_id}", bundle, SENT, bundle_size=size)
