"""Drafts: the choices made so far for a file's next release."""

from typing import Annotated, Literal

from fastapi import APIRouter, Request, Response
from pydantic import AfterValidator, JsonValue
from sqlalchemy.orm import Session

from ruleveil.core.model import Model
from ruleveil.schemas.spec import SanitizeSpec
from ruleveil_service.http.auth import NOT_FOUND, Editor, Reader
from ruleveil_service.http.conditions import PRECONDITIONS, UNCHANGED, check_preconditions, set_tag, tag_of
from ruleveil_store import models
from ruleveil_store.owners import lock_owner

router = APIRouter(prefix="/v1/datasets/{dataset_id}/draft", tags=["datasets"], responses=NOT_FOUND)


def _known_fields(spec: models.Json) -> models.Json:
    if unknown := sorted(spec.keys() - SanitizeSpec.model_fields.keys()):
        raise ValueError(f"{unknown[0][:80]!r} is not a field of a spec")
    return spec


class PolicyChange(Model):
    """It stands only if its job succeeds. The console settles it once that has ended."""

    job: str
    kind: Literal["first", "stricter", "looser"]


class Draft(Model):
    """It binds no job, and is checked only when one is made from it."""

    recipient: str | None = None
    policy: str | None = None
    """For a recipient that has none."""
    spec: Annotated[dict[str, JsonValue], AfterValidator(_known_fields)] = {}
    """The fields to merge over the policy's."""
    both_ways: bool = False
    """Whether every marked rule is to be hidden in reverse too."""
    save_to_policy: bool | None = None
    """Whether the choices are to hold for later files too. Null until the user has said."""
    policy_change: PolicyChange | None = None


@router.get("", responses=UNCHANGED)
def get_draft(request: Request, response: Response, caller: Reader, dataset_id: str) -> Draft:
    """The console keeps its user's choices here. A file that has none has an empty draft."""
    with caller.store.reading() as session:
        draft = _stored(session, caller.one(session, models.Dataset, dataset_id))
    check_preconditions(request, tag_of(draft))
    set_tag(response, draft)
    return draft


@router.put("", responses=PRECONDITIONS)
def replace_draft(
    request: Request, response: Response, caller: Editor, dataset_id: str, body: Draft
) -> Draft:
    """Give its `ETag` in `If-Match` to change it only if nobody else has. It is erased with the file."""
    with caller.store.writing() as session:
        lock_owner(session, caller.owner_id)
        dataset = caller.one(session, models.Dataset, dataset_id, lock=True)
        check_preconditions(request, tag_of(_stored(session, dataset)))
        content = body.model_dump(mode="json")
        session.merge(models.Draft(id=dataset.first_reading, owner_id=caller.owner_id, content=content))
    set_tag(response, body)
    return body


def _stored(session: Session, dataset: models.Dataset) -> Draft:
    row = session.get(models.Draft, dataset.first_reading)
    return Draft.model_validate(row.content if row else {})
