"""A column for each item."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ruleveil._utils.arrays import Bools, index_type, members, pack
from ruleveil.errors import UnreadableFile
from ruleveil.formats import words
from ruleveil.formats.grid import Grid, commonest
from ruleveil.formats.layouts.columns import ItemsInColumns
from ruleveil.formats.layouts.draft import Additions, Mentions, Speller
from ruleveil.formats.layouts.planning import NewRows
from ruleveil.formats.texts import Texts


class OneHot(ItemsInColumns):
    layout = "onehot"

    @cached_property
    def _present(self) -> Bools:
        """For each code, whether it says that the item is there."""
        values = self.body.lexicon.values
        understood = words.among(values, words.FLAGS) | ~np.isnan(words.numbers(values, decimal_comma=False))
        if (strange := ~understood[self._cells]).any():
            row, slot = np.unravel_index(strange.argmax(), strange.shape)
            raise UnreadableFile(
                f"line {self.body.lines[row]} has {values[self._cells[row, slot]][:60]!r} in the column "
                f"{self.frame.names[self.slots[slot]]!r}, where a onehot file has a number, yes or no; "
                "if the column is not an item, name it in `transaction` or `other_columns`"
            )
        return _say_present(values)

    def _find_items(self) -> tuple[Grid, Mentions, Texts]:
        cells = np.flatnonzero(self._present[self._cells]).astype(index_type(self._cells.size))
        return self._grid, Mentions(cells, cells % len(self.slots)), Texts.of(self._names(self.slots))

    def _new_rows(self, added: Additions, kept: Sequence[int]) -> NewRows:
        """An item that moves from several rows needs as many at its destination, or a cell would be lost."""
        new, contents = super()._new_rows(added, kept), self.contents
        _, cells, counts = np.unique(pack(added.groups, added.items), return_inverse=True, return_counts=True)
        repeated = np.flatnonzero(counts[cells] > 1)
        if not len(repeated):
            return new
        rows, starts = members(contents.groups, len(contents.firsts))
        hosts, used, first_new = (
            new.hosts.copy(),
            np.zeros(len(counts), np.int64),
            len(self.body) + len(new.groups),
        )
        extra: dict[tuple[int, int], int] = {}
        for line in repeated.tolist():
            group, turn = int(added.groups[line]), int(used[cells[line]])
            used[cells[line]] += 1
            if starts[group] + turn < starts[group + 1]:
                hosts[line] = rows[starts[group] + turn]
            else:
                hosts[line] = extra.setdefault((group, turn), first_new + len(extra))
        groups = np.array([group for group, _ in extra], np.int64)
        lasts = contents.lasts[groups]
        return NewRows(
            np.append(new.origins, lasts),
            np.append(new.groups, groups),
            np.append(new.places, lasts + 0.5),
            hosts,
        )

    def _labels(self, slot: int, values: Texts) -> list[str]:
        return [self.frame.names[self.slots[slot]] if there else "" for there in _say_present(values)]

    def _absent(self, slot: int, speller: Speller) -> int:
        """The column's own spelling of absent or, if every row has the item, the file's."""
        column = self._cells[:, slot]
        for codes in (column, self._cells.reshape(-1)):
            if len(absent := codes[~self._present[codes]]):
                return commonest(absent)
        yes = speller.lexicon.values[column[0]]
        no = words.OPPOSITES.get(yes.lower(), "0")
        return speller.cell(no.upper() if yes.isupper() else no.title() if yes.istitle() else no, column)


def _say_present(values: Texts) -> Bools:
    """A word for yes, or a number above zero."""
    return words.among(values, words.OPPOSITES) | (words.numbers(values, decimal_comma=False) > 0)
