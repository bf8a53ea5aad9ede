"""A job's steps as tasks in the queue, which its own process and any idle worker run."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ruleveil.core.progress import Progress
from ruleveil.core.steps import Answer, Step, StepRunner, Task
from ruleveil.errors import RuleveilError
from ruleveil_store import tasks as queue
from ruleveil_store.periodic import pauses
from ruleveil_store.queue import Claim
from ruleveil_store.store import Store
from ruleveil_store.tasks import TaskClaim, TaskOutcome
from ruleveil_worker.shared_files import LocalCopies, SharedFiles

HELP_WANTED = "help wanted"
"""What a job's process sends to its worker once it has queued tasks."""
_VERSION = version("ruleveil")
"""Pickled with each step, so that no answer is reused after an upgrade."""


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


def run_task(copies: LocalCopies, claim: TaskClaim) -> TaskOutcome:
    (_, step), task = copies.load(claim.step), copies.load(claim.task)
    files = SharedFiles(copies, copies.load(claim.manifest))
    try:
        answer = step(files, task)
    except RuleveilError as error:
        answer = _Raised(type(error), error.args, vars(error))
    return TaskOutcome(copies.dump(answer), files.fetched, files.kept)


class SharedSteps(StepRunner):
    """It runs queued tasks itself while it waits for an answer, so it never depends on getting help."""

    files: SharedFiles

    def __init__(
        self, store: Store, job: Claim, folder: Path, progress: Progress, call_for_help: Callable[[], None]
    ) -> None:
        self._store, self._job, self._call_for_help = store, job, call_for_help
        self._copies = LocalCopies(store.blobs, job.parts_bundle, folder)
        self._familiar: set[int] = set()
        super().__init__(SharedFiles(self._copies, {}), progress)

    def map(self, step: Step[Task, Answer], tasks: Sequence[Task]) -> Iterator[Answer]:
        step_digest = self._copies.dump((_VERSION, step))
        digests = [self._copies.dump(task) for task in tasks]
        finished = self._reusable(step_digest, digests)
        unfinished = {number: task for number, task in enumerate(digests) if number not in finished}
        manifest = self._copies.dump(self.files.manifest)
        with self._store.writing() as session:
            batch = queue.add(session, self._job, step_digest, manifest, unfinished)
        if len(unfinished) > 1:
            self._call_for_help()
        try:
            for number in range(len(digests)):
                waits = pauses()
                while number not in finished:
                    if not self._advance(batch, finished, len(digests)):
                        time.sleep(next(waits))
                yield self._answer(finished[number])
            self._progress(self._stage, 1)
        finally:
            if len(finished) < len(digests):
                with self._store.writing() as session:
                    queue.drop_unfinished(session, batch)

    def _reusable(self, step: str, tasks: Sequence[str]) -> dict[int, TaskOutcome]:
        """An earlier outcome stands if the step, the task and every file that it fetched are the same."""
        with self._store.reading() as session:
            earlier = queue.earlier_outcomes(session, self._job, step)
        stored = self._store.blobs.sizes(self._job.parts_bundle).keys() if earlier else set()
        valid = {
            task: each
            for task, each in earlier
            if each.fetched.items() <= self.files.manifest.items()
            and {each.answer, *each.kept.values()} <= stored  # A restore may have lost them.
        }
        return {number: valid[task] for number, task in enumerate(tasks) if task in valid}

    def _advance(self, batch: int, finished: dict[int, TaskOutcome], total: int) -> bool:
        """Collect what others have finished, or else run a task. False if there was neither to do."""
        with self._store.writing() as session:
            news = queue.outcomes(session, batch, [n for n in range(total) if n not in finished])
            claim = None if news else queue.claim(session, self._job, None, self._familiar, batch)
        if claim:
            self._familiar.add(claim.number)
            news[claim.number] = run_task(self._copies, claim)
            with self._store.writing() as session:
                queue.finish(session, claim, news[claim.number])
        finished.update(news)
        self._progress(self._stage, len(finished) / total)
        return bool(news)

    def _answer(self, outcome: TaskOutcome) -> Any:
        self.files.manifest.update(outcome.kept)
        answer = self._copies.load(outcome.answer)
        self._copies.drop(outcome.answer)
        if isinstance(answer, _Raised):
            raise answer.error()
        return answer
