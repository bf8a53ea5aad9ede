"""Detectors of what is written with an item's name: a quantity, or `.0`."""

from collections import Counter
from typing import Any

import numpy as np

from ruleveil.errors import AmbiguousFile
from ruleveil.formats.containers.line_items import are_nested
from ruleveil.formats.detection.sample import MOST, NEARLY_ALL
from ruleveil.formats.frame import Frame
from ruleveil.formats.item_names import QUANTITIES, without_point_zero, without_quantity
from ruleveil.formats.layouts import packing
from ruleveil.formats.texts import Texts
from ruleveil.schemas.read_options import Quantities, ReadOptions

_PACKED_ROWS = 20_000


def name_choices(frame: Frame, options: ReadOptions) -> dict[str, Any]:
    if options.layout not in ("basket", "long") or are_nested(options):
        return {}
    names, choices = _written_names(frame, options), dict[str, Any]()
    if options.quantities is None:
        choices["quantities"] = next((style for style in QUANTITIES if _has_quantities(names, style)), None)
    if options.whole_numbers is None and len(without_point_zero(names).encoded()[1]) < len(names):
        choices["whole_numbers"] = True
    return choices


def _written_names(frame: Frame, options: ReadOptions) -> Texts:
    if options.item:
        (column,) = frame.find([options.item], "item")
        codes, cells = frame.column(column)
        if not options.item_separator:
            return cells.take(np.flatnonzero(cells.filled()))
        rows = slice(_PACKED_ROWS)
        grid = packing.unpack(cells.take(codes[rows]), frame.rows.lines[rows], options.item_separator)
    else:
        grid = frame.rows.without_columns(
            frame.find([*options.transaction, *options.other_columns], "columns")
        )
    cells = grid.lexicon.meanings(grid.codes)[1]
    return cells.take(np.flatnonzero(cells.filled()))


def _has_quantities(written: Texts, style: Quantities) -> bool:
    """A number is a quantity if the same name comes without it, or if all names have one and it varies.

    `Eggs (6)` and `Eggs (12)` in a catalogue of other names are two products.
    """
    names = without_quantity(written, style)
    marked = np.flatnonzero(names.lengths() < written.lengths())
    stems = Counter(names.take(marked))
    twins = int((Texts.of(stems).index_in(written) >= 0).sum())
    everywhere = len(marked) > NEARLY_ALL * len(written) and len(stems) < len(marked)
    # Attributes are written as `size=2` too, but only they can be 0.
    if twins > MOST * len(stems) or (everywhere and style != "tea=2"):
        return True
    if twins > 1 or (everywhere and not written.matches(r".*[=:] ?0").any()):
        raise AmbiguousFile(
            f"names such as {written[marked[0]]!r} may carry a quantity; set `quantities` to {style!r} "
            "if they do, or to none if the number is part of the name"
        )
    return False
