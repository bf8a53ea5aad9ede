"""The order lines of a grid, in any layout: what roles are decided on, and what is verified."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, gathered
from ruleveil.formats.frame import Frame
from ruleveil.formats.layouts.draft import RowPlan
from ruleveil.formats.layouts.planning import Contents
from ruleveil.formats.lines import Cells, Lines
from ruleveil.formats.rewriting.base import EditedLines, Rewrite
from ruleveil.formats.texts import Texts

InnerColumn = Callable[[Ints], tuple[Ints, Texts]]
"""For some cells that name an item: which value each has, and the distinct values."""


@dataclass(frozen=True, eq=False)
class LineTable:
    """Unless rows are lines, these are the mined mentions, the ignored ones, and the rows that have none."""

    frame: Frame
    contents: Contents
    are_rows_lines: bool
    inner: Mapping[str, InnerColumn]
    """What is written with the item itself."""
    decimal_comma: bool

    @cached_property
    def lines(self) -> Lines:
        contents = self.contents
        orders, items = contents.groups, contents.mentions.items
        if not self.are_rows_lines:
            orders = gathered(orders, self._rows)
            items = np.pad(items, (0, len(orders) - len(items)), constant_values=-1)
        elif len(items) < len(orders):
            items = np.full(len(orders), -1, items.dtype)
            items[contents.mention_rows] = contents.mentions.items
        return Lines(orders, items, len(contents.firsts), contents.transactions.labels, self._read)

    def edited(
        self,
        plan: RowPlan,
        is_edited: Bools,
        earlier: Callable[[str], tuple[Ints, Texts]],
        rewrite_of: Callable[[str], Rewrite | None],
    ) -> EditedLines:
        """`earlier` gives the additions whose text in a column is known, and those texts."""
        if self.are_rows_lines:
            origins, orders, arrivals = plan.origins, plan.groups, plan.hosts
            sources = origins.copy()
            sources[arrivals] = self.contents.donor_rows(plan.added)
        else:
            stays = plan.moved[self._rows] >= 0
            stays[plan.removed] = False
            staying = np.flatnonzero(stays)
            origins = sources = np.append(staying, plan.added.donors)
            orders = np.append(self.lines.orders[staying], plan.added.groups)
            arrivals = len(staying) + np.arange(len(plan.added.donors))

        def earlier_lines(name: str) -> tuple[Ints, Texts]:
            additions, texts = earlier(name)
            return arrivals[additions], texts

        return EditedLines(self.lines, origins, sources, orders, is_edited, earlier_lines, rewrite_of)

    @cached_property
    def _cells(self) -> Ints:
        return np.append(self.contents.mentions.cells, self.contents.ignored_cells)

    @cached_property
    def _rows(self) -> Ints:
        rows = np.append(self.contents.mention_rows, self.contents.ignored)
        is_bare = np.ones(len(self.contents.groups), np.bool_)
        is_bare[rows] = False
        return np.append(rows, np.flatnonzero(is_bare).astype(rows.dtype))

    def _read(self, name: str, lines: Ints | None) -> Cells:
        if name in self.inner:
            return Cells(*self._read_inner(name, lines), self.decimal_comma)
        column = self.frame.names.index(name)
        if lines is None:
            codes, values = self.frame.column(column)
            return Cells(
                codes if self.are_rows_lines else gathered(codes, self._rows), values, self.decimal_comma
            )
        grid = self.frame.rows
        used, which = np.unique(
            grid.column(column)[lines if self.are_rows_lines else self._rows[lines]], return_inverse=True
        )
        codes, values = grid.lexicon.values.take(used).encoded()
        return Cells(codes[which], values, self.decimal_comma)

    def _read_inner(self, name: str, lines: Ints | None) -> tuple[Ints, Texts]:
        lines = np.arange(len(self._rows)) if lines is None else lines
        has_cell = lines < len(self._cells)
        own, values = self.inner[name](self._cells[lines[has_cell]])
        if has_cell.all():
            return own, values
        merged, values = Texts.chain([values, Texts.of([""])]).encoded()
        codes = np.full(len(lines), merged[-1])
        codes[has_cell] = merged[own]
        return codes, values
