"""The link of a secret product with several partners together.

Testing thousands of pairs one by one would always find some. So each transaction gets one score, the
number of the partners that it holds, and the test asks whether those with the product score high.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ruleveil._utils.arrays import Bools, Floats, Ints, numbered
from ruleveil.core.row_classes import RowClasses
from ruleveil.core.transactions import Transactions
from ruleveil.mining.links import Link, size_classes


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


class ProductLinks:
    """Row `rows[k]` of the data is part of the transaction `groups[k]` of `seen`, which may be a view."""

    def __init__(self, seen: Transactions, rows: Ints, groups: Ints, likeness: Likeness) -> None:
        self._seen = seen
        self._is_grouped = len(rows) > seen.n
        counted = np.ones(len(rows), np.bool_) if self._is_grouped else ~likeness.alone[rows]
        self._rows, self._groups = rows[counted], groups[counted]
        self._classes = numbered(likeness.classes[self._rows])
        self._sizes = np.bincount(self._classes)

    def link(self, holding_rows: Ints, partners: Collection[str]) -> Link:
        """`holding_rows` are the rows of the data that put the product into the view."""
        seen, holds = self._seen, np.isin(self._rows, holding_rows)
        if not holds.any():
            return Link(0, 0)
        scores = np.zeros(len(seen))
        for name in filter(seen.ids.__contains__, partners):
            scores[seen.supporters([seen.ids[name]])] += 1
        chances = (np.bincount(self._classes, holds) / self._sizes)[self._classes]
        if not self._is_grouped:
            return _score_test(holds, chances, scores[self._groups], self._classes)
        # A customer with many orders is likely to get the product by chance, and also to hold its partners.
        log_misses = np.bincount(self._groups, np.log1p(-np.minimum(chances, 1 - 1e-9)), len(seen))
        possible = log_misses < 0
        chances = -np.expm1(log_misses[possible])
        bands = np.floor(2 * (np.log(chances) - log_misses[possible])).astype(np.int64)
        held = np.bincount(self._groups, holds, len(seen))[possible] > 0
        return _score_test(held, chances, scores[possible], numbered(bands - bands.min()))


def _score_test(holds: Bools, chances: Floats, scores: Floats, classes: Ints) -> Link:
    sizes = np.bincount(classes)
    centred = scores - (np.bincount(classes, scores) / sizes)[classes]
    terms = (holds - chances) * centred
    by_chance = (chances * (1 - chances) * centred**2 * (sizes / np.maximum(sizes - 1, 1))[classes]).sum()
    # The observed spread keeps one huge basket from passing for a link.
    return Link(float(terms.sum()), float(max(by_chance, (terms[holds] ** 2).sum())))
