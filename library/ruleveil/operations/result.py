"""What a verified job leaves with the owner."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.hiding.rounds import EditedData
from ruleveil.preparation.job import PreparedJob, key_hashes
from ruleveil.releases import Ledger
from ruleveil.schemas.report import Edit, Report, ledger_path


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    report: Report
    output: Path
    _job: PreparedJob
    _edited: EditedData

    @property
    def edits(self) -> Edits:
        return self._edited.edits

    @property
    def transactions(self) -> Transactions:
        """The edited data, with the input's item ids and row numbers."""
        return self._edited.data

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

    def ledger(self) -> Ledger:
        """What a later release needs in order to be based on this one."""
        job, history = self._job, self._job.history
        sent, edits, keys = self._edited.rows, self.edits, key_hashes(job.dataset)
        if len(self.transactions) > len(job.data):
            keys = None  # a hider made up transactions, which have no key
        if history and len(history.absent_rows):
            sent = sent.followed_by(history.absent)
            edits = Edits.between(
                job.data.followed_by(history.absent_originals.transactions), sent.transactions
            )
            earlier = history.ledger.keys
            keys = None if keys is None or earlier is None else np.append(keys, earlier[history.absent_rows])
        if history:
            edits = replace(edits, moves=history.all_moves(self._edited.new_moves, sent.transactions))
        marks = [
            *(history.ledger.marks if history else ()),
            *(mark.model_dump_json() for mark in job.spec.sensitive),
        ]
        return Ledger(
            sent=sent,
            edits=edits,
            keys=keys,
            rules=self._edited.rules,
            seed=job.seed,
            bin_edges=job.dataset.summary.reading.bin_edges,
            marks=tuple(dict.fromkeys(marks)),
            unlinked_rules=job.secrets.rules if job.spec.unlinks else {},
            products=job.secrets.products if job.spec.unlinks else {},
        )

    def save_report(self, path: str | Path) -> None:
        """Write the report as JSON and, beside it, the ledger that `based_on` reads."""
        self.report.save(path)
        self.ledger().save(ledger_path(path))
