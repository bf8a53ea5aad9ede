"""Product catalogues: what each item code stands for."""

from datetime import datetime
from functools import partial
from typing import Annotated, Self

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field

from ruleveil.core.model import Model
from ruleveil.schemas.product_catalogue import CatalogueOptions, CatalogueSummary, Product
from ruleveil_service import uploads
from ruleveil_service.erasing import erasing
from ruleveil_service.http.auth import NOT_FOUND, Deleter, Editor, Reader
from ruleveil_service.http.errors import ApiError, Problem, documented
from ruleveil_service.http.idempotency import CONFLICT, Idempotent
from ruleveil_service.http.long_poll import Wait, short_read, wait_for
from ruleveil_service.http.pagination import Page, PageQuery, newest_first, result_rows_page
from ruleveil_service.http.streaming import FILE_BODY
from ruleveil_store import models, result_rows

router = APIRouter(prefix="/v1/catalogues", tags=["catalogues"])


class Catalogue(Model):
    """A table with a row for each product. Jobs use the newest, and stop if they need one that failed."""

    id: str = Field(examples=["cat_0b5e7c3a91d84f26a7c1e5d9"])
    name: str = Field(examples=["products.csv"])
    status: models.DatasetStatus
    sha256: str
    summary: CatalogueSummary | None
    error: Problem | None
    """Why it failed."""
    created_at: datetime

    @classmethod
    def of(cls, row: models.Upload) -> Self:
        own, error = (
            {name: getattr(row, name) for name in ("id", "name", "status", "created_at")},
            row.read_job.error,
        )
        derived = {"sha256": row.upload["sha256"], "summary": row.read_job.result}
        return cls.model_validate({**own, **derived, "error": error and Problem.of(**error)})


class CatalogueQuery(CatalogueOptions, uploads.Named):
    pass


class ProductQuery(PageQuery):
    q: str = ""
    """Text that the code or the name must contain, in any case."""
    item: list[str] = Field([], max_length=1000)
    """Only these codes."""


@router.post("", status_code=202, openapi_extra=FILE_BODY, responses=CONFLICT)
async def upload_catalogue(
    request: Request,
    response: Response,
    caller: Editor,
    creation: Idempotent,
    query: Annotated[CatalogueQuery, Query()],
) -> Catalogue:
    """Store and read a table of products. Selectors, `protect` and `item` views use its columns."""
    options = query.model_dump(mode="json", exclude={"name"}, exclude_defaults=True)
    row = await uploads.from_request(
        caller, creation, request, uploads.NewUpload(query.name, options, table=models.Catalogue)
    )
    response.headers["Location"] = f"{router.prefix}/{row.id}"
    return Catalogue.of(row)


@router.get("")
def list_catalogues(caller: Reader, query: Annotated[PageQuery, Query()]) -> Page[Catalogue]:
    """The owner's catalogues, newest first."""
    return newest_first(caller, models.Catalogue, query, Catalogue.of)


@router.get("/{catalogue_id}", responses=NOT_FOUND)
async def get_catalogue(request: Request, caller: Reader, catalogue_id: str, wait: Wait = 0) -> Catalogue:
    """A catalogue's status and, once it is ready, how it was read."""
    read = partial(caller.find, models.Catalogue, catalogue_id)
    return Catalogue.of(
        await wait_for(request, wait, partial(short_read, request, read), lambda row: row.status != "reading")
    )


@router.get("/{catalogue_id}/products", responses=NOT_FOUND | documented({409: "It is not ready."}))
def list_products(
    caller: Reader, catalogue_id: str, query: Annotated[ProductQuery, Query()]
) -> Page[Product]:
    """Look up or search the products' names."""
    catalogue = caller.find(models.Catalogue, catalogue_id)
    if catalogue.status != "ready":
        raise ApiError("not_ready", f"the catalogue's status is `{catalogue.status}`")
    listing = result_rows.list_products(catalogue.read_job.bundle, query.q, query.item)
    return result_rows_page(caller.store, listing, query, result_rows.as_product)


@router.delete("/{catalogue_id}", status_code=204, responses=NOT_FOUND)
def delete_catalogue(caller: Deleter, catalogue_id: str) -> None:
    """Erase a catalogue. New jobs then use the one before it, if there is one."""
    with erasing(caller, catalogue_id):
        caller.remove(models.Catalogue, catalogue_id, "catalogue.deleted")
