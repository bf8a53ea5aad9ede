"""A transaction a row: its items in cells of their own, or packed into one."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, distinct, offsets, spans
from ruleveil.formats import words
from ruleveil.formats.containers.line_items import LineItems, are_nested
from ruleveil.formats.grid import Grid, Lexicon, commonest
from ruleveil.formats.layouts import keys, packing
from ruleveil.formats.layouts.base import GridDataset, filled_cells
from ruleveil.formats.layouts.draft import Mentions, RowPlan, Speller
from ruleveil.formats.texts import Texts

_SAMPLE_ROWS = 1000


class Baskets(GridDataset):
    layout = "basket"
    _nested: LineItems | None = None

    @property
    def columns(self) -> list[int]:
        if self.options.item:
            return super().columns
        return sorted({*self.sides, *(column for column in self.slots if self.frame.titles[column])})

    def _find_items(self) -> tuple[Grid, Mentions, Texts]:
        if not self.options.item_separator:
            return filled_cells(self.body)
        cells = self.body.lexicon.values.take(self.body.column(0))
        if are_nested(self.options):
            self._nested = LineItems(cells, self.body.lines, self.options.item_field)
            self.container.notes += self._nested.notes
            return filled_cells(self._nested.grid)
        return filled_cells(packing.unpack(cells, self.body.lines, self.options.item_separator))

    def _edited(self, plan: RowPlan, speller: Speller) -> Grid:
        items, separator = self.contents.grid, self.options.item_separator
        losing = plan.moved[items.rows_of(self.contents.mentions.cells[plan.removed])]
        edited = distinct(np.concatenate([losing[losing >= 0], plan.hosts]))
        if self._nested and self._nested.withheld:
            edited = np.arange(len(plan.origins))
        rows = self._rebuilt(plan, edited, replace(items.lexicon) if separator else speller.lexicon)
        if separator:
            like = self.body.lexicon.values[self.body.column(0)[self.contents.mention_rows()[0]]]
            packed = self._nested.pack(rows) if self._nested else packing.pack(rows, separator, like)
            codes = speller.cells(packed, self.body.codes)
            rows = Grid.rectangle(codes[:, None], rows.lines, speller.lexicon)
        chosen = plan.origins.copy()
        chosen[edited] = len(self.body) + np.arange(len(edited))
        return Grid.stack([self.body, rows], speller.lexicon).take(chosen)

    def _rebuilt(self, plan: RowPlan, edited: Ints, lexicon: Lexicon) -> Grid:
        """These rows of the output, closed up, each ending as it did."""
        grid, mentions, added = self.contents.grid, self.contents.mentions.cells, plan.added
        origins = plan.origins[edited]
        before = grid.take(origins)
        starts, lengths = grid.indptr[origins], self._unpadded(before).lengths
        cells, rows = spans(starts, lengths), np.repeat(np.arange(len(edited)), lengths)
        stay = (
            ~np.isin(cells, mentions[plan.removed]) & (plan.groups[edited] < len(self.contents.firsts))[rows]
        )
        cells, rows = cells[stay], rows[stay]
        places = np.concatenate([cells, mentions[added.anchors] + added.shifts])
        codes = grid.codes[np.concatenate([cells, mentions[added.donors]])]
        was_at = np.concatenate([np.minimum(cells - starts[rows], 1), np.full(len(added.items), -1)])
        rows = np.concatenate([rows, np.searchsorted(edited, plan.hosts)])
        order = np.lexsort([places, rows])
        indptr = offsets(np.bincount(rows, minlength=len(edited)))
        after = _respaced(Grid(indptr, codes[order], before.lines, lexicon), was_at[order], grid)
        ends = before.lengths - lengths
        endings = grid.codes[spans(starts + lengths, ends)]
        codes = np.insert(after.codes, np.repeat(indptr[1:], ends), endings)
        return replace(after, indptr=indptr + offsets(ends), codes=codes)

    def _padding(self, grid: Grid) -> Bools:
        """Blank cells, and a placeholder such as `NA` that the owner has asked to ignore."""
        ignored = [item for item in self.options.ignore_items if item.lower() in words.MISSING]
        return (grid.lexicon.values.index_in(Texts.of(["", *ignored])) >= 0)[grid.codes]

    def _unpadded(self, grid: Grid) -> Grid:
        return grid.without_trailing(self._padding(grid))

    @cached_property
    def _is_padded(self) -> bool:
        """Whether the rows are made up to one width."""
        lengths = self.body.lengths
        if self.container.named or self.sides[-1:] > self.slots[:1]:
            return True
        if self.options.delimiter == " " or np.mean(lengths == self.body.width) < 0.9:
            return False
        return bool(len(self.frame.header) or np.ptp(lengths - self._unpadded(self.body).lengths))

    def _framed(self, body: Grid, speller: Speller) -> tuple[Grid, Grid, list[int]]:
        header, body, slots = super()._framed(replace(body, lexicon=speller.lexicon), speller)
        if self.options.item or not (self._is_padded or len(header)):
            return header, body, _resized(slots, body.width)
        old_width = self.body.width if self._is_padded else header.width
        items = self._unpadded(body)
        # If the longest basket set the width, a column that no row reaches now would point to it.
        tight = self._unpadded(self.body).width == old_width
        width = max(items.width, 1 if tight else old_width)
        if self._is_padded:
            pads = self.body.codes[self._padding(self.body)]
            pad = commonest(pads) if len(pads) else speller.blank(self.body.codes)
            body = Grid.rectangle(items.matrix(width, pad), body.lines, speller.lexicon)
        if len(header) and (self._is_padded or (tight and header.width > 1)):
            header = self._header(header, width, speller)
        return header, body, _resized(slots, width)

    def _header(self, header: Grid, width: int, speller: Speller) -> Grid:
        """The titles of the item columns, cut or numbered on to the width."""
        codes, last = header.codes[:width], header.values()[0][-1:]
        if last and last[0] and width > len(codes):
            titles = keys.following(last[0], Texts.of(self.frame.names), width - len(codes))
            codes = np.concatenate([codes, speller.cells(titles, header.codes[-1:])])
        return Grid.rectangle(np.pad(codes, (0, width - len(codes)))[None], header.lines, speller.lexicon)


def _resized(slots: list[int], width: int) -> list[int]:
    return slots[:width] + slots[-1:] * (width - len(slots))


def _respaced(rows: Grid, was_at: Ints, original: Grid) -> Grid:
    """In `tea, jam` the space belongs to the second place and not to jam, so it must not move with it.

    `was_at` is 0 for a cell that stood first in its row, 1 for a later one, and -1 for a new one.
    """
    now_at = np.ones(len(rows.codes), np.int64)
    now_at[rows.indptr[:-1][rows.lengths > 0]] = 0
    codes, lexicon, sample = rows.codes.copy(), rows.lexicon, original.part(0, _SAMPLE_ROWS)
    for place in (0, 1):
        peers = sample.column(place)
        peers = peers[lexicon.values.filled()[peers]]
        spaces = [len(text) - len(text.lstrip(" ")) for text in lexicon.spellings.take(peers)]
        moved = (now_at == place) & (was_at != place)
        kinds, which = np.unique(codes[moved], return_inverse=True)
        spellings = (
            lexicon.spellings.take(kinds).unindented().wrapped(" " * commonest(np.array(spaces or [0])))
        )
        codes[moved] = lexicon.add(spellings, lexicon.values.take(kinds))[which]
    return replace(rows, codes=codes)
