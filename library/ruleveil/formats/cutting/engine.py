"""DuckDB, which hashes, groups and orders what does not fit in memory."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pyarrow as pa

from ruleveil._utils.arrays import Ints
from ruleveil.formats.texts import to_numpy

_SETTINGS: dict[str, Any] = {
    "memory_limit": "512MB",
    "threads": 2,
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
}
_BATCH_ROWS = 1 << 18


@contextmanager
def engine(folder: Path, salt: int = 0) -> Iterator["Engine"]:
    """What it spills goes into `folder`, and is deleted. `salt` goes into every hash."""
    import duckdb  # Only a job in parts pays for the import.

    with (
        TemporaryDirectory(dir=folder) as private,
        duckdb.connect(config={**_SETTINGS, "temp_directory": private}) as connection,
    ):
        connection.execute("SET enable_progress_bar = false")
        yield Engine(connection, salt)


class Engine:
    def __init__(self, connection: Any, salt: int) -> None:
        self._connection, self._salt = connection, salt

    def run(self, query: str, **tables: Any) -> Any:
        """The query may name the Arrow `tables`, or streams. Returns the result as a table."""
        for name, table in tables.items():
            self._connection.register(name, table)
        try:
            result = self._connection.sql(query)
            return None if result is None else result.to_arrow_table()
        finally:
            for name in tables:
                self._connection.unregister(name)

    def stream(self, query: str) -> Iterator[Any]:
        with self._connection.cursor() as cursor:
            yield from cursor.sql(query).to_arrow_reader(_BATCH_ROWS)

    def hashes(self, columns: Sequence[Any]) -> Ints:
        """A number from 0 to 2**63 for each row."""
        table = _numbered(columns)
        salted = f"xor(hash({', '.join(table.column_names)}), {self._salt}::UBIGINT)"
        found = self.run(f"SELECT hash({salted}) >> 1 FROM cells", cells=table)
        numbers: Ints = to_numpy(found.column(0).combine_chunks(), np.int64)
        return numbers

    def checksum(self, columns: Sequence[Any]) -> int:
        """The sum of the rows' hashes, which does not depend on their order."""
        table = _numbered(columns)
        found = self.run(f"SELECT sum(hash({', '.join(table.column_names)})) FROM cells", cells=table)
        return int(found.column(0)[0].as_py() or 0)


def _numbered(columns: Sequence[Any]) -> Any:
    return pa.table(list(columns), names=[f"c{at}" for at in range(len(columns))])


class Queue:
    """Gives the rows of a stream of tables in any portions."""

    def __init__(self, batches: Iterator[Any]) -> None:
        self._batches = batches
        self._held: Any = ()

    def _has_more(self) -> bool:
        while self._held is not None and not len(self._held):
            self._held = next(self._batches, None)
        return self._held is not None

    def before(self, column: str, end: float) -> Iterator[Any]:
        """The next rows, as long as a rising column is below `end`."""
        while self._has_more():
            count = int(np.searchsorted(to_numpy(self._held.column(column), np.float64), end))
            if not count:
                return
            taken, self._held = self._held.slice(0, count), self._held.slice(count)
            yield taken

    def next(self, count: int) -> Iterator[Any]:
        while count and self._has_more():
            taken, self._held = self._held.slice(0, count), self._held.slice(count)
            count -= len(taken)
            yield taken
