"""The application, put together."""

import asyncio
from importlib.metadata import version

from fastapi import Depends, FastAPI
from fastapi_offline import FastAPIOffline

from ruleveil_service import console
from ruleveil_service.http.errors import documented, handle_errors
from ruleveil_service.http.json_body import json_body
from ruleveil_service.http.long_poll import MAX_CONCURRENT_SHORT_READS
from ruleveil_service.http.lookups import Lookups
from ruleveil_service.http.middleware import RequestMiddleware
from ruleveil_service.http.quotas import RateLimit
from ruleveil_service.metrics import ServiceMetrics
from ruleveil_service.routes import (
    account,
    catalogues,
    datasets,
    deliveries,
    drafts,
    feeds,
    folders,
    health,
    hiders,
    jobs,
    keys,
    links,
    locations,
    metrics,
    policies,
    recipients,
    releases,
    results,
    webhooks,
)
from ruleveil_store.broker import NotifyWorker
from ruleveil_store.store import Store

_DESCRIPTION = """\
Share a transaction database without showing an analyst what goes with your secret products or rules.
By default, lines move between similar transactions until the secrets' items meet only by chance, so every
product keeps its totals.

1. `POST /v1/datasets` with the file.
2. `POST /v1/jobs` with `"kind": "sanitize"` and the products or rules to hide. It needs no thresholds.
3. Read the job's `result.headline`, which says what an analyst can still find.
4. Download the job's `/output` to share. Keep its `/report` and `/edits` to yourself.

To send data every month, save the spec as a policy and make a recipient with it. A job then only names the
recipient, and builds on all that it was sent.

To choose rules, first run a job with `"kind": "mine"` and read its `/rules`. With `"secrecy": "thresholds"`,
nothing moves, and the rules only go under your thresholds, where an analyst may still find them.

Errors are `application/problem+json`, with a stable `code`.
"""

_ERRORS = documented(
    {
        400: "The request is malformed.",
        413: "The body is too large.",
        422: "A parameter or field is wrong; `detail` names it.",
        429: "Too many requests, or too many jobs queued. `Retry-After` says how long to wait.",
        503: "The database or the file store is not answering, or an erasure is pending.",
        507: "The service's disk is full.",
    }
)
_KEY_ERRORS = documented({401: "The key is missing, unknown or revoked.", 403: "The key lacks a scope."})


def describe_api() -> FastAPI:
    """The routes alone, which is enough for the OpenAPI document."""
    app = FastAPIOffline(
        title="ruleveil",
        version=version("ruleveil"),
        description=_DESCRIPTION,
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None},
        generate_unique_id_function=lambda route: route.name,
    )
    work = datasets, drafts, folders, jobs, results, releases, links, recipients, policies, catalogues
    for resource in (*work, locations, deliveries, feeds, hiders, account, keys, webhooks):
        app.include_router(
            resource.router, dependencies=[Depends(json_body)], responses=_ERRORS | _KEY_ERRORS
        )
    for keyless in (links.public, keys.public):
        app.include_router(keyless, responses=_ERRORS)
    for monitoring in (health, metrics):
        app.include_router(monitoring.router)
    return app


def create_app(store: Store, notify_worker: NotifyWorker) -> FastAPI:
    app = describe_api()
    app.state.store, app.state.notify_worker, app.state.stopping = store, notify_worker, False
    app.state.rate_limit = RateLimit(store.settings.requests_per_minute)
    app.state.short_reads = asyncio.Semaphore(MAX_CONCURRENT_SHORT_READS)
    app.state.lookups = Lookups(store)
    app.state.metrics = ServiceMetrics(store)
    app.add_middleware(RequestMiddleware)
    handle_errors(app)
    console.install(app)
    return app
