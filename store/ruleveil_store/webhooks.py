"""The outbox of webhook messages. They are added in the transaction that ends a job, so none is lost."""

import random
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Row, delete, select, update
from sqlalchemy.orm import Session

from ruleveil_store.database import now
from ruleveil_store.models import Delivery, Webhook, new_id

PAUSES = (5, 30, 120, 600, 1800, 3600, 3 * 3600, 6 * 3600, 12 * 3600)
"""Seconds between attempts. After the last, the message is dropped."""
DELIVERED = "delivered"
_GONE = "status 410"
_JITTER = 0.2
_LEASE_SECONDS = 60


def enqueue_job_ended(session: Session, job: Row[*tuple[Any, ...]]) -> None:
    message = {
        "type": f"job.{job.status}",
        "timestamp": datetime.fromtimestamp(job.finished_at, UTC).isoformat(),
        "data": {"job": job.id, "dataset": job.dataset_id},
    }
    hooks = select(Webhook.id).where(Webhook.owner_id == job.owner_id, Webhook.disabled_at.is_(None))
    for webhook_id in session.scalars(hooks.with_for_update(read=True, key_share=True)).all():
        session.add(Delivery(id=new_id("msg"), webhook_id=webhook_id, message=message))


def webhooks_due(session: Session) -> list[str]:
    return list(session.scalars(select(Delivery.webhook_id).where(Delivery.due_at <= now()).distinct()))


def take_due(session: Session, webhook_id: str) -> tuple[Webhook, Delivery] | None:
    """No other process sends this message meanwhile. If this one dies, it falls due again."""
    due = select(Delivery).where(Delivery.webhook_id == webhook_id, Delivery.due_at <= now())
    delivery = session.scalar(due.order_by(Delivery.due_at).limit(1).with_for_update(skip_locked=True))
    if delivery is None:
        return None
    _postpone(session, delivery, _LEASE_SECONDS, delivery.attempts)
    return session.get_one(Webhook, webhook_id), delivery


def record_attempt(session: Session, delivery: Delivery, outcome: str, asked_seconds: float = 0) -> None:
    """A receiver that has asked for a pause gets none of its messages until that is over."""
    hook, its_messages = Webhook.id == delivery.webhook_id, Delivery.webhook_id == delivery.webhook_id
    session.execute(update(Webhook).where(hook).values(last_outcome=outcome))
    if outcome == _GONE:
        session.execute(update(Webhook).where(hook).values(disabled_at=now()))
        session.execute(delete(Delivery).where(its_messages))
    elif outcome == DELIVERED or delivery.attempts >= len(PAUSES):
        session.execute(delete(Delivery).where(Delivery.id == delivery.id))
    else:
        pause = PAUSES[delivery.attempts] * random.uniform(1 - _JITTER, 1 + _JITTER)
        _postpone(session, delivery, pause, delivery.attempts + 1)
    if asked_seconds > 0:
        resume = now() + min(asked_seconds, PAUSES[-1])
        too_soon = update(Delivery).where(its_messages, Delivery.due_at < resume)
        session.connection().execute(too_soon.values(due_at=resume))


def _postpone(session: Session, delivery: Delivery, seconds: float, attempts: int) -> None:
    change = update(Delivery).where(Delivery.id == delivery.id)
    session.connection().execute(change.values(due_at=now() + seconds, attempts=attempts))
