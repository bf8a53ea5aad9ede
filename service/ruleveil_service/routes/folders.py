"""Folders: the files of one dataset, sent one at a time."""

from datetime import datetime
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field
from sqlalchemy.orm import Session

from ruleveil.core.model import Model
from ruleveil_service import folder_uploads, uploads
from ruleveil_service.erasing import erasing
from ruleveil_service.http.auth import NOT_FOUND, Anyone, Caller, Deleter, Writer
from ruleveil_service.http.conditions import PRECONDITIONS
from ruleveil_service.http.idempotency import CONFLICT, Idempotent
from ruleveil_service.http.pagination import Page, PageQuery, newest_first
from ruleveil_service.http.quotas import check_quota
from ruleveil_service.http.resource import Resource
from ruleveil_service.http.streaming import FILE_BODY
from ruleveil_service.routes import datasets
from ruleveil_store import bundles, models
from ruleveil_store.folders import MOST_FILES, idle_seconds

router = APIRouter(prefix="/v1/folders", tags=["folders"])

Sha256 = Annotated[str | None, Field(pattern="^[0-9a-f]{64}$")]


class Folder(Resource):
    """A dataset whose files are still arriving. Nothing reads them until it is completed."""

    id: str = Field(examples=["dir_7a41c09be35d28f6410ce9b3"])
    name: str = Field(examples=["orders-2025"])
    sha256: str | None
    """The digest that its files must have together, if one was given."""
    files: int
    """How many have arrived."""
    size: int
    """Of those, in bytes."""
    created_at: datetime
    expires_at: datetime
    """When it will be erased, unless another file arrives."""


class NewFolder(uploads.Named):
    sha256: Sha256 = None
    """Of what `sha256sum` prints for all the files, sorted by name. Completing the folder checks it."""


class FolderQuery(PageQuery):
    sha256: Sha256 = None
    """Only those opened with this digest, to resume one."""


class FileQuery(Model):
    sha256: Sha256 = None
    """The file is refused unless it arrives with this digest."""


class Completion(datasets.UploadQuery):
    files: int = Field(ge=1, le=MOST_FILES)
    """How many files the folder must have, so that none is missing unnoticed."""


@router.post("", status_code=201, responses=CONFLICT)
def open_folder(
    response: Response, caller: Writer, creation: Idempotent, query: Annotated[NewFolder, Query()]
) -> Folder:
    """Begin a dataset of many files. Put each of them, and then complete it."""

    def build(session: Session) -> models.Folder:
        check_quota(session, caller)
        return models.Folder(
            id=models.new_id("dir"),
            name=uploads.shown_name(query.name) or "folder",
            bundle=bundles.open_bundle(session),
            sha256=query.sha256,
            opened_by=caller.key.id,
        )

    folder = creation.create(models.Folder, "folder.created", build)
    response.headers["Location"] = f"{router.prefix}/{folder.id}"
    return _as_resource(caller, folder)


@router.get("")
def list_folders(caller: Anyone, query: Annotated[FolderQuery, Query()]) -> Page[Folder]:
    """The open folders, newest first. Without the scope `read`, only those that this key opened."""
    opener = None if "read" in caller.key.scopes else caller.key.id
    convert = partial(_as_resource, caller)
    return newest_first(caller, models.Folder, query, convert, sha256=query.sha256, opened_by=opener)


@router.get("/{folder_id}", responses=NOT_FOUND)
def get_folder(caller: Anyone, folder_id: str) -> Folder:
    """How much has arrived. It takes the scope `read`, unless this key opened the folder."""
    return _as_resource(caller, _visible(caller, folder_id))


@router.get("/{folder_id}/files", responses=NOT_FOUND)
def list_folder_files(
    caller: Anyone, folder_id: str, query: Annotated[PageQuery, Query()]
) -> Page[datasets.File]:
    """The files that have arrived whole. It takes the scope `read`, unless this key opened the folder."""
    return datasets.files_page(caller, _visible(caller, folder_id).bundle, query)


@router.put(
    "/{folder_id}/files/{name:path}", openapi_extra=FILE_BODY, responses=NOT_FOUND | CONFLICT | PRECONDITIONS
)
async def put_file(
    request: Request, caller: Writer, folder_id: str, name: str, query: Annotated[FileQuery, Query()]
) -> datasets.File:
    """Store a file, in place of any of the same name. The name may have slashes, for subfolders."""
    return datasets.File.of(await folder_uploads.put_file(caller, request, folder_id, name, query.sha256))


@router.delete("/{folder_id}/files/{name:path}", status_code=204, responses=NOT_FOUND | PRECONDITIONS)
def delete_file(request: Request, caller: Writer, folder_id: str, name: str) -> None:
    """Take a file out of an open folder, and erase it."""
    folder_uploads.remove_file(caller, request, folder_id, name)


@router.post("/{folder_id}/complete", status_code=202, responses=NOT_FOUND | CONFLICT)
def complete_folder(
    response: Response,
    caller: Writer,
    creation: Idempotent,
    folder_id: str,
    query: Annotated[Completion, Query()],
) -> datasets.Dataset:
    """Turn the folder into a dataset, and start reading its files with these options."""
    new = uploads.NewUpload(query.name, query.options)
    return datasets.accepted(response, folder_uploads.complete(caller, creation, folder_id, query.files, new))


@router.delete("/{folder_id}", status_code=204, responses=NOT_FOUND)
def delete_folder(caller: Deleter, folder_id: str) -> None:
    """Erase an open folder with its files."""
    with erasing(caller, folder_id):
        caller.remove(models.Folder, folder_id, "folder.deleted")


def _visible(caller: Caller, folder_id: str) -> models.Folder:
    folder = caller.find(models.Folder, folder_id)
    if folder.opened_by != caller.key.id:
        caller.require("read")
    return folder


def _as_resource(caller: Caller, row: models.Folder) -> Folder:
    return Folder.of(row, expires_at=row.updated_at + idle_seconds(caller.store.settings))
