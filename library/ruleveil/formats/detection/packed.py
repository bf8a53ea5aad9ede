"""The detector of baskets that are packed into one cell."""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np

from ruleveil.formats.detection.cells import FEW, MOST, SOME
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


def packed_baskets(sample: Sample) -> Iterator[Evidence]:
    """One column whose cells each hold several items."""
    rest, given = sample.free - sample.described or sample.free, sample.options.item_separator
    named = titled_items(sample) or (rest if len(rest) == 1 else set())
    marked = sample.holding(r".*[\n|;,\[].*", SOME) - sample.fractional - sample.holding(r"\[(\[.*)?\]")
    columns = named or (marked if sample.is_titled or sample.is_even else set())
    key = next(iter(titled_keys(sample)), sorted(sample.first & sample.ids | order_codes(sample))[:1])
    for item in sorted(columns):
        cells = _Packed(sample.values.take(sample.codes[sample.filled[:, item], item]))
        is_own_row = sample.kinds(*{*key} - {item}) == len(sample.frame.rows)
        # If the column is known to hold the items, and no order has two rows, a little evidence is enough.
        is_enough = named and (given or sample.is_told or (is_own_row and cells.are_lists(has_key=bool(key))))
        is_sure = bool(is_enough or cells.are_combinations)
        if is_sure or (is_own_row and cells.stand_alone):
            is_clear = is_sure and is_own_row and len(columns) == 1 and bool(named or len(rest) < FEW)
            more = {"item": sample.frame.names[item], "item_separator": given or cells.separator}
            yield from row_readings(sample, "basket", sample.free - {item}, _SIGN, is_clear=is_clear, **more)


class _Packed:
    """A column's filled cells, parted at the separator that most of them show, or else at spaces."""

    def __init__(self, cells: Texts) -> None:
        shown = Counter({separator: cells.matches(sign).sum() for separator, sign in _SHOWN_BY.items()})
        ((best, times),) = (+shown or Counter({" ": 0})).most_common(1)
        whole = cells.encoded()[1]
        bounds, pieces = whole.split(best)
        is_alone = np.diff(bounds) == 1
        single = set(whole.take(np.flatnonzero(is_alone)))
        parts = set(pieces.trimmed().take(np.flatnonzero(np.repeat(~is_alone, np.diff(bounds)))))
        self._is_spaced = not times and (len(single & parts) > MOST * len(single) or "".join(parts).isdigit())
        self._share = times / max(1, len(cells))
        self.separator = best if times or self._is_spaced else ","
        self.stand_alone = bool(times and single & parts)
        """Whether some of the pieces are also whole cells."""
        are_fewer = len(whole) > max(len(single | parts), len(single) / MOST)
        self.are_combinations = best in _NOTATIONS or (self.stand_alone and are_fewer)

    def are_lists(self, *, has_key: bool) -> bool:
        """Whether the separator stands between items, and not within names such as `salt, coarse`."""
        return self._is_spaced or self.stand_alone or self._share > (0 if has_key else MOST)
