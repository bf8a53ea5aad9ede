"""Detectors of baskets: in a cell each, or packed into one."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from statistics import mode
from typing import Any

from ruleveil.errors import UnreadableFile
from ruleveil.formats import words
from ruleveil.formats.detection.columns import holds_only_flags
from ruleveil.formats.detection.evidence import Evidence, reading, row_readings, sharing
from ruleveil.formats.detection.order_lines import titled_items, titled_keys
from ruleveil.formats.detection.sample import (
    ENOUGH_ROWS,
    FEW,
    MOST,
    NEARLY_ALL,
    SOME,
    Columns,
    Rows,
    Sample,
    all_match,
    are_apart,
    columns_of,
    repeat_within,
    share,
)
from ruleveil.formats.layouts.packing import LIST, NUMPY, R_VECTOR


def titled_baskets(sample: Sample) -> Iterator[Evidence]:
    """A header above cells that fill up from the left, and share their values."""
    slots, numbered = sample.free - sample.described, sorted(sample.called(words.SLOT))
    named = slots & sample.titled
    if not sample.is_titled or sample.item or sample.options.item_separator:
        return
    if len(numbered) > 1:
        yield from _numbered_slots(sample, numbered)
    elif len(slots) > 1 and not (len(named) > 1 and titled_items(sample)):
        rows, padding = _unpadded(sample, slots)
        closed_up = share(all(row[: sum(map(bool, row))]) for row in rows) > NEARLY_ALL
        overflows = named == {min(slots)} and not any(sample.repeats(*key) for key in titled_keys(sample))
        mingled = not (are_apart(columns_of(rows)) or repeat_within(rows, SOME))
        unnamed = named <= sample.called(r"(v|x|col|column|field)?\d+")
        padded = share(not row[-1] for row in rows) > SOME
        if sample.options.layout or (closed_up and (overflows or mingled + unnamed + padded > 1)):
            yield from row_readings(sample, "basket", sample.described, **padding)
        elif mingled and not (slots & sample.numbers or repeat_within(rows, 1 - NEARLY_ALL)):
            yield from row_readings(sample, "basket", sample.described, "the columns share their values")


def _numbered_slots(sample: Sample, numbered: list[int]) -> Iterator[Evidence]:
    """Titles such as `Item 1`, `Item 2`, each perhaps followed by its `Qty 1`."""
    titles, free = sample.frame.titles, sorted(sample.free)
    step = free.index(numbered[1]) - free.index(numbered[0])
    slots = free[free.index(numbered[0]) : free.index(numbered[-1]) + step]
    numbers = [re.sub(r"\D", "", titles[column]) for column in slots]
    if numbers != [number for number in numbers[::step] for _ in range(step)]:
        raise UnreadableFile(
            f"other columns stand between {titles[numbered[0]]!r} and {titles[numbered[1]]!r}; put each "
            "item's own columns after it, or name them in `other_columns`"
        )
    rows, more = _unpadded(sample, numbered)
    if step > 1:
        more["cells_per_item"] = sample.options.cells_per_item or step
    sides = (sample.titled | sample.free & set(range(slots[0]))) - {*slots}
    return row_readings(sample, "basket", sides, "most rows repeat a value" * repeat_within(rows), **more)


def _unpadded(sample: Sample, slots: Iterable[int]) -> tuple[Rows, dict[str, Any]]:
    """The cells with a word such as `NA` blanked if it only fills up rows, and the option that says so."""
    rows = list(zip(*(sample.cells[column] for column in sorted(slots)), strict=True))
    ends = [row[-1] for row in rows if row[-1].lower() in words.MISSING or row[-2:] == ("0", "0")]
    word = mode(ends or [""])
    trails = share(set(row[row.index(word) :]) == {word} != {row[0]} for row in rows if word in row)
    if word and (trails > NEARLY_ALL or share(row.count(word) > 1 for row in rows) > SOME):
        ignored = list(dict.fromkeys([*sample.options.ignore_items, word]))
        return [[cell * (cell != word) for cell in row] for row in rows], {"ignore_items": ignored}
    return rows, {}


def packed_baskets(sample: Sample) -> Iterator[Evidence]:
    """One column whose cells each hold several items."""
    options, items = sample.options, sorted(_packed_columns(sample))
    is_open = len(items) > 1 or not (titled_items(sample) or len(sample.free - sample.described) < FEW)
    for item in items:
        key = sorted({*next(iter(titled_keys(sample)), sample.leading_ids)} - {item})
        shared = sample.kinds(*key) < len(sample.frame.rows)
        cells = list(filter(None, sample.cells[item]))
        separator = options.item_separator or _separator(cells)
        told = options.layout or options.item_separator or separator in (LIST, NUMPY, R_VECTOR)
        sides, column = sample.free - {item}, sample.frame.names[item]
        if separator and (told or _parts_items(separator, cells, bool(key), shared)):
            doubt = sharing(sample, key) * shared or "other columns could hold the items" * is_open
            yield from row_readings(sample, "basket", sides, doubt, item=column, item_separator=separator)
        elif sample.is_titled and (options.layout or not (sides or key)):
            yield from row_readings(sample, "basket", sides, item=column)


def _packed_columns(sample: Sample) -> Columns:
    rest = sample.free - sample.described or sample.free
    lone = rest if len(rest) == 1 else set()
    may_pack = sample.is_titled or (sample.is_even and (sample.options.delimiter != " " or sample.described))
    lists = sample.holding(r"\[[^\[]*\]") | sample.where(_recombine) - sample.fractional
    return titled_items(sample) or ((lone or lists) if may_pack else set())


def _recombine(cells: Iterable[str]) -> bool:
    """Whether the cells are combinations of a smaller number of names, some of which also stand alone."""
    whole = set(cells) - {""}
    pieces = {piece.strip() for cell in whole for piece in re.split(r"[\n|;,]", cell)}
    alone = whole & pieces
    return bool(alone) and len(pieces) < len(whole) and len(alone) < MOST * len(whole)


def _separator(cells: list[str]) -> str | None:
    if all_match(r"(?s)\[.*\]|\{.*\}", cells):
        bare = [re.sub(r"'[^']*'|\"[^\"]*\"", "x", cell) for cell in cells]
        return NUMPY if all_match(r"\[[x\d\s.]*\]", bare) and not all_match(r"\S*", bare) else LIST
    if any(re.fullmatch(r'(?s)c\((".*"|[\d., ]+)\)', cell) for cell in cells):
        return R_VECTOR
    marks = sorted([*"\n|;,", " + ", " / "], key=lambda mark: -sum(mark in cell for cell in cells))
    found = next(filter("".join(cells).__contains__, [marks[0], " "]), None)
    return found and found[len(found) // 2]  # without the spaces around it


def _parts_items(separator: str, cells: list[str], has_key: bool, shared: bool) -> bool:
    """Whether the separator stands between items, and not within names such as `salt, coarse`."""
    whole = set(cells)
    pieces = {piece.strip() for cell in whole if separator in cell for piece in cell.split(separator)}
    stand_alone = not pieces.isdisjoint(whole)
    if shared:
        return _recombine(cells)
    if separator == " ":
        return share(cell in pieces for cell in whole if " " not in cell) > MOST or all_match(r"\d+", pieces)
    return has_key or stand_alone or share(separator in cell for cell in cells) > MOST


def untitled_baskets(sample: Sample) -> Iterator[Evidence]:
    """Without a header, rows are baskets unless an earlier detector saw something else in them."""
    if sample.is_titled:
        yield from row_readings(sample, "basket", sample.described) if sample.options.layout else ()
        return
    counts = _leading_counts(sample)
    sides, ids = sample.described | counts, sorted(sample.leading_ids - counts)
    slots = sorted(sample.free - sides)
    _, more = _unpadded(sample, slots)
    if _alternate_with_quantities(sample, slots):
        more["cells_per_item"] = sample.options.cells_per_item or 2
    if not all(map(sample.is_unique, ids)):
        doubt = "column 1 holds codes that repeat (if they are items, give `layout` with `recognise` off)"
        yield from (reading(sample, "basket", key, sides, doubt, **more) for key in (ids, []))
    elif sample.options.layout:
        yield reading(sample, "basket", ids, sides, **more)
    elif not holds_only_flags(sample, {*slots[1:]}):
        if slots[:1] == [0] and _may_be_ids(sample):
            yield reading(sample, "basket", [0], sides, "column 1 differs in every row")
        yield reading(sample, "basket", ids, sides, **more)


def _leading_counts(sample: Sample) -> Columns:
    """The columns up to one that says how many items follow."""
    for column in sorted(sample.free)[:3]:
        counts = tuple(str(len(row) - column - 1) for row in sample.rows)
        if sample.cells[column] == counts and len(set(counts)) > 1:
            return sample.free & set(range(column + 1))
    return set()


def _alternate_with_quantities(sample: Sample, slots: list[int]) -> bool:
    """As in `tea,2,jam,1`."""
    quantities = {*slots[1::2]}
    paired = all(len(row) - 1 in quantities for row in sample.rows)
    return paired and len(quantities) > 1 and sample.numbers & {*slots} == quantities


def _may_be_ids(sample: Sample) -> bool:
    rows, first = sample.rows, sample.cells[0]
    later = [cell for row in rows for cell in row[1:]]
    strangers = (
        len(rows) >= ENOUGH_ROWS and set(first).isdisjoint(later) and len(set(later)) < MOST * len(later)
    )
    running = all(map(str.isdecimal, first)) and all(int(b) - int(a) == 1 for a, b in pairwise(first))
    return len(rows) >= FEW and min(map(len, rows)) > 1 and sample.is_unique(0) and (strangers or running)
