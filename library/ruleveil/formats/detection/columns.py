"""Detectors of the layouts in which each item has its column."""

import re
from collections.abc import Iterator, Sequence

from ruleveil.formats import words
from ruleveil.formats.detection.evidence import Evidence, row_readings, sharing
from ruleveil.formats.detection.order_lines import titled_items
from ruleveil.formats.detection.sample import (
    ENOUGH_ROWS,
    FEW,
    NEARLY_ALL,
    SOME,
    Columns,
    Sample,
    are_apart,
    are_flags,
    repeat_within,
    share,
)

_ZEROS = {"", "0", "0.0", "false", "no"}


def flag_columns(sample: Sample) -> Iterator[Evidence]:
    """Columns of yes and no, or of quantities with many zeros."""
    flags = sample.where(are_flags)
    row_names = sample.first - flags - (sample.numbers if len(sample.rows) < ENOUGH_ROWS else set())
    sides = (sample.described - flags) | set(filter(sample.is_unique, sample.ids | row_names))
    flags, amounts = flags - sides, sample.numbers - flags - sides
    texts, counted = sample.free - sides - flags - amounts, (flags | amounts) & sample.where(any)
    cells = [cell.lower() for column in counted for cell in sample.cells[column]]
    if sample.options.layout:
        yield from row_readings(sample, "onehot", sides)
    elif sample.item or {*cells}.isdisjoint([*words.OPPOSITES, "0"]):
        return
    elif not sample.is_titled:
        if holds_only_flags(sample, sample.free - sides):
            yield from row_readings(
                sample, "onehot", sides, "the cells are flags, but no header names the items"
            )
    elif (sample.free - flags) & sample.called(words.ITEM_COLUMN, words.SLOT):
        return
    elif not amounts and len(texts) <= (1 - NEARLY_ALL) * len(flags):
        yield from row_readings(sample, "onehot", sides | texts)
    elif len(counted) > max(1, len(texts)) and share(cell in _ZEROS for cell in cells) > SOME:
        is_pivot = not texts and sample.called(words.SUM_COLUMN)
        doubt = "" if is_pivot else _first_stranger(sample, min(texts | amounts))
        yield from row_readings(sample, "onehot", sides | texts, doubt)


def holds_only_flags(sample: Sample, columns: Columns) -> bool:
    """Whether rows of one length repeat 0 and 1, as baskets of items with those names would not."""
    flags = sample.where(are_flags)
    is_matrix = len(sample.rows) > 1 and sample.is_even and repeat_within(sample.rows)
    return is_matrix and columns <= flags and bool(flags & sample.numbers)


def _first_stranger(sample: Sample, column: int) -> str:
    row = [are_flags([cell]) for cell in sample.cells[column]].index(False)
    line, cell, name = sample.frame.rows.lines[row], sample.cells[column][row], sample.frame.names[column]
    return f"line {line} has {cell!r} in the column {name!r}, which is not 0 or 1"


def attribute_table(sample: Sample) -> Iterator[Evidence]:
    """A row for each thing, and columns of measurements or of a few categories."""
    sides = set(filter(sample.is_unique, sample.ids)) | sample.called(words.SUM_COLUMN)
    rest = sample.free - sides
    if sample.options.layout:
        yield from row_readings(sample, "table", sides)
    elif titled_items(sample) or sample.kinds(*sample.key) < len(sample.frame.rows):
        return
    elif sample.is_titled:
        yield from row_readings(sample, "table", sides, _doubt_of_titled(sample, rest))
    elif sample.is_even and len(sample.fractional) > 1 and sample.described == sides:
        yield from row_readings(sample, "table", sides)
    elif len(sample.rows) >= ENOUGH_ROWS and _look_like_attributes(sample, rest):
        yield from row_readings(
            sample, "table", sides, "the values keep to their columns, and there is no header"
        )


def _doubt_of_titled(sample: Sample, rest: Columns) -> str:
    shared = sorted(filter(sample.repeats, sample.called(words.KEY, words.ROW_KEY, words.CUSTOMER)))
    if shared and not sample.key:
        return sharing(sample, shared[:1])
    varied = rest & sample.where(lambda cells: len(set(cells)) > ENOUGH_ROWS) - sample.where(
        _are_mostly_numbers
    )
    return "" if len(rest) > FEW or not varied else "the names of the columns do not tell the layout"


def _are_mostly_numbers(cells: Sequence[str]) -> bool:
    return share(re.fullmatch(r"[-+\d.,\s]*", cell) for cell in cells) > NEARLY_ALL


def _look_like_attributes(sample: Sample, rest: Columns) -> bool:
    """FIMI files such as chess have rows of one length too, but are numbered or parted by spaces."""
    has_holes = share("" in row[min(rest, default=0) :] for row in sample.rows) > SOME
    is_fimi = sample.options.delimiter == " " or rest <= sample.numbers
    varied = (
        len(sample.where(lambda cells: len(set(cells)) > 1)) > 1 and len(set(map(tuple, sample.rows))) > FEW
    )
    fits = repeat_within(sample.rows) or (are_apart([sample.cells[c] for c in rest]) and not is_fimi)
    return has_holes or (sample.is_even and varied and fits)
