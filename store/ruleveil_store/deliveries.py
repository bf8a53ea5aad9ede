"""A delivery's changes of state. Call each that changes one with the owner locked."""

from sqlalchemy import exists, func, select
from sqlalchemy.orm import Session

from ruleveil_store import events, webhooks
from ruleveil_store.database import now
from ruleveil_store.errors import AlreadySent
from ruleveil_store.ledgers import Basis
from ruleveil_store.models import ACTIVE, UNDER_WAY, Delivery, Job, Json

APPROVAL = "approval"
"""What a delivery `waits_for` until a second key has signed off its output."""


def request(session: Session, job: Job, actor: str) -> Delivery:
    """Have the job's output delivered once it has one. Asking again only revives one that came to nothing."""
    delivery = session.get(Delivery, job.id)
    if delivery is None:
        delivery = Delivery(id=job.id, owner_id=job.owner_id, recipient_id=job.recipient_id)
        session.add(delivery)
    elif delivery.status in (*UNDER_WAY, "delivered"):
        return delivery
    delivery.status = "waiting"
    delivery.asked_by = actor
    delivery.error = None
    delivery.holder = None
    delivery.due_at = 0
    events.record(session, job.owner_id, actor, "delivery.requested", job.id, job.recipient_id)
    return delivery


def waits_for(session: Session, delivery: Delivery) -> str | None:
    """What held up its last attempt, unless that was an approval which has been given since."""
    is_approved = session.scalar(select(Job.approved_by).filter_by(id=delivery.id)) is not None
    return None if delivery.waits_for == APPROVAL and is_approved else delivery.waits_for


def due(session: Session) -> list[str]:
    is_running = exists().where(Job.id == Delivery.id, Job.status.in_(ACTIVE))
    found = select(Delivery.id).where(Delivery.status.in_(UNDER_WAY), Delivery.due_at <= now(), ~is_running)
    return list(session.scalars(found))


def one_ahead(session: Session, job: Job) -> str | None:
    """The id of a delivery that must end first: one that is being written, or one that this builds on."""
    basis = Basis.model_validate(job.basis)
    is_base = Delivery.id.in_([*basis.releases, *basis.unreleased]) & (Delivery.status == "waiting")
    others = select(Delivery.id).where(Delivery.recipient_id == job.recipient_id, Delivery.id != job.id)
    return session.scalar(others.where(is_base | (Delivery.status == "writing")).limit(1))


def begin_writing(session: Session, delivery: Delivery) -> None:
    """Give it the recipient's next number. None is used twice, even if its folder was never finished."""
    last = select(func.max(Delivery.sequence)).filter_by(recipient_id=delivery.recipient_id)
    delivery.sequence = (session.scalar(last) or 0) + 1
    delivery.status = "writing"


def previous(session: Session, delivery: Delivery) -> Delivery | None:
    """The last that was finished before this one."""
    done = select(Delivery).filter_by(recipient_id=delivery.recipient_id, status="delivered")
    return session.scalar(done.order_by(Delivery.sequence.desc()).limit(1))


def finish(session: Session, delivery: Delivery) -> None:
    delivery.status = "delivered"
    delivery.delivered_at = session.scalar(select(now()))
    _announce(session, delivery, "release.delivered", delivery.recipient_id)


def fail(session: Session, delivery: Delivery, error: Json) -> None:
    delivery.status = "failed"
    delivery.error = error
    _announce(session, delivery, "delivery.failed", error["code"])


def cancel(session: Session, job_id: str | None, actor: str) -> None:
    """Stop the job's delivery, if it has one. Raises `AlreadySent` once any of it may have been written."""
    delivery = session.get(Delivery, job_id or "")
    if delivery and delivery.sequence is not None:
        raise AlreadySent(delivery.id, "some or all of it has been written to the recipient's destination")
    if delivery and delivery.status == "waiting":
        delivery.status = "cancelled"
        delivery.waits_for = delivery.holder = None
        events.record(session, delivery.owner_id, actor, "delivery.cancelled", delivery.id)


def _announce(session: Session, delivery: Delivery, action: events.Action, detail: str) -> None:
    delivery.waits_for = None
    events.record(session, delivery.owner_id, delivery.asked_by, action, delivery.id, detail)
    ids = {"job": delivery.id, "recipient": delivery.recipient_id}
    webhooks.enqueue(session, delivery.owner_id, action, ids)
