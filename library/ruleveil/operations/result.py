"""What a verified job leaves with the owner."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ruleveil._utils.spilling import spilling
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.preparation.job import PreparedJob
from ruleveil.releases import Ledger, merged
from ruleveil.releases.ledger_file import save_ledger
from ruleveil.reporting.data_note import page
from ruleveil.reporting.records import edit_list
from ruleveil.reporting.replaced import Replaced
from ruleveil.schemas.data_note import DataNote
from ruleveil.schemas.report import Edit, Report, ledger_path
from ruleveil.tables import read_table


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    report: Report
    output: Path
    stands_alone: bool
    """Whether it is safe beside a release of other transactions that it was not checked with."""
    edits: Edits
    transactions: Transactions
    """The edited data, with the input's item ids and row numbers."""
    _job: PreparedJob
    own_ledger: Callable[[], Ledger]
    """Gives that of this release alone."""
    data_note: DataNote
    """For the recipient."""
    _replaced: Replaced | None

    def replaced_keys(self) -> bytes | None:
        """For the recipient, a CSV of the earlier rows to delete before loading this release.

        It has the key's columns and, in a file of order lines, the item's. A row with no item stands for the
        whole order. None if no row is replaced, or if `data_note.replaces` has no `key_columns`.
        """
        return self._replaced.as_csv() if self._replaced else None

    def table(self) -> Any:
        """The release as a `pyarrow.Table`, if the input was a table or Parquet."""
        return read_table(self.output)

    def edit_list(self) -> Iterator[Edit]:
        """By transaction, then item. A move, or a cell that became unknown, is listed once."""
        return edit_list(self.edits, self._job.dataset)

    def save_report(self, path: str | Path) -> None:
        """Write the report as JSON and, beside it, the ledger that `based_on` reads."""
        self.report.save(path)
        self.save_ledger(ledger_path(path))

    def save_data_note(self, path: str | Path) -> None:
        """Write the recipient's note: as a page if the name ends in `.html`, and otherwise as JSON."""
        page.save(self.data_note, path, others=[self.output, *self._job.dataset.paths])

    @spilling()
    def save_ledger(self, path: Path) -> None:
        """Of this release and all that it builds on."""
        history = self._job.history
        save_ledger(merged([self.own_ledger(), *([history.ledger] if history else [])]), path)
