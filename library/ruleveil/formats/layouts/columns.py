"""What `onehot` and `table` share: each item has its column."""

from abc import abstractmethod
from functools import cached_property

import numpy as np

from ruleveil._utils.arrays import Ints, distinct
from ruleveil.formats.grid import Grid
from ruleveil.formats.layouts.base import GridDataset
from ruleveil.formats.layouts.draft import RowPlan, Speller


class ItemsInColumns(GridDataset):
    @cached_property
    def _cells(self) -> Ints:
        """The body as a matrix. Mentions index its flat form."""
        width = len(self.slots)
        full = len(self.body.codes) == len(self.body) * width
        return self.body.codes.reshape(-1, width) if full else self.body.matrix(width)

    @property
    def _grid(self) -> Grid:
        return Grid.rectangle(self._cells, self.body.lines, self.body.lexicon)

    @cached_property
    def _item_slots(self) -> Ints:
        slots = np.zeros(len(self.transactions.labels), np.int64)
        slots[self.contents.mentions.items] = self.contents.mentions.cells % len(self.slots)
        return slots

    @abstractmethod
    def _absent(self, slot: int, speller: Speller) -> int:
        """The cell that says that a row has no item in this column of the body."""

    def _edited(self, plan: RowPlan, speller: Speller) -> Grid:
        cells, mentions = self._cells[plan.origins], self.contents.mentions.cells
        rows, slots = np.divmod(mentions[plan.removed], len(self.slots))
        rows, slots = plan.moved[rows][plan.moved[rows] >= 0], slots[plan.moved[rows] >= 0]
        new = plan.groups >= len(self.contents.firsts)
        absent = np.zeros(len(self.slots), np.int32)
        for slot in range(len(self.slots)) if new.any() else distinct(slots).tolist():
            absent[slot] = self._absent(slot, speller)
        cells[rows, slots], cells[new] = absent[slots], absent
        donors = mentions[plan.added.donors]
        cells[plan.hosts, donors % len(self.slots)] = self._cells.reshape(-1)[donors]
        if len(plan.unknown):
            cells[plan.unknown[:, 0], self._item_slots[plan.unknown[:, 1]]] = speller.cell(
                "?", self._cells[:, 0]
            )
        return Grid.rectangle(cells, self.body.lines[plan.origins], speller.lexicon)
