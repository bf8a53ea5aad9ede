"""Runs one step of a job on each of its parts: one after another here, or on many workers in the service."""

import pickle
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

from ruleveil.core.progress import Progress, silent

Task = TypeVar("Task")
Answer = TypeVar("Answer")


class PartFiles:
    """The files that a job's steps leave for each other. A name is written once, and has no slash.

    A step that is run again writes the same bytes.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        """Private, and on this machine."""

    def draft(self, name: str) -> Path:
        """Where to write a file before `keep`."""
        return self.folder / name

    def keep(self, name: str) -> None:
        """From now on, any step can fetch it."""

    def fetch(self, name: str) -> Path:
        return self.folder / name

    def discard(self, name: str) -> None:
        """No step will fetch it again."""
        (self.folder / name).unlink(missing_ok=True)

    def store(self, name: str, value: object) -> None:
        with self.draft(name).open("wb") as file:
            pickle.dump(value, file, pickle.HIGHEST_PROTOCOL)
        self.keep(name)

    def load(self, name: str) -> Any:
        with self.fetch(name).open("rb") as file:
            return pickle.load(file)


Step = Callable[[PartFiles, Task], Answer]
"""It depends on nothing but the files and its task. It, the task and the answer can all be pickled."""


class StepRunner:
    """Runs the steps in this process."""

    def __init__(self, files: PartFiles, progress: Progress = silent) -> None:
        self.files = files
        self._progress, self._stage = progress, "starting"
        self._names = count(1)

    def new_name(self) -> str:
        """One that no file of the job has yet. A job that is run again gets the same ones."""
        return str(next(self._names))

    def announce(self, stage: str, done: float) -> None:
        """The job's `Progress`. The steps that follow count as this stage."""
        self._stage = stage
        self._progress(stage, done)

    def map(self, step: Step[Task, Answer], tasks: Sequence[Task]) -> Iterator[Answer]:
        """The answers in the order of the tasks, so that no result depends on who ran which."""
        for number, task in enumerate(tasks):
            yield step(self.files, task)
            self._progress(self._stage, (number + 1) / len(tasks))
