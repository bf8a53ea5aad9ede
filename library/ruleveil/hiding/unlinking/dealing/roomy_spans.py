"""Joins the bands in which a product is too common for its lines to get lost."""

from ruleveil._utils.arrays import Floats, Ints
from ruleveil._utils.jit import kernel

RARE = 0.1
"""The share of some transactions that may hold a product which is dealt among them."""


@kernel
def roomy_spans(classes: Ints, starts: Ints, lines: Ints, rates: Floats, found: Ints) -> None:
    """For each band that has lines, find where the rows start and end that they are dealt among.

    Where most of the largest baskets hold the product, its lines would land where they were. So such a band
    takes in smaller ones until the product is rare in it, or little commoner than elsewhere in its class.
    `lines` is a running total over the bands.
    """
    first = len(classes)
    for band in range(len(classes) - 1, -1, -1):
        if band >= first or lines[band + 1] == lines[band]:
            continue
        first = band
        end = band + 1
        most = max(RARE, 2 * rates[classes[band]])
        while (
            first
            and classes[first - 1] == classes[band]
            and lines[end] - lines[first] > most * (starts[end] - starts[first])
        ):
            first -= 1
        for each in range(first, end):
            found[each, 0] = starts[first]
            found[each, 1] = starts[end]
