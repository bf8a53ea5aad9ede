"""Long polling."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import Annotated, TypeVar

from fastapi import Query, Request
from starlette.concurrency import run_in_threadpool

T = TypeVar("T")

MAX_WAIT_SECONDS = 60
MAX_CONCURRENT_SHORT_READS = 4

Wait = Annotated[
    float,
    Query(
        ge=0,
        allow_inf_nan=False,
        description=f"Seconds to hold the answer while the work goes on, up to {MAX_WAIT_SECONDS}.",
    ),
]


async def short_read(request: Request, read: Callable[[], T]) -> T:
    """Run a short read that polling repeats. Unchecked, its threads would starve the event loop's uploads."""
    async with request.app.state.short_reads:
        return await run_in_threadpool(read)


async def wait_for(
    request: Request, seconds: float, read: Callable[[], Awaitable[T]], ended: Callable[[T], bool]
) -> T:
    """Holds no thread or connection between reads, and reads less often the longer it has waited."""
    started = time.monotonic()
    while True:
        state = await read()
        waited = time.monotonic() - started
        left = min(seconds, MAX_WAIT_SECONDS) - waited
        if ended(state) or left <= 0 or request.app.state.stopping or await request.is_disconnected():
            return state
        await asyncio.sleep(min(0.015 + waited / 20, 0.5, left))
