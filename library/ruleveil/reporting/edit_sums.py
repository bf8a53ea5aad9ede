"""What the edits of one part came to. The parts' sums add up."""

from dataclasses import dataclass
from typing import Self

from ruleveil._utils.arrays import Floats
from ruleveil.formats.roles import Roles
from ruleveil.hiding.editor import EditedPart
from ruleveil.preparation.part import PreparedPart
from ruleveil.reporting.pooling import PoolSums, pool_sums
from ruleveil.reporting.sales import sales_sums
from ruleveil.reporting.side_effects import EditCounts


@dataclass(frozen=True, eq=False)
class EditSums:
    counts: EditCounts
    sales: Floats
    pooling: dict[str, PoolSums]
    """By the name of the other recipient."""
    stale_totals: list[str]

    @classmethod
    def of(cls, part: PreparedPart, edited: EditedPart, roles: Roles, stale_totals: list[str]) -> Self:
        edits = edited.edits
        return cls(
            counts=EditCounts.of(edits, part.data),
            sales=sales_sums(part.data, roles, edits),
            pooling=dict(pool_sums(part, edited.rows.transactions)),
            stale_totals=stale_totals if len(edits) else [],
        )

    def __add__(self, other: "EditSums") -> "EditSums":
        both = {
            name: self.pooling[name] + other.pooling[name] for name in self.pooling.keys() & other.pooling
        }
        return EditSums(
            self.counts + other.counts,
            self.sales + other.sales,
            self.pooling | other.pooling | both,
            list(dict.fromkeys([*self.stale_totals, *other.stale_totals])),
        )
