"""Renumbers the columns that count rows or transactions over the whole input, as one part's writer would."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from ruleveil._utils.arrays import Ints, distinct
from ruleveil.formats.cutting.batches import Batch
from ruleveil.formats.cutting.engine import Engine, Queue
from ruleveil.formats.cutting.pieces import Piece, origin_of
from ruleveil.formats.cutting.tallies import Tally, summed
from ruleveil.formats.layouts.counters import MOST
from ruleveil.formats.texts import Texts, to_arrow, to_numpy


class Renumbering:
    def __init__(self, pieces: Sequence[Piece], key: Sequence[int]) -> None:
        self._pieces, self._key = pieces, key
        facts = [piece.facts for piece in pieces]
        self._after_key = sorted({column for part in facts for column in part.after_key})
        self.of_rows: dict[int, Tally] = {}
        self._of_groups: dict[int, Tally] = {}
        self._ranks: dict[int, list[Path]] = {}
        has_moves = any(part.has_moves for part in facts)
        for column in facts[0].tallies if any(part.is_edited for part in facts) else []:
            tallies = [part.tallies[column] for part in facts if column in part.tallies]
            if len(tallies) < len(facts) or not (whole := summed(tallies)):
                continue
            if whole.may_count_rows and (whole.is_run or (has_moves and whole.is_line_id)):
                self.of_rows[column] = whole
            elif (
                whole.may_count_groups
                and whole.is_run
                and whole.vanished
                and (column in key or whole.least <= 1)
            ):
                self._of_groups[column] = whole
        self._vanished = {column: np.array(whole.vanished) for column, whole in self._of_groups.items()}

    def rank_unordered(self, engine: Engine, folder: Path) -> None:
        """Ids that do not rise with the rows keep their order, and a new row's follows its neighbour's."""
        for column, whole in self.of_rows.items():
            if not whole.falls:
                continue
            engine.run("CREATE OR REPLACE TABLE ids (part BIGINT, place BIGINT, origin BIGINT)")
            for number, piece in enumerate(self._pieces):
                if origins := [batch[origin_of(column)] for batch in piece.batches()]:
                    rows = pa.table(
                        {"place": to_arrow(np.arange(piece.facts.rows)), "origin": pa.chunked_array(origins)}
                    )
                    engine.run(f"INSERT INTO ids SELECT {number}, place, origin FROM piece", piece=rows)
            ties = "DESC" if whole.falls >= MOST * (whole.count - len(self._pieces)) else "ASC"
            rank = f"row_number() OVER (ORDER BY origin, part, place {ties}) - 1"
            ranks = Queue(engine.stream(f"SELECT {rank} FROM ids ORDER BY part, place"))
            self._ranks[column] = [folder / f"ranks-{column}-{number}" for number in range(len(self._pieces))]
            for piece, path in zip(self._pieces, self._ranks[column], strict=True):
                with path.open("wb") as file:
                    for batch in ranks.next(piece.facts.rows):
                        to_numpy(batch.column(0), np.int64).tofile(file)

    def batches(self, number: int) -> Iterator[Any]:
        """Those of a piece, in which the origins of unordered ids have given way to their ranks."""
        row = 0
        for batch in self._pieces[number].batches():
            ranked = batch.drop_columns([name for name in batch.schema.names if name.startswith("origin")])
            for column, paths in self._ranks.items():
                ranks = np.fromfile(paths[number], np.int64, len(batch), offset=8 * row)
                ranked = ranked.append_column(_rank_of(column), to_arrow(ranks))
            row += len(batch)
            yield ranked

    def applied(self, batch: Batch, extras: Any, numbers: Ints, columns: Sequence[int]) -> Batch:
        """`numbers` has each row's place in the output, whose columns take after these of the input."""
        for column, whole in self.of_rows.items():
            ranks = to_numpy(extras[_rank_of(column)].combine_chunks(), np.int64) if whole.falls else numbers
            new = _texts(whole, whole.least + max(whole.step, 1) * ranks)
            batch = batch.with_values(columns.index(column), np.arange(len(batch)), new)
        for column, whole in self._of_groups.items():
            codes, texts = batch.coded(columns.index(column))
            old = texts.sliced(len(whole.prefix), -len(whole.suffix) or None).integers()
            gaps = np.searchsorted(self._vanished[column], old)
            rows = np.flatnonzero(gaps[codes])
            new = _texts(whole, old - gaps).take(codes[rows])
            for follower in self._after_key if [column] == self._key else []:
                batch = _following_key(batch, columns.index(follower), rows, texts.take(codes[rows]), new)
            batch = batch.with_values(columns.index(column), rows, new)
        return batch


def _rank_of(column: int) -> str:
    return f"rank {column}"


def _texts(whole: Tally, numbers: Ints) -> Texts:
    return Texts.digits(numbers, whole.width).wrapped(whole.prefix, whole.suffix)


def _following_key(batch: Batch, column: int, rows: Ints, old: Texts, new: Texts) -> Batch:
    """In these rows, an id that starts with the old key gets the new one."""
    (codes, ids), lengths = batch.coded(column), old.lengths()
    for length in distinct(lengths).tolist():
        alike = np.flatnonzero((lengths == length) & ids.take(codes[rows]).sliced(0, length).equal(old))
        endings = ids.take(codes[rows[alike]]).sliced(length)
        batch = batch.with_values(column, rows[alike], Texts.zipped([new.take(alike), endings]))
    return batch
