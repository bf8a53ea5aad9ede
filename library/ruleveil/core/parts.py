"""Transactions in parts that are never in memory together. Whatever is asked of them adds up over the parts.

A small file is one part, which answers at once.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial, reduce
from operator import add
from typing import Any, TypeVar

import numpy as np

from ruleveil._utils.arrays import Ints
from ruleveil.core.file_rows import FileRows
from ruleveil.core.steps import Answer, PartFiles, StepRunner
from ruleveil.core.transactions import Transactions

Derived = TypeVar("Derived")


class Part:
    """The parts of a file share their item ids, and the numbers in their rows' classes."""

    def __init__(self, rows: FileRows) -> None:
        self.rows, self.data = rows, rows.transactions
        self._derived: dict[Callable[..., Any], tuple[tuple[Hashable, ...], Any]] = {}

    def derived(self, make: Callable[..., Derived], *arguments: Hashable) -> Derived:
        """`make(part, *arguments)`, for several questions. Only the latest of each `make` is kept."""
        if make not in self._derived or self._derived[make][0] != arguments:
            self._derived.pop(make, None)
            self._derived[make] = arguments, make(self, *arguments)
        return self._derived[make][1]


@dataclass(frozen=True)
class Question:
    """`ask(part, *arguments)`, whose answers add up with `+`. `ask` is a function of a module."""

    ask: Callable[..., Any]
    arguments: tuple[Hashable, ...]


class Parts(ABC):
    """It counts as `Transactions` does, under the same names."""

    labels: tuple[str, ...]
    item_counts: Ints
    n: int
    part_count: int

    @abstractmethod
    def each(self, ask: Callable[[Part], Answer]) -> Iterator[Answer]:
        """One pass over the parts. `ask` can be pickled."""

    @abstractmethod
    def total(self, ask: Callable[..., Answer], *arguments: Hashable) -> Answer:
        """The sum of `ask(part, *arguments)`. Ask within `settled`, so that many questions share a pass.

        `ask` must also answer for a part with no rows.
        """

    @abstractmethod
    def transformed(self, change: Callable[[FileRows], FileRows]) -> "Parts":
        """Another file, with the same labels, made part by part. `change` can be pickled."""

    def by_part(self, ask: Callable[..., Answer], *arguments: Hashable) -> list[Answer]:
        """The answers that `total` adds up."""
        return list(self.each(partial(_one_answer, Question(ask, arguments))))

    @cached_property
    def ids(self) -> dict[str, int]:
        return {label: item for item, label in enumerate(self.labels)}

    def names(self, items: Iterable[int]) -> tuple[str, ...]:
        return tuple(self.labels[item] for item in items)

    def count(self, itemset: Iterable[int]) -> int:
        items = frozenset(itemset)
        if len(items) < 2:
            return min((int(self.item_counts[item]) for item in items), default=self.n)
        return self.total(_count, items)

    def count_named(self, names: Sequence[str]) -> int:
        return self.count(self.ids[name] for name in names) if all(name in self.ids for name in names) else 0


Counted = Transactions | Parts


class OnePart(Parts):
    part_count = 1

    def __init__(self, rows: FileRows) -> None:
        self.part, data = Part(rows), rows.transactions
        self.labels, self.item_counts, self.n, self.ids = data.labels, data.item_counts, data.n, data.ids

    def each(self, ask: Callable[[Part], Answer]) -> Iterator[Answer]:
        yield ask(self.part)

    def total(self, ask: Callable[..., Answer], *arguments: Hashable) -> Answer:
        return ask(self.part, *arguments)

    def transformed(self, change: Callable[[FileRows], FileRows]) -> Parts:
        rows = change(self.part.rows)
        return self if rows is self.part.rows else OnePart(rows)


@dataclass(frozen=True, eq=False)
class StoredPart:
    """What is known of a part without fetching it."""

    name: str
    n: int
    item_counts: Ints


KnownAnswers = dict[str, dict[Question, Any]]
"""By the name of a part."""


