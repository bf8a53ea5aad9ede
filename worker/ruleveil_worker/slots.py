"""What a worker does for other owners while all its slots are taken."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from ruleveil_store import fairness, queue
from ruleveil_store.logs import log
from ruleveil_store.queue import Claim
from ruleveil_store.store import Store

LOOK_SECONDS = 0.25


class Slots:
    def __init__(self, store: Store) -> None:
        self._store, self._settings = store, store.settings
        self._taken: dict[object, list[Claim]] = {}
        self._short_job, self._held_up = _Sighting(), _Sighting()

    @contextmanager
    def taken(self) -> Iterator[list[Claim]]:
        """Add the job's claim to the list, once there is one."""
        self._taken[slot := object()] = []
        try:
            yield self._taken[slot]
        finally:
            del self._taken[slot]

    def is_short_job_stuck(self) -> bool:
        """Whether one has waited for so long that no other worker can have a free slot."""
        waiting = None
        if self._are_full:
            with self._store.reading() as session:
                waiting = fairness.next_short_job(session, self._settings.max_running_jobs)
        return self._short_job.has_lasted(waiting, 2 * LOOK_SECONDS)

    def make_way(self) -> None:
        """Requeue a job of an owner who has several running, if another owner goes on waiting for a slot."""
        claims, found = {claim.job_id: claim for held in [*self._taken.values()] for claim in held}, None
        if self._are_full:
            with self._store.reading() as session:
                found = fairness.job_in_the_way(session, claims)
        if self._held_up.has_lasted(found, self._settings.short_seconds) and found:
            with self._store.writing() as session:
                queue.give_up_claim(session, claims[found[0]])
            log.info("job_made_way", job_id=found[0])

    @property
    def _are_full(self) -> bool:
        return len(self._taken) >= self._settings.concurrency


class _Sighting:
    def __init__(self) -> None:
        self._seen: object = None
        self._since = 0.0

    def has_lasted(self, seen: object, seconds: float) -> bool:
        if seen != self._seen:
            self._seen, self._since = seen, time.monotonic()
        return seen is not None and time.monotonic() - self._since >= seconds
