"""How a file stands to the releases that its recipient already has."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from ruleveil._utils.arrays import Ints, distinct
from ruleveil.core.file_rows import FileRows
from ruleveil.edits import Edits
from ruleveil.preparation.secrets import Secrets
from ruleveil.releases.history import History
from ruleveil.schemas.spec import HidingSpec


@dataclass(frozen=True, eq=False)
class Overlap:
    sent_before: int = 0
    """Transactions."""
    late_lines: Ints = field(default_factory=lambda: Edits().removed)
    """The (row, item) of each secret's item that a transaction has gained since it was sent.

    It would show its true partners if it stayed, and no hider may edit such a transaction.
    """
    settles_late_lines: bool = True
    """By moving or else withholding them. If a limit rules that out, the links must pass as they are."""
    new_columns: frozenset[str] = frozenset()
    absent_items: frozenset[str] = frozenset()
    """The items of the rows that only earlier releases hold."""

    @classmethod
    def of(
        cls,
        history: History,
        rows: FileRows,
        secrets: Secrets,
        spec: HidingSpec,
        protected: Collection[str],
        *,
        corrects: bool,
    ) -> Self:
        data, absent = history.data, history.absent.transactions
        names = {*secrets.products, *(item for rule in secrets.rules for item in rule.items)}
        late_lines = history.gained([data.ids[name] for name in names if name in data.ids and spec.unlinks])
        may_withhold = not spec.totals_by and spec.max_item_loss is None and spec.max_edits is None
        is_protected = any(name in protected for name in data.names(distinct(late_lines[:, 1])))
        return cls(
            sent_before=int(history.frozen.sum()),
            late_lines=late_lines,
            settles_late_lines=not is_protected and (corrects or may_withhold),
            new_columns=history.new_columns(rows),
            absent_items=frozenset(absent.names(np.flatnonzero(absent.item_counts).tolist())),
        )

    @property
    def settled_lines(self) -> Ints:
        return self.late_lines[: len(self.late_lines) * self.settles_late_lines]

    @property
    def unsettled_lines(self) -> int:
        """The late lines that can be neither moved nor withheld."""
        return len(self.late_lines) - len(self.settled_lines)
