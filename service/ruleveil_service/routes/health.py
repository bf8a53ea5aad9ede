"""Probes for a load balancer or an orchestrator. They need no key."""

from typing import Literal

from fastapi import APIRouter, Request
from sqlalchemy import false, select, update

from ruleveil.core.model import Model
from ruleveil_service.http.errors import ApiError, documented
from ruleveil_store.database import is_sqlite
from ruleveil_store.errors import SetupError
from ruleveil_store.logs import log
from ruleveil_store.models import Owner
from ruleveil_store.outages import Outage
from ruleveil_store.store import Store

router = APIRouter(tags=["operations"])


class Health(Model):
    status: Literal["ok"] = "ok"


@router.get("/healthz")
async def check_alive() -> Health:
    """The process is answering."""
    return Health()


@router.get("/readyz", responses=documented({503: "It cannot take work; `detail` says why."}))
def check_ready(request: Request) -> Health:
    """The database takes writes, and the file store answers. Accepted jobs can wait for the broker.

    A full disk counts only in embedded mode: a load balancer would cut off the deletes that make room.
    """
    store: Store = request.app.state.store
    with store.reading() as session:  # SQLite would make a write wait for its turn.
        no_change = update(Owner).where(false()).values(served_at=0)
        session.connection().execute(select(Owner.id).limit(1) if is_sqlite(store.engine) else no_change)
    if not (store.settings.broker_url or store.disks.has_room()):
        raise ApiError("unavailable", Outage.disk_full.value)
    try:
        store.blobs.check()
    except (OSError, SetupError):
        log.exception(Outage.blobs_unreachable.name)
        raise ApiError("unavailable", Outage.blobs_unreachable.value) from None
    return Health()
