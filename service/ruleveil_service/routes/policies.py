"""Policies: saved specs that bind each month's job, and their versions."""

from datetime import datetime
from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field, JsonValue
from sqlalchemy import select
from sqlalchemy.orm import Session

from ruleveil.core.model import Model
from ruleveil.schemas.spec import SanitizeSpec
from ruleveil_service.http.auth import NOT_FOUND, Caller, Deleter, Editor, Reader, Writer
from ruleveil_service.http.conditions import PRECONDITIONS, UNCHANGED, check_preconditions, set_tag, tag_of
from ruleveil_service.http.idempotency import CONFLICT, Idempotent
from ruleveil_service.http.json_body import Name
from ruleveil_service.http.pagination import Page, PageQuery, newest_first
from ruleveil_service.http.resource import Resource
from ruleveil_service.submissions import self_contained_spec
from ruleveil_store import models
from ruleveil_store.database import flush_deleted, now
from ruleveil_store.owners import lock_owner
from ruleveil_store.policies import hold_jobs_that_fall_short

router = APIRouter(prefix="/v1/policies", tags=["policies"])


class PolicySpec(SanitizeSpec):
    """What to hide, and how."""

    based_on: Literal[False] | None = None
    """`false` makes every release start afresh. The gate still refuses one that would undo another."""


class PolicyBody(Model):
    name: Name = Field(min_length=1, examples=["Monthly feed"])
    spec: PolicySpec


class Policy(Resource):
    id: str = Field(examples=["pol_3b7d90e2c41a5f68d2e7b014"])
    name: str
    spec: dict[str, JsonValue]
    """As submitted, with rule ids replaced by their items."""
    version: int
    """From 1. It goes up each time that the spec changes."""
    created_at: datetime
    updated_at: datetime


class PolicyVersion(Resource):
    version: int
    spec: dict[str, JsonValue]
    created_at: datetime
    created_by: str | None
    """The id of a key."""


@router.post("", status_code=201, responses=CONFLICT)
def create_policy(response: Response, caller: Writer, creation: Idempotent, body: PolicyBody) -> Policy:
    """Save a sanitize spec. A job then gives `"policy": id` in its place."""
    with caller.store.reading() as session:
        policy = creation.earlier(session, models.Policy)
    if policy is None:
        build = partial(_build, caller, body.name, _spec(caller, body))
        policy = creation.create(models.Policy, "policy.created", build, "1")
    set_tag(response, Policy.of(policy))
    response.headers["Location"] = f"{router.prefix}/{policy.id}"
    return Policy.of(policy)


@router.get("")
def list_policies(caller: Reader, query: Annotated[PageQuery, Query()]) -> Page[Policy]:
    """The owner's policies, newest first."""
    return newest_first(caller, models.Policy, query, Policy.of)


@router.get("/{policy_id}", responses=NOT_FOUND | UNCHANGED)
def get_policy(request: Request, response: Response, caller: Reader, policy_id: str) -> Policy:
    """A policy's name and spec. Give its `ETag` in `If-Match` to change it only if nobody else has."""
    policy = Policy.of(caller.find(models.Policy, policy_id))
    check_preconditions(request, tag_of(policy))
    set_tag(response, policy)
    return policy


@router.get("/{policy_id}/versions", responses=NOT_FOUND)
def list_policy_versions(caller: Reader, policy_id: str) -> Page[PolicyVersion]:
    """Every spec that a policy has had, newest first, on one page."""
    with caller.store.reading() as session:
        versions = select(models.PolicyVersion).filter_by(
            policy_id=caller.one(session, models.Policy, policy_id).id
        )
        rows = session.scalars(versions.order_by(models.PolicyVersion.version.desc())).all()
    return Page(data=[*map(PolicyVersion.of, rows)], next_cursor=None, total=len(rows))


@router.put("/{policy_id}", responses=NOT_FOUND | PRECONDITIONS)
def replace_policy(
    request: Request, response: Response, caller: Editor, policy_id: str, body: PolicyBody
) -> Policy:
    """Replace the name and spec. Another spec makes a new version, and accepted jobs keep theirs.

    A mark that is left out is no longer hidden in new rows. Repeat `"secrecy": "thresholds"` to keep it.
    """
    spec = _spec(caller, body)
    with caller.store.writing() as session:
        policy = _locked(session, request, caller, policy_id)
        if spec != policy.spec:
            policy.spec, policy.version = spec, policy.version + 1
            _add_version(session, caller, policy)
        policy.name, policy.updated_at = body.name, now()
        caller.record(session, "policy.updated", policy.id, str(policy.version))
        session.flush()
        session.refresh(policy)
    set_tag(response, Policy.of(policy))
    return Policy.of(policy)


@router.delete("/{policy_id}", status_code=204, responses=NOT_FOUND | PRECONDITIONS)
def delete_policy(request: Request, caller: Deleter, policy_id: str) -> None:
    """Erase a policy and its versions. Its jobs remain, and its recipients need another.

    An output that the policy refuses now stays refused.
    """
    with caller.store.writing() as session:
        lock_owner(session, caller.owner_id)
        policy = _locked(session, request, caller, policy_id)
        hold_jobs_that_fall_short(session, caller.owner_id, models.Policy.id == policy.id)
        session.delete(policy)
        caller.record(session, "policy.deleted", policy_id)
    flush_deleted(caller.store.engine)


def _locked(session: Session, request: Request, caller: Caller, policy_id: str) -> models.Policy:
    policy = caller.one(session, models.Policy, policy_id, lock=True)
    check_preconditions(request, tag_of(Policy.of(policy)))
    return policy


def _build(caller: Caller, name: str, spec: models.Json, session: Session) -> models.Policy:
    policy = models.Policy(id=models.new_id("pol"), owner_id=caller.owner_id, name=name, spec=spec, version=1)
    session.add(policy)
    session.flush()
    _add_version(session, caller, policy)
    return policy


def _add_version(session: Session, caller: Caller, policy: models.Policy) -> None:
    fields = {"version": policy.version, "spec": policy.spec, "created_by": caller.key.id}
    session.add(models.PolicyVersion(policy_id=policy.id, **fields))


def _spec(caller: Caller, body: PolicyBody) -> models.Json:
    with caller.store.reading() as session:
        return self_contained_spec(session, caller, body.spec)
