"""Policies: saved specs, to apply again to each month's data."""

from datetime import datetime
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from pydantic import Field, JsonValue

from ruleveil.core.model import Model
from ruleveil.schemas.spec import SanitizeSpec
from ruleveil_service.http.auth import NOT_FOUND, Caller, Deleter, Reader, Writer
from ruleveil_service.http.idempotency import CONFLICT, Idempotent
from ruleveil_service.http.json_body import Name
from ruleveil_service.http.pagination import Page, PageQuery, newest_first
from ruleveil_service.http.resource import Resource
from ruleveil_service.submissions import self_contained_spec
from ruleveil_store import models
from ruleveil_store.database import flush_deleted, now

router = APIRouter(prefix="/v1/policies", tags=["policies"])


class PolicySpec(SanitizeSpec):
    """What to hide, and how."""

    based_on: Literal[False] | None = None
    """`false` makes every release start afresh. By default each builds on the one before."""


class PolicyBody(Model):
    name: Name = Field(min_length=1, examples=["Monthly feed"])
    spec: PolicySpec


class Policy(Resource):
    id: str = Field(examples=["pol_3b7d90e2c41a5f68d2e7b014"])
    name: str
    spec: dict[str, JsonValue]
    """As submitted, with rule ids replaced by their items."""
    created_at: datetime
    updated_at: datetime


@router.post("", status_code=201, responses=CONFLICT)
def create_policy(response: Response, caller: Writer, creation: Idempotent, body: PolicyBody) -> Policy:
    """Save a sanitize spec. A job then gives `"policy": id` in its place."""
    with caller.store.reading() as session:
        policy = creation.earlier(session, models.Policy)
    if policy is None:
        new = models.Policy(id=models.new_id("pol"), name=body.name, spec=_spec(caller, body))
        policy = creation.create(models.Policy, "policy.created", lambda _: new)
    response.headers["Location"] = f"{router.prefix}/{policy.id}"
    return Policy.of(policy)


@router.get("")
def list_policies(caller: Reader, query: Annotated[PageQuery, Query()]) -> Page[Policy]:
    """The owner's policies, newest first."""
    return newest_first(caller, models.Policy, query, Policy.of)


@router.get("/{policy_id}", responses=NOT_FOUND)
def get_policy(caller: Reader, policy_id: str) -> Policy:
    """A policy's name and spec."""
    return Policy.of(caller.find(models.Policy, policy_id))


@router.put("/{policy_id}", responses=NOT_FOUND)
def replace_policy(caller: Writer, policy_id: str, body: PolicyBody) -> Policy:
    """Replace the name and spec. Accepted jobs keep theirs, and the chain of releases goes on.

    Nothing of the old spec remains, so repeat `"secrecy": "thresholds"` to keep it.
    """
    spec = _spec(caller, body)
    with caller.store.writing() as session:
        policy = caller.one(session, models.Policy, policy_id, lock=True)
        policy.name, policy.spec, policy.updated_at = body.name, spec, now()
        caller.record(session, "policy.updated", policy.id)
        session.flush()
        session.refresh(policy)
    return Policy.of(policy)


@router.delete("/{policy_id}", status_code=204, responses=NOT_FOUND)
def delete_policy(caller: Deleter, policy_id: str) -> None:
    """Erase a policy. Its jobs remain, each with its own copy of the spec."""
    caller.remove(models.Policy, policy_id, "policy.deleted")
    flush_deleted(caller.store.engine)


def _spec(caller: Caller, body: PolicyBody) -> models.Json:
    with caller.store.reading() as session:
        return self_contained_spec(session, caller, body.spec)
