"""The layout of a file whose columns have names."""

import re
from collections.abc import Sequence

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
    repeat_within,
    share,
)
from ruleveil.formats.frame import listed
from ruleveil.formats.layouts import keys
from ruleveil.schemas.read_options import Layout

_ZEROS = {"", "0", "0.0", "false", "no"}


def titled_layout(sample: Sample) -> Choices:
    for reading in (_onehot, _spread_baskets, _item_column):
        if choices := reading(sample):
            return choices
    if sample.options.layout == "long":
        raise sample.doubt("it is not plain which column holds the items", "`item` is one of these")
    return _table(sample)


def _described(sample: Sample) -> list[int]:
    """The columns that tell of a transaction, and hold no items."""
    named = set(sample.called(words.KEY, words.ROW_KEY, words.DETAIL))
    titles, cells = sample.frame.titles, sample.cells
    return [
        column
        for column in sample.free
        if column in named
        or words.is_an_id(titles[column])
        or all_match(words.MOMENT, cells[column])
        or (column == 0 and len(sample.rows) > 2 and sample.is_running(0))
        or (column == 0 and not titles[0] and sample.is_unique(0))
    ]


def _with_sides(sample: Sample, layout: Layout, sides: Sequence[int], item: int | None = None) -> Choices:
    """For layouts with a row a transaction, the key is an id among the sides that differs in every row."""
    titles = sample.frame.titles
    ids = [
        c
        for c in sides
        if words.is_an_id(titles[c]) or (c == 0 and not words.is_called(titles[c], words.DETAIL))
    ]
    ids.sort(key=lambda column: not words.is_called(titles[column], words.KEY))
    key = [] if sample.key else [column for column in ids if sample.is_unique(column)][:1]
    repeating = [column for column in sample.called(words.KEY) if column in sides]
    if repeating and not (key or sample.key or sample.options.layout):
        raise sample.doubt(
            f"{listed(sample.names(repeating))} is not different in every row",
            "rows that share it are one transaction (`transaction`)",
            "each row is its own (`other_columns`)",
        )
    return sample.choose(layout, key, [column for column in sides if column not in key], item)


def _onehot(sample: Sample) -> Choices | None:
    if not sample.allows("onehot") or sample.item:
        return None
    flags = {column for column in sample.free if are_flags(sample.cells[column])}
    sides = {column for column in _described(sample) if column not in flags or _is_plain_id(sample, column)}
    rest = sorted({*sample.free} - sides - flags)
    amounts = {column for column in rest if all_match(words.NUMBER, sample.cells[column])}
    if rest[:1] == [0] and 0 not in amounts and sample.is_unique(0):  # the rows have names
        sides.add(rest.pop(0))
    flags -= sides
    if sample.options.layout:
        return _with_sides(sample, "onehot", sorted(sides))
    has_item_column = sample.called(words.ITEM) or _numbered(sample)
    if len(flags) > bool(has_item_column) and not amounts and len(rest) <= len(flags) / 10:
        return _with_sides(sample, "onehot", sorted([*sides, *rest]))
    if rest and not has_item_column:
        _check_zeros(sample, flags, amounts, rest)
    return None


def _check_zeros(sample: Sample, flags: set[int], amounts: set[int], rest: list[int]) -> None:
    """Read as a table, columns of flags or quantities would make an item of each 0."""
    counted = [column for column in flags | amounts if any(sample.cells[column])]
    zeros = share(cell.lower() in _ZEROS for column in counted for cell in sample.cells[column])
    if len(counted) > max(1, len(rest) - len(amounts)) and zeros >= 0.25:
        row, cell = next(
            (row, cell) for row, cell in enumerate(sample.cells[rest[0]]) if not are_flags([cell])
        )
        place = (
            f"line {sample.frame.rows.lines[row]} has {cell!r} in the column {sample.frame.names[rest[0]]!r}"
        )
        raise sample.doubt(f"{place}, which is not 0 or 1", AS_ONEHOT, AS_TABLE)


def _is_plain_id(sample: Sample, column: int) -> bool:
    title = sample.frame.titles[column]
    return (not title or words.is_an_id(title)) and sample.is_unique(column)


def _numbered(sample: Sample) -> list[int]:
    """Columns such as `item1`, `item2`."""
    numbered = sample.called(rf"({words.ITEM})\d+")
    return numbered if len(numbered) > 1 else []


def _spread_baskets(sample: Sample) -> Choices | None:
    """A header above baskets that have a cell for each item."""
    if not sample.allows("basket") or sample.item or sample.options.item_separator:
        return None
    if numbered := _numbered(sample):
        titled = [column for column in sample.free if sample.frame.titles[column] or column < numbered[0]]
        sides = [column for column in titled if not numbered[0] <= column <= numbered[-1]]
        if not sample.options.layout and repeat_within([row[numbered[0] :] for row in sample.rows]):
            raise sample.doubt("most rows repeat a value", AS_BASKET, AS_TABLE)
        return _with_sides(sample, "basket", sides)
    sides = _described(sample)
    slots = [column for column in sample.free if column not in sides]
    if len(slots) < 2:
        return None
    named = [column for column in slots if sample.frame.titles[column]]
    rows = list(zip(*(sample.cells[column] for column in slots), strict=True))
    closed_up = share(all(row[: sum(map(bool, row))]) for row in rows) > 0.95
    overflows = named == slots[:1] and (not sample.key or sample.is_unique(sample.key[0]))
    overflows = overflows and all(map(sample.is_unique, set(sides) & set(sample.called(words.KEY))))
    mingled = not are_apart([sample.cells[column] for column in slots]) and not repeat_within(rows)
    unnamed = all(sample.frame.titles[column].isdigit() for column in slots)
    padded = share(not row[-1] for row in rows) > 0.2
    plain = closed_up and (overflows or mingled + unnamed + padded > 1)
    one_item_column = len(sample.called(words.ITEM)) == 1 and len(named) > 1
    if (plain or sample.options.layout) and not one_item_column:
        return _with_sides(sample, "basket", sides)
    return None


