"""An order line a row."""

import numpy as np

from ruleveil._utils.arrays import Floats, Ints
from ruleveil.formats.grid import Grid
from ruleveil.formats.layouts import placing
from ruleveil.formats.layouts.base import GridDataset, filled_cells
from ruleveil.formats.layouts.draft import Additions, Mentions, RowPlan, Speller
from ruleveil.formats.layouts.planning import NewRows
from ruleveil.formats.texts import Texts


class OrderLines(GridDataset):
    layout = "long"

    def _find_items(self) -> tuple[Grid, Mentions, Texts]:
        return filled_cells(self.body)

    def _new_rows(self, added: Additions, random: np.random.Generator) -> NewRows:
        """Each addition is a row of its own."""
        n_rows, old = len(self.body), added.anchors >= 0
        origins = np.where(old, self.body.rows_of(self.contents.mentions.cells[added.anchors]), n_rows - 1)
        places = np.where(old, origins, n_rows + added.groups) + added.shifts
        if len(places) and _changes(self.contents.groups) > 1.2 * len(self.contents.firsts):
            places = self._scattered(added, random)
        return NewRows(origins, added.groups, places, n_rows + np.arange(len(origins)))

    def _scattered(self, added: Additions, random: np.random.Generator) -> Floats:
        """Where a transaction's rows do not stand together, one put next to another would stand out."""
        rows, items = self.contents.mention_rows(), self.contents.mentions.items
        if _changes(items) >= len(self.transactions.labels):
            return random.uniform(-1, len(self.body), len(added.items))
        known = list(self.group_keys())  # the file is sorted by item
        keys = known + [max(known, key=len) + "0"] * (added.groups.max() + 1 - len(known))
        new = np.column_stack([added.items, added.groups])
        anchors, shifts = placing.places(items, self.contents.groups[rows], keys, new, random)
        return rows[anchors] + shifts

    def _edited(self, plan: RowPlan, speller: Speller) -> Grid:
        codes = self.body.column(0)[plan.origins]
        codes[plan.hosts] = self.body.codes[self.contents.mentions.cells[plan.added.donors]]
        return Grid.rectangle(codes[:, None], self.body.lines[plan.origins], speller.lexicon)


def _changes(values: Ints) -> int:
    return int(np.count_nonzero(values[1:] != values[:-1]))
