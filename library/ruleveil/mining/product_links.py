"""Which transactions count as alike, when a secret product is tested or dealt among them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, numbered
from ruleveil.core.row_classes import RowClasses
from ruleveil.core.transactions import Transactions
from ruleveil.mining.links import size_classes


@dataclass(frozen=True, eq=False)
class Likeness:
    """By row. Sizes leave out the secret products, so that moving those changes no class."""

    classes: Ints
    alone: Bools
    """Whether it holds one secret product and nothing else, which says nothing about partners."""

    @classmethod
    def of(
        cls, files: Sequence[Transactions], classes: RowClasses, products: Collection[str], *, by_size: bool
    ) -> Self:
        """For the rows of these files, one after another."""
        public = np.concatenate([public_sizes(data, products) for data in files])
        alone = (public == 0) & np.concatenate([data.lengths <= 1 for data in files])
        return cls(
            numbered(classes.strata, classes.kind, size_classes(np.maximum(public, 1)) * by_size), alone
        )


def public_sizes(data: Transactions, products: Collection[str]) -> Ints:
    """For each row, the number of its items that are not secret products."""
    cells = data.cells_with(data.ids[name] for name in products if name in data.ids)
    return data.lengths - np.bincount(data.rows_of(cells), minlength=len(data))
