"""A copy that has been hidden, written and judged, in one part or in many."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

from ruleveil.core.parts import Parts
from ruleveil.hiding.editor import EditedPart
from ruleveil.hiding.rounds import Hidden
from ruleveil.releases import Ledger
from ruleveil.reporting.edit_sums import EditSums
from ruleveil.schemas.report import Edit
from ruleveil.verification.verdict import Verdict


class Records(Protocol):
    def edit_list(self) -> Iterator[Edit]:
        """By transaction, then item."""

    def own_ledgers(self) -> Iterator[Ledger]:
        """Of this release alone: one for each part."""

    def all_ledgers(self) -> Iterator[Ledger]:
        """With all that it builds on."""


@dataclass(frozen=True, eq=False)
class Attempt:
    hidden: Hidden
    copy: Parts
    """With the original's item ids."""
    sums: EditSums
    verdict: Verdict
    records: Records
    only_part: EditedPart | None = None