def _item_column(sample: Sample) -> Choices | None:
    """One column holds the items: one a row, or a basket a cell."""
    if sample.options.layout == "table":
        return None
    key = sample.key or _key_candidates(sample)
    rest = [column for column in sample.free if column not in key]
    items = sample.item or sample.called(words.ITEM) or (sample.called(words.ITEM_TEXT) if key else [])
    items = items or (
        rest if len(rest) == 1 else [c for c in rest if all_match(r"\[[^\[]*\]", sample.cells[c])]
    )
    if not items:
        return None
    if len(items) > 1:
        raise sample.doubt(
            "several columns could hold the items", *(f"`item` is {n!r}" for n in sample.names(items))
        )
    item = items[0]
    key = [column for column in key if column != item]
    if len(key) > 1 and not sample.key:
        raise sample.doubt(
            "several columns could identify a transaction",
            *(f"`transaction` is {n!r}" for n in sample.names(key)),
        )
    repeats = bool(key) and len(keys.group(sample.frame, key)[1]) < len(sample.frame.rows)
    separator = sample.separator(item)
    packed = sample.options.layout == "basket" or sample.options.item_separator or separator == "["
    if sample.allows("basket") and (
        packed or (separator and not repeats and _mostly_packed(sample, item, key))
    ):
        sides = [column for column in sample.free if column != item]
        return _with_sides(sample, "basket", sides, item) | {"item_separator": separator}
    if not key:
        if not rest[1:] and not sample.item and sample.allows("basket"):
            return sample.choose("basket")
        raise sample.doubt("it is not plain what identifies a transaction", AS_LONG, AS_TABLE)
    if not sample.key:
        _check_key(sample, key[0], repeats)
    return sample.choose("long", key, item=item)


def _mostly_packed(sample: Sample, item: int, key: Sequence[int]) -> bool:
    """Without a key, a comma here and there may be part of a name."""
    separator = sample.separator(item) or ""
    return bool(key) or share(separator in cell for cell in sample.cells[item]) > 0.3


def _key_candidates(sample: Sample) -> list[int]:
    named = sample.called(words.KEY)
    named = [c for c in named if not all_match(r"\d+[.,]\d*[1-9]\d*", sample.cells[c])] or sample.called(
        words.ROW_KEY
    )
    if named or len(sample.free) + len(sample.item) != 2:
        return named
    first = sample.free[0]
    return (
        [first]
        if sample.options.layout == "long" or (sample.comes_in_runs(first) and _has_digits(sample, first))
        else []
    )


def _has_digits(sample: Sample, column: int) -> bool:
    return all(re.search(r"\d", cell) for cell in sample.cells[column])


def _check_key(sample: Sample, key: int, repeats: bool) -> None:
    """A key that is too fine or too coarse gives plausible nonsense."""
    name = sample.frame.names[key]
    if not repeats and len(sample.free) > 2 and len(sample.rows) >= ENOUGH_ROWS:
        raise sample.doubt(f"{name!r} differs in every row, so no two items would meet", AS_LONG, AS_TABLE)
    dates = [c for c in sample.free if all_match(rf"(?:{words.DATE})", sample.cells[c])][:1]
    for column in [*sample.called(words.PLACE), *dates]:
        both = len(keys.group(sample.frame, [key, column])[1])
        if both > 1.1 * sample.kinds(key):
            other = sample.frame.names[column]
            raise sample.doubt(
                f"the same {name!r} comes with different values of {other!r}",
                f"`transaction` is {name!r} alone",
                f"{name!r} and {other!r} together",
            )


def _table(sample: Sample) -> Choices:
    titles, layout = sample.frame.titles, sample.options.layout
    if layout == "basket":
        return _with_sides(sample, "basket", _described(sample))
    if not layout:
        _check_table(sample)
    ids = [
        column
        for column in _described(sample)
        if (words.is_an_id(titles[column]) or not titles[column] or sample.is_running(column))
        and sample.is_unique(column)
    ]
    return _with_sides(sample, "table", ids)


def _check_table(sample: Sample) -> None:
    if sample.key:
        return
    rows = len(sample.frame.rows)
    for column in sample.free:
        named = words.is_called(sample.frame.titles[column], words.KEY, words.ROW_KEY, words.CUSTOMER)
        grouping = column == sample.free[0] and sample.comes_in_runs(column) and _has_digits(sample, column)
        if (named or grouping) and sample.kinds(column) < 0.9 * rows:
            raise sample.doubt(f"several rows share each {sample.frame.names[column]!r}", AS_LONG, AS_TABLE)
    many = [column for column in sample.free if not all_match(words.NUMBER, sample.cells[column])]
    if len(sample.free) < 3 and any(len(set(sample.cells[column])) > 10 for column in many):
        raise sample.doubt("the names of the columns do not tell the layout", AS_LONG, AS_BASKET, AS_TABLE)
