"""Whether a row is the header of those below it."""

import re

import numpy as np

from ruleveil.formats import words
from ruleveil.formats.detection.cells import CODE, ENOUGH_ROWS, FEW, MOST, NEARLY_ALL, Cells
from ruleveil.formats.frame import listed
from ruleveil.schemas.read_options import ReadOptions

_FIGURE = rf"{words.NUMBER}|-?\d+,\d+|{words.MOMENT}"
# What a column may hold that its title does not, from the narrowest.
_TYPES = [r"[01](\.0)?", _FIGURE, "(?i)true|false|yes|no", "[a-z]", "[A-Z]", CODE]
_NUMBERED = r"(?i)(^|\t)(v|x|[^\d\t]{3,})1\t(.*\t)?\2[2](\t|$)"  # `Item 1` and later `Item 2`
_WORD = r"[^\W\d_]{2,}"


def names_key_and_item(row: list[str]) -> bool:
    return min(_count(row, words.KEY, words.ROW_KEY), _count(row, words.ITEM_COLUMN, words.ITEM_TEXT)) > 0


def are_titles(row: list[str], options: ReadOptions) -> bool:
    """Whether the cells read like the names of a shop's columns, or are those that the options name."""
    known = _count(row, words.KEY, words.ROW_KEY, words.ITEM_COLUMN, words.DETAIL)
    is_numbered = re.search(_NUMBERED, "\t".join(row))
    is_known = known > MOST * sum(map(bool, row)) or names_key_and_item(row) or is_numbered
    return bool(_given(row, options) or (is_known and not any(map(re.compile(_FIGURE).fullmatch, row))))


class TopRow:
    def __init__(self, cells: Cells, at: int, options: ReadOptions) -> None:
        self.row, self._cells, self._at, self._options = cells.row(at), cells, at, options
        # Exports that were joined end to end repeat their header, but not in most rows.
        others = (np.arange(cells.n) > at) & (cells.codes != cells.codes[at]).any(axis=1)
        self._below, self._count = others, int(others.sum())
        self._later = cells.texts(cells.codes[others])
        self._is_usual = cells.n - at > max(2, self._count / MOST)
        self.is_new = self._later.isdisjoint(self.row) and not self._is_usual

        hits, stated = np.array(list(map(cells.matches, _TYPES))), cells.stated[others].sum(axis=0)
        holds = (hits[:, others].sum(axis=1) > NEARLY_ALL * stated) & (stated > min(2, MOST * self._count))
        typed = holds.any(axis=0) & cells.stated[at]
        self.is_like_data = bool(hits[holds.argmax(axis=0), at, np.arange(cells.width)][typed].any())
        self.misfits = 0 if self.is_like_data else int(typed.sum())
        """In how many columns of one type the row stands out, if it does so in all of them."""

    def __str__(self) -> str:
        return f"line {self._cells.lines[self._at]} ({listed(self.row, 6)})"

    def is_named(self) -> bool:
        is_sure = self.is_new and (len(self.row) > 2 or not self.is_like_data)
        return are_titles(self.row, self._options) and (is_sure or bool(_given(self.row, self._options)))

    def is_header(self) -> bool:
        cells, width, lengths = self._cells, len(self.row), self._cells.lengths[self._below]
        is_even = np.sum(lengths == width) > max(1, NEARLY_ALL * self._count)
        spans = width > 1 and np.sum(lengths <= width) >= NEARLY_ALL * self._count
        is_table = spans and not self._is_usual and (is_even or self._options.delimiter != " ")
        heads_types = self.misfits > (0 if is_even or self.is_new else MOST * width)
        has_categories = self._count >= max(ENOUGH_ROWS, cells.distinct[:width].min() / MOST)
        heads_categories = has_categories and self.is_new and not self.is_like_data
        return self.is_named() or bool(
            is_table and (heads_types or heads_categories or self._is_from_pandas())
        )

    def _is_from_pandas(self) -> bool:
        """Titles 0, 1, 2 could be a basket among whole numbers, unless a blank title heads the index."""
        counts = ",".join(self.row).lstrip(",") == ",".join(map(str, range(sum(map(bool, self.row)))))
        return counts and not (self.row[0] and self._cells.matches(r"\d*")[self._below].all())

    def is_stranger(self) -> bool:
        """Whether none of the row's words comes again, although those of the rows below do."""
        cells, later = self._cells, " ".join(self._later)
        own, pieces = set(re.findall(_WORD, " ".join(self.row))), re.findall(r"\w+", later)
        others_recur = len(set(pieces)) < max(len(pieces), cells.filled[self._below].sum())
        needed = {None: FEW, "basket": ENOUGH_ROWS}.get(self._options.layout, 2)
        is_alone = cells.n - self._at == self._count + 1 >= needed
        return bool(own and is_alone and others_recur and own.isdisjoint(re.findall(_WORD, later)))


def _count(row: list[str], *patterns: str) -> int:
    return sum(words.is_called(cell, *patterns) for cell in row)


def _given(row: list[str], options: ReadOptions) -> set[str]:
    """The cells that the options use as names of columns, which only a header can give."""
    named = {*options.transaction, *options.other_columns, options.item} - {*options.column_names}
    return {cell for cell in named & {*row} if cell and not cell.isdigit()}
