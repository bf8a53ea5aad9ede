"""The outbox of webhook messages. Each is added in the transaction that it tells of, so none is lost."""

import random
from datetime import UTC, datetime

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from ruleveil_store.database import now
from ruleveil_store.models import Webhook, WebhookMessage, new_id

PAUSES = (5, 30, 120, 600, 1800, 3600, 3 * 3600, 6 * 3600, 12 * 3600)
"""Seconds between attempts. After the last, the message is dropped."""
DELIVERED = "delivered"
_GONE = "status 410"
_JITTER = 0.2
_LEASE_SECONDS = 60


def enqueue(session: Session, owner_id: str, kind: str, ids: dict[str, str], at: float | None = None) -> None:
    """Add a message of this type for each of the owner's webhooks. `at` is by default the present."""
    moment = datetime.now(UTC) if at is None else datetime.fromtimestamp(at, UTC)
    body = {"type": kind, "timestamp": moment.isoformat(), "data": ids}
    hooks = select(Webhook.id).where(Webhook.owner_id == owner_id, Webhook.disabled_at.is_(None))
    for webhook_id in session.scalars(hooks.with_for_update(read=True, key_share=True)).all():
        session.add(WebhookMessage(id=new_id("msg"), webhook_id=webhook_id, body=body))


def webhooks_due(session: Session) -> list[str]:
    return list(
        session.scalars(select(WebhookMessage.webhook_id).where(WebhookMessage.due_at <= now()).distinct())
    )


def take_due(session: Session, webhook_id: str) -> tuple[Webhook, WebhookMessage] | None:
    """No other process sends this message meanwhile. If this one dies, it falls due again."""
    due = select(WebhookMessage).where(
        WebhookMessage.webhook_id == webhook_id, WebhookMessage.due_at <= now()
    )
    message = session.scalar(due.order_by(WebhookMessage.due_at).limit(1).with_for_update(skip_locked=True))
    if message is None:
        return None
    _postpone(session, message, _LEASE_SECONDS, message.attempts)
    return session.get_one(Webhook, webhook_id), message


def record_attempt(session: Session, message: WebhookMessage, outcome: str, asked_seconds: float = 0) -> None:
    """A receiver that has asked for a pause gets none of its messages until that is over."""
    hook, its_messages = Webhook.id == message.webhook_id, WebhookMessage.webhook_id == message.webhook_id
    session.execute(update(Webhook).where(hook).values(last_outcome=outcome))
    if outcome == _GONE:
        session.execute(update(Webhook).where(hook).values(disabled_at=now()))
        session.execute(delete(WebhookMessage).where(its_messages))
    elif outcome == DELIVERED or message.attempts >= len(PAUSES):
        session.execute(delete(WebhookMessage).where(WebhookMessage.id == message.id))
    else:
        pause = PAUSES[message.attempts] * random.uniform(1 - _JITTER, 1 + _JITTER)
        _postpone(session, message, pause, message.attempts + 1)
    if asked_seconds > 0:
        resume = now() + min(asked_seconds, PAUSES[-1])
        too_soon = update(WebhookMessage).where(its_messages, WebhookMessage.due_at < resume)
        session.connection().execute(too_soon.values(due_at=resume))


def _postpone(session: Session, message: WebhookMessage, seconds: float, attempts: int) -> None:
    change = update(WebhookMessage).where(WebhookMessage.id == message.id)
    session.connection().execute(change.values(due_at=now() + seconds, attempts=attempts))
