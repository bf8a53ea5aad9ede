"""Other ways in which a recipient can form transactions from the released rows."""

from dataclasses import dataclass

import numpy as np

from ruleveil._utils.arrays import Bools, Ints
from ruleveil.core.conditions import Target
from ruleveil.core.transactions import Transactions


@dataclass(frozen=True, eq=False)
class ProjectedView:
    """Cell `cells[k]` of the data puts the view's item `items[k]` into its transaction `groups[k]`.

    A group holds an item for as long as any cell that puts it there remains. A cell may appear
    several times or, in a slice, not at all. The view's n is its number of non-empty groups.
    """

    name: str
    cells: Ints
    groups: Ints
    items: Ints
    labels: tuple[str, ...]
    targets: tuple[Target, ...]  # in the view's item ids

    @property
    def n_groups(self) -> int:
        return int(self.groups.max(initial=-1)) + 1

    def transactions(self, kept: Bools | None = None) -> Transactions:
        """The view of the data, or of those of its cells for which `kept` is true."""
        chosen = np.ones(len(self.cells), np.bool_) if kept is None else kept[self.cells]
        return Transactions.from_pairs(self.groups[chosen], self.items[chosen], self.labels, self.n_groups)
