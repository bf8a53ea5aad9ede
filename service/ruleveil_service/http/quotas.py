"""What one owner may use, so that the others keep their share."""

import math
from time import monotonic

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ruleveil_service.http.auth import Caller
from ruleveil_service.http.errors import ApiError
from ruleveil_store import queue
from ruleveil_store.models import Folder, Job, Release, Upload

MB = 2**20


def stored_bytes(session: Session, owner_id: str) -> int:
    sums = (
        select(func.sum(table.size)).where(table.owner_id == owner_id)
        for table in (Upload, Folder, Job, Release)
    )
    return sum(int(session.scalar(query) or 0) for query in sums)


def check_quota(session: Session, caller: Caller, more_bytes: int = 0, *, is_stored: bool = False) -> None:
    """Refuse an upload or a job for which the owner has no quota left, or the disk no room."""
    settings = caller.store.settings
    used = stored_bytes(session, caller.owner_id)
    if used + more_bytes > settings.max_storage_mb * MB:
        raise ApiError(
            "storage_full",
            f"this would pass your limit of {settings.max_storage_mb:,} MB, of which {used / MB:,.1f} are "
            "in use: delete datasets or jobs",
        )
    caller.store.disks.check_room(0 if is_stored or not settings.blob_folder else more_bytes)
    if queue.count_jobs(session, caller.owner_id, "queued") >= settings.max_queued_jobs:
        detail = f"you have {settings.max_queued_jobs:,} jobs and uploads waiting, which is the limit"
        raise ApiError("queue_full", detail, headers={"Retry-After": "5"})


class RateLimit:
    """A token bucket for each client, which holds a minute's requests. Use it only on the event loop."""

    def __init__(self, per_minute: int) -> None:
        self._per_minute = per_minute
        self._full_at: dict[str, float] = {}

    def spend(self, client: str) -> None:
        now = monotonic()
        seconds_to_refill = max(self._full_at.get(client, now) - now, 0) + 60 / self._per_minute
        if seconds_to_refill > 60:
            detail = f"over the limit of {self._per_minute:,} requests a minute"
            raise ApiError(
                "rate_limited", detail, headers={"Retry-After": str(math.ceil(seconds_to_refill - 60))}
            )
        self._full_at[client] = now + seconds_to_refill
