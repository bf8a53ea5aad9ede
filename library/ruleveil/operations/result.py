"""What a verified job leaves with the owner."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.errors import LimitExceeded
from ruleveil.hiding.editor import EditedPart
from ruleveil.releases import Ledger, merged
from ruleveil.releases.ledger_file import save_ledgers
from ruleveil.reporting.attempt import Records
from ruleveil.schemas.report import Edit, Report, ledger_path
from ruleveil.tables import read_table


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    report: Report
    output: Path
    stands_alone: bool
    """Whether it is safe beside a release of other transactions that it was not checked with."""
    _records: Records
    _only_part: EditedPart | None

    def table(self) -> Any:
        """The release as a `pyarrow.Table`, if the input was a table or Parquet."""
        return read_table(self.output)

    @property
    def edits(self) -> Edits:
        return self._in_memory.edits

    @property
    def transactions(self) -> Transactions:
        """The edited data, with the input's item ids and row numbers."""
        return self._in_memory.rows.transactions

    @property
    def _in_memory(self) -> EditedPart:
        if self._only_part is None:
            raise LimitExceeded("this release was made in parts: read its output, or use `edit_list()`")
        return self._only_part

    def edit_list(self) -> Iterator[Edit]:
        """By transaction, then item. A move, or a cell that became unknown, is listed once."""
        return self._records.edit_list()

    def own_ledgers(self) -> Iterator[Ledger]:
        """Of this release alone: one for each part."""
        return self._records.own_ledgers()

    def own_ledger(self) -> Ledger:
        return merged(list(self.own_ledgers()))

    def save_report(self, path: str | Path) -> None:
        """Write the report as JSON and, beside it, the ledger that `based_on` reads."""
        self.report.save(path)
        self.save_ledger(ledger_path(path))

    def save_ledger(self, path: Path) -> None:
        """Of this release and all that it builds on."""
        save_ledgers(self._records.all_ledgers(), Path(path))
