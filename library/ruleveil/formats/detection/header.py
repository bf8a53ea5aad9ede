"""Finds where the data starts and ends: title, header and totals."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from ruleveil.errors import AmbiguousFile
from ruleveil.formats import words
from ruleveil.formats.detection.sample import (
    ENOUGH_ROWS,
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

Rows = Sequence[Sequence[str]]

_MOST_TITLES = 20
_REMARK = r'(?i)[#%](\s|$|#)|"?sep='
_TITLE = rf"(?i).*(\b(export(ed)?|report|generated|printed|created)\b|```|: |:$|\s({words.DATE}))"
_TOTAL = r"(?i)((grand|sub) ?)?(totals?|sum|summe|gesamt)\b.{0,20}|\(?\d+ (rows|records)\b.*|end of .*|```"
_NUMBERED = rf"({words.ITEM}|v|col|column|field)\d{{1,5}}"
_QUANTITY = rf"{words.NUMBER}|-?\d+,\d+|{words.MOMENT}"


def find_header(grid: Grid, options: ReadOptions) -> ReadOptions:
    rows = first_rows(grid.part(options.skip_rows or 0, len(grid)))
    lines = grid.lines[options.skip_rows or 0 :]
    titles = 0 if options.skip_rows is not None else _count_titles(rows, options)
    rows = rows[titles:]
    header = options.header
    if header is None:
        header = bool(rows) and _is_header(rows, options)
        if rows and not header:
            _check_first_row(rows, int(lines[titles]), options)
    footer = options.skip_footer
    if footer is None:
        footer = _count_totals(grid.part(max(0, len(grid) - 3), len(grid)).values(), rows) if header else 0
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
        if _given_names(options) & {*row}:
            return count
        named = len(row) > 1 and _heads(row)
        narrower = all(sum(map(bool, title)) < len(row) or options.delimiter == " " for title in above)
        set_apart = named or (bool(above) and narrower and not any(_recurs(title, below) for title in above))
        if set_apart and _is_header(rows[count:], options):
            return count
    return remarks


def _given(options: ReadOptions) -> set[str]:
    return {name.strip() for name in [*options.transaction, *options.other_columns, options.item] if name}


def _given_names(options: ReadOptions) -> set[str]:
    """The columns that the options call by a name that only a header can have."""
    return {name for name in _given(options) if not name.isdigit()} - {*options.column_names}


def _heads(row: Sequence[str]) -> bool:
    """Whether the cells read like the names of columns."""
    if any(re.fullmatch(_QUANTITY, cell) for cell in row):
        return False
    key = any(words.is_called(cell, words.KEY, words.ROW_KEY) for cell in row)
    item = any(words.is_called(cell, words.ITEM, words.ITEM_TEXT) for cell in row)
    known = sum(words.is_called(cell, words.KEY, words.ROW_KEY, words.ITEM, words.DETAIL) for cell in row)
    numbers = [int(re.sub(r"\D", "", cell)) for cell in row if words.is_called(cell, _NUMBERED)]
    if len(numbers) > 1 and numbers in (list(range(len(numbers))), list(range(1, len(numbers) + 1))):
        known += len(numbers)
    return (key and item) or known > sum(map(bool, row)) / 2


def _recurs(row: Sequence[str], below: Rows) -> bool:
    """Whether a cell turns up again as data. A repeat of the whole row is a header's, as likely as not."""
    cells = set(row) - {""}
    return any(not cells.isdisjoint(other) for other in below if other != row)


def _is_header(rows: Rows, options: ReadOptions) -> bool:
    first, below = rows[0], [row for row in rows[1:] if row != rows[0]]
    if _given_names(options) & {*first}:
        return True
    if len(rows) > 2 and len(below) < len(rows) / 2:  # the first row is the usual one
        return False
    new = not _recurs(first, below)
    if new and _heads(first) and not (len(first) < 3 and _looks_like_data(first, columns_of(below))):
        return True
    if not below or len(first) < 2 or share(len(row) > len(first) for row in below) > 0.1:
        return False
    columns = columns_of(below)
    if _is_pandas_header(first, columns, options) or _heads_flags(first, columns):
        return True
    if _looks_like_data(first, columns):
        return False
    even = share(len(row) == len(first) for row in below) > 0.9
    may_end_blank = new and options.delimiter != " "
    if any(map(_is_typed, first, columns)):
        return even or (may_end_blank and (len(below) > 2 or any(map(words.is_an_id, first))))
    tabular = (new and even) or (may_end_blank and _are_attributes(below, columns))
    return tabular and len(below) >= ENOUGH_ROWS and _chance_of_new_row(columns) < 0.002


