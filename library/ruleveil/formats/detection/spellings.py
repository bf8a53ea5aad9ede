"""Detectors of how cells are written: a quantity or `.0` with an item's name, and a table's decimal mark."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from ruleveil.errors import AmbiguousFile
from ruleveil.formats.amounts import Notation
from ruleveil.formats.containers.line_items import are_nested
from ruleveil.formats.detection.cells import MOST, NEARLY_ALL
from ruleveil.formats.frame import Frame
from ruleveil.formats.item_names import STYLES, without_point_zero, without_quantity
from ruleveil.formats.layouts import packing
from ruleveil.formats.texts import Texts
from ruleveil.schemas.read_options import Layout, Quantities, ReadOptions

_PACKED_ROWS = 20_000


def spelling_choices(frame: Frame, options: ReadOptions) -> dict[str, Any]:
    for_names = {"quantities": _quantity_style, "whole_numbers": _has_point_zero}
    for_numbers = {"decimal": partial(_decimal_mark, delimiter=options.delimiter)}
    by_layout: dict[Layout | None, Mapping[str, Callable[[Texts], object]]] = {
        "basket": for_names,
        "long": for_names,
        "table": for_numbers,
    }
    if options.layout not in by_layout or are_nested(options):
        return {}
    cells, detectors = _written_cells(frame, options), by_layout[options.layout]
    return {name: detect(cells) for name, detect in detectors.items() if getattr(options, name) is None}


def _written_cells(frame: Frame, options: ReadOptions) -> Texts:
    """The distinct texts that stand for items."""
    rows = frame.rows
    if options.item:
        codes = rows.column(*frame.find([options.item], "item"))
        if options.item_separator:
            packed = rows.lexicon.values.take(codes[:_PACKED_ROWS])
            rows = packing.unpack(packed, rows.lines[:_PACKED_ROWS], options.item_separator)
            codes = rows.codes
    else:
        sides = frame.find([*options.transaction, *options.other_columns], "columns")
        codes = rows.without_columns(sides).codes
    cells = rows.lexicon.meanings(codes)[1]
    return cells.take(np.flatnonzero(cells.filled()))


def _quantity_style(written: Texts) -> Quantities | None:
    found: list[Quantities] = []
    for style in STYLES:
        if _has_quantities(written, style):
            found.append(style)
            written = without_quantity(written, style).encoded()[1]
    if len(found) > 1:
        raise AmbiguousFile(
            f"quantities seem to be written both as {found[0]!r} and as {found[1]!r}; set `quantities` to "
            "mixed, or to one of these if the other numbers are parts of names"
        )
    return next(iter(found), None)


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


def _has_point_zero(written: Texts) -> bool | None:
    """Whether some code is written both as `101` and as `101.0`."""
    return len(without_point_zero(written).encoded()[1]) < len(written) or None


def _decimal_mark(cells: Texts, delimiter: str | None) -> str | None:
    """Whether `4.555` is a fraction shows in the file's other numbers. Semicolons raise the doubt."""
    grouped = cells.matches(r"[-+]?[1-9]\d{0,2}([.'\pZ]\d{3})+([.,]\d+)?")
    if not grouped.any():
        return None
    point, comma = (Notation.of(cells, decimal_comma=leaning).point for leaning in (False, True))
    if point != comma and delimiter == ";":
        raise AmbiguousFile(
            f"it is not plain whether numbers such as {cells[int(grouped.argmax())]!r} have a decimal point "
            "or grouped thousands; set `decimal` to '.' or ','"
        )
    return point
