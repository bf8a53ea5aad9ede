"""What is mined: transactions in memory, or a stored matrix."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from ruleveil._utils.arrays import Ints
from ruleveil.core.transactions import Transactions
from ruleveil.mining.matrix import Matrix
from ruleveil.mining.patterns import Patterns, column_counts, patterns_of


class HasTransactions(Protocol):
    @property
    def transactions(self) -> Transactions: ...


@dataclass(frozen=True, eq=False)
class Database:
    source: Transactions | Matrix
    is_table: bool = False
    """Whether the transactions are rows of a table, whose sizes say nothing about links."""

    @staticmethod
    def of(data: "Minable") -> "Database":
        if isinstance(data, Database):
            return data
        if isinstance(data, Matrix):
            return Database(data, data.is_table)
        if isinstance(data, Transactions):
            return Database(data)
        summary = getattr(data, "summary", None)
        return Database(data.transactions, summary is not None and summary.layout == "table")

    @property
    def labels(self) -> tuple[str, ...]:
        return self.source.labels

    @property
    def n(self) -> int:
        return self.source.n

    @cached_property
    def patterns(self) -> Patterns:
        """Their columns are item ids."""
        source = self.source
        return patterns_of(source.rows, source.weights) if isinstance(source, Matrix) else patterns_of(source)

    @cached_property
    def item_counts(self) -> Ints:
        if isinstance(self.source, Transactions):
            return self.source.item_counts
        return column_counts(self.patterns, len(self.labels))


Minable = Transactions | Matrix | Database | HasTransactions
