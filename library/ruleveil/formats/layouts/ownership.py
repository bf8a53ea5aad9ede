"""Whether a column describes the line, as a quantity does, or its order, as a customer does."""

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, counts_of
from ruleveil.formats import words
from ruleveil.formats.amounts import Notation
from ruleveil.formats.layouts.planning import Contents
from ruleveil.formats.texts import Texts

_UNTIDY = 0.1  # the share of chance's disagreements that a column may have and still count as constant
_COINCIDENCE = 1e-4
_SAMPLE = 200


def detail_rows(title: str, filled: Bools, contents: Contents) -> Ints | None:
    """Each order's first or last row, if the column is blank on the others, as some shops export it."""
    several = contents.firsts != contents.lasts
    n_others = len(filled) - len(several)
    # A rare discount may be on first lines by chance.
    enough = 8 if words.is_called(title, words.LINE_DETAIL) else 1
    for rows in (contents.firsts, contents.lasts):
        stated, strays = filled[rows[several]], filled.sum() - filled[rows].sum()
        if stated.sum() >= enough and strays <= _UNTIDY / 2 * min(stated.sum(), stated.mean() * n_others):
            return rows
    return None


def is_per_line(title: str, codes: Ints, values: Texts, contents: Contents) -> bool:
    """A plain title decides, then the way that the values vary, and failing that their kind."""
    sample = values.take(np.flatnonzero(values.filled())[:_SAMPLE])
    if words.is_called(title, words.LINE_ONLY):
        return True
    if words.is_called(title, words.ORDER_ONLY) or (len(sample) and sample.matches(words.MOMENT).all()):
        return False
    differing = contents.disagreements(codes)
    by_chance = 1 - float(np.square(counts_of(codes) / len(codes)).sum())
    if differing > _UNTIDY * by_chance * contents.pair_count:
        return True
    sounds_per_line = words.is_called(title, words.LINE_DETAIL)
    if (differing or sounds_per_line) and _follows_item(codes, by_chance, contents):
        return True
    if (1 - by_chance) ** np.count_nonzero(contents.transactions.lengths > 1) < _COINCIDENCE:
        return False
    # Too few orders have several lines to tell. A number stays with its line, lest it be units or money.
    if sounds_per_line or _follows_item(codes, by_chance, contents):
        return True
    if words.is_an_id(title) or words.is_called(title, words.ORDER_DETAIL) or not len(sample):
        return False
    return bool(np.isfinite(Notation.of(sample, decimal_comma=False).read(sample)).all())


def _follows_item(codes: Ints, by_chance: float, contents: Contents) -> bool:
    items, codes = contents.mentions.items, contents.by_mention(codes)
    some = np.zeros(len(contents.transactions.labels), codes.dtype)
    some[items] = codes
    return bool(np.count_nonzero(some[items] != codes) < _UNTIDY * by_chance * (len(items) - len(some)))
