"""Webhooks: the addresses that are told when one of an owner's jobs or deliveries ends, or a feed stops."""

import base64
import secrets
from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field
from sqlalchemy.orm import Session

from ruleveil.core.model import Model
from ruleveil_service.http.auth import NOT_FOUND, Admin
from ruleveil_service.http.errors import ApiError
from ruleveil_service.http.idempotency import CONFLICT, Idempotent
from ruleveil_service.http.pagination import Page, PageQuery, newest_first
from ruleveil_service.http.resource import Resource
from ruleveil_service.webhook_sender import is_allowed
from ruleveil_store import models

router = APIRouter(prefix="/v1/webhooks", tags=["webhooks"])

MAX_WEBHOOKS = 10


class WebhookBody(Model):
    url: str = Field(max_length=2000, examples=["https://hooks.example.com/ruleveil"])
    """On a host that the operator allows."""


class Webhook(Resource):
    id: str = Field(examples=["hook_84d1f6a29c0e57b3d8a1c4e6"])
    url: str
    last_outcome: str | None = Field(examples=["delivered", "status 503"])
    """How the latest attempt to send a message went."""
    disabled_at: datetime | None
    """When its receiver answered 410. It then gets no more messages: register the URL again to resume."""
    created_at: datetime


class NewWebhook(Webhook):
    secret: str
    """Verifies messages, with any Standard Webhooks library. It is not shown again."""


@router.post("", status_code=201, responses=CONFLICT)
def create_webhook(caller: Admin, creation: Idempotent, body: WebhookBody) -> NewWebhook:
    """Have a signed message, with ids only, posted when a job or a delivery ends, or a feed stops."""
    if not is_allowed(body.url, caller.store.settings):
        detail = "url: must be http(s), on a host that the operator has listed in RULEVEIL_WEBHOOK_HOSTS"
        raise ApiError("host_not_allowed", detail)

    def build(session: Session) -> models.Webhook:
        if len(session.scalars(caller.own(models.Webhook)).all()) >= MAX_WEBHOOKS:
            raise ApiError("limit_exceeded", f"an owner may have {MAX_WEBHOOKS} webhooks: delete one")
        secret = f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}"
        return models.Webhook(id=models.new_id("hook"), url=body.url, secret=secret)

    return NewWebhook.of(creation.create(models.Webhook, "webhook.created", build))


@router.get("")
def list_webhooks(caller: Admin, query: Annotated[PageQuery, Query()]) -> Page[Webhook]:
    """The owner's webhooks, newest first."""
    return newest_first(caller, models.Webhook, query, Webhook.of)


@router.delete("/{webhook_id}", status_code=204, responses=NOT_FOUND)
def delete_webhook(caller: Admin, webhook_id: str) -> None:
    """Stop sending to it, and drop the messages that it has not accepted."""
    caller.remove(models.Webhook, webhook_id, "webhook.deleted")
