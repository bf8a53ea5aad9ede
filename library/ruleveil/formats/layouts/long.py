"""An order line a row."""

from collections.abc import Sequence

import numpy as np

from ruleveil._utils.arrays import Ints, gathered
from ruleveil.core.column_values import FILE
from ruleveil.formats.grid import Grid, Rectangle
from ruleveil.formats.layouts import scattering, sorting
from ruleveil.formats.layouts.base import GridDataset
from ruleveil.formats.layouts.draft import Additions, Mentions, RowPlan, Speller
from ruleveil.formats.layouts.planning import NewRows
from ruleveil.formats.layouts.reading import filled_cells
from ruleveil.formats.layouts.scattering import Scatter, SortColumn
from ruleveil.formats.texts import Texts


class OrderLines(GridDataset):
    layout = "long"

    def _find_items(self) -> tuple[Grid, Mentions, Texts]:
        return filled_cells(self.body, self.options)

    def _orders(self, kept: Sequence[int], mentions: Ints) -> list[Ints]:
        """Lines may also be listed by a column of their own, such as the description."""
        rows, orders = self.contents.mention_rows[mentions], super()._orders(kept, mentions)
        for column in self._sort_columns(
            [at for at in kept if self.role_of(self.frame.names[at]).per_line]
        ).values():
            orders += sorting.natural_orders(column.codes[rows], column.values)
        return orders

    def _sort_columns(self, columns: Sequence[int]) -> dict[int, SortColumn]:
        roles = {column: self.role_of(self.frame.names[column]) for column in columns}
        return {
            column: SortColumn(*self.frame.column(column), role.per_line)
            for column, role in roles.items()
            if not role.rewrite or role.role in ("key", "date")
        }

    def _new_rows(self, added: Additions, kept: Sequence[int]) -> NewRows:
        """Each addition is a row of its own."""
        n_rows, old = len(self.body), added.anchors >= 0
        origins = np.where(old, self.body.rows_of(self.contents.mentions.cells[added.anchors]), n_rows - 1)
        places, files = np.where(old, origins, n_rows + added.groups) + added.shifts, None
        if len(places) and scattering.is_scattered(self.contents):
            item = SortColumn(*self.frame.column(self.slots[0]), per_line=True)
            columns = {self.slots[0]: item, **self._sort_columns([*self.key, *kept])}
            of_lines = any(column.per_line for name, column in self.path_columns.items() if name != FILE)
            scatter = Scatter(self.contents, self.row_files, of_lines)
            places, files = scatter.places(added, origins, columns)
        return NewRows(origins, added.groups, places, n_rows + np.arange(len(origins)), files)

    def _edited(self, plan: RowPlan, speller: Speller, keep_columns: Sequence[str]) -> Grid:
        codes = gathered(self.body.column(0), plan.origins)
        codes[plan.hosts] = self.body.codes[self.contents.mentions.cells[plan.added.donors]]
        unsold = np.flatnonzero(self.transactions.item_counts[plan.added.items] == 0)
        names = Texts.of(self.transactions.names(plan.added.items[unsold].tolist()))
        codes[plan.hosts[unsold]] = speller.known_cells(names, self.body.column(0))
        return Rectangle(codes[:, None], gathered(self.body.lines, plan.origins), speller.lexicon)
