"""Creating a resource once, however often its request is retried with the same `Idempotency-Key`."""

import hmac
import json
from collections.abc import Callable
from typing import Annotated

from fastapi import Depends, Header, Request
from sqlalchemy.orm import Session

from ruleveil_service.http.auth import Anyone, OwnedRow
from ruleveil_service.http.errors import ApiError, documented
from ruleveil_service.http.json_body import json_body
from ruleveil_service.http.middleware import bearer_token
from ruleveil_store.events import Action
from ruleveil_store.models import Receipt
from ruleveil_store.owners import digest, lock_owner, new_secret

CONFLICT = documented({409: "It cannot be made as things stand; `code` says why."})

_IdempotencyKey = Annotated[
    str | None,
    Header(
        alias="Idempotency-Key",
        min_length=1,
        max_length=255,
        description="For a day, a retry with the same key gives what the first request made.",
    ),
]


class IdempotentCreation:
    def __init__(self, request: Request, caller: Anyone, body: str, key: str | None) -> None:
        self._caller, self._api_key = caller, bearer_token(request)
        self._receipt_id = key and digest(f"{caller.owner_id} {key}")
        # With the key in it, the fingerprint cannot confirm a guess at a deleted spec.
        self._request_parts: list[object] = [key, request.url.path, request.query_params.multi_items(), body]
        self._nonce = new_secret()

    @property
    def secret(self) -> str:
        """For a link or a key. A retry can derive it again, but not from the database alone."""
        return hmac.new(self._api_key.encode(), self._nonce.encode(), "sha256").hexdigest()

    def depends_on(self, part: str) -> None:
        """A retry must match in this too."""
        self._request_parts.append(part)

    def is_retry(self, session: Session) -> bool:
        return self._receipt(session) is not None

    def earlier(self, session: Session, table: type[OwnedRow]) -> OwnedRow | None:
        """What this request has already made."""
        receipt = self._receipt(session)
        if receipt is None:
            return None
        if receipt.fingerprint != self._fingerprint:
            raise ApiError("idempotency_key_reused", "this Idempotency-Key came with a different request")
        self._nonce = receipt.nonce
        made = session.get(table, receipt.made_id)
        if made is None:
            raise ApiError("already_deleted", f"this Idempotency-Key made {receipt.made_id}, now deleted")
        return made

    def create(
        self,
        table: type[OwnedRow],
        action: Action,
        build: Callable[[Session], OwnedRow],
        detail: str | None = None,
    ) -> OwnedRow:
        """The owner's creations run one at a time, so `build` can check a limit and retries cannot race."""
        with self._caller.store.writing() as session:
            lock_owner(session, self._caller.owner_id)
            if earlier := self.earlier(session, table):
                return earlier
            made = build(session)
            made.owner_id = self._caller.owner_id
            session.add(made)
            self._caller.record(session, action, made.id, detail)
            if self._receipt_id:
                receipt = {"fingerprint": self._fingerprint, "made_id": made.id, "nonce": self._nonce}
                session.add(Receipt(id=self._receipt_id, owner_id=made.owner_id, **receipt))
            session.flush()
            session.refresh(made)
        return made

    @property
    def _fingerprint(self) -> str:
        return digest(json.dumps(self._request_parts))

    def _receipt(self, session: Session) -> Receipt | None:
        return session.get(Receipt, self._receipt_id) if self._receipt_id else None


async def _creation(
    request: Request, caller: Anyone, body: Annotated[str, Depends(json_body)], key: _IdempotencyKey = None
) -> IdempotentCreation:
    return IdempotentCreation(request, caller, body, key)


Idempotent = Annotated[IdempotentCreation, Depends(_creation)]
