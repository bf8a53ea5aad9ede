"""A view as far as the secret products need it: all its slices at once, and only some items' lines.

A shop's year has hundreds of slices and a million other lines, so one `ProjectedView` for each is too slow.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from ruleveil._utils.arrays import Ints, distinct, pack, positions, unpack
from ruleveil.core.conditions import UnlinkedProduct
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.views.grouping import Grouping, Shares
from ruleveil.views.requirements import Requirement


@dataclass(frozen=True, eq=False)
class ProductView:
    slice_names: Sequence[str]
    shares: Shares
    shares_with: Callable[[str], Ints]
    """Those that hold an item, ascending."""
    conditions: tuple[UnlinkedProduct, ...]
    is_plain: bool

    @cached_property
    def conditions_by_product(self) -> dict[str, list[UnlinkedProduct]]:
        found = defaultdict(list)
        for condition in self.conditions:
            found[condition.product].append(condition)
        return dict(found)

    def moved(self, holding: Ints, lost: Ints, gained: Ints) -> Ints:
        """The shares that hold an item once some rows, ascending, have lost it, and others have gained it."""
        if not (len(lost) or len(gained)):
            return holding
        staying = holding[positions(lost, self.shares.rows[holding]) < 0]
        return distinct(np.append(staying, self.shares.of_rows(gained)[0]))

    def edited(self, changes: "ItemChanges") -> Self:
        """As `ProjectedView.edited`, and no more exact."""
        return replace(self, shares_with=lambda name: self.moved(self.shares_with(name), *changes(name)))


ItemChanges = Callable[[str], tuple[Ints, Ints]]
"""The rows that have lost an item, and those that have gained it, both ascending."""


def item_changes(edits: Edits, data: Transactions) -> ItemChanges:
    removed, added = (np.sort(pack(cells[:, 1], cells[:, 0])) for cells in (edits.removed, edits.added))
    ids = data.ids

    def rows_of(keys: Ints, name: str) -> Ints:
        first, end = np.searchsorted(keys, pack(np.array([0, 1]) + ids.get(name, len(ids)), 0))
        return unpack(keys[first:end])[1]

    return lambda name: (rows_of(removed, name), rows_of(added, name))


def project_products(grouping: Grouping, data: Transactions, requirement: Requirement) -> ProductView | None:
    """`data` is what the grouping is of. None if the view says nothing about any product."""
    view = requirement.view
    conditions = tuple(
        each
        for each in requirement.conditions
        if isinstance(each, UnlinkedProduct) and each.partners and each.renamed(view.names)
    )
    if not (conditions and grouping.slice_names):
        return None

    def shares_with(name: str) -> Ints:
        return grouping.shares_with(data, data.ids[name]) if name in data.ids else np.empty(0, np.int32)

    names = [f"{requirement.name}: {name}" if name else requirement.name for name in grouping.slice_names]
    return ProductView(names, grouping.shares, shares_with, conditions, view.is_plain)
