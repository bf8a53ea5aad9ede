"""API keys, and the one-time sign-in that gives the console its first."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request
from pydantic import Field

from ruleveil.core.model import Model
from ruleveil_service.http.auth import NOT_FOUND, Admin, Anyone
from ruleveil_service.http.errors import ApiError, documented
from ruleveil_service.http.idempotency import CONFLICT, Idempotent
from ruleveil_service.http.json_body import Name, json_body
from ruleveil_service.http.middleware import SIGN_IN
from ruleveil_service.http.pagination import Page, PageQuery, newest_first
from ruleveil_service.http.resource import Resource
from ruleveil_store import models, owners

router = APIRouter(prefix="/v1", tags=["account"])
public = APIRouter(tags=["account"], dependencies=[Depends(json_body)])


class KeyBody(Model):
    name: Name = Field("", examples=["nightly export"])
    """Who or what uses it."""
    scopes: list[models.Scope] | None = Field(None, min_length=1)
    """By default, and at most, those of the key that makes it. A key with all others can grant `approve`."""


class Key(Resource):
    id: str = Field(examples=["key_c28e5a70d1f94b36e0a7d5c1"])
    name: str
    scopes: list[models.Scope]
    created_at: datetime
    revoked_at: datetime | None


class Secret(Model):
    key: str
    """Only its hash is stored, so it cannot be shown again."""


class NewKey(Key, Secret):
    pass


class SignIn(Model):
    code: str
    """From the link that the first embedded start prints."""


@router.post("/keys", status_code=201, responses=CONFLICT)
def create_key(caller: Admin, creation: Idempotent, body: KeyBody) -> NewKey:
    """Make another key to the same owner's data."""
    scopes = body.scopes or caller.key.scopes
    held = {*caller.key.scopes}
    grantable = held | {"approve"} if held | {"approve"} == {*models.SCOPES} else held
    if extra := sorted(set(scopes) - grantable):
        raise ApiError("forbidden", f"this key lacks the scope `{extra[0]}`, so it cannot grant it")
    creation.depends_on(caller.key.id)
    key = creation.create(
        models.Key,
        "key.created",
        lambda _: owners.new_key(caller.owner_id, creation.secret, body.name, scopes),
    )
    return NewKey.of(key, key=owners.KEY_PREFIX + creation.secret)


@router.get("/keys")
def list_keys(caller: Admin, query: Annotated[PageQuery, Query()]) -> Page[Key]:
    """The owner's keys, newest first, with those that have been revoked."""
    return newest_first(caller, models.Key, query, Key.of)


@router.delete("/keys/{key_id}", status_code=204, responses=NOT_FOUND)
def revoke_key(caller: Admin, key_id: str) -> None:
    """The key stops working at once. The keys and links that it made go on working."""
    with caller.store.writing() as session:
        owners.revoke_key(session, caller.one(session, models.Key, key_id, lock=True), caller.key.id)


@public.post(SIGN_IN, responses=documented({401: "The code is unknown, used or expired."}))
def sign_in(request: Request, body: SignIn) -> Secret:
    """Exchange a one-time code for a new key. It needs no key."""
    with request.app.state.store.writing() as session:
        key = owners.redeem(session, body.code)
    if key is None:
        raise ApiError("unauthorized", "this sign-in link has been used or has expired; sign in with a key")
    return Secret(key=key)


@router.post("/sign-out", status_code=204)
def sign_out(caller: Anyone) -> None:
    """Revoke this key if a sign-in link made it. Any other key goes on working."""
    if caller.key.from_sign_in:
        with caller.store.writing() as session:
            owners.revoke_key(
                session, caller.one(session, models.Key, caller.key.id, lock=True), caller.key.id
            )
