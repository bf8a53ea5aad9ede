"""Who a job is for, and under which policy."""

from dataclasses import dataclass

from sqlalchemy.orm import Session

from ruleveil.errors import InvalidSpec
from ruleveil.operations.registry import OPERATIONS, SANITIZE
from ruleveil_service.http.auth import Caller
from ruleveil_service.http.errors import ApiError
from ruleveil_service.job_models import PolicyJob
from ruleveil_service.products import require_product
from ruleveil_store.models import DEFAULT_RECIPIENT, Job, Json, Policy, Recipient, Release
from ruleveil_store.recipients import find_recipient


@dataclass(frozen=True)
class Address:
    recipient: Recipient | None
    """None if the default recipient has yet to be made."""
    policy: Policy | None


def one_recipient(session: Session, caller: Caller, id_or_name: str) -> Recipient:
    recipient = find_recipient(session, caller.owner_id, id_or_name) if id_or_name.isprintable() else None
    if recipient is None:
        raise ApiError("not_found", f"there is no recipient {id_or_name[:80]!r}")
    return recipient


def address_of(session: Session, caller: Caller, asked: PolicyJob | None, fields: Json) -> Address:
    kind, based_on = fields["kind"], fields.get("based_on")
    policy = caller.one(session, Policy, asked.policy) if asked and asked.policy is not None else None
    recipient = (
        one_recipient(session, caller, asked.recipient) if asked and asked.recipient is not None else None
    )
    # A preview with no marks only counts rules, and is for nobody.
    if kind == SANITIZE.kind or (OPERATIONS[kind].is_for_recipient and (asked or fields.get("sensitive"))):
        of_base = _recipient_of_base(session, caller, based_on) if isinstance(based_on, str) else None
        recipient = recipient or (policy and _recipient_under(session, caller, policy)) or of_base
        if of_base and recipient and of_base.id != recipient.id:
            raise InvalidSpec(
                f"based_on: {based_on} is for the recipient {of_base.name!r}, not {recipient.name!r}"
            )
        recipient = recipient or find_recipient(session, caller.owner_id, DEFAULT_RECIPIENT)
    elif asked and "output" in OPERATIONS[kind].products:
        raise InvalidSpec(
            f"only `sanitize` makes a release under a policy or for a recipient; the output of `{kind}` "
            "could show the policy's secrets, or undo a release"
        )
    if recipient is None or recipient.policy_id is None:
        return Address(recipient, policy)
    if policy and policy.id != recipient.policy_id:
        raise InvalidSpec(f"the recipient {recipient.name!r} is bound to the policy {recipient.policy_id}")
    if (policy := session.get(Policy, recipient.policy_id)) is None:
        raise ApiError(
            "not_found", f"the policy of the recipient {recipient.name!r} was deleted; give it another"
        )
    return Address(recipient, policy)


def _recipient_under(session: Session, caller: Caller, policy: Policy) -> Recipient | None:
    found = session.scalars(
        caller.own(Recipient).filter_by(policy_id=policy.id).order_by(Recipient.name)
    ).all()
    if len(found) > 1:
        names = ", ".join(repr(recipient.name) for recipient in found[:10])
        raise InvalidSpec(f"several recipients have this policy, so name one in `recipient`: {names}")
    return found[0] if found else None


def _recipient_of_base(session: Session, caller: Caller, job_id: str) -> Recipient:
    base: Job | Release | None = None
    if job_id.isprintable():
        base = session.scalar(caller.own(Release).filter_by(id=job_id))
        base = base or session.scalar(caller.own(Job).filter_by(id=job_id, kind=SANITIZE.kind))
    if base is None:
        raise InvalidSpec(f"based_on: {job_id[:80]!r} is not the id of one of your sanitize jobs")
    if isinstance(base, Job):
        require_product("output", base, caller)
    return session.get_one(Recipient, base.recipient_id)
