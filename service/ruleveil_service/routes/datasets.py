"""Datasets: uploads, versions and other readings of the same file."""

from datetime import datetime
from functools import partial
from typing import Annotated, Literal, Self

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field, JsonValue
from sqlalchemy import delete, func, select
from starlette.concurrency import run_in_threadpool

from ruleveil.core.model import Model
from ruleveil.schemas.product_catalogue import Product
from ruleveil.schemas.read_options import ItemCount, ReadOptions, Summary
from ruleveil_service import uploads
from ruleveil_service.access import check_may_read
from ruleveil_service.erasing import erasing
from ruleveil_service.http.auth import NOT_FOUND, Anyone, Caller, Deleter, Reader, Writer
from ruleveil_service.http.errors import ApiError, Problem, documented
from ruleveil_service.http.idempotency import CONFLICT, Idempotent
from ruleveil_service.http.long_poll import Wait, short_read, wait_for
from ruleveil_service.http.pagination import Page, PageQuery, newest_first, reading_bundle, result_rows_page
from ruleveil_service.http.resource import Resource
from ruleveil_service.http.streaming import FILE_BODY
from ruleveil_service.routes.catalogues import ProductQuery
from ruleveil_store import models, queue, readings, result_rows
from ruleveil_store.catalogues import newest_ready_catalogue
from ruleveil_store.errors import DatasetFailed

router = APIRouter(prefix="/v1/datasets", tags=["datasets"])

_NOT_USABLE = documented({409: "The dataset could not be read, or is not ready."})


class Dataset(Model):
    """A file, or several, and one way of reading them. It never changes once it is ready."""

    id: str = Field(examples=["ds_5f0c1b7e9a2d4c6b8e1f3a70"])
    name: str = Field(examples=["orders.csv"])
    status: models.DatasetStatus
    parent: str | None
    """The dataset that this is a version of, unless that has been deleted."""
    first_reading: str
    """Its own id or, if it replaces another reading, that one's `first_reading`."""
    size: int | None
    """Of the file, in bytes. Null for a version that is not ready."""
    sha256: str | None
    """For several files, of what `sha256sum` prints for them, sorted by name."""
    files: int | None
    """How many it has, if it came from a folder. The output of `sanitize` is then a zip."""
    parts: int
    """How many parts a job reads it in. It is 1 until the reading has begun."""
    layout: str | None = Field(examples=["basket"])
    transactions: int | None
    """Non-empty transactions."""
    items: int | None
    """Distinct items."""
    summary: Summary | None
    """How the file was read, with a preview. Null, like the counts, until the dataset is ready."""
    error: Problem | None
    """Why it failed."""
    created_at: datetime

    @classmethod
    def of(cls, row: models.Upload) -> Self:
        file, summary, error = row.file or {}, row.read_job.result, row.read_job.error
        return cls.model_validate(
            {
                **{
                    name: getattr(row, name)
                    for name in ("id", "name", "status", "first_reading", "created_at")
                },
                **{name: file.get(name) for name in ("size", "sha256", "files")},
                **{name: (summary or {}).get(name) for name in ("layout", "transactions", "items")},
                "parent": row.parent_id,
                "parts": row.read_job.parts,
                "summary": summary,
                "error": error and Problem.of(**error),
            }
        )


class DatasetDetail(Dataset):
    first_rows: list[list[str]] | None = None
    """The file's first rows as cells, with any title and header, even if it failed. Null while it is read,
    if it cannot be split into cells, and for a large file that is not plain text."""
    sheets: list[str] = []
    """The names of a workbook's worksheets."""
    options: dict[str, JsonValue] = {}
    """The reading options that were given, as against those that were recognised."""


class File(Resource):
    name: str = Field(examples=["week=1/part-0.parquet"])
    size: int
    sha256: str


class UploadQuery(ReadOptions, uploads.Named):
    @property
    def options(self) -> models.Json:
        return self.model_dump(mode="json", include=set(ReadOptions.model_fields), exclude_defaults=True)


class ReadingQuery(UploadQuery):
    replace: bool = False
    """Once it is ready, it takes the place of the reading that it corrects, and shares its draft. That one
    is erased if this key has the scope `delete`, unless it has jobs other than `mine` and `preview`."""


