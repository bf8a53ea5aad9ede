"""Owners and their API keys."""

import hashlib
import secrets
from collections.abc import Sequence
from pathlib import Path

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from ruleveil_store import events
from ruleveil_store.database import now
from ruleveil_store.errors import SetupError
from ruleveil_store.models import SCOPES, Key, Owner, Scope, SignIn, new_id
from ruleveil_store.store import Store

FIRST_OWNER = "local"
KEY_PREFIX = "rv_"
SIGN_IN_SECONDS = 3600


def new_secret() -> str:
    return secrets.token_hex(32)


def digest(secret: str) -> str:
    """A secret has 256 random bits, so a fast, unsalted hash is enough."""
    return hashlib.sha256(secret.encode()).hexdigest()


def lock_owner(session: Session, owner_id: str) -> None:
    """Until the transaction ends, nothing else is made or started for this owner. Take this lock first."""
    session.execute(select(Owner.id).where(Owner.id == owner_id).with_for_update(key_share=True))


def new_key(owner_id: str, secret: str, name: str, scopes: Sequence[Scope]) -> Key:
    granted = [scope for scope in SCOPES if scope in scopes]
    sha256 = digest(KEY_PREFIX + secret)
    return Key(id=new_id("key"), owner_id=owner_id, name=name, scopes=granted, sha256=sha256)


def create_key(session: Session, owner_name: str, name: str = "", scopes: Sequence[Scope] = SCOPES) -> str:
    """For the operator. The owner is made if it is new."""
    if not owner_name.strip():
        raise SetupError("the owner's name is empty")
    owner = owner_named(session, owner_name)
    if owner is None:
        owner = Owner(id=new_id("own"), name=owner_name)
        session.add(owner)
        session.flush()
    return _issue(session, owner.id, name, scopes, events.OPERATOR)


def all_keys(session: Session, owner_name: str | None) -> list[tuple[Key, str]]:
    """Each with its owner's name."""
    keys = select(Key, Owner.name).join(Owner).order_by(Owner.name, Key.created_at)
    wanted = keys.where(Owner.name == owner_name) if owner_name else keys
    return [(key, name) for key, name in session.execute(wanted)]


def revoke_key(session: Session, key: Key, actor: str) -> None:
    if key.revoked_at is None:
        session.execute(update(Key).where(Key.id == key.id).values(revoked_at=now()))
        events.record(session, key.owner_id, actor, "key.revoked", key.id)


def first_key_file(store: Store) -> Path:
    return store.settings.data_dir / "api-key"


def create_first_owner(store: Store) -> str | None:
    """On the first embedded start, make an owner, write its key to a file, and return a sign-in code."""
    path, code = first_key_file(store), new_secret()
    with store.writing() as session:
        if owner_named(session, FIRST_OWNER):
            return None
        path.touch(0o600)
        path.write_text(create_key(session, FIRST_OWNER, "first key") + "\n")
        owner_id = select(Owner.id).where(Owner.name == FIRST_OWNER).scalar_subquery()
        session.add(SignIn(id=new_id("signin"), owner_id=owner_id, sha256=digest(code)))
    return code


def redeem(session: Session, code: str) -> str | None:
    """A new key, unless the code is unknown, used or expired."""
    valid = (SignIn.sha256 == digest(code)) & (SignIn.created_at > now() - SIGN_IN_SECONDS)
    used = session.execute(delete(SignIn).where(valid).returning(SignIn.id, SignIn.owner_id)).first()
    return _issue(session, used.owner_id, "console", SCOPES, used.id, from_sign_in=True) if used else None


def _issue(
    session: Session,
    owner_id: str,
    name: str,
    scopes: Sequence[Scope],
    actor: str,
    *,
    from_sign_in: bool = False,
) -> str:
    secret = new_secret()
    key = new_key(owner_id, secret, name, scopes)
    key.from_sign_in = from_sign_in
    session.add(key)
    events.record(session, owner_id, actor, "key.created", key.id)
    return KEY_PREFIX + secret


def owner_named(session: Session, name: str) -> Owner | None:
    return session.scalar(select(Owner).where(Owner.name == name))
