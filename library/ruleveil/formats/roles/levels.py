"""Whether a column describes the line, as a quantity does, or its order, as a customer does."""

import numpy as np

from ruleveil.formats import words
from ruleveil.formats.evidence.facets import is_determined
from ruleveil.formats.lines import Sample
from ruleveil.formats.roles import titles
from ruleveil.formats.roles.table import StatedOn

_UNTIDY = 0.1
"""The share of chance's disagreements that a column may have and still count as the order's."""
_COINCIDENCE = 1e-4
_ENOUGH_FOR_A_LINE_TITLE = 8


def stated_on(name: str, sample: Sample) -> StatedOn | None:
    """Each order's first or last line, if the column is blank on the others, as some shops export it."""
    cells, several = sample[name], sample.sizes > 1
    filled = cells.values.filled()[cells.codes]
    other_lines = len(sample) - sample.count
    # A rare discount may be on first lines by chance.
    enough = _ENOUGH_FOR_A_LINE_TITLE if words.is_called(name, titles.LINE_DETAIL) else 1
    ends: dict[StatedOn, np.ndarray] = {"first": sample.starts[:-1], "last": sample.starts[1:] - 1}
    for end, lines in ends.items():
        stated, strays = filled[lines[several]], filled.sum() - filled[lines].sum()
        if stated.sum() >= enough and strays <= _UNTIDY / 2 * min(stated.sum(), stated.mean() * other_lines):
            return end
    return None


def varies_within_orders(name: str, sample: Sample) -> bool:
    """More than the odd slip does."""
    return sample.disagreements(name) > _UNTIDY * _unlike_by_chance(name, sample) * len(sample.followed)


def follows_item(name: str, sample: Sample) -> bool:
    mined = sample.items >= 0
    return is_determined(sample[name].codes[mined], sample.items[mined])


def is_per_line(name: str, sample: Sample) -> bool:
    """The way that the values vary decides and, where that leaves it open, the title and their kind."""
    cells = sample[name]
    if varies_within_orders(name, sample):
        return True
    if (
        cells.holds_numbers
        and np.ptp(sample.sizes)
        and np.mean(cells.numbers == sample.sizes[sample.orders]) > 0.8
    ):
        return False
    if titles.fit(name, words.LINE_ONLY, titles.QUANTITY):
        return True
    agreeing = sample.followed[np.diff(cells.codes)[sample.followed] == 0]
    agreeing = agreeing[np.diff(sample.items)[agreeing] != 0]
    by_chance = np.log(cells.counts[cells.codes[agreeing]] / len(cells)).sum()
    if by_chance < np.log(_COINCIDENCE) and not (sample.disagreements(name) and follows_item(name, sample)):
        return False
    if len(agreeing) and words.is_called(name, titles.TOTAL) and cells.holds_numbers:
        return False
    if words.is_called(name, words.ORDER_ONLY, titles.CUSTOMER, titles.STORE):
        return False
    if words.is_called(name, titles.LINE_DETAIL) or follows_item(name, sample):
        return True
    if words.is_an_id(name) or words.is_called(name, titles.ORDER_DETAIL) or cells.is_constant:
        return False
    return cells.holds_numbers  # A number stays with its line, lest it be units or money.


def _unlike_by_chance(name: str, sample: Sample) -> float:
    return 1 - float(np.square(sample[name].counts / len(sample)).sum())
