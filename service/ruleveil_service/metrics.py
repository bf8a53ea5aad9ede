"""Prometheus metrics. Their labels are route patterns, statuses and codes: nothing of an owner's."""

from collections.abc import Iterator
from contextlib import suppress

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector
from prometheus_client.core import GaugeMetricFamily as Gauge
from prometheus_client.registry import Collector
from sqlalchemy import func, select
from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import Session

from ruleveil_store.database import now
from ruleveil_store.models import UNDER_WAY, Delivery, Feed, Folder, Job, Upload, WebhookMessage
from ruleveil_store.store import Store


class ServiceMetrics(Collector):
    """Requests are this process's own. Most gauges come from the database, which all processes share."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.registry = CollectorRegistry()
        self.registry.register(self)
        ProcessCollector(registry=self.registry)
        self._requests = Counter(
            "ruleveil_http_requests", "Requests answered.", ["operation", "status"], registry=self.registry
        )
        self._seconds = Histogram(
            "ruleveil_http_request_seconds", "Time to answer.", ["operation"], registry=self.registry
        )

    def observe(self, operation: str, status: int | None, seconds: float) -> None:
        self._requests.labels(operation, status or "none").inc()
        self._seconds.labels(operation).observe(seconds)

    def collect(self) -> Iterator[Gauge]:
        gauges = []
        with suppress(OperationalError), self._store.reading() as session:
            gauges = list(_gauges(session))
        yield Gauge("ruleveil_database_up", "Whether the database answers.", bool(gauges))
        yield Gauge("ruleveil_disk_free_bytes", "On this process's fullest disk.", self._store.disks.free)
        yield from gauges


def _gauges(session: Session) -> Iterator[Gauge]:
    jobs = Gauge("ruleveil_jobs", "Stored jobs, with those that read datasets.", labels=["kind", "status"])
    for kind, status, count in session.execute(
        select(Job.kind, Job.status, func.count()).group_by(Job.kind, Job.status)
    ):
        jobs.add_metric([kind, status], count)
    yield jobs
    queued = Job.status == "queued"
    datasets, folders, results = (
        select(func.coalesce(func.sum(table.size), 0)).scalar_subquery() for table in (Upload, Folder, Job)
    )
    is_held_up = Delivery.status.in_(UNDER_WAY) & (Delivery.outages > 0)
    figures = (
        ("queue_depth", "Queued jobs.", select(func.count()).where(queued)),
        ("oldest_queued_seconds", "Its age, or 0.", select(func.max(now() - Job.created_at)).where(queued)),
        ("stored_bytes", "Of all datasets and results.", select(datasets + folders + results)),
        ("webhooks_pending", "Messages not yet accepted.", select(func.count(WebhookMessage.id))),
        ("deliveries_held_up", "By an outage.", select(func.count()).where(is_held_up)),
        ("feeds_failing", "Their last look failed.", select(func.count(Feed.problem))),
    )
    for name, meaning, query in figures:
        yield Gauge(f"ruleveil_{name}", meaning, float(session.scalar(query) or 0))