class StoredParts(Parts):
    """`blank` has the labels and the columns of every part, and no row.

    With `known`, each part's own answers are kept there. Another version of the file that shares it then asks
    only the parts that have changed.
    """

    def __init__(
        self,
        runner: StepRunner,
        parts: Sequence[StoredPart],
        blank: FileRows,
        known: KnownAnswers | None = None,
    ) -> None:
        self.runner, self.parts, self.blank, self._known = runner, parts, Part(blank), known
        self.labels, self.part_count = blank.transactions.labels, len(parts)
        self.n = sum(part.n for part in parts)
        self.item_counts = reduce(add, (part.item_counts.astype(np.int64) for part in parts))
        self._answers: dict[Question, Any] = {}
        self._open: dict[Question, None] | None = None

    def each(self, ask: Callable[[Part], Answer]) -> Iterator[Answer]:
        return self.runner.map(partial(_ask_part, ask), [part.name for part in self.parts])

    def total(self, ask: Callable[..., Answer], *arguments: Hashable) -> Answer:
        question = Question(ask, arguments)
        if question not in self._answers:
            if self._open is not None:
                self._open[question] = None
                return ask(self.blank, *arguments)
            self._answer([question])
        return self._answers[question]

    def transformed(self, change: Callable[[FileRows], FileRows]) -> "StoredParts":
        suffix = self.runner.new_name()
        tasks = [(part.name, f"{part.name}.{suffix}") for part in self.parts]
        parts = list(self.runner.map(partial(_transform, change), tasks))
        return StoredParts(self.runner, parts, change(self.blank.rows))

    def by_part(self, ask: Callable[..., Answer], *arguments: Hashable) -> list[Answer]:
        if self._known is None:
            return super().by_part(ask, *arguments)
        question, total = Question(ask, arguments), self.total(ask, *arguments)
        if question not in self._answers:  # This is a rehearsal.
            return [total] * self.part_count
        return [self._known[part.name][question] for part in self.parts]

    def _answer(self, questions: Sequence[Question]) -> None:
        answers = self.each(partial(_answers, questions)) if self._known is None else self._learn(questions)
        self._answers.update(zip(questions, reduce(_added, answers), strict=True))

    def _learn(self, questions: Sequence[Question]) -> Iterator[list[Any]]:
        assert self._known is not None
        known = {part.name: self._known.setdefault(part.name, {}) for part in self.parts}
        new = ((name, [each for each in questions if each not in known[name]]) for name in known)
        tasks = [(name, unasked) for name, unasked in new if unasked]
        for (name, unasked), answers in zip(tasks, self.runner.map(_ask_anew, tasks), strict=True):
            known[name].update(zip(unasked, answers, strict=True))
        return ([own[question] for question in questions] for own in known.values())


def settled(work: Callable[[], Answer], *files: Counted) -> Answer:
    """`work()`, with all its questions to each file put in as few passes as possible.

    It is first rehearsed: a question not yet answered is noted, and gets the answer of an empty part. So
    `work` must keep nothing from one call to the next, and must not fail on such answers.
    """
    stored = [file for file in dict.fromkeys(files) if isinstance(file, StoredParts) and file._open is None]
    while True:
        noted: list[dict[Question, None]] = [{} for _ in stored]
        try:
            for file, questions in zip(stored, noted, strict=True):
                file._open = questions
            result = work()
        finally:
            for file in stored:
                file._open = None
        if not any(noted):
            return result
        for file, questions in zip(stored, noted, strict=True):
            if questions:
                file._answer(list(questions))


def store_part(files: PartFiles, name: str, rows: FileRows) -> StoredPart:
    files.store(name, bare(rows))
    return StoredPart(name, rows.transactions.n, rows.transactions.item_counts.astype(np.int32))


def bare(rows: FileRows) -> FileRows:
    """Without what has been cached, which would be stored too."""
    data = rows.transactions
    classes = rows.known_classes and replace(rows.known_classes)
    return replace(
        rows, transactions=Transactions(data.indptr, data.items, data.labels), known_classes=classes
    )


def _transform(
    change: Callable[[FileRows], FileRows], files: PartFiles, names: tuple[str, str]
) -> StoredPart:
    return store_part(files, names[1], change(files.load(names[0])))


def _ask_part(ask: Callable[[Part], Answer], files: PartFiles, name: str) -> Answer:
    return ask(Part(files.load(name)))


def _ask_anew(files: PartFiles, task: tuple[str, Sequence[Question]]) -> list[Any]:
    name, questions = task
    return _ask_part(partial(_answers, questions), files, name)


def _one_answer(question: Question, part: Part) -> Any:
    return question.ask(part, *question.arguments)


def _answers(questions: Sequence[Question], part: Part) -> list[Any]:
    return [_one_answer(question, part) for question in questions]


def _added(sums: list[Any], answers: list[Any]) -> list[Any]:
    return list(map(add, sums, answers))


def _count(part: Part, items: frozenset[int]) -> int:
    return part.data.count(items)
