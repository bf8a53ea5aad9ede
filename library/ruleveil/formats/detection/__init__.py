"""Fills in the options that a file makes plain, and asks for those that it does not."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

from ruleveil.errors import AmbiguousFile, InvalidSpec, RuleveilError
from ruleveil.formats.containers.base import Container
from ruleveil.formats.detection.attributes import attributes, titled_attributes, untitled_attributes
from ruleveil.formats.detection.baskets import numbered_slots, plain_baskets, titled_baskets
from ruleveil.formats.detection.doubts import sign_of_misreading
from ruleveil.formats.detection.evidence import Detector, Evidence
from ruleveil.formats.detection.flags import flag_columns, flag_matrix, given_flags
from ruleveil.formats.detection.header import check_first_row, find_header
from ruleveil.formats.detection.key_sample import rows_of_some_keys
from ruleveil.formats.detection.order_lines import (
    grouped_lines,
    id_pairs,
    opening_lines,
    titled_lines,
    two_columns,
)
from ruleveil.formats.detection.packed import packed_baskets, parted_names
from ruleveil.formats.detection.row_names import are_row_numbers
from ruleveil.formats.detection.sample import Sample
from ruleveil.formats.detection.spellings import spelling_choices
from ruleveil.formats.frame import Frame
from ruleveil.formats.grid import Grid
from ruleveil.formats.layouts import LAYOUTS
from ruleveil.formats.layouts.base import GridDataset
from ruleveil.schemas.read_options import ReadOptions

# The detectors for a file with titles, for one without, and for each layout that the options may give.
_DETECTORS: dict[str, list[Detector]] = {
    "titled": [
        flag_columns,
        numbered_slots,
        titled_baskets,
        packed_baskets,
        titled_lines,
        opening_lines,
        grouped_lines,
        parted_names,
        titled_attributes,
    ],
    "untitled": [
        flag_matrix,
        packed_baskets,
        titled_lines,
        opening_lines,
        id_pairs,
        grouped_lines,
        parted_names,
        untitled_attributes,
        plain_baskets,
    ],
    "basket": [numbered_slots, titled_baskets, packed_baskets, parted_names, plain_baskets],
    "long": [titled_lines, opening_lines, two_columns, grouped_lines],
    "onehot": [given_flags],
    "table": [attributes],
}
_GOES_WITH = {
    "item": (["long", "packed"], "the {} layout has no single item column; see `other_columns`"),
    "item_separator": (["packed"], "goes with the basket layout and an `item` column"),
    "cells_per_item": (["basket"], "goes with the basket layout, and no `item` column"),
    "bin_edges": (["table"], "goes with the table layout"),
}
_MOST_TRIALS, _MOST_OFFERS, _TRIAL_CELLS = 30, 6, 300_000


def recognise(container: Container, grid: Grid, given: ReadOptions, *, is_start: bool = False) -> GridDataset:
    """The start of a larger file may hold one line of each order, so its transactions prove nothing."""
    if container.named:
        options = _with(given, header=True, skip_rows=0, skip_footer=given.skip_footer or 0)
    else:
        options = find_header(grid, given) if given.recognise else given
    if not given.recognise:
        return _dataset(container, Frame.of(grid, options), options)

    skip_totals = options.header if given.skip_totals is None else given.skip_totals
    sample = Sample(Frame.of(grid, _with(options, skip_totals=skip_totals)), options)
    chosen = _clear_reading(sample)
    if chosen is None:
        raise _question(container, sample, "the file does not make plain how its rows form transactions")
    frame = sample.frame
    if not (given.row_names or chosen.transaction) and _has_names_of_its_own(frame):
        return recognise(container, grid, _with(given, row_names="key"), is_start=is_start)
    if chosen.layout == "long":  # some subtotals show only once the item column is known
        again = Frame.of(grid, _with(chosen, skip_totals=skip_totals))
        frame = again if again.had_totals or frame.had_totals else frame
    chosen = _with(
        chosen, skip_totals=frame.had_totals or given.skip_totals, **spelling_choices(frame, chosen)
    )
    dataset = _dataset(container, frame, chosen)
    if given.skip_rows is None:
        check_first_row(dataset.frame, given)
    if not (_is_meant(given) or (is_start and chosen.layout == "long")) and (
        sign := sign_of_misreading(dataset)
    ):
        raise _question(container, sample, f"{sign} (give `layout` {chosen.layout} if that is meant)")
    return dataset


def _has_names_of_its_own(frame: Frame) -> bool:
    """Whether R's row names say more than the number of each row."""
    names = frame.row_names
    return names is not None and not are_row_numbers(frame.rows.lexicon.values.take(names.cells))


def _is_meant(given: ReadOptions) -> bool:
    return bool(given.layout or (given.transaction and given.item))


def _evidence(sample: Sample) -> Iterator[Evidence]:
    for detector in _DETECTORS[sample.options.layout or ("titled" if sample.is_titled else "untitled")]:
        yield from detector(sample)


def _clear_reading(sample: Sample) -> ReadOptions | None:
    """The first detector to find anything decides, if it is sure."""
    first = next(_evidence(sample), None)
    return first.applied(sample.options) if first and first.is_clear else None


def _question(container: Container, sample: Sample, cause: str) -> AmbiguousFile:
    fitting = filter(partial(_reads_well, container, sample), islice(_evidence(sample), _MOST_TRIALS))
    offers = list(dict.fromkeys(evidence.offer for evidence in fitting))
    choice = "; or ".join(offers[:_MOST_OFFERS]) or "`layout`, `transaction` and `item` for any other reading"
    return AmbiguousFile(f"{cause}; {sample.frame.listing()}. Give {choice}")


def _reads_well(container: Container, sample: Sample, evidence: Evidence) -> bool:
    """Whether the offered options read some of the file, with no further question about its layout."""
    start = replace(sample.frame, rows=_trial_rows(sample, evidence))
    try:
        chosen = _clear_reading(Sample(start, _with(sample.options, **evidence.answer)))
        return chosen is not None and not sign_of_misreading(_dataset(container, start, chosen))
    except RuleveilError:
        return False


def _trial_rows(sample: Sample, evidence: Evidence) -> Grid:
    """Whole orders, since the start of a file may hold one line of each. For other layouts, the start."""
    frame, answer = sample.frame, evidence.answer
    if answer["layout"] == "long" and "transaction" in answer and "blank_keys" not in answer:
        return frame.rows.take(rows_of_some_keys(frame, frame.names.index(answer["transaction"][0])))
    return frame.rows.part(0, max(sample.n, _TRIAL_CELLS // frame.rows.width))


def _with(options: ReadOptions, **choices: Any) -> ReadOptions:
    return options.model_copy(update=choices)


def _dataset(container: Container, frame: Frame, options: ReadOptions) -> GridDataset:
    layout, item = options.layout, options.item
    if layout is None:
        raise InvalidSpec("layout: must be given when `recognise` is off")
    if layout == "long" and not (options.transaction and item):
        raise InvalidSpec("the long layout needs `transaction` and `item`")
    shape = "packed" if layout == "basket" and item else layout
    for option, (shapes, fault) in _GOES_WITH.items():
        if getattr(options, option) not in (None, [], 1) and shape not in shapes:
            raise InvalidSpec(f"{option}: {fault.format(layout)}")
    if shape == "packed":
        options = _with(options, item_separator=options.item_separator or ",")
    container.row_names = frame.row_names
    return LAYOUTS[layout](container, frame, options)
