"""A column for each attribute. An item is `column=value`, and numbers fall into ranges."""

from collections.abc import Sequence

import numpy as np

from ruleveil._utils.arrays import Floats, Ints, distinct, index_type
from ruleveil.errors import AmbiguousFile, InvalidSpec
from ruleveil.formats import limits, words
from ruleveil.formats.grid import Grid
from ruleveil.formats.layouts import bins, keys
from ruleveil.formats.layouts.columns import ItemsInColumns
from ruleveil.formats.layouts.draft import Mentions, RowPlan, Speller
from ruleveil.formats.texts import Texts

_MOSTLY_NUMBERS = 0.9
_GROUPING = {".": r",'\pZ", ",": r".'\pZ"}  # by the decimal mark


class Table(ItemsInColumns):
    layout = "table"

    def _find_items(self) -> tuple[Grid, Mentions, Texts]:
        self._check_keys()
        given = dict(map(bins.parse_edges, self.options.bin_edges))
        self._edges = dict(zip(self.frame.find(given, "bin_edges"), given.values(), strict=False))
        items, labels, known = np.empty(self._cells.shape, np.int32), [], 0
        for slot, column in enumerate(self.slots):
            codes, values = self._binned(column, *self.frame.column(column))
            items[:, slot] = np.where(values.filled()[codes], codes + known, -1)
            labels.append(values.wrapped(f"{self.frame.names[column]}="))
            known += len(values)
            limits.ITEMS.check(known)
        edges = [
            bins.format_edges(self.frame.names[c], self._edges[c]) for c in self.slots if c in self._edges
        ]
        self.options = self.options.model_copy(update={"binning": "none", "bin_edges": edges})
        cells = np.flatnonzero(items >= 0).astype(index_type(items.size))
        return self._grid, Mentions(cells, items.reshape(-1)[cells]), Texts.chain(labels)

    def _check_keys(self) -> None:
        groups, firsts = keys.group(self.frame, self.key)
        if len(firsts) < len(groups):
            line = self.body.lines[(groups != np.arange(len(groups))).argmax()]
            raise AmbiguousFile(
                f"line {line} repeats a key, but a table has one row for each transaction; "
                "name the column in `other_columns` instead, or set `layout` to long"
            )

    def _binned(self, column: int, codes: Ints, values: Texts) -> tuple[Ints, Texts]:
        """The column with each number replaced by its range, if it is to be binned."""
        decimal = self.options.decimal
        numbers = words.numbers(
            words.ungrouped(values, _GROUPING[decimal]) if decimal else values,
            decimal_comma=decimal == "," or self.options.delimiter == ";",
        )
        numeric = np.flatnonzero(np.isfinite(numbers))
        if column not in self._edges and self._is_continuous(numbers[numeric], values):
            sample = numbers[codes]
            self._edges[column] = bins.choose_edges(
                sample[np.isfinite(sample)], self.options.bins, self.options.binning
            )
        if column not in self._edges:
            return codes, values
        edges = self._edges[column]
        ranges = Texts.of(bins.range_names(edges)).take(np.searchsorted(edges, numbers[numeric], "right"))
        merged, names = values.put(numeric, ranges).encoded()
        return merged[codes], names

    def _is_continuous(self, numbers: Floats, values: Texts) -> bool:
        stated = np.count_nonzero(~words.among(values, words.MISSING))
        varied = len(np.unique(numbers)) > self.options.bins
        return self.options.binning != "none" and varied and bool(len(numbers) >= _MOSTLY_NUMBERS * stated)

    def item_columns(self) -> Ints:
        return self._item_slots

    def _labels(self, slot: int, values: Texts) -> list[str]:
        codes, names = self._binned(self.slots[slot], np.arange(len(values)), values)
        return list(names.take(codes).wrapped(f"{self.frame.names[self.slots[slot]]}="))

    def _absent(self, slot: int, speller: Speller) -> int:
        return speller.blank(self._cells[:, slot])

    def _edited(self, plan: RowPlan, speller: Speller, keep_columns: Sequence[str]) -> Grid:
        if len(plan.hosts):
            rows, slots = np.divmod(np.delete(self.contents.mentions.cells, plan.removed), len(self.slots))
            rows = np.concatenate([plan.moved[rows], plan.hosts])
            slots = np.concatenate([slots, self._item_slots[plan.added.items]])
            if len(distinct(rows * len(self.slots) + slots)) < len(rows):
                raise InvalidSpec(
                    "this hider gives a row two values in one column, which a table cannot hold"
                )
        return super()._edited(plan, speller, keep_columns)
