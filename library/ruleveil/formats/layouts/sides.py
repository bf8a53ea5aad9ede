"""Writes the columns beside the items, the key and those that the owner keeps, as their roles say."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, gathered
from ruleveil.formats.layouts import keys
from ruleveil.formats.layouts.draft import RowPlan, Speller
from ruleveil.formats.layouts.planning import Contents
from ruleveil.formats.rewriting.base import Changes, EditedLines
from ruleveil.formats.roles import ColumnPlan
from ruleveil.formats.texts import Texts
from ruleveil.formats.treatments import Treatment


def stating_rows(role: ColumnPlan, contents: Contents) -> Ints:
    """For each group, a row that has its value."""
    return contents.lasts if role.stated_on == "last" else contents.firsts


@dataclass(frozen=True, eq=False)
class SideWriter:
    contents: Contents
    plan: RowPlan
    is_edited: Bools
    """By group."""
    edited_lines: Callable[[], EditedLines]
    speller: Speller

    def column(self, name: str, cells: Ints, role: ColumnPlan) -> Ints:
        """Its cell in each row of the output, given those of the input."""
        plan = self.plan
        codes = gathered(cells, plan.origins)
        if not self.is_edited.any():
            return codes
        if role.stated_on and not self._new_rows.any():
            self._keep_on_one_row(codes, cells, role)
        if role.per_line and len(plan.hosts):
            codes[plan.hosts] = cells[self.contents.donor_rows(plan.added)]
            earlier, texts = plan.added.earlier_texts(name)
            codes[plan.hosts[earlier]] = self.speller.known_cells(texts, cells)
            if role.treatment:
                self._keep_treated(codes, cells, role.treatment)
        if role.rewrite and (changes := self.edited_lines().changes(name)):
            self._apply(changes, codes, cells)
        return codes

    def continue_keys(self, codes: Ints, cells: Ints, taken: Texts) -> None:
        """Give each new transaction a key that follows those of the file."""
        if (is_new := self._new_rows).any():
            groups, which = np.unique(self.plan.groups[is_new], return_inverse=True)
            fresh = keys.following(self.speller.lexicon.values[cells[-1]], taken, len(groups))
            codes[is_new] = self.speller.cells(fresh, cells)[which]

    @property
    def _new_rows(self) -> Bools:
        return self.plan.groups >= len(self.contents.firsts)

    def _keep_treated(self, codes: Ints, cells: Ints, treatment: Treatment) -> None:
        """Blank the value of a line that an earlier release moved, if that went out untreated."""
        hosts = self.plan.hosts
        if treatment.blanked is not None:
            hosts = hosts[treatment.blanked[self.plan.added.items]]
        untreated = hosts[~treatment.may_give(self.speller.lexicon.values.take(codes[hosts]))]
        if len(untreated):
            codes[untreated] = self.speller.blank(cells)

    def _keep_on_one_row(self, codes: Ints, cells: Ints, role: ColumnPlan) -> None:
        plan, stating = self.plan, stating_rows(role, self.contents)
        rows = np.flatnonzero(self.is_edited[plan.groups])
        staying = np.zeros(len(codes), np.bool_)
        staying[plan.moved[plan.moved >= 0]] = True
        vacated = ~staying[rows] | (plan.origins[rows] == stating[plan.groups[rows]])
        codes[rows[vacated]] = self.speller.blank(cells)
        rows = rows[::-1] if role.stated_on == "last" else rows
        groups, holders = np.unique(plan.groups[rows], return_index=True)
        codes[rows[holders]] = cells[stating[groups]]

    def _apply(self, changes: Changes, codes: Ints, cells: Ints) -> None:
        if not len(changes.places):
            return
        fresh = self.speller.cells(changes.texts, cells)
        if not changes.are_orders:
            codes[changes.places] = fresh
            return
        by_group = np.full(len(self.is_edited), -1, np.int32)
        by_group[changes.places] = fresh
        rows = np.flatnonzero(gathered(by_group >= 0, self.plan.groups))
        rows = rows[self.speller.lexicon.values.filled()[codes[rows]]]
        codes[rows] = by_group[self.plan.groups[rows]]
