"""The record of who did what."""

import secrets
import time
from typing import Literal

from sqlalchemy.orm import Session

from ruleveil_store.models import Event

Action = Literal[
    "dataset.created",
    "dataset.deleted",
    "folder.created",
    "folder.deleted",
    "job.created",
    "job.refused",
    "job.verified",
    "job.failed",
    "job.approved",
    "job.cancelled",
    "job.deleted",
    "output.reviewed",
    "output.downloaded",
    "release.created",
    "release.refused",
    "release.withdrawn",
    "release.delivered",
    "delivery.requested",
    "delivery.failed",
    "delivery.cancelled",
    "report.downloaded",
    "rules.downloaded",
    "edits.downloaded",
    "policy.created",
    "policy.updated",
    "policy.deleted",
    "recipient.created",
    "recipient.updated",
    "recipient.deleted",
    "catalogue.created",
    "catalogue.deleted",
    "location.created",
    "location.deleted",
    "feed.created",
    "feed.updated",
    "feed.stopped",
    "feed.resumed",
    "feed.deleted",
    "arrival.created",
    "arrival.skipped",
    "link.created",
    "link.revoked",
    "key.created",
    "key.revoked",
    "webhook.created",
    "webhook.deleted",
]

OPERATOR = "operator"
RETENTION = "retention"
WORKER = "worker"


def record(
    session: Session, owner_id: str, actor: str, action: Action, target: str, detail: str | None = None
) -> None:
    """Call in the transaction that does it, so that neither happens without the other."""
    fields = {"owner_id": owner_id, "actor": actor, "action": action, "target": target, "detail": detail}
    # Two events of one transaction may get the same time from the database. Their ids then give the order.
    session.add(Event(id=f"evt_{time.time_ns():016x}{secrets.token_hex(4)}", **fields))
