"""Detectors of the table layout: a row for each thing, and columns of measurements or categories."""

import numpy as np

from ruleveil.formats import words
from ruleveil.formats.detection.cells import ENOUGH_ROWS, FEW, MOST, NEARLY_ALL, SOME
from ruleveil.formats.detection.evidence import Evidence, row_readings
from ruleveil.formats.detection.order_lines import titled_items
from ruleveil.formats.detection.sample import Columns, Sample


def titled_attributes(sample: Sample) -> list[Evidence]:
    """Clear unless a column may group the rows, or one of few has so many names that they may be items."""
    rest = sample.free - _sides(sample)
    groups = sample.called(words.KEY, words.ROW_KEY, words.CUSTOMER) & sample.labels
    varied = sample.where(sample.distinct > np.clip(MOST * sample.n, FEW, ENOUGH_ROWS))
    names = rest & varied - sample.holding(r"[-+\d.,'eE\pZ]+", NEARLY_ALL)
    is_clear = bool(sample.key or not groups) and (len(rest) > FEW or not names)
    return [] if titled_items(sample) else attributes(sample, is_clear=is_clear)


def untitled_attributes(sample: Sample) -> list[Evidence]:
    """Clear only for measurements. FIMI files such as chess keep their values apart too, and are baskets."""
    rest = sample.free - _sides(sample)
    is_measured = sample.is_even and len(sample.fractional) > 1 and sample.described.isdisjoint(rest)
    is_fimi = sample.options.delimiter == " " or rest <= sample.numeric
    is_tabular = sample.share_repeating(rest) > MOST or (sample.are_apart(rest) and not is_fimi)
    varies = len(sample.where(sample.distinct > 1)) > 1 and len(np.unique(sample.codes, axis=0)) > FEW
    fits = varies and (sample.share_with_holes(rest) > SOME or (sample.is_even and is_tabular))
    return attributes(sample, is_clear=is_measured) if is_measured or fits else []


def attributes(sample: Sample, *, is_clear: bool = True) -> list[Evidence]:
    return row_readings(sample, "table", _sides(sample), "each column is an attribute", is_clear=is_clear)


def _sides(sample: Sample) -> Columns:
    return set(filter(sample.is_unique, sample.ids)) | sample.called(words.SUM_COLUMN)
