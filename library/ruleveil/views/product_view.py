"""A view as far as the secret products need it: all its slices at once, and only some items' lines.

A shop's year has hundreds of slices and a million other lines, so one `ProjectedView` for each is too slow.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Self

import numpy as np

from ruleveil._utils.arrays import Ints, distinct, pack, positions, run_starts, unpack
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
        before = self.shares_with
        return replace(self, shares_with=cache(lambda name: self.moved(before(name), *changes(name))))


ItemChanges = Callable[[str], tuple[Ints, Ints]]
"""The rows that have lost an item, and those that have gained it, both ascending."""


def item_changes(edits: Edits, data: Transactions) -> ItemChanges:
    by_item = []
    for cells in (edits.removed, edits.added):
        items, rows = unpack(np.sort(pack(cells[:, 1], cells[:, 0])))
        starts = np.flatnonzero(run_starts(items))
        by_item.append(dict(zip(data.names(items[starts]), np.split(rows, starts)[1:], strict=True)))
    (lost, gained), none = by_item, np.empty(0, np.int64)
    return lambda name: (lost.get(name, none), gained.get(name, none))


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

    @cache
    def shares_with(name: str) -> Ints:
        return grouping.shares_with(data, data.ids[name]) if name in data.ids else np.empty(0, np.int32)

    names = [f"{requirement.name}: {name}" if name else requirement.name for name in grouping.slice_names]
    return ProductView(names, grouping.shares, shares_with, conditions, view.is_plain)
