"""The detector of baskets that are packed into one cell."""

import re
from collections import Counter
from collections.abc import Iterator
from enum import IntEnum

import numpy as np

from ruleveil._utils.arrays import counts_of
from ruleveil.formats.detection.cells import ENOUGH_ROWS, FEW, MOST, NEARLY_ALL, SOME
from ruleveil.formats.detection.evidence import Evidence, row_readings
from ruleveil.formats.detection.order_lines import order_codes, titled_items, titled_keys
from ruleveil.formats.detection.sample import Sample
from ruleveil.formats.layouts.packing import LIST, NUMPY, R_VECTOR
from ruleveil.formats.texts import Texts

_ELEMENT = r"""('[^']*'|"[^"]*"|[\d.]+)"""
# What shows each separator in a cell. Of two that show equally often, the earlier is taken.
_NOTATIONS = {
    R_VECTOR: r'c\((".*"|[\d., ]+)\)',
    LIST: rf"\[({_ELEMENT}?|.*,.*)\]|\{{.*\}}|\(({_ELEMENT}, ?)+{_ELEMENT}?\)",
    NUMPY: rf"\[\s*({_ELEMENT}(\s+{_ELEMENT})*)?\s*\]",
}
_MARKS = {"\n": "\n", "|": "|", ";": ";", ",": ",", "+": " + ", "/": " / "}
_SHOWN_BY = _NOTATIONS | {separator: f".*{re.escape(mark)}.*" for separator, mark in _MARKS.items()}
_SIGN = "each of its cells lists a basket"
_MOST_CELLS = 20_000


class _Strength(IntEnum):
    """How surely a separator stands between items, and not within names such as `salt, coarse`."""

    NONE = 0
    SHOWN = 1  # some cell holds it
    USUAL = 2  # most cells hold it
    ALONE = 3  # some pieces are also whole cells
    SURE = 4  # the cells are written as lists, or are combinations of a smaller number of names


def packed_baskets(sample: Sample) -> Iterator[Evidence]:
    """One column whose cells each hold several items."""
    return _readings(sample, of_names=False)


def parted_names(sample: Sample) -> Iterator[Evidence]:
    """The same, where the cells are more likely names such as `Kettle | steel`. It is never clear."""
    return _readings(sample, of_names=True)


def _readings(sample: Sample, *, of_names: bool) -> Iterator[Evidence]:
    rest = sample.free - sample.described or sample.free
    named = titled_items(sample) or (rest if len(rest) == 1 else set())
    marked = sample.holding(r".*[\n|;,\[].*", SOME) - sample.fractional - sample.holding(r"\[(\[.*)?\]")
    columns = named or (marked if sample.is_titled or sample.is_even else set())
    key = next(iter(titled_keys(sample)), sorted(sample.first & sample.ids | order_codes(sample))[:1])
    for item in sorted(columns):
        separator, strength = _separator(sample.values.take(sample.codes[sample.filled[:, item], item]))
        is_own_row = sample.kinds(*{*key} - {item}) == len(sample.frame.rows)
        # The more that is known of the column, the less its cells must show.
        if named and (sample.is_told or sample.options.item_separator):
            needed = _Strength.NONE
        elif named and is_own_row:
            needed = _Strength.SHOWN if key else _Strength.USUAL
        else:
            needed = _Strength.ALONE if is_own_row else _Strength.SURE
        is_plain = named or (strength == _Strength.SURE and len(rest) < FEW)
        if strength >= needed and of_names == (
            needed > _Strength.NONE and _are_names(sample, item, separator)
        ):
            is_clear = bool(is_plain and is_own_row and len(columns) == 1 and not of_names)
            more = {"item": sample.frame.names[item], "item_separator": separator}
            yield from row_readings(sample, "basket", sample.free - {item}, _SIGN, is_clear=is_clear, **more)


def _are_names(sample: Sample, item: int, separator: str) -> bool:
    """Whether, in the whole file, the cells come again as they are, and their pieces keep their places.

    An item that follows another in one basket leads some other basket. The `steel` of a name never does.
    """
    others = {*sample.used, *sample.key, *sample.others} - {item}
    if separator in _NOTATIONS or len(sample.frame.rows) < ENOUGH_ROWS or all(map(sample.is_unique, others)):
        return False
    codes, cells = sample.frame.column(item)
    some = np.arange(0, len(cells), 1 + len(cells) // _MOST_CELLS)
    bounds, pieces = cells.take(some).split(separator)
    is_parted = np.diff(bounds) > 1
    if is_parted.sum() >= NEARLY_ALL * counts_of(codes)[some][is_parted].sum():
        return False
    words = pieces.trimmed().encoded()[0]
    return bool(np.isin(np.delete(words, bounds[:-1]), words[bounds[:-1]]).mean() < SOME)


def _separator(cells: Texts) -> tuple[str, _Strength]:
    """The one that most cells show, or else a space if the words are items."""
    shown = Counter({separator: cells.matches(sign).sum() for separator, sign in _SHOWN_BY.items()})
    ((best, times),) = (+shown + Counter({" ": 1})).most_common(1)
    whole = cells.encoded()[1]
    bounds, pieces = whole.split(best)
    is_alone = np.diff(bounds) == 1
    single = set(whole.take(np.flatnonzero(is_alone)))
    parts = set(pieces.trimmed().take(np.flatnonzero(np.repeat(~is_alone, np.diff(bounds)))))
    if best == " ":
        are_items = len(single & parts) > MOST * len(single) or "".join(parts).isdigit()
        return (" ", _Strength.USUAL) if are_items else (",", _Strength.NONE)
    are_fewer = len(whole) > max(len(single | parts), len(single) / MOST)
    signs = {
        _Strength.SURE: best in _NOTATIONS or (are_fewer and single & parts),
        _Strength.ALONE: single & parts,
        _Strength.USUAL: times > MOST * len(cells),
    }
    return best, max(filter(signs.get, signs), default=_Strength.SHOWN)
