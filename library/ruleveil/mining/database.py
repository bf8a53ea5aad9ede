"""What is mined, whether it is in memory, a stored matrix, or in parts."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial, reduce
from operator import add
from typing import Protocol

import numpy as np

from ruleveil._utils.arrays import Ints
from ruleveil.core.parts import Part, Parts, StoredParts
from ruleveil.core.steps import Answer
from ruleveil.core.transactions import Transactions
from ruleveil.mining.matrix import Matrix
from ruleveil.mining.patterns import Patterns, column_counts, patterns_of


class HasTransactions(Protocol):
    @property
    def transactions(self) -> Transactions | Parts: ...


@dataclass(frozen=True, eq=False)
class Database:
    source: Transactions | Matrix | Parts
    is_table: bool = False
    """Whether the transactions are rows of a table, whose sizes say nothing about links."""

    @staticmethod
    def of(data: "Minable") -> "Database":
        if isinstance(data, Database):
            return data
        if isinstance(data, Matrix):
            return Database(data, data.is_table)
        if isinstance(data, Transactions | Parts):
            return Database(data)
        summary = getattr(data, "summary", None)
        return Database(data.transactions, summary is not None and summary.layout == "table")

    @property
    def labels(self) -> tuple[str, ...]:
        return self.source.labels

    @property
    def n(self) -> int:
        return self.source.n

    @property
    def part_count(self) -> int:
        return self.source.part_count if isinstance(self.source, Parts) else 1

    @property
    def is_here(self) -> bool:
        """Whether it is in this process's memory."""
        return not isinstance(self.source, StoredParts)

    @cached_property
    def item_counts(self) -> Ints:
        if isinstance(self.source, Parts):
            return self.source.item_counts
        return self.total(partial(column_counts, width=len(self.labels)))

    def each(self, ask: Callable[[Patterns], Answer]) -> Iterator[Answer]:
        """One pass over the parts, whose columns are item ids. `ask` can be pickled."""
        source = self.source
        if isinstance(source, Parts):
            return source.each(partial(_ask_patterns, ask))
        patterns = (
            patterns_of(source.rows, source.weights) if isinstance(source, Matrix) else patterns_of(source)
        )
        return map(ask, [patterns])

    def total(self, count: Callable[[Patterns], Ints]) -> Ints:
        return reduce(add, (counts.astype(np.int64, copy=False) for counts in self.each(count)))


Minable = Transactions | Matrix | Parts | Database | HasTransactions


def _ask_patterns(ask: Callable[[Patterns], Answer], part: Part) -> Answer:
    return ask(patterns_of(part.data))
