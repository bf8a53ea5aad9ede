"""What `onehot` and `table` share: each item has its column."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from ruleveil._utils.arrays import Ints, distinct
from ruleveil.formats.grid import Grid, Rectangle
from ruleveil.formats.layouts.base import GridDataset
from ruleveil.formats.layouts.draft import Additions, RowPlan, Speller
from ruleveil.formats.layouts.line_table import InnerColumn
from ruleveil.formats.lines import OWN_AMOUNT
from ruleveil.formats.texts import Texts


class ItemsInColumns(GridDataset):
    @cached_property
    def _cells(self) -> Ints:
        """The body as a matrix. Mentions index its flat form."""
        width = len(self.slots)
        full = len(self.body.codes) == len(self.body) * width
        return self.body.codes.reshape(-1, width) if full else self.body.matrix(width)

    @property
    def _grid(self) -> Grid:
        return Rectangle(self._cells, self.body.lines, self.body.lexicon)

    @cached_property
    def _item_slots(self) -> Ints:
        slots = np.zeros(len(self.transactions.labels), np.int64)
        slots[self.contents.mentions.items] = self.contents.mentions.cells % len(self.slots)
        return slots

    @abstractmethod
    def _absent(self, slot: int, speller: Speller) -> int:
        """The cell that says that a row has no item in this column of the body."""

    @abstractmethod
    def _labels(self, slot: int, values: Texts) -> list[str]:
        """The item that each value stands for in this column of the body."""

    def _orders(self, kept: Sequence[int], mentions: Ints) -> list[Ints]:
        return []

    def _inner_columns(self) -> dict[str, InnerColumn]:
        return {OWN_AMOUNT: lambda cells: self.body.lexicon.meanings(self._cells.reshape(-1)[cells])}

    def _earlier_texts(self, name: str, added: Additions) -> tuple[Ints, Texts]:
        """An item's own amount stands in the item's column."""
        titles = {at: self.frame.names[self.slots[self._item_slots[added.items[at]]]] for at in added.earlier}
        own = {
            at: {OWN_AMOUNT: added.earlier[at][title]}
            for at, title in titles.items()
            if title in added.earlier[at]
        }
        return replace(added, earlier=own).earlier_texts(name)

    def _restore_earlier(self, cells: Ints, plan: RowPlan, speller: Speller) -> None:
        """Give a cell that an earlier release moved the value that it had, if that is still the same item."""
        added = plan.added
        for slot in distinct(self._item_slots[added.items[list(added.earlier)]]).tolist():
            earlier, texts = added.earlier_texts(self.frame.names[self.slots[slot]])
            labels = zip(
                self._labels(slot, texts), self.transactions.names(added.items[earlier]), strict=True
            )
            same = np.flatnonzero([read == meant for read, meant in labels])
            cells[plan.hosts[earlier[same]], slot] = speller.known_cells(
                texts.take(same), self._cells[:, slot]
            )

    def _edited(self, plan: RowPlan, speller: Speller, keep_columns: Sequence[str]) -> Grid:
        cells, mentions = self._cells[plan.origins], self.contents.mentions.cells
        rows, slots = np.divmod(mentions[plan.removed], len(self.slots))
        rows, slots = plan.moved[rows][plan.moved[rows] >= 0], slots[plan.moved[rows] >= 0]
        new = np.ones(len(cells), np.bool_)
        new[plan.moved[plan.moved >= 0]] = False
        absent = np.zeros(len(self.slots), np.int32)
        for slot in range(len(self.slots)) if new.any() else distinct(slots).tolist():
            absent[slot] = self._absent(slot, speller)
        cells[rows, slots], cells[new] = absent[slots], absent
        donors = mentions[plan.added.donors]
        cells[plan.hosts, donors % len(self.slots)] = self._cells.reshape(-1)[donors]
        self._restore_earlier(cells, plan, speller)
        if len(plan.unknown):
            cells[plan.unknown[:, 0], self._item_slots[plan.unknown[:, 1]]] = speller.cell(
                "?", self._cells[:, 0]
            )
        return Rectangle(cells, self.body.lines[plan.origins], speller.lexicon)
