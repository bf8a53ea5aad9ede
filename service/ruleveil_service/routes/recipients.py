"""Recipients: who gets releases, under which policy, and what each has been sent."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import AfterValidator, Field
from sqlalchemy.orm import Session

from ruleveil.core.model import Model
from ruleveil.errors import InvalidSpec
from ruleveil_service.addressing import one_recipient
from ruleveil_service.erasing import erasing
from ruleveil_service.http.auth import NOT_FOUND, Caller, Deleter, Editor, Reader
from ruleveil_service.http.conditions import PRECONDITIONS, UNCHANGED, check_preconditions, set_tag, tag_of
from ruleveil_service.http.errors import ApiError, documented
from ruleveil_service.http.idempotency import CONFLICT, Idempotent
from ruleveil_service.http.json_body import Name
from ruleveil_service.http.pagination import Page, PageQuery, newest_first
from ruleveil_service.http.resource import Resource
from ruleveil_service.routes.deliveries import Delivery
from ruleveil_service.routes.locations import free_location
from ruleveil_store import models, recipients
from ruleveil_store.owners import lock_owner
from ruleveil_store.policies import hold_jobs_that_fall_short

router = APIRouter(prefix="/v1/recipients", tags=["recipients"])


def _no_id(name: str) -> str:
    if name.startswith("rcp_") or name != name.strip():
        raise ValueError("may not begin with rcp_, nor begin or end with a space")
    return name


RecipientName = Annotated[Name, Field(min_length=1, examples=["Tolliver"]), AfterValidator(_no_id)]


class RecipientBody(Model):
    name: RecipientName
    """Jobs may give it in place of the id. The one named `default` gets the jobs that name nobody."""
    policy: str | None = None
    """The id of the policy that binds all its jobs."""
    requires_approval: bool = False
    """Whether a second key must approve each output before it can be downloaded, linked or delivered."""
    destination: Name | None = None
    """The name of the location that its releases are delivered to. Giving one takes the scope `download`."""


class RecipientChanges(Model):
    """What is left out stays as it is."""

    name: RecipientName | None = None
    policy: str | None = None
    """Null frees it from its policy. An output that its present policy refuses stays refused."""
    requires_approval: bool | None = None
    destination: Name | None = None
    """Null ends its deliveries. Those that are under way go to the new one."""


class Recipient(Resource):
    id: str = Field(examples=["rcp_6c2f8e01b94d7a35c0e8f1d2"])
    name: str
    policy: str | None
    requires_approval: bool
    destination: str | None
    created_at: datetime


class Release(Resource):
    """An output that has gone to a recipient. The record outlives the job and its dataset."""

    id: str = Field(examples=["job_9d2e6a41c07b5f83e1a4d692"])
    """The id of its job."""
    dataset: str
    dataset_name: str | None
    """The upload's name, which stays when that is deleted."""
    policy: str | None
    policy_version: int | None
    sha256: str | None
    """Of the file."""
    released_by: str | None
    """The key that first downloaded it, made a link to it or had it delivered; or a feed."""
    approved_by: str | None
    created_at: datetime
    fetched_at: datetime | None
    """When a link first served it. From then on it cannot be withdrawn."""
    download: models.Download | None
    """`unfinished` if every download, by key or by link, was broken off or is still under way. Null if none
    has been recorded."""
    delivery: Delivery | None


@router.post("", status_code=201, responses=NOT_FOUND | CONFLICT)
def create_recipient(
    response: Response, caller: Editor, creation: Idempotent, body: RecipientBody
) -> Recipient:
    """A job then gives `"recipient": NAME`, and builds on all that the recipient was sent."""

    def build(session: Session) -> models.Recipient:
        recipient = models.Recipient(id=models.new_id("rcp"))
        _change(session, caller, recipient, RecipientChanges(**body.model_dump()))
        return recipient

    recipient = creation.create(models.Recipient, "recipient.created", build)
    set_tag(response, _as_resource(recipient))
    response.headers["Location"] = f"{router.prefix}/{recipient.id}"
    return _as_resource(recipient)


