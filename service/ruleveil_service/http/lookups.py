"""Finds each request's key, and the job that it polls. Requests that wait together share one query."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import NamedTuple

from sqlalchemy import bindparam, select
from sqlalchemy.exc import OperationalError

from ruleveil_store.models import READ, Job, Key
from ruleveil_store.store import Store

_MOST_AT_ONCE = 500
_POLLED = (Job.owner_id == Key.owner_id) & Job.id.in_(bindparam("jobs")) & (Job.kind != READ)
_KEYS = select(Key).where(Key.sha256.in_(bindparam("digests")), Key.revoked_at.is_(None))
_QUERY = _KEYS.add_columns(Job).outerjoin(Job, _POLLED)


class Wanted(NamedTuple):
    key_digest: str
    job_id: str


class Found(NamedTuple):
    key: Key | None
    job: Job | None
    """Only one of that key's owner."""


class Lookups:
    """Nothing is cached: every answer comes from a query that began after it was asked for."""

    def __init__(self, store: Store) -> None:
        self._store, self._thread = store, ThreadPoolExecutor(1, "lookups")
        self._waiting: list[tuple[Wanted, asyncio.Future[Found]]] = []
        self._answering: asyncio.Task[None] | None = None

    async def find(self, wanted: Wanted) -> Found:
        self._waiting.append((wanted, answer := asyncio.get_running_loop().create_future()))
        if self._answering is None or self._answering.done():
            self._answering = asyncio.create_task(self._answer_all())
        return await answer

    async def _answer_all(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting[:_MOST_AT_ONCE], self._waiting[_MOST_AT_ONCE:]
            try:
                found = await asyncio.wrap_future(
                    self._thread.submit(self._read, [each for each, _ in batch])
                )
            except Exception as error:
                for _, answer in batch:
                    with suppress(asyncio.InvalidStateError):  # Its request has been cancelled.
                        answer.set_exception(error)
            else:
                for (_, answer), each in zip(batch, found, strict=True):
                    with suppress(asyncio.InvalidStateError):
                        answer.set_result(each)

    def _read(self, batch: Sequence[Wanted], *, is_retry: bool = False) -> list[Found]:
        digests, job_ids = (list(set(column)) for column in zip(*batch, strict=True))
        try:
            with self._store.glancing() as session:
                rows = session.execute(_QUERY, {"digests": digests, "jobs": job_ids}).all()
        except OperationalError as error:
            if is_retry or not error.connection_invalidated:
                raise
            return self._read(batch, is_retry=True)
        keys = {key.sha256: key for key, _ in rows}
        jobs = {(key.sha256, job.id): job for key, job in rows if job}
        return [Found(keys.get(wanted.key_digest), jobs.get(wanted)) for wanted in batch]