class DatasetQuery(PageQuery):
    first_reading: str | None = None
    """Only this dataset, and the readings that were made to replace it."""
    current: bool = False
    """Of such readings, only the newest that is ready or, if none is, the newest."""


class VersionQuery(uploads.Named):
    action: Literal["append", "delete"] = "append"
    """Whether the file holds transactions to add, or transactions to take out."""


class ItemQuery(PageQuery):
    q: str = ""
    """Text that the item must contain, in any case, or else its name in the file or the catalogue."""
    exact: bool = False
    """Whether it must be that text and no more."""


@router.post("", status_code=202, openapi_extra=FILE_BODY, responses=CONFLICT)
async def upload_dataset(
    request: Request,
    response: Response,
    caller: Writer,
    creation: Idempotent,
    query: Annotated[UploadQuery, Query()],
) -> Dataset:
    """Store a file and start reading it. Options left out are recognised, if the file makes them plain."""
    new = uploads.NewUpload(query.name, query.options)
    return accepted(response, await uploads.from_request(caller, creation, request, new))


@router.post(
    "/{dataset_id}/versions",
    status_code=202,
    openapi_extra=FILE_BODY,
    responses=NOT_FOUND | CONFLICT,
)
async def create_version(
    request: Request,
    response: Response,
    caller: Writer,
    creation: Idempotent,
    dataset_id: str,
    query: Annotated[VersionQuery, Query()],
) -> Dataset:
    """Append or delete the transactions in a file of the same shape as this dataset's.

    The result is a new dataset, complete in itself, whose `parent` is this one. It takes the scope `read`
    too, unless this key uploaded the parent.
    """
    parent = await run_in_threadpool(caller.find, models.Dataset, dataset_id)
    check_may_read(caller, parent)
    if parent.status == "failed":
        raise DatasetFailed(parent.id, parent.read_job.error)
    new = uploads.NewUpload(query.name or parent.name, {"action": query.action}, parent.id, parent.lineage)
    return accepted(response, await uploads.from_request(caller, creation, request, new))


@router.post("/{dataset_id}/readings", status_code=202, responses=NOT_FOUND | CONFLICT)
def read_again(
    response: Response,
    caller: Writer,
    creation: Idempotent,
    dataset_id: str,
    query: Annotated[ReadingQuery, Query()],
) -> Dataset:
    """Read this dataset's file with other options, even if it failed. No earlier option carries over.

    The result is a new dataset. This one and its jobs stay as they are, unless you give `replace`.
    It takes the scope `read` too, unless this key uploaded the file.
    """
    source = caller.find(models.Dataset, dataset_id)
    check_may_read(caller, source)
    if source.file is None:
        raise _not_ready(source)
    kin = source.parent_id, source.root_id, source.first_reading if query.replace else None
    new = uploads.NewUpload(query.name or source.name, query.options, *kin)
    return accepted(response, uploads.from_copy(caller, creation, source, new))


@router.get("")
def list_datasets(caller: Reader, query: Annotated[DatasetQuery, Query()]) -> Page[Dataset]:
    """The owner's datasets, newest first."""
    conditions = [readings.is_current()] if query.current else []
    if query.first_reading:
        conditions.append(readings.is_reading_of(query.first_reading))
    return newest_first(caller, models.Dataset, query, Dataset.of, *conditions)


@router.get("/{dataset_id}", responses=NOT_FOUND)
async def get_dataset(request: Request, caller: Anyone, dataset_id: str, wait: Wait = 0) -> DatasetDetail:
    """A dataset's status and, once it is ready, its layout, counts and a preview.

    It takes the scope `read`, unless this key uploaded the file.
    """

    def read() -> DatasetDetail:
        with caller.store.reading() as session:
            row = caller.one(session, models.Dataset, dataset_id)
            check_may_read(caller, row)
            found = select(models.Job.report).where(models.Job.id == row.read_job.id)
            given = {name: value for name, value in row.read_job.spec.items() if name != "action"}
            return DatasetDetail.of(row).model_copy(
                update={"options": given, **(session.scalar(found) or {})}
            )

    return await wait_for(
        request, wait, partial(short_read, request, read), lambda seen: seen.status != "reading"
    )


