"""Which part each row goes to. It follows from a hash, so each part is a random sample of transactions."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from ruleveil._utils.arrays import Ints
from ruleveil.formats.cutting.batches import Batch
from ruleveil.formats.cutting.engine import Engine, Queue
from ruleveil.formats.texts import to_arrow, to_numpy

Assignment = Callable[[Batch, int], Ints]
"""From each batch in turn, and the number of its first row, to the part of each row."""

_LARGE = 0.02  # of a part; such groups are too few to even out by chance
_OVERFULL = 1.25


def by_key(engine: Engine, key: Sequence[int], count: int) -> Assignment:
    return lambda batch, first: _key_hashes(engine, key, batch, first) % count


def _key_hashes(engine: Engine, key: Sequence[int], batch: Batch, first: int) -> Ints:
    columns = [batch.column(column) for column in key] or [to_arrow(first + np.arange(len(batch)))]
    return engine.hashes(columns)


def by_group(
    engine: Engine, batches: Iterator[Batch], key: Sequence[int], column: int, count: int, room: float
) -> tuple[Assignment, bool]:
    """Transactions with the same value in the column share a part of `room` rows, if they can.

    Also returns whether every value stayed in one part.
    """
    engine.run("CREATE TABLE runs (start BIGINT, size BIGINT, key BIGINT, owner BIGINT)")
    first = 0
    for batch in batches:
        engine.run("INSERT INTO runs FROM batch", batch=_runs(engine, key, column, batch, first))
        first += len(batch)
    engine.run(
        "CREATE TABLE orders AS SELECT key, min(owner) AS owner, sum(size)::BIGINT AS size,"
        " min(owner) <> max(owner) AS is_shared FROM runs GROUP BY key"
    )
    large = engine.run(
        "SELECT owner, sum(size)::BIGINT AS size FROM orders WHERE owner IS NOT NULL GROUP BY owner"
        f" HAVING sum(size) > {_LARGE * first / count} ORDER BY size DESC, owner"
    )
    homes = _homes(large.column("size").to_pylist(), first, count, max(room, first / count))
    engine.run("CREATE TABLE large AS FROM given", given=large.append_column("home", to_arrow(homes)))
    engine.run(
        "CREATE VIEW placed AS SELECT start, runs.size, runs.owner, CASE"
        f" WHEN orders.owner IS NULL OR home < 0 THEN key % {count}"
        f" ELSE coalesce(home, orders.owner % {count}) END AS part"
        " FROM runs JOIN orders USING (key) LEFT JOIN large ON large.owner = orders.owner"
    )
    is_doubtful = (homes < 0).any() or len(engine.run("FROM orders WHERE is_shared LIMIT 1"))
    parted = (
        "SELECT 1 FROM placed WHERE owner IS NOT NULL GROUP BY owner HAVING min(part) < max(part) LIMIT 1"
    )
    is_together = not (is_doubtful and len(engine.run(parted)))
    runs = Queue(engine.stream("SELECT start, size, part FROM placed ORDER BY start"))

    def assign(batch: Batch, first: int) -> Ints:
        found = pa.concat_batches(list(runs.before("start", first + len(batch))))
        return np.repeat(to_numpy(found["part"], np.int64), to_numpy(found["size"], np.int64))

    return assign, is_together


def _runs(engine: Engine, key: Sequence[int], column: int, batch: Batch, first: int) -> Any:
    """Neighbouring rows with the same key and value count as one."""
    keys, values = _key_hashes(engine, key, batch, first), batch.column(column)
    owners = np.where(to_numpy(values.is_valid(), np.uint8), engine.hashes([values]), -1)
    starts = np.flatnonzero(np.diff(keys, prepend=-1) | np.diff(owners, prepend=-2))
    columns = [first + starts, np.diff(starts, append=len(keys)), keys[starts]]
    return pa.table(
        [*map(to_arrow, columns), pa.array(owners[starts], mask=owners[starts] < 0)],
        names=["start", "size", "key", "owner"],
    )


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
