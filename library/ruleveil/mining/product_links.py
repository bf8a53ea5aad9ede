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
        cls, parts: Sequence[Transactions], classes: RowClasses, products: Collection[str], *, by_size: bool
    ) -> Self:
        """For the rows of these parts, one after another."""
        public = np.concatenate([public_sizes(part, products) for part in parts])
        alone = (public == 0) & np.concatenate([part.lengths <= 1 for part in parts])
        return cls(
            numbered(classes.strata, classes.kind, size_classes(np.maximum(public, 1)) * by_size), alone
        )


def public_sizes(data: Transactions, products: Collection[str]) -> Ints:
    """For each row, the number of its items that are not secret products."""
    is_product = np.zeros(len(data.labels), np.bool_)
    is_product[[data.ids[name] for name in products if name in data.ids]] = True
    return data.lengths - np.bincount(
        data.cell_rows[np.flatnonzero(is_product[data.items])], minlength=len(data)
    )
