"""Which part each row goes to. It follows from a hash, so each part is a random sample of transactions."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ruleveil._utils.arrays import Ints, offsets
from ruleveil.formats.cutting.batches import Batch
from ruleveil.formats.cutting.engine import Engine, Queue
from ruleveil.formats.texts import to_arrow, to_numpy

Assignment = Callable[[Batch, int], Ints]
"""From each batch in turn, and the number of its first row, to the part of each row."""

_LARGE = 0.02  # of a part; such groups are too few to even out by chance
_OVERFULL = 1.25
_NOBODY = -1


def by_key(engine: Engine, key: Sequence[int], count: int) -> Assignment:
    def assign(batch: Batch, first: int) -> Ints:
        sizes, columns = _runs(_keys(key, batch, first))
        return np.repeat(engine.hashes(columns) % count, sizes)

    return assign


class Grouping:
    """Transactions with the same value in a column, their owner, share a part of `room` rows if they can.

    `guess` is right if each transaction has one owner on all its rows, or none, and no owner is large. It
    notes the keys and owners, from which `correction` finds the rest.
    """

    def __init__(self, engine: Engine, key: Sequence[int], column: int, count: int, room: float) -> None:
        self._engine, self._key, self._column, self._count, self._room = engine, key, column, count, room
        self._rows, self.is_together = 0, True
        engine.run("CREATE TABLE runs (start BIGINT, size BIGINT, key BIGINT, owner BIGINT)")

    def guess(self, batch: Batch, first: int) -> Ints:
        sizes, (*key, values) = _runs([*_keys(self._key, batch, first), batch.column(self._column)])
        keys = self._engine.hashes(key)
        owners = np.where(to_numpy(values.is_valid(), np.uint8), self._engine.hashes([values]), _NOBODY)
        runs = {"start": first + offsets(sizes)[:-1], "size": sizes, "key": keys, "owner": owners}
        self._engine.run(
            "INSERT INTO runs FROM batch", batch=pa.table({name: to_arrow(runs[name]) for name in runs})
        )
        self._rows = first + len(batch)
        return np.repeat(np.where(owners == _NOBODY, keys, owners) % self._count, sizes)

    def correction(self) -> Assignment | None:
        """None if the guess was right."""
        engine, count, share = self._engine, self._count, self._rows / self._count
        engine.run(
            "CREATE TABLE orders AS SELECT key, max(owner) AS owner, sum(size)::BIGINT AS size,"
            " min(owner) <> max(owner) AS is_mixed FROM runs GROUP BY key"
        )
        large = engine.run(
            f"SELECT owner, sum(size)::BIGINT AS size FROM orders WHERE owner <> {_NOBODY} GROUP BY owner"
            f" HAVING sum(size) > {_LARGE * share} ORDER BY size DESC, owner"
        )
        if not len(large) and not len(engine.run("FROM orders WHERE is_mixed LIMIT 1")):
            return None
        homes = _homes(large.column("size").to_pylist(), self._rows, count, max(self._room, share))
        engine.run("CREATE TABLE large AS FROM given", given=large.append_column("home", to_arrow(homes)))
        engine.run(
            "CREATE TABLE placed AS SELECT start, runs.size, runs.owner, CASE"
            f" WHEN orders.owner = {_NOBODY} OR home < 0 THEN key % {count}"
            f" ELSE coalesce(home, orders.owner % {count}) END AS part"
            " FROM runs JOIN orders USING (key) LEFT JOIN large ON large.owner = orders.owner"
        )
        parted = f"SELECT 1 FROM placed WHERE owner <> {_NOBODY} GROUP BY owner HAVING min(part) < max(part)"
        self.is_together = not len(engine.run(f"{parted} LIMIT 1"))
        runs = Queue(engine.stream("SELECT start, size, part FROM placed ORDER BY start"))

        def assign(batch: Batch, first: int) -> Ints:
            found = pa.concat_batches(list(runs.before("start", first + len(batch))))
            return np.repeat(to_numpy(found["part"], np.int64), to_numpy(found["size"], np.int64))

        return assign


def _keys(key: Sequence[int], batch: Batch, first: int) -> list[Any]:
    """Without a key, each row is a transaction."""
    return [batch.column(column) for column in key] or [to_arrow(first + np.arange(len(batch)))]


def _runs(columns: Sequence[Any]) -> tuple[Ints, list[Any]]:
    """Neighbouring rows that are equal count as one. Returns how many each stands for, and their values."""
    starts = np.zeros(len(columns[0]), np.bool_)
    for column in columns:
        starts[to_numpy(pc.run_end_encode(column).run_ends, np.int32)[:-1]] = True
    starts[0] = True
    firsts = np.flatnonzero(starts)
    return np.diff(firsts, append=len(starts)), [column.take(to_arrow(firsts)) for column in columns]


def _homes(sizes: list[int], total: int, count: int, room: float) -> Ints:
    """From the largest on, each goes to the emptiest part; or, as -1, to all if it would not fit."""
    loads, homes = np.full(count, (total - sum(sizes)) / count), np.full(len(sizes), -1)
    for number, size in enumerate(sizes):
        if size <= room and loads.min() + size <= _OVERFULL * room:
            homes[number] = loads.argmin()
            loads[homes[number]] += size
        else:
            loads += size / count
    return homes