def _are_attributes(rows: Rows, columns: Rows) -> bool:
    return len(columns) > 1 and (are_apart(columns) or repeat_within(rows))


def _is_pandas_header(row: Sequence[str], columns: Rows, options: ReadOptions) -> bool:
    """pandas numbers the columns that have no names."""
    titles = list(row[1:] if row[0] == "" else row)
    if options.delimiter == " " or titles != list(map(str, range(len(titles)))):
        return False
    return not any(all_match(words.NUMBER, column) for column in columns[1:])


def _heads_flags(row: Sequence[str], columns: Rows) -> bool:
    """Whether most columns hold flags under a name, which may well be a number."""
    named = [title for title, column in zip(row, columns, strict=False) if are_flags(column) and any(column)]
    yeses = {cell.lower() for column in columns for cell in column} & {"t", "x", "y"}
    mostly = len(named) > max(1, len(row) / 2) and len(yeses) < 2
    return mostly and share(not are_flags([title]) for title in named) > 0.5


def _looks_like_data(row: Sequence[str], columns: Rows) -> bool:
    """Whether a cell is a number or a date, or a code of the same kind as those under it."""
    return any(
        re.fullmatch(_QUANTITY, cell) or (code_stem(cell) and code_stem(cell) in map(code_stem, column))
        for cell, column in zip(row, columns, strict=False)
    )


def _is_typed(title: str, column: Sequence[str]) -> bool:
    """Whether the column is filled with numbers, dates or flags, and the title is a word."""
    if title.lower() in words.MISSING or share(column) <= 0.5:
        return False
    return all_match(_QUANTITY, column) or (are_flags(column) and len(title) > 1 and not are_flags([title]))


def _chance_of_new_row(columns: Rows) -> float:
    """How likely a row of data is to have no value that another has, going by the values seen once."""
    tallies = (list(Counter(filter(None, column)).values()) for column in columns)
    return math.prod((tally.count(1) + 1) / (sum(tally) + 1) for tally in tallies)


def _check_first_row(rows: Rows, line: int, options: ReadOptions) -> None:
    """Refuse to take for data what may be a title or a header."""
    first, below = rows[0], rows[1:]
    later = {cell for row in below for cell in row}
    if not below or any(cell in later for cell in first if cell and not cell.isdigit()):
        return
    shown = f"line {line} ({listed(first, 6)})"
    words_over_numbers = not first[0].isdigit() and all_match(r"\d+", later) and len(below) > 2
    if options.skip_rows is None and (words_over_numbers or re.match(_TITLE, " ".join(first))):
        raise AmbiguousFile(
            f"{shown} looks like a title; set `skip_rows` to the number of rows above the data, or to 0"
        )
    if not _given(options) and _may_be_header(first, below, options):
        raise AmbiguousFile(f"{shown} may be a header or data; set `header` to true or false")


def _may_be_header(first: Sequence[str], below: Rows, options: ReadOptions) -> bool:
    columns = columns_of(below)
    if not all(len(row) == len(first) > 1 for row in below) or _looks_like_data(first, columns):
        return False
    if options.layout:
        return options.layout != "basket"
    varied = any(1 < len(set(column)) < len(column) for column in columns)
    return varied and len(below) > 3 and _are_attributes(below, columns)


def _count_totals(last: Rows, rows: Rows) -> int:
    data = {row[0] for row in rows[:-3]}
    for count, row in enumerate(reversed(last)):
        label = next(filter(None, row))
        if label in data or not re.fullmatch(_TOTAL, label):
            return count
    return len(last)
