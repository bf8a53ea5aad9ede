"""A transaction a row: its items in cells of their own, or packed into one."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from typing import Self

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, distinct, offsets, spans
from ruleveil.formats import words
from ruleveil.formats.containers.line_items import LineItems, are_nested
from ruleveil.formats.dataset import Dataset
from ruleveil.formats.grid import Grid, Rectangle, commonest
from ruleveil.formats.item_names import QUANTITIES, WHOLE_NUMBER, quantities_in, without_point_zero
from ruleveil.formats.layouts import habits, keys, packing
from ruleveil.formats.layouts.base import GridDataset
from ruleveil.formats.layouts.draft import Mentions, RowPlan, Speller, Widths
from ruleveil.formats.layouts.line_table import InnerColumn
from ruleveil.formats.layouts.reading import filled_cells
from ruleveil.formats.lines import OWN_AMOUNT
from ruleveil.formats.texts import Texts
from ruleveil.formats.treatments import Treatment

_SAMPLE_ROWS = 1000


class Baskets(GridDataset):
    layout = "basket"
    _nested: LineItems | None = None

    @property
    def columns(self) -> list[int]:
        if self.options.item:
            return super().columns
        return sorted({*self.sides, *(column for column in self.slots if self.frame.titles[column])})

    @property
    def _step(self) -> int:
        return self.options.cells_per_item or 1

    def _whole(self, width: int) -> int:
        """The width, rounded up to whole items."""
        return width + -width % self._step

    @cached_property
    def _item_cells(self) -> Ints:
        """For each place in each row, the item's cell and those that go with it."""
        return self.body.matrix(self._whole(self.body.width)).reshape(-1, self._step)

    def _find_items(self) -> tuple[Grid, Mentions, Texts]:
        grid = self.body
        if are_nested(self.options):
            cells = grid.lexicon.values.take(grid.column(0))
            self._nested = LineItems(cells, grid.lines, self.options.item_field)
            grid = self._nested.grid
        elif self.options.item_separator:
            cells = grid.lexicon.values.take(grid.column(0))
            grid = packing.unpack(cells, grid.lines, self.options.item_separator)
        elif self._step > 1:
            grid = Rectangle(self._item_cells[:, 0].reshape(len(grid), -1), grid.lines, grid.lexicon)
        return filled_cells(grid, self.options)

    def _inner_columns(self) -> dict[str, InnerColumn]:
        grid, nested = self.contents.grid, self._nested
        if nested and self.options.item_field:
            return {
                name: partial(self._read_cells, partial(nested.values, key))
                for name, key in self._fields.items()
            }
        if nested:
            return {OWN_AMOUNT: partial(self._read_cells, nested.quantities)}
        if self._step > 1:
            return {OWN_AMOUNT: lambda cells: grid.lexicon.meanings(self._item_cells[cells, 1])}
        if (style := self.options.quantities) in QUANTITIES:

            def quantities(codes: Ints) -> Texts:
                return Texts.of(f"{each:f}" for each in quantities_in(grid.lexicon.values.take(codes), style))

            return {OWN_AMOUNT: partial(self._read_cells, quantities)}
        return {}

    @cached_property
    def _fields(self) -> dict[str, str]:
        """The key of each field of the nested records, by the name of its column."""
        return (
            {f"{self.options.item}.{name}": key for name, key in self._nested.fields.items()}
            if self._nested
            else {}
        )

    def _read_cells(self, texts_of: Callable[[Ints], Texts], cells: Ints) -> tuple[Ints, Texts]:
        """`texts_of` gives the texts for some codes of the items' grid."""
        used, which = np.unique(self.contents.grid.codes[cells], return_inverse=True)
        codes, values = texts_of(used).encoded()
        return codes[which], values

    def treated(self, treatments: Mapping[str, Treatment], entropy: int) -> Self:
        """A nested field can only be blanked."""
        other = super().treated(treatments, entropy)
        codes, mentions = self.contents.grid.codes, self.contents.mentions
        items = np.full(len(codes), -1)
        items[mentions.cells] = mentions.items
        for name in (name for name in treatments if name in self._fields):
            assert other._nested
            blanked = treatments[name].blanked
            chosen = codes if blanked is None else codes[blanked[items]]
            other._nested = other._nested.with_blanks(self._fields[name], distinct(chosen))
        return other

    def habit_broken_by(self, release: Dataset) -> str | None:
        if self._nested or not isinstance(release, Baskets):
            return None
        if self.options.item_separator:
            return habits.broken_in_one_cell(self.body, release.body, self.transactions.labels)
        return habits.broken_in_cells(self.body, release.body, self.options.ignore_items)

    def _edited(self, plan: RowPlan, speller: Speller, keep_columns: Sequence[str]) -> Grid:
        items = self.contents.grid
        losing = plan.moved[items.rows_of(self.contents.mentions.cells[plan.removed])]
        edited = distinct(np.concatenate([losing[losing >= 0], plan.hosts]))
        withheld = [key for name, key in self._fields.items() if name not in keep_columns]
        if withheld or (self._nested and self._nested.has_blanks):
            edited = np.arange(len(plan.origins))
        sources, was_at = self._closed_up(plan, edited)
        if self.options.item_separator:
            rows = self._packed(sources, plan.origins[edited], speller, withheld)
        else:
            rows = self._spread(sources, was_at, plan.origins[edited], speller)
        chosen = plan.origins.copy()
        chosen[edited] = len(self.body) + np.arange(len(edited))
        return Grid.stack([self.body, rows], speller.lexicon).take(chosen)

    def _closed_up(self, plan: RowPlan, edited: Ints) -> tuple[Grid, Ints]:
        """These rows of the output, with each item's cell in the input for a code; and `was_at`."""
        grid, mentions, added = self.contents.grid, self.contents.mentions.cells, plan.added
        origins = plan.origins[edited]
        starts, lengths = grid.indptr[origins], self._unpadded(grid.take(origins)).lengths
        cells, rows = spans(starts, lengths), np.repeat(np.arange(len(edited)), lengths)
        stay = (
            ~np.isin(cells, mentions[plan.removed]) & (plan.groups[edited] < len(self.contents.firsts))[rows]
        )
        cells, rows = cells[stay], rows[stay]
        places = np.concatenate([cells, mentions[added.anchors] + added.shifts])
        sources = np.concatenate([cells, mentions[added.donors]])
        was_at = np.concatenate([np.minimum(cells - starts[rows], 1), np.full(len(added.items), -1)])
        rows = np.concatenate([rows, np.searchsorted(edited, plan.hosts)])
        order = np.lexsort([places, rows])
        indptr = offsets(np.bincount(rows, minlength=len(edited)))
        return Grid(indptr, sources[order], grid.lines[origins], grid.lexicon), was_at[order]

    def _packed(self, sources: Grid, origins: Ints, speller: Speller, withheld: Sequence[str]) -> Grid:
        items = self.contents.grid
        rows = self._ending_as_before(sources.with_codes(items.codes[sources.codes]), items.take(origins))
        if self._nested:
            cells = self._nested.pack(rows, withheld)
        else:
            peers = self.body.lexicon.values.take(self.body.column(0)[distinct(self.contents.mention_rows)])
            cells = packing.pack(rows, self.options.item_separator or "", peers)
        return Rectangle(speller.cells(cells, self.body.codes)[:, None], rows.lines, speller.lexicon)

    def _spread(self, sources: Grid, was_at: Ints, origins: Ints, speller: Speller) -> Grid:
        cells = self._item_cells if self._step > 1 else self.body.codes
        rows = Grid(
            sources.indptr * self._step, cells[sources.codes].reshape(-1), sources.lines, speller.lexicon
        )
        was_at = np.column_stack([was_at, np.ones((len(was_at), self._step - 1), np.int64)]).reshape(-1)
        if self.options.whole_numbers:
            rows, was_at = self._numbers_by_column(rows, speller), np.full_like(was_at, -1)
        return self._ending_as_before(_respaced(rows, was_at, self.body), self.body.take(origins))

    def _ending_as_before(self, rows: Grid, before: Grid) -> Grid:
        """With the padding or trailing separator that each row had."""
        lengths = self._unpadded(before).lengths
        ends = before.lengths - lengths
        endings = before.codes[spans(before.indptr[:-1] + lengths, ends)]
        codes = np.insert(rows.codes, np.repeat(rows.indptr[1:], ends), endings)
        return Grid(rows.indptr + offsets(ends), codes, rows.lines, rows.lexicon)

    def _numbers_by_column(self, rows: Grid, speller: Speller) -> Grid:
        """pandas writes `101` in a full column and `101.0` in one with blanks, so the `.0` stays put."""
        codes = rows.codes.copy()
        for place in range(0, rows.width, self._step):
            peers = self.body.column(min(place, self.body.width - 1))
            has_point = self.body.lexicon.meanings(peers)[1].matches(WHOLE_NUMBER).any()
            cells = rows.indptr[:-1][rows.lengths > place] + place
            names = without_point_zero(speller.lexicon.values.take(codes[cells]))
            numeric = np.flatnonzero(names.matches(r"\d+"))
            spelled = names.take(numeric).wrapped("", ".0" if has_point else "")
            codes[cells[numeric]] = speller.known_cells(spelled, peers)
        return rows.with_codes(codes)

    def _padding(self, grid: Grid) -> Bools:
        """Blank cells, and a placeholder such as `NA` that the owner has asked to ignore."""
        ignored = [item for item in self.options.ignore_items if item.lower() in {*words.MISSING, "0"}]
        return (grid.lexicon.values.index_in(Texts.of(["", *ignored])) >= 0)[grid.codes]

    def _unpadded(self, grid: Grid) -> Grid:
        return grid.without_trailing(self._padding(grid))

    @cached_property
    def is_padded(self) -> bool:
        """Whether the rows are made up to one width."""
        lengths = self.body.lengths
        if self.container.named or self.sides[-1:] > self.slots[:1]:
            return True
        padding = lengths - self._unpadded(self.body).lengths
        if (self.options.delimiter == " " and padding.max() < 2) or np.mean(lengths == self.body.width) < 0.9:
            return False
        return bool(len(self.frame.header) or np.ptp(padding))

    def _widths(self, body: Grid) -> Widths | None:
        """Of this edited body, if the number of its columns depends on the longest transaction."""
        header = self.frame.header.without_columns(self.sides)
        if self.options.item or not (self.is_padded or len(header)):
            return None
        before, after = (self._whole(self._unpadded(rows).width) for rows in (self.body, body))
        return Widths(self.body.width if self.is_padded else header.width, before, after, self._step)

    def _pad(self, speller: Speller) -> int:
        pads = self.body.codes[self._padding(self.body)]
        return commonest(pads) if len(pads) else speller.blank(self.body.codes)

    def _framed(self, body: Grid, speller: Speller) -> tuple[Grid, Grid, list[int]]:
        header, body, slots = super()._framed(body.with_lexicon(speller.lexicon), speller)
        if not (widths := self._widths(body)):
            return header, body, self._resized(slots, body.width)
        width = widths.needed
        if self.is_padded:
            body = Rectangle(
                self._unpadded(body).matrix(width, self._pad(speller)), body.lines, speller.lexicon
            )
        if len(header) and (self.is_padded or (widths.is_tight and header.width > 1)):
            header = self._header(header, width, speller)
        return header, body, self._resized(slots, width)

    def _header(self, header: Grid, width: int, speller: Speller) -> Grid:
        """The titles of the item columns, cut or numbered on to the width."""
        codes, last = header.codes[:width], header.values()[0][-self._step :]
        if last and all(last) and width > len(codes):
            count, taken = (width - len(codes)) // self._step, Texts.of(self.frame.names)
            series = [keys.following(title, taken, count) for title in last]
            titles = Texts.of(title for titles in zip(*series, strict=True) for title in titles)
            codes = np.concatenate([codes, speller.cells(titles, header.codes[-1:])])
        return Rectangle(np.pad(codes, (0, width - len(codes)))[None], header.lines, speller.lexicon)

    def _resized(self, slots: list[int], width: int) -> list[int]:
        return (slots + slots[-self._step :] * (width - len(slots)))[:width]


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
    return rows.with_codes(codes)