@router.get("")
def list_recipients(caller: Reader, query: Annotated[PageQuery, Query()]) -> Page[Recipient]:
    """The owner's recipients, newest first."""
    return newest_first(caller, models.Recipient, query, _as_resource)


@router.get("/{recipient:path}/releases", responses=NOT_FOUND)
def list_releases(caller: Reader, recipient: str, query: Annotated[PageQuery, Query()]) -> Page[Release]:
    """What a recipient has been sent, newest first."""

    def as_release(row: models.Release) -> Release:
        delivery = row.delivery and Delivery.shown(row.delivery)
        return Release.of(row, dataset=row.dataset_id, policy=row.policy_id, delivery=delivery)

    return newest_first(caller, models.Release, query, as_release, recipient_id=_find(caller, recipient).id)


@router.get("/{recipient:path}", responses=NOT_FOUND | UNCHANGED)
def get_recipient(request: Request, response: Response, caller: Reader, recipient: str) -> Recipient:
    """A recipient, by its id or its name."""
    found = _find(caller, recipient)
    check_preconditions(request, tag_of(found))
    set_tag(response, found)
    return found


@router.patch(
    "/{recipient:path}", responses=NOT_FOUND | PRECONDITIONS | documented({409: "The name is taken."})
)
def change_recipient(
    request: Request, response: Response, caller: Editor, recipient: str, body: RecipientChanges
) -> Recipient:
    """Its history stays. Changing one that requires approval takes the scope `admin` too."""
    with caller.store.writing() as session:
        row = _locked(session, request, caller, recipient)
        if "policy" in body.model_fields_set and body.policy != row.policy_id:
            hold_jobs_that_fall_short(session, caller.owner_id, models.Job.recipient_id == row.id)
        _change(session, caller, row, body)
        caller.record(session, "recipient.updated", row.id, ",".join(sorted(body.model_fields_set)))
    set_tag(response, _as_resource(row))
    return _as_resource(row)


@router.delete("/{recipient:path}", status_code=204, responses=NOT_FOUND | PRECONDITIONS)
def delete_recipient(request: Request, caller: Deleter, recipient: str) -> None:
    """Erase a recipient with its jobs and all that it was sent. No later copy is checked against those."""
    with erasing(caller, recipient), caller.store.writing() as session:
        recipients.erase_recipient(session, _locked(session, request, caller, recipient), caller.key.id)


def _find(caller: Caller, id_or_name: str) -> Recipient:
    with caller.store.reading() as session:
        return _as_resource(one_recipient(session, caller, id_or_name))


def _locked(session: Session, request: Request, caller: Caller, id_or_name: str) -> models.Recipient:
    lock_owner(session, caller.owner_id)
    recipient = one_recipient(session, caller, id_or_name)
    if recipient.requires_approval:
        caller.require("admin")
    check_preconditions(request, tag_of(_as_resource(recipient)))
    return recipient


def _change(session: Session, caller: Caller, row: models.Recipient, changes: RecipientChanges) -> None:
    if changes.name is not None and changes.name != row.name:
        if recipients.find_recipient(session, caller.owner_id, changes.name):
            raise ApiError("name_taken", f"there is a recipient named {changes.name!r} already")
        row.name = changes.name
    if "policy" in changes.model_fields_set:
        row.policy_id = (
            None if changes.policy is None else caller.one(session, models.Policy, changes.policy).id
        )
    if changes.requires_approval is not None:
        row.requires_approval = changes.requires_approval
    if "destination" in changes.model_fields_set and changes.destination != row.destination:
        if changes.destination is not None:
            caller.require("download")
            free_location(session, caller, changes.destination, "destination", row.id)
        row.destination = changes.destination
    if row.destination and row.name == models.DEFAULT_RECIPIENT:
        raise InvalidSpec(f"{row.name!r} gets the jobs that name nobody, so it cannot have a destination")


def _as_resource(row: models.Recipient) -> Recipient:
    return Recipient.of(row, policy=row.policy_id)
