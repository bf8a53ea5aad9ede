"""Detectors of baskets whose items have a cell each."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from ruleveil.errors import UnreadableFile
from ruleveil.formats import words
from ruleveil.formats.detection.cells import ENOUGH_ROWS, FEW, MOST, NEARLY_ALL, SOME
from ruleveil.formats.detection.evidence import Evidence, reading, row_readings, sharing
from ruleveil.formats.detection.order_lines import titled_items, titled_keys
from ruleveil.formats.detection.sample import Columns, Sample
from ruleveil.formats.grid import commonest

_SIGN = "each row is a list of items"


def numbered_slots(sample: Sample) -> Iterator[Evidence]:
    """Titles such as `Item 1`, `Item 2`, each perhaps followed by its `Qty 1`."""
    titles, free, numbered = sample.frame.titles, sorted(sample.free), sorted(sample.called(words.SLOT))
    if len(numbered) < 2 or sample.item:
        return
    step = free.index(numbered[1]) - free.index(numbered[0])
    slots = free[free.index(numbered[0]) : free.index(numbered[-1]) + step]
    numbers = [re.sub(r"\D", "", titles[column]) for column in slots]
    if numbers != np.repeat(numbers[::step], step).tolist():
        raise UnreadableFile(
            f"other columns stand between {titles[numbered[0]]!r} and {titles[numbered[1]]!r}; put each "
            "item's own columns after it, or name them in `other_columns`"
        )
    sides = (sample.titled | sample.free & set(range(slots[0]))) - {*slots}
    is_clear = sample.share_repeating(numbered) <= MOST or bool(_padding(sample, numbered))
    yield from row_readings(
        sample, "basket", sides, _SIGN, is_clear=is_clear, **_spacing(sample, numbered, step)
    )


def titled_baskets(sample: Sample) -> Iterator[Evidence]:
    """A header above cells that fill up from the left, and share their values."""
    numbered = sample.called(r"\D*\d+")
    # Among `Vara 1`, `Vara 2` and so on, any other title is not that of an item.
    sides = sample.described | (
        sample.titled - numbered if len(numbered) > MOST * len(sample.titled) else set()
    )
    slots = sorted(sample.free - sides)
    named = sample.titled & {*slots}
    if not sample.titled or sample.item or len(slots) < 2 or (len(named) > 1 and titled_items(sample)):
        return
    overflows = named == {slots[0]} and not any(sample.repeats(*key) for key in titled_keys(sample))
    mingled = not sample.are_apart(slots) and sample.share_repeating(slots) <= 1 - NEARLY_ALL
    padded = bool(_padding(sample, slots)) or sample.filled[:, slots[-1]].mean() < 1 - SOME
    closed_up = sample.share_with_holes(slots) < 1 - NEARLY_ALL
    is_clear = closed_up and (overflows or sum([mingled, named <= numbered, padded]) > 1)
    if is_clear or sample.is_told or (mingled and sample.numeric.isdisjoint(slots)):
        yield from row_readings(sample, "basket", sides, _SIGN, is_clear=is_clear, **_spacing(sample, slots))


def plain_baskets(sample: Sample) -> Iterator[Evidence]:
    """Without a header, rows are baskets unless an earlier detector saw something else in them."""
    counts = _leading_counts(sample)
    sides, ids = sample.described | counts, sorted(sample.first & sample.ids - counts)
    slots = sorted(sample.free - sides)
    more = _spacing(sample, slots, 1 + _alternate_with_quantities(sample, slots))
    # Baskets that share their items would not all start with another.
    enough = sample.n >= (FEW if 0 in sample.counters else ENOUGH_ROWS) and sample.lengths.min() > 1
    if enough and 0 in slots and not sample.is_told and sample.is_unique(0):
        yield reading(sample, "basket", [0], sides, "column 1 differs in every row", is_clear=False)
    if not all(map(sample.is_unique, ids)):
        yield reading(sample, "basket", ids, sides, sharing(sample, ids), is_clear=False, **more)
        ids = []
    yield reading(sample, "basket", ids, sides, _SIGN, is_clear=True, **more)


def _spacing(sample: Sample, slots: list[int], step: int = 1) -> dict[str, Any]:
    """The options for the cells that hold no item: padding, and each item's own columns."""
    ignored = list(dict.fromkeys([*sample.options.ignore_items, *_padding(sample, slots)]))
    return {
        "ignore_items": ignored,
        "cells_per_item": step if step > 1 else None,
    }


def _padding(sample: Sample, slots: list[int]) -> list[str]:
    """A word such as `NA`, if it only fills up rows."""
    codes = sample.codes[:, slots]
    zeros = sample.among(["0"])[:, slots[-2:]].sum(axis=1, keepdims=True) > 1
    ends = codes[:, -1:][~sample.stated[:, slots[-1:]] | zeros]
    if not len(ends):
        return []
    marks = codes == commonest(ends)
    trails = ~marks[:, 0] & (marks[:, 1:] >= marks[:, :-1]).all(axis=1)
    pads = trails[marks.any(axis=1)].mean() > NEARLY_ALL or np.mean(marks.sum(axis=1) > 1) > SOME
    return sorted(sample.texts(codes[marks & pads]))


def _leading_counts(sample: Sample) -> Columns:
    """The columns up to one that says how many items follow."""
    following = sample.lengths[:, None] - np.arange(1, sample.width + 1)
    counts = sample.where((sample.numbers == following).all(axis=0) & (sample.distinct > 1))
    return sample.free & set(range(min(counts, default=-1) + 1))


def _alternate_with_quantities(sample: Sample, slots: list[int]) -> bool:
    """As in `tea,2,jam,1`."""
    quantities = slots[1::2]
    paired = bool(np.isin(sample.lengths - 1, quantities).all())
    return paired and len(quantities) > 1 and sample.numeric & {*slots} == {*quantities}
