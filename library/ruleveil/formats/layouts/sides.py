"""The columns beside the items: the key, and those that the owner keeps."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ruleveil._utils.arrays import Ints
from ruleveil.formats.frame import Frame
from ruleveil.formats.layouts import keys, ownership
from ruleveil.formats.layouts.counters import EditedRows, Numbers, Recount, counter, is_per_group, key_counter
from ruleveil.formats.layouts.draft import Speller
from ruleveil.formats.layouts.planning import Contents


@dataclass(frozen=True, eq=False)
class Side:
    frame: Frame
    column: int
    contents: Contents
    in_key: bool
    is_id: bool  # whether a gapless run in it is a running number wherever it starts

    @cached_property
    def numbers(self) -> Numbers | None:
        return Numbers.parse(*self.frame.column(self.column))

    @cached_property
    def recount(self) -> Recount | None:
        if self.numbers is None:
            return None
        if self.in_key:
            return key_counter(self.numbers, self.contents.groups, any_start=self.is_id)
        return counter(self.numbers, self.contents.groups, self.contents.sizes, any_start=self.is_id)

    @cached_property
    def per_line(self) -> bool:
        title, (codes, values) = self.frame.names[self.column], self.frame.column(self.column)
        if self.in_key or ownership.detail_rows(title, values.filled()[codes], self.contents) is not None:
            return False
        return ownership.is_per_line(title, codes, values, self.contents)

    @property
    def follows_transaction(self) -> bool:
        """Whether an added row can take its value from the transaction's other rows."""
        return self._heads_groups or is_per_group(self.frame.column(self.column)[0], self.contents.groups)

    @cached_property
    def _heads_groups(self) -> bool:
        """Some shops export an order's details on its first line only."""
        filled = self.frame.rows.lexicon.values.filled()[self.frame.rows.column(self.column)]
        return (
            len(self.contents.firsts) < len(filled) and 0 < filled.sum() == filled[self.contents.firsts].sum()
        )

    def written(self, outcome: EditedRows, speller: Speller, *, names_new_groups: bool) -> Ints:
        """The column's cell in each row of the output."""
        plan, before = outcome.plan, self.frame.rows.column(self.column)
        codes = before[plan.origins]
        new = plan.groups >= len(self.contents.firsts)
        if self.numbers and self.recount:
            values = self.recount(outcome)
            changed = values != self.numbers.values[plan.origins]
            distinct, which = np.unique(values[changed], return_inverse=True)
            codes[changed] = speller.cells(self.numbers.texts(distinct), before)[which]
        elif names_new_groups and new.any():
            distinct, which = np.unique(plan.groups[new], return_inverse=True)
            taken = self.frame.column(self.column)[1]
            fresh = keys.following(speller.lexicon.values[before[-1]], taken, len(distinct))
            codes[new] = speller.cells(fresh, before)[which]
        elif not (self.in_key or new.any()) and self._heads_groups:
            groups, heads = np.unique(plan.groups, return_index=True)
            codes[outcome.edited[plan.groups]] = speller.blank(before)
            codes[heads] = before[self.contents.firsts[groups]]
        return codes
