"""Which transactions are alike. Lines move only between such, and links are measured among them."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Self

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, numbered


@dataclass(frozen=True, eq=False)
class RowClasses:
    """Each array has an entry for each transaction. No edit changes them."""

    release: Ints
    """The number of the release that first sent it, from 0."""
    totals_group: Ints
    """Its values in the `totals_by` columns, as a number that has a meaning only within its release."""
    kind: Ints
    """Tells sales from returns, and known customers from unknown ones."""
    cramped: Bools
    """Whether its `totals_by` group has too few transactions to hide a line among."""

    @classmethod
    def uniform(cls, rows: int) -> Self:
        zeros = np.zeros(rows, np.int32)
        return cls(zeros, zeros, zeros, zeros.astype(np.bool_))

    @property
    def arrays(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def take(self, rows: Ints) -> Self:
        return type(self)(*(array[rows] for array in self.arrays.values()))

    def followed_by(self, other: "RowClasses") -> Self:
        return type(self)(*map(np.append, self.arrays.values(), other.arrays.values()))

    @cached_property
    def strata(self) -> Ints:
        """Links are measured within each. Cramped groups share one, or no link could ever show in them."""
        return numbered(self.release, np.where(self.cramped, 0, self.totals_group + 1))

    @cached_property
    def move_classes(self) -> Ints:
        """A line may move only to a transaction with the same number here."""
        return numbered(self.release, self.totals_group, self.kind)
