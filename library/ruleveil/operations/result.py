"""What a verified job leaves with the owner."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.preparation.job import PreparedJob, key_hashes
from ruleveil.releases import Ledger
from ruleveil.schemas.report import Edit, Report, ledger_path


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    report: Report
    output: Path
    edits: Edits
    transactions: Transactions
    """The edited data, with the input's item ids and row numbers."""
    _job: PreparedJob

    def edit_list(self) -> Iterator[Edit]:
        """By transaction, then item. A cell that became unknown is listed once."""
        edits, labels, keys = self.edits, self.transactions.labels, self._job.dataset.keys()
        kinds = {"remove": edits.removed, "add": edits.added, "unknown": edits.unknown}
        actions = {(row, item): action for action, pairs in kinds.items() for row, item in pairs.tolist()}
        for (row, item), action in sorted(actions.items()):
            key = keys[row] if keys is not None and row < len(keys) else None
            yield Edit.model_validate(
                {"transaction": row + 1, "key": key, "action": action, "item": labels[item]}
            )

    def ledger(self) -> Ledger:
        """What a later release needs in order to be based on this one."""
        job, history = self._job, self._job.history
        sent, edits, keys = job.rows.edited(self.transactions), self.edits, key_hashes(job.dataset)
        if len(self.transactions) > len(job.data):
            keys = None  # a hider made up transactions, which have no key
        if history and len(history.absent_rows):
            sent = sent.followed_by(history.absent)
            edits = Edits.between(job.data.followed_by(history.absent_originals), sent.transactions)
            earlier = history.ledger.keys
            keys = None if keys is None or earlier is None else np.append(keys, earlier[history.absent_rows])
        rules = tuple(SensitiveRule.of(rule.antecedent, rule.consequent) for rule in self.report.sensitive)
        return Ledger(sent, edits, keys, rules, job.seed, job.dataset.summary.reading.bin_edges)

    def save_report(self, path: str | Path) -> None:
        """Write the report as JSON and, beside it, the ledger that `based_on` reads."""
        self.report.save(path)
        self.ledger().save(ledger_path(path))
