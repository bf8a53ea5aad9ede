"""The parts of a job's input as tasks in the queue, which its own process and any idle worker run."""

import secrets
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from ruleveil.errors import RuleveilError
from ruleveil_store import tasks as queue
from ruleveil_store.periodic import pauses
from ruleveil_store.queue import Claim
from ruleveil_store.store import Store
from ruleveil_store.tasks import TaskClaim, TaskOutcome
from ruleveil_worker.shared_files import SharedFiles

HELP_WANTED = "help wanted"
"""What a job's process sends to its worker once it has queued tasks."""


@dataclass(frozen=True)
class _Raised:
    """An error in place of an answer. Pickle itself cannot rebuild one that has its own `__init__`."""

    kind: type[RuleveilError]
    arguments: tuple[Any, ...]
    fields: dict[str, Any]

    def error(self) -> RuleveilError:
        error = self.kind.__new__(self.kind, *self.arguments)
        vars(error).update(self.fields)
        return error


def run_task(files: SharedFiles, claim: TaskClaim) -> TaskOutcome:
    return TaskOutcome(files.dump(_answer_to(files, claim)))


def _answer_to(files: SharedFiles, claim: TaskClaim) -> Any:
    step, task = files.load(claim.step), files.load(claim.task)
    try:
        return step(task)
    except RuleveilError as error:
        return _Raised(type(error), error.args, vars(error))


class SharedSteps:
    """A `Runner`. It runs queued tasks itself while it waits for an answer, so it never depends on help."""

    def __init__(
        self, store: Store, job: Claim, files: SharedFiles, call_for_help: Callable[[], None]
    ) -> None:
        self._store, self._job, self._files, self._call_for_help = store, job, files, call_for_help

    def __call__(self, step: Callable[[Any], Any], tasks: Iterable[Any]) -> Iterator[Any]:
        batch = secrets.randbits(63)
        finished: dict[int, Callable[[], Any]] = {}
        try:
            count = self._queue(batch, step, tasks)
            for number in range(count):
                waits = pauses()
                while number not in finished:
                    if not self._advance(batch, finished, range(number, count)):
                        time.sleep(next(waits))
                answer = finished.pop(number)()
                if isinstance(answer, _Raised):
                    raise answer.error()
                yield answer
        finally:
            with self._store.writing() as session:
                queue.drop_unfinished(session, batch)

    def _queue(self, batch: int, step: Callable[[Any], Any], tasks: Iterable[Any]) -> int:
        """Returns the number of tasks."""
        step_digest, count = self._files.dump(step), 0
        for count, digest in enumerate(map(self._files.dump, tasks), 1):
            with self._store.writing() as session:
                queue.add(session, self._job, batch, count - 1, step_digest, digest)
            if count == 2:
                self._call_for_help()
        return count

    def _advance(self, batch: int, finished: dict[int, Callable[[], Any]], wanted: range) -> bool:
        """Collect what others have finished, or else run a task. False if there was neither to do."""
        with self._store.writing() as session:
            news = queue.answers(session, batch, [number for number in wanted if number not in finished])
            claim = None if news else queue.claim(session, self._job, None, batch)
        finished.update({number: partial(self._files.load, digest) for number, digest in news.items()})
        if claim:
            answer = _answer_to(self._files, claim)
            with self._store.writing() as session:
                queue.finish(session, claim, TaskOutcome(None))  # Storing it would cost more than it took.
            finished[claim.number] = lambda: answer
        return bool(news or claim)
