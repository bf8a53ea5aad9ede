"""Uses every core. NumPy, Arrow and our kernels release the GIL, so threads are enough."""

import operator
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from itertools import chain, islice
from typing import Any, TypeVar

Task = TypeVar("Task")
Answer = TypeVar("Answer")
Other = TypeVar("Other")

_MOST_THREADS = 4
"""Each holds the arrays of its own task, and memory is soon the bottleneck."""


def in_threads(step: Callable[[Task], Answer], tasks: Iterable[Task]) -> Iterator[Answer]:
    """Like `map`, with a few tasks running ahead. No answer may depend on which runs first."""
    tasks = iter(tasks)
    first = list(islice(tasks, 2))
    threads = min(_cores(), _MOST_THREADS)
    if threads == 1 or len(first) < 2:
        yield from map(step, chain(first, tasks))
        return
    running: deque[Future[Answer]] = deque()
    pool = ThreadPoolExecutor(threads)
    try:
        for task in chain(iter(first), tasks):
            first = []
            running.append(pool.submit(copy_context().run, step, task))
            if len(running) > 2 * threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def side_by_side(first: Callable[[], Answer], second: Callable[[], Other]) -> tuple[Answer, Other]:
    """The answers of two calls that need nothing of each other."""
    calls: list[Callable[[], Any]] = [first, second]
    one, other = in_threads(operator.call, calls)
    return one, other


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