@router.get("/{dataset_id}/items", responses=NOT_FOUND | _NOT_USABLE)
def list_items(caller: Reader, dataset_id: str, query: Annotated[ItemQuery, Query()]) -> Page[ItemCount]:
    """Search a dataset's items. The commonest come first."""
    bundle = _bundle_of_reading(caller, dataset_id)
    with caller.store.reading() as session:
        catalogue = newest_ready_catalogue(session, caller.owner_id)
        names = catalogue.read_job.bundle if catalogue else None
    listing = result_rows.list_items(bundle, query.q, exact=query.exact, catalogue=names)
    return result_rows_page(caller.store, listing, query, result_rows.as_item)


@router.get("/{dataset_id}/products", responses=NOT_FOUND | _NOT_USABLE)
def list_dataset_products(
    caller: Reader, dataset_id: str, query: Annotated[ProductQuery, Query()]
) -> Page[Product]:
    """Look up or search the names that a description column gives the item codes, if the file has one."""
    listing = result_rows.list_products(_bundle_of_reading(caller, dataset_id), query.q, query.item)
    return result_rows_page(caller.store, listing, query, result_rows.as_product)


@router.get("/{dataset_id}/files", responses=NOT_FOUND)
def list_dataset_files(caller: Reader, dataset_id: str, query: Annotated[PageQuery, Query()]) -> Page[File]:
    """The files of a dataset that came from a folder. For any other, the list is empty."""
    return files_page(caller, caller.find(models.Dataset, dataset_id).bundle, query)


@router.delete(
    "/{dataset_id}",
    status_code=204,
    responses=NOT_FOUND | documented({409: "A version is still being made from it, or it is ready."}),
)
def delete_dataset(caller: Deleter, dataset_id: str, unless_ready: bool = False) -> None:
    """Erase a dataset and all its jobs, stopping those that run.

    Its versions and other readings remain, and so does what recipients were sent. To cancel a reading, give
    `unless_ready`: a correction that has ended meanwhile may be the only reading that is left.
    """
    with erasing(caller, dataset_id), caller.store.writing() as session:
        dataset = caller.one(session, models.Dataset, dataset_id, lock=True)
        if unless_ready:
            queue.cancel(session, dataset.read_job.id)  # Now it cannot become ready.
            session.refresh(dataset.read_job)
            if dataset.status == "ready":
                raise ApiError("job_ended", "the file has been read already, so nothing was cancelled")
        for version in session.scalars(caller.own(models.Dataset).filter_by(parent_id=dataset_id)).all():
            if version.file is None and version.status == "reading":
                raise ApiError(
                    "dataset_in_use", f"wait for its version {version.id} to be read, or delete that"
                )
        session.execute(delete(models.Dataset).where(models.Dataset.id == dataset_id))
        readings.delete_drafts_without_a_file(session, [caller.owner_id])
        caller.record(session, "dataset.deleted", dataset_id)


def files_page(caller: Caller, bundle: int, page: PageQuery) -> Page[File]:
    files = select(models.NamedFile).filter_by(bundle=bundle)
    later = files.where(models.NamedFile.name > (page.cursor or "")).order_by(models.NamedFile.name)
    with reading_bundle(caller.store, bundle) as session:
        total = session.execute(select(func.count()).select_from(files.subquery())).scalar_one()
        rows = session.scalars(later.limit(page.limit + 1)).all()
    shown = rows[: page.limit]
    cursor = shown[-1].name if len(rows) > page.limit else None
    return Page(data=list(map(File.of, shown)), next_cursor=cursor, total=total)


def _bundle_of_reading(caller: Caller, dataset_id: str) -> int | None:
    dataset = caller.find(models.Dataset, dataset_id)
    if dataset.status != "ready":
        raise _not_ready(dataset)
    return dataset.read_job.bundle


def _not_ready(dataset: models.Dataset) -> Exception:
    if dataset.status == "failed":
        return DatasetFailed(dataset.id, dataset.read_job.error)
    return ApiError("not_ready", f"the dataset is still being read: GET /v1/datasets/{dataset.id}?wait=30")


def accepted(response: Response, row: models.Upload) -> Dataset:
    response.headers["Location"] = f"{router.prefix}/{row.id}"
    return Dataset.of(row)
