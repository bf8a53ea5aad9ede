"""Leases on deliveries and feeds. If a holder dies, its lease lapses and the work falls due again."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from ruleveil_store.database import now
from ruleveil_store.models import Leased
from ruleveil_store.owners import lock_owner
from ruleveil_store.periodic import repeating
from ruleveil_store.store import Store

Row = TypeVar("Row", bound=Leased)


class LeaseLost(Exception):
    """The work was taken over, cancelled or deleted. It ends the block of `holding` quietly."""


@dataclass
class Lease(Generic[Row]):
    store: Store
    row: Row
    """As it was when the lease began."""
    pause: float
    """Seconds from the end of the lease until the work is due again."""

    @contextmanager
    def writing(self) -> Iterator[tuple[Session, Row]]:
        """A transaction with the owner locked, and the row as it is now. Raises `LeaseLost`."""
        table = type(self.row)
        with self.store.writing() as session:
            lock_owner(session, self.row.owner_id)
            held = select(table).filter_by(id=self.row.id, holder=self.row.holder)
            row = session.scalar(held.with_for_update(key_share=True))
            if row is None:
                raise LeaseLost
            yield session, row

    def change(self, **values: Any) -> bool:
        """False if the lease is lost."""
        held = update(type(self.row)).filter_by(id=self.row.id, holder=self.row.holder)
        with self.store.writing() as session:
            return session.connection().execute(held.values(**values)).rowcount > 0

    def renew(self) -> bool:
        return self.change(due_at=now() + self.store.settings.lease_seconds)

    def confirm(self) -> None:
        """Call before each change outside the database. Raises `LeaseLost`."""
        if not self.renew():
            raise LeaseLost


def take(store: Store, table: type[Row], row_id: str) -> Lease[Row] | None:
    """None if the work is not due, as when another process has it."""
    due = update(table).where(table.id == row_id, table.due_at <= now())
    taking = due.values(holder=secrets.randbits(63), due_at=now() + store.settings.lease_seconds)
    with store.writing() as session:
        taken = session.connection().execute(taking).rowcount
        return Lease(store, session.get_one(table, row_id), store.settings.sweep_seconds) if taken else None


@contextmanager
def holding(lease: Lease[Row]) -> Iterator[None]:
    """Keep renewing the lease while the block lasts, and then give it back."""
    try:
        with repeating(lease.renew, lease.store.settings.sweep_seconds, at_once=False), suppress(LeaseLost):
            yield
    finally:
        lease.change(holder=None, due_at=now() + lease.pause)


def wake(session: Session, table: type[Leased], row_id: str) -> None:
    """Make the work due now, unless it is being done."""
    session.execute(update(table).filter_by(id=row_id, holder=None).values(due_at=0))
