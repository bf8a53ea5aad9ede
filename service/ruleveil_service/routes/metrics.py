"""The route that Prometheus scrapes."""

from fastapi import APIRouter, Request
from fastapi.responses import PlainTextResponse
from prometheus_client import generate_latest

router = APIRouter(tags=["operations"])


@router.get("/metrics", response_class=PlainTextResponse)
def get_metrics(request: Request) -> PlainTextResponse:
    """Totals over all owners, in Prometheus's text format. It needs no key."""
    text = generate_latest(request.app.state.metrics.registry)
    return PlainTextResponse(text, media_type="text/plain; version=0.0.4")
