"""A column for each item."""

from functools import cached_property

import numpy as np

from ruleveil._utils.arrays import Bools
from ruleveil.errors import UnreadableFile
from ruleveil.formats import words
from ruleveil.formats.grid import Grid, commonest
from ruleveil.formats.layouts.columns import ItemsInColumns
from ruleveil.formats.layouts.draft import Mentions, Speller
from ruleveil.formats.texts import Texts


class OneHot(ItemsInColumns):
    layout = "onehot"

    @cached_property
    def _present(self) -> Bools:
        """For each code, whether it says that the item is there: a word for yes, or a number above zero."""
        values = self.body.lexicon.values
        amounts = words.numbers(values, decimal_comma=False)
        understood = words.among(values, words.FLAGS) | ~np.isnan(amounts)
        if (strange := ~understood[self._cells]).any():
            row, slot = np.unravel_index(strange.argmax(), strange.shape)
            raise UnreadableFile(
                f"line {self.body.lines[row]} has {values[self._cells[row, slot]][:60]!r} in the column "
                f"{self.frame.names[self.slots[slot]]!r}, where a onehot file has a number, yes or no; "
                "if the column is not an item, name it in `transaction` or `other_columns`"
            )
        return words.among(values, words.OPPOSITES) | (amounts > 0)

    def _find_items(self) -> tuple[Grid, Mentions, Texts]:
        cells = np.flatnonzero(self._present[self._cells]).astype(np.int32)
        return self._grid, Mentions(cells, cells % len(self.slots)), Texts.of(self._names(self.slots))

    def _labels(self, slot: int, values: Texts) -> list[str]:
        present = words.among(values, words.OPPOSITES) | (words.numbers(values, decimal_comma=False) > 0)
        return [self.frame.names[self.slots[slot]] if there else "" for there in present]

    def _absent(self, slot: int, speller: Speller) -> int:
        """The column's own spelling of absent or, if every row has the item, the file's."""
        column = self._cells[:, slot]
        for codes in (column, self._cells.reshape(-1)):
            if len(absent := codes[~self._present[codes]]):
                return commonest(absent)
        yes = speller.lexicon.values[column[0]]
        no = words.OPPOSITES.get(yes.lower(), "0")
        return speller.cell(no.upper() if yes.isupper() else no.title() if yes.istitle() else no, column)
