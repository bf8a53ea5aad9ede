"""Probes for a load balancer or an orchestrator. They need no key."""

from typing import Literal

from fastapi import APIRouter, Request
from sqlalchemy import select

from ruleveil.core.model import Model
from ruleveil_service.http.errors import ApiError, documented
from ruleveil_store.logs import log
from ruleveil_store.models import Owner
from ruleveil_store.store import Store

router = APIRouter(tags=["operations"])


class Health(Model):
    status: Literal["ok"] = "ok"


@router.get("/healthz")
async def check_alive() -> Health:
    """The process is answering."""
    return Health()


@router.get("/readyz", responses=documented({503: "The database or the file store is not answering."}))
def check_ready(request: Request) -> Health:
    """The database and the file store answer. The broker need not: accepted jobs wait for it."""
    store: Store = request.app.state.store
    with store.reading() as session:
        session.execute(select(Owner.id).limit(1))
    try:
        store.blobs.check()
    except Exception:
        log.exception("blobs_unreachable")
        raise ApiError("unavailable", "the file store is not answering") from None
    return Health()
