"""Sending webhook messages, in the Standard Webhooks format."""

import json
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

import httpx2
from standardwebhooks import Webhook as Signer

from ruleveil_store import webhooks
from ruleveil_store.logs import log
from ruleveil_store.models import Webhook, WebhookMessage
from ruleveil_store.periodic import Dispatcher
from ruleveil_store.settings import Settings
from ruleveil_store.store import Store

TIMEOUT_SECONDS = 10
_PORTS = {"http": 80, "https": 443}


def is_allowed(url: str, settings: Settings) -> bool:
    """Parsed by the library that will connect, so that the two cannot disagree about the host."""
    try:
        target = httpx2.URL(url)
        host = f"[{target.host}]" if ":" in target.host else target.host
    except (httpx2.InvalidURL, UnicodeError):
        return False
    if target.scheme not in _PORTS:
        return False
    spellings = (
        {f"{host}:{_PORTS[target.scheme]}", host} if target.port is None else {f"{host}:{target.port}"}
    )
    return not spellings.isdisjoint(settings.webhook_hosts.lower().replace(",", " ").split())


class WebhookSender:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.dispatch = Dispatcher(self._due, self.send).dispatch

    def _due(self) -> list[str]:
        with self._store.reading() as session:
            return webhooks.webhooks_due(session)

    def send(self, webhook_id: str) -> None:
        """Attempt each of its messages that is due."""
        while self._send_next(webhook_id):
            pass

    def _send_next(self, webhook_id: str) -> bool:
        with self._store.writing() as session:
            taken = webhooks.take_due(session, webhook_id)
        if taken is None:
            return False
        webhook, message = taken
        allowed = is_allowed(webhook.url, self._store.settings)
        outcome, pause = _post(webhook, message) if allowed else ("host not allowed", 0)
        log.info("webhook_attempted", webhook_id=webhook_id, message_id=message.id, outcome=outcome)
        with self._store.writing() as session:
            webhooks.record_attempt(session, message, outcome, pause)
        return True


def _post(webhook: Webhook, message: WebhookMessage) -> tuple[str, float]:
    """The outcome, and the seconds that the receiver has asked to be left alone."""
    body, sent_at = json.dumps(message.body), datetime.now(UTC)
    headers = {
        "Content-Type": "application/json",
        "webhook-id": message.id,
        "webhook-timestamp": str(int(sent_at.timestamp())),
        "webhook-signature": Signer(webhook.secret).sign(message.id, sent_at, body),
    }
    try:
        # Streamed, so that the answer's body is never read. No redirect is followed, and no proxy used.
        with httpx2.stream(
            "POST", webhook.url, content=body, headers=headers, timeout=TIMEOUT_SECONDS, trust_env=False
        ) as answer:
            if answer.is_success:
                return webhooks.DELIVERED, 0
            return f"status {answer.status_code}", _seconds(answer.headers.get("Retry-After", ""))
    except httpx2.HTTPError as error:
        return type(error).__name__, 0


def _seconds(retry_after: str) -> float:
    """It is a number of seconds, or a date."""
    try:
        if retry_after.isdecimal():
            return float(retry_after)
        return (parsedate_to_datetime(retry_after).replace(tzinfo=UTC) - datetime.now(UTC)).total_seconds()
    except (ValueError, OverflowError):
        return 0
