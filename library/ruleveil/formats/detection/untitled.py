"""The layout of a file without a header: baskets, unless something speaks against it."""

import re
from itertools import pairwise

from ruleveil.formats import words
from ruleveil.formats.detection.sample import (
    AS_BASKET,
    AS_LONG,
    AS_ONEHOT,
    AS_TABLE,
    ENOUGH_ROWS,
    Choices,
    Sample,
    all_match,
    are_apart,
    are_flags,
    code_stem,
    repeat_within,
    share,
)


def untitled_layout(sample: Sample) -> Choices:
    layout, free = sample.options.layout, sample.free
    has_ids = bool(free) and not sample.key and (layout == "long" or _holds_ids(sample, free[0]))
    ids, rest = (free[:1], free[1:]) if has_ids else ([], free)
    key = sample.key or ids
    unique = len(key) == 1 and sample.is_unique(key[0])
    if layout in ("onehot", "table"):
        return sample.choose(layout, ids if unique else [])
    if layout == "long":
        return _long(sample, key, sample.item or rest)
    single = sample.item or (rest if len(rest) == 1 and _is_even(sample) else [])
    if single and (unique or not key or layout or sample.options.item_separator):
        separator = sample.separator(single[0])
        if separator and (key or sample.item or sample.options.delimiter != " "):
            return sample.choose("basket", key, item=single[0]) | {"item_separator": separator}
    if single and key and not layout:
        return _long(sample, key, single)
    if ids and not unique:
        raise sample.doubt(
            "column 1 holds numbers or codes that repeat",
            "rows that share one are a transaction (`transaction` 1, perhaps with `item`)",
            "it is something else (`other_columns` 1)",
            "it holds items too (`layout` basket with `recognise` off)",
        )
    return _table_or_baskets(sample, key, rest)


def _table_or_baskets(sample: Sample, key: list[int], rest: list[int]) -> Choices:
    dates = [column for column in rest[:2] if all_match(words.MOMENT, sample.cells[column])]
    if not sample.options.layout:
        if len(rest) > 1 and _is_even(sample):
            _check_order_lines(sample, rest)
            if not dates and _is_measured(sample, rest):
                return sample.choose("table", key)
            _check_even_rows(sample, rest)
        if not (key or dates or sample.others):
            _check_first_column(sample)
        _check_cells(sample)
    return sample.choose("basket", key, dates)


def _long(sample: Sample, key: list[int], items: list[int]) -> Choices:
    if len(items) != 1:
        raise sample.doubt("it is not plain which column holds the items", "`item` is one of these")
    return sample.choose("long", key, item=items[0])


def _is_even(sample: Sample) -> bool:
    """Whether the rows are of one length, but for the odd blank at the end."""
    widest = max(map(len, sample.rows))
    return share(len(row) >= 0.75 * widest for row in sample.rows) > 0.9


def _holds_ids(sample: Sample, column: int) -> bool:
    """Whether the column holds numbers or codes of one kind, and the cells after it mostly do not."""
    cells = sample.cells[column]
    later = {cell for row in sample.rows for cell in row[column + 1 :] if cell}
    coded = share(code_stem(cell) is not None for cell in cells) > 0.95
    followed = share(row[column + 1 :] for row in sample.rows) > 0.7
    uneven_zeros = any(re.match(r"0\d", cell) for cell in cells) and len(set(map(len, cells))) > 1
    if len(cells) < 2 or not (coded and followed and later.isdisjoint(cells)) or uneven_zeros:
        return False
    stems = set(map(code_stem, cells)) - {None}
    if len(stems) > 2:  # such as UUIDs
        return len(cells) >= ENOUGH_ROWS and sample.is_unique(column)
    return share(code_stem(cell) in stems for cell in later) < 0.5


def _is_measured(sample: Sample, rest: list[int]) -> bool:
    """Whether several columns hold fractions, which are no items."""
    columns = [sample.cells[column] for column in rest]
    measured = [all_match(r"-?\d*[.,]?\d+", cells) and not all_match(r"\d+", cells) for cells in columns]
    return sum(measured) > 1 and len(sample.rows) > 2


def _check_order_lines(sample: Sample, rest: list[int]) -> None:
    """Where keys and items are both numbers, order lines look like baskets of one size."""
    first, second = sample.cells[rest[0]], sample.cells[rest[1]]
    if not (all(map(str.isdecimal, first)) and sample.comes_in_runs(rest[0])):
        return
    rising = len(set(first)) >= 10 and all(int(above) <= int(cell) for above, cell in pairwise(first))
    pairs = len(rest) == 2 and sample.options.delimiter != " " and set(first).isdisjoint(second)
    if (rising or pairs) and len(set(map(tuple, sample.rows))) > 0.8 * len(first):
        raise sample.doubt("column 1 repeats like the key of order lines", AS_LONG, AS_BASKET)


def _check_even_rows(sample: Sample, rest: list[int]) -> None:
    """FIMI files such as chess have rows of one length too, but are numbered and repeat nothing in a row."""
    columns, repeats = [sample.cells[column] for column in rest], repeat_within(sample.rows)
    if repeats and all(map(are_flags, columns)) and any(all_match("[01]", cells) for cells in columns):
        raise sample.doubt("the cells are flags, but no header names the items", AS_ONEHOT, AS_BASKET)
    numbered = len(rest) > 2 and all(all_match(r"\d+", cells) for cells in columns)
    varied = sum(len(set(cells)) > 1 for cells in columns) > 1
    attributes = varied and are_apart(columns) and not numbered and sample.options.delimiter != " "
    many = len(sample.rows) >= ENOUGH_ROWS and len(set(map(tuple, sample.rows))) >= 10
    if many and (repeats or attributes):
        raise sample.doubt("the rows are of one length, and there is no header", AS_TABLE, AS_LONG, AS_BASKET)


def _check_first_column(sample: Sample) -> None:
    rows, first = sample.rows, sample.cells[0]
    if len(rows) < 5 or min(map(len, rows)) < 2 or not sample.is_unique(0):
        return
    later = [cell for row in rows for cell in row[1:]]
    strangers = len(rows) >= ENOUGH_ROWS and set(first).isdisjoint(later) and len(set(later)) < len(later) / 2
    running = all(map(str.isdecimal, first)) and all(int(b) - int(a) == 1 for a, b in pairwise(first))
    if strangers or running:
        raise sample.doubt("column 1 differs in every row", "it is an id (`transaction` 1)", AS_BASKET)


def _check_cells(sample: Sample) -> None:
    rows, start = sample.rows, min(sample.free, default=0)
    is_spaced = sample.options.delimiter == " "
    if all(row[0].startswith(("{", "[", "(")) and row[-1].endswith(("}", "]", ")")) for row in rows):
        raise sample.doubt("every line is in brackets", "it is one list (`delimiter` tab)", AS_BASKET)
    if all(row[-2:] == ["-1", "-2"] or re.search(r"\d:\d+:\d", " ".join(row)) for row in rows) and is_spaced:
        raise sample.doubt("these look like SPMF's sequences or utilities, which are not read", AS_BASKET)
    if len(rows) >= ENOUGH_ROWS and share("" in row[start:] for row in rows) > 0.2:
        raise sample.doubt("many rows have blank cells between their values", AS_TABLE, AS_BASKET)
    if share(re.fullmatch(r"\d+(\s+\d+)+", cell) for row in rows for cell in row if cell) > 0.1:
        raise sample.doubt("cells hold several numbers", "spaces part them (`delimiter`)", AS_BASKET)
