"""Finds where the data starts and ends: title, header and totals."""

import re
from collections.abc import Sequence

from ruleveil.errors import AmbiguousFile
from ruleveil.formats import words
from ruleveil.formats.detection.sample import (
    ENOUGH_ROWS,
    FEW,
    MOST,
    NEARLY_ALL,
    Rows,
    all_match,
    are_apart,
    are_flags,
    code_stem,
    columns_of,
    first_rows,
    repeat_within,
    share,
)
from ruleveil.formats.frame import listed
from ruleveil.formats.grid import Grid
from ruleveil.schemas.read_options import ReadOptions

_MOST_TITLES, _MOST_TOTALS = 20, 3
_REMARK = r'(?i)[#%](\s|$|#)|"?sep='
_TITLE = rf"(?i).*(\b(export(ed)?|report|generated|printed|created)\b|```|: |:$|\s({words.DATE}))"
_TOTAL = (
    r"(?i)((grand|sub)\s?)?(totals?|sum|summe|gesamt)\b.{0,20}|\(?\d+ (rows|records)\b.*|end of .*|all|```"
)
_NUMBERED = rf"{words.SLOT}|(v|x|col|column|field)\d{{1,5}}"
_QUANTITY = rf"{words.NUMBER}|-?\d+,\d+|{words.MOMENT}"


def find_header(grid: Grid, options: ReadOptions) -> ReadOptions:
    rows = first_rows(grid.part(options.skip_rows or 0, len(grid)))
    lines = grid.lines[options.skip_rows or 0 :]
    titles = 0 if options.skip_rows is not None else _count_titles(rows, options)
    rows = rows[titles:]
    header = options.header
    if header is None and rows:
        header = _is_header(rows, options)
        if not header:
            _check_first_row(rows, int(lines[titles]), options)
    footer = options.skip_footer
    if footer is None:
        last = grid.part(max(0, len(grid) - _MOST_TOTALS), len(grid))
        footer = _count_totals(last.values(), rows) if header else 0
    return options.model_copy(
        update={"header": header, "skip_rows": options.skip_rows or titles, "skip_footer": footer}
    )


def _count_titles(rows: Rows, options: ReadOptions) -> int:
    """Remarks, and whatever stands above a header without filling its columns or returning as data."""
    remarks = next((n for n, row in enumerate(rows) if not re.match(_REMARK, row[0]) or _heads(row)), 0)
    if options.header is False:
        return remarks
    for count in range(remarks, min(_MOST_TITLES, len(rows) - 1)):
        above, row, below = rows[remarks:count], rows[count], rows[count + 1 :]
        named = _given_names(options) & {*row} or (len(row) > 1 and _heads(row))
        narrower = all(sum(map(bool, title)) < len(row) or options.delimiter == " " for title in above)
        set_apart = named or (above and narrower and not any(_recurs(title, below) for title in above))
        if set_apart and _is_header(rows[count:], options):
            return count
    return remarks


def _given(options: ReadOptions) -> set[str]:
    return {name.strip() for name in [*options.transaction, *options.other_columns, options.item] if name}


def _given_names(options: ReadOptions) -> set[str]:
    """The columns that the options call by a name that only a header can have."""
    return {name for name in _given(options) if not name.isdigit()} - {*options.column_names}


def names_key_and_item(row: Sequence[str]) -> bool:
    key = any(words.is_called(cell, words.KEY, words.ROW_KEY) for cell in row)
    return key and any(words.is_called(cell, words.ITEM_COLUMN, words.ITEM_TEXT) for cell in row)


def _heads(row: Sequence[str]) -> bool:
    """Whether the cells read like the names of columns."""
    known = sum(words.is_called(c, words.KEY, words.ROW_KEY, words.ITEM_COLUMN, words.DETAIL) for c in row)
    numbers = [int(re.sub(r"\D", "", cell)) for cell in row if words.is_called(cell, _NUMBERED)]
    if len(numbers) > 1 and numbers in (list(range(len(numbers))), list(range(1, len(numbers) + 1))):
        known += len(numbers)
    is_wordy = not any(re.fullmatch(_QUANTITY, cell) for cell in row)
    return is_wordy and (names_key_and_item(row) or known > MOST * sum(map(bool, row)))


def _recurs(row: Sequence[str], below: Rows) -> bool:
    """Whether a cell turns up again as data. A repeat of the whole row is a header's, as likely as not."""
    cells = set(row) - {""}
    return any(not cells.isdisjoint(other) for other in below if other != row)


