"""What a verified job leaves with the owner."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from ruleveil._utils.arrays import Floats
from ruleveil.core.file_rows import FileRows
from ruleveil.core.moves import Moves
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.hiding.rounds import EditedData
from ruleveil.preparation.job import PreparedJob, key_hashes
from ruleveil.preparation.selection import veiled_mark
from ruleveil.releases import Ledger, merged, save_ledger
from ruleveil.releases.matching import hashes
from ruleveil.schemas.report import Edit, Report, ledger_path
from ruleveil.tables import read_table


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    report: Report
    output: Path
    _job: PreparedJob
    _edited: EditedData
    _sent: FileRows
    _places: Floats

    def table(self) -> Any:
        """The release as a `pyarrow.Table`, if the input was a table or Parquet."""
        return read_table(self.output)

    @property
    def edits(self) -> Edits:
        return self._edited.edits

    @property
    def transactions(self) -> Transactions:
        """The edited data, with the input's item ids and row numbers."""
        return self._edited.data

    @property
    def stands_alone(self) -> bool:
        """Whether it is safe beside a release of other transactions that it was not checked with.

        Thresholds can be passed in a union, and a rule's items can meet in a customer's other orders.
        """
        job = self._job
        is_regrouped = any(requirement.view.is_grouped for requirement in self._edited.requirements.each)
        return job.spec.unlinks and not job.spec.has_thresholds and not (job.secrets.rules and is_regrouped)

    def edit_list(self) -> Iterator[Edit]:
        """By transaction, then item. A move, or a cell that became unknown, is listed once."""
        edits, labels, keys = self.edits, self.transactions.labels, self._job.dataset.keys() or ()
        kinds = {"remove": edits.removed, "add": edits.added, "unknown": edits.unknown}
        found = {
            (row, item): {"action": action} for action, pairs in kinds.items() for row, item in pairs.tolist()
        }

        def place(row: int, prefix: str = "") -> dict[str, Any]:
            return {f"{prefix}transaction": row + 1, f"{prefix}key": keys[row] if row < len(keys) else None}

        moves = edits.moves
        for source, destination, item in np.column_stack(
            [moves.sources, moves.destinations, moves.items]
        ).tolist():
            if source >= 0:
                found[source, item] = {"action": "move", **place(destination, "to_")}
                del found[destination, item]
        for row, item in sorted(found):
            yield Edit.model_validate({**place(row), "item": labels[item], **found[row, item]})

    def own_ledger(self) -> Ledger:
        """Of this release alone."""
        job, history, sent = self._job, self._job.history, self._sent
        first_id = int(hashes([self.report.output_sha256 or ""])[0]) // 2
        ids, classes = first_id + np.arange(len(self.transactions)), sent.classes
        if history:
            ids[history.frozen] = history.ledger.ids[history.match[history.frozen]]
        # Two releases that were made side by side have one number, so their groups must differ.
        groups = classes.totals_group + (classes.release == job.release) * np.int32(first_id % 2**30)
        departed = job.replay.departed if job.replay else Edits().removed
        away = Moves(departed[:, 0], np.full(len(departed), -1), departed[:, 1], np.zeros(len(departed)))
        return Ledger(
            sent=replace(sent, known_classes=replace(classes, totals_group=groups)),
            places=self._places,
            ids=ids,
            keys=key_hashes(job.dataset)
            if len(ids) == len(job.data)
            else None,  # An invented row has no key.
            edits=replace(self.edits, moves=self.edits.moves.followed_by(away)),
            erased=np.zeros(len(ids), np.bool_),
            rules=self._edited.rules,
            seed=job.seed,
            bin_edges=job.dataset.summary.reading.bin_edges,
            marks=tuple(map(veiled_mark, job.spec.sensitive)),
            unlinked_rules=job.secrets.rules if job.spec.unlinks else {},
            products=job.secrets.products if job.spec.unlinks else {},
        )

    def ledger(self) -> Ledger:
        """Of this release and all that it builds on."""
        return merged([self.own_ledger(), *([self._job.history.ledger] if self._job.history else [])])

    def save_report(self, path: str | Path) -> None:
        """Write the report as JSON and, beside it, the ledger that `based_on` reads."""
        self.report.save(path)
        self.save_ledger(ledger_path(path))

    def save_ledger(self, path: Path) -> None:
        save_ledger(self.ledger(), path)
