"""The stored matrix of incremental Matrix Apriori."""

import json
import zipfile
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Self

import numpy as np

from ruleveil._utils.arrays import Ints, offsets
from ruleveil.core.transactions import Transactions
from ruleveil.errors import InvalidSpec, UnreadableFile
from ruleveil.mining.patterns import Patterns, patterns_of, project_whole

_FORMAT = 1


@dataclass(frozen=True, eq=False)
class Matrix:
    """Each distinct transaction once, in `rows`, and how often it occurs, in `weights`.

    Every item has a column, frequent or not, so the matrix can be changed and mined at any threshold
    without the transactions that it was made from.
    """

    rows: Transactions
    weights: Ints
    is_table: bool = False
    """Whether the transactions are rows of a table, whose sizes say nothing about links."""

    @classmethod
    def of(cls, transactions: Transactions, *, is_table: bool = False) -> Self:
        return replace(cls._merged(patterns_of(transactions), transactions.labels), is_table=is_table)

    @property
    def labels(self) -> tuple[str, ...]:
        return self.rows.labels

    @property
    def n(self) -> int:
        """The number of transactions."""
        return int(self.weights.sum())

    def appended(self, transactions: Transactions) -> Self:
        return self._changed(transactions, 1)

    def deleted(self, transactions: Transactions) -> Self:
        """Without one copy of each of these. Items that no longer occur lose their columns."""
        changed = self._changed(transactions, -1)
        if len(absent := np.flatnonzero(changed.weights < 0)):
            items = ", ".join(map(repr, changed.rows.names(changed.rows.row(absent[0]))))
            raise InvalidSpec(
                f"nothing was deleted: the data lacks {-changed.weights[absent].sum():,} of the transactions "
                f"to delete, or holds them fewer times, such as [{items}]"
            )
        kept = np.flatnonzero(changed.weights)
        rows = changed.rows.take(kept)
        used = np.flatnonzero(rows.item_counts)
        new_ids = np.cumsum(rows.item_counts > 0, dtype=np.int32) - 1
        return type(self)(
            Transactions(rows.indptr, new_ids[rows.items], rows.names(used)),
            changed.weights[kept],
            self.is_table,
        )

    def save(self, path: str | PathLike[str]) -> None:
        labels = np.frombuffer(json.dumps(self.labels).encode(), np.uint8)
        with Path(path).open("wb") as file:  # given a name, numpy would add a suffix to it
            rows = self.rows
            np.savez(
                file,
                format=_FORMAT,
                indptr=rows.indptr,
                items=rows.items,
                weights=self.weights,
                labels=labels,
                is_table=self.is_table,
            )

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        try:
            with Path(path).open("rb") as file, np.lib.npyio.NpzFile(file) as saved:
                if saved["format"] != _FORMAT:
                    raise UnreadableFile(
                        f"the matrix is in format {saved['format']}; this version reads {_FORMAT}"
                    )
                labels = tuple(json.loads(saved["labels"].tobytes()))
                rows = Transactions(saved["indptr"], saved["items"], labels)
                return cls(rows, saved["weights"], bool(saved.get("is_table", False)))
        except (zipfile.BadZipFile, KeyError, ValueError) as error:
            raise UnreadableFile("the file is not a saved matrix, or is damaged") from error

    @classmethod
    def _merged(cls, patterns: Patterns, labels: tuple[str, ...]) -> Self:
        indptr, items, weights = project_whole(patterns, np.arange(len(labels), dtype=np.int32), 1)
        return cls(Transactions(indptr, items, labels), weights)

    def _changed(self, batch: Transactions, sign: int) -> Self:
        labels = tuple(sorted([*self.labels, *set(batch.labels).difference(self.labels)]))
        ids = {label: item for item, label in enumerate(labels)}
        parts = self.rows, batch
        items = [np.array([ids[label] for label in part.labels], np.int32)[part.items] for part in parts]
        indptr = offsets(np.concatenate([part.lengths for part in parts]))
        weights = np.concatenate([self.weights, np.full(len(batch), sign)])
        merged = self._merged(Patterns(indptr, np.concatenate(items), weights), labels)
        return replace(merged, is_table=self.is_table)
