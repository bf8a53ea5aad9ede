"""How a file stands to the releases that its recipient already has."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from ruleveil._utils.arrays import Ints
from ruleveil.core.file_rows import FileRows
from ruleveil.edits import Edits
from ruleveil.errors import InvalidSpec
from ruleveil.preparation.secrets import Secrets
from ruleveil.releases.history import History
from ruleveil.releases.recognition import repeats_erased_choice
from ruleveil.schemas.spec import HidingSpec


@dataclass(frozen=True, eq=False)
class Overlap:
    sent_before: int = 0
    """Transactions."""
    settled_lines: Ints = field(default_factory=lambda: Edits().removed)
    """The (row, item) of each secret's item that a transaction has gained since an earlier file had it.

    It would show its true partners if it stayed, and no hider may edit such a transaction. So it is moved or
    withheld first.
    """
    unsettled_lines: int = 0
    """The late lines for which a limit rules that out. The links must pass with them as they are."""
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
        _check_choice_can_be_repeated(history)
        data = history.data
        absent = history.absent.transactions
        marked = [
            *secrets.products.items(),
            *((item, n) for rule, n in secrets.rules.items() for item in rule.items),
        ]
        since = {
            data.ids[name]: release for name, release in sorted(marked) if name in data.ids and spec.unlinks
        }
        late_lines = np.concatenate([history.gained(list(since)), history.never_hidden(since)])
        late_lines = np.unique(late_lines, axis=0)
        may_withhold = not spec.totals_by and spec.max_item_loss is None and spec.max_edits is None
        is_protected = np.isin(late_lines[:, 1], [data.ids[name] for name in protected if name in data.ids])
        settled = late_lines[~is_protected & (corrects or may_withhold)]
        return cls(
            sent_before=int(history.was_sent.sum()),
            settled_lines=settled,
            unsettled_lines=len(late_lines) - len(settled),
            new_columns=history.new_columns(rows),
            absent_items=frozenset(absent.names(np.flatnonzero(absent.item_counts).tolist())),
        )


def _check_choice_can_be_repeated(history: History) -> None:
    """Once its items are erased, an unsent transaction is known only by its key."""
    if history.ledger.keys is None and repeats_erased_choice(history.ledger, history.data):
        raise InvalidSpec(
            "this file repeats transactions from which `orders_with` chose an earlier release. They have no "
            "keys and that upload has been erased, so the choice cannot be repeated: send only the new ones"
        )
