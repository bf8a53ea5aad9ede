"""A release's data note, as JSON or as a page, and the keys of the rows that it replaces."""

from typing import Any, Literal

from fastapi import Request, Response
from fastapi.responses import HTMLResponse

from ruleveil.operations.registry import SANITIZE
from ruleveil.reporting.data_note import page
from ruleveil.schemas.data_note import DataNote
from ruleveil_service.http.conditions import prefers
from ruleveil_service.http.errors import ApiError
from ruleveil_service.http.streaming import attachment
from ruleveil_store.blobs import blob_key
from ruleveil_store.models import NOTE, REPLACES, Job
from ruleveil_store.store import Store

NoteFormat = Literal["json", "html"] | None
NOTE_RESPONSES: dict[int | str, dict[str, Any]] = {200: {"content": {"text/html": {}}}}
REPLACES_RESPONSES: dict[int | str, dict[str, Any]] = {200: {"content": {"text/csv": {}}}}


def note_response(request: Request, store: Store, job: Job, named: NoteFormat) -> Response:
    """The note of a job that has an output, in the format that the query names or `Accept` prefers."""
    if job.kind != SANITIZE.kind:
        raise ApiError("not_found", f"a {job.kind} job has no data note")
    if NOTE not in job.products:
        raise ApiError("not_found", "this release was made by an earlier version, which wrote no data note")
    stored = store.blobs.read(blob_key(job.bundle, NOTE))
    if named == "html" or (named is None and prefers(request, "text/html")):
        headers = {"Content-Security-Policy": page.CONTENT_SECURITY_POLICY}
        return HTMLResponse(page.render(DataNote.model_validate_json(stored)), headers=headers)
    return Response(stored, media_type="application/json")


def replaces_response(store: Store, job: Job) -> Response:
    if REPLACES not in job.products:
        raise ApiError("not_found", "this output replaces no earlier rows")
    keys = store.blobs.read(blob_key(job.bundle, REPLACES))
    return Response(keys, headers=attachment("replaces.csv"), media_type="text/csv")