def _is_header(rows: Rows, options: ReadOptions) -> bool:
    first = rows[0]
    top = _Top(first, [row for row in rows if row != first], options)
    is_usual = len(rows) > 2 and len(top.below) < MOST * len(rows)
    signs = [top.has_known_titles]
    if top.spans_the_rows():
        signs += [top.is_numbered_by_pandas, top.heads_flags, top.heads_typed_column, top.heads_categories]
    return bool(_given_names(options) & {*first}) or (not is_usual and any(sign() for sign in signs))


class _Top:
    """A first row, and the signs that it is a header."""

    def __init__(self, row: Sequence[str], below: Rows, options: ReadOptions) -> None:
        self.row, self.below, self.columns = row, below, columns_of(below)
        self.is_spaced = options.delimiter == " "
        self.pairs = list(zip(row, self.columns, strict=False))
        self.is_new = not _recurs(row, below)
        self.is_even = share(len(other) == len(row) for other in below) > NEARLY_ALL
        self.may_end_blank = self.is_new and not self.is_spaced

    def spans_the_rows(self) -> bool:
        return len(self.row) > 1 and share(len(row) <= len(self.row) for row in self.below) >= NEARLY_ALL

    def looks_like_data(self) -> bool:
        """Whether a cell is a number or a date, or a code of the same kind as those under it."""
        coded = (code_stem(cell) in set(map(code_stem, column)) - {None, ""} for cell, column in self.pairs)
        return any(re.fullmatch(_QUANTITY, cell) for cell in self.row) or any(coded)

    def has_attributes(self) -> bool:
        return len(self.columns) > 1 and (are_apart(self.columns) or repeat_within(self.below))

    def has_known_titles(self) -> bool:
        return self.is_new and _heads(self.row) and (len(self.row) > 2 or not self.looks_like_data())

    def is_numbered_by_pandas(self) -> bool:
        titles = list(self.row[self.row[0] == "" :])
        is_numbered = not self.is_spaced and titles == list(map(str, range(len(titles))))
        return is_numbered and not all(all_match(r"\d+", column) for column in self.columns[1:])

    def heads_flags(self) -> bool:
        """Whether most columns hold flags under a name, which may well be a number."""
        named = sum(are_flags(column) and not are_flags([title]) for title, column in self.pairs)
        yeses = {cell.lower() for column in self.columns for cell in column} & {"t", "x", "y"}
        return named > max(1, MOST * len(self.row)) and len(yeses) <= 1

    def heads_typed_column(self) -> bool:
        """Whether a word stands above a column that is filled with numbers, dates or flags."""
        filled = [
            (title, cells) for title, cells in self.pairs if share(cells) > MOST and not are_flags([title])
        ]
        typed = any(
            all_match(_QUANTITY, cells) or (are_flags(cells) and title[1:]) for title, cells in filled
        )
        telling = len(self.below) > 2 or any(map(words.is_an_id, self.row))
        return typed and (self.is_even or (self.may_end_blank and telling)) and not self.looks_like_data()

    def heads_categories(self) -> bool:
        """A row of data would share some value with the others, if a column has only a few."""
        few = len(self.below) >= ENOUGH_ROWS and min(len(set(cells)) for cells in self.columns) < MOST * len(
            self.below
        )
        tabular = self.is_even or (self.may_end_blank and self.has_attributes())
        return self.is_new and few and tabular and not self.looks_like_data()


def _check_first_row(rows: Rows, line: int, options: ReadOptions) -> None:
    """Refuse to take for data what may be a title or a header."""
    first, below = rows[0], rows[1:]
    later = {cell for row in below for cell in row}
    if not below or any(cell in later for cell in first if cell and not cell.isdigit()):
        return
    shown, top = f"line {line} ({listed(first, 6)})", _Top(first, below, options)
    words_over_numbers = not first[0].isdigit() and all_match(r"\d+", later) and len(below) > 2
    if options.skip_rows is None and (words_over_numbers or re.match(_TITLE, " ".join(first))):
        raise AmbiguousFile(
            f"{shown} looks like a title; set `skip_rows` to the number of rows above the data, or to 0"
        )
    varied = len(rows) >= FEW and any(1 < len(set(column)) < len(column) for column in top.columns)
    tabular = options.layout != "basket" if options.layout else varied and top.has_attributes()
    if top.spans_the_rows() and top.is_even and tabular and not (top.looks_like_data() or _given(options)):
        raise AmbiguousFile(f"{shown} may be a header or data; set `header` to true or false")


def _count_totals(last: Rows, rows: Rows) -> int:
    data = {row[0] for row in rows[:-_MOST_TOTALS]}
    for count, row in enumerate(reversed(last)):
        label = next(filter(None, row))
        if label in data or not re.fullmatch(_TOTAL, label):
            return count
    return len(last)
