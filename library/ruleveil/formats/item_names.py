"""The item that a cell names, without the quantity or the `.0` that may be written with it."""

import re

import numpy as np

from ruleveil._utils.arrays import Floats
from ruleveil.formats.texts import Texts
from ruleveil.schemas.read_options import Quantities, ReadOptions

_AMOUNT = r"-?\d+([.,]\d+)?"
STYLES: dict[Quantities, str] = {
    "2 x tea": rf"^{_AMOUNT} ?([xX] |[*\xd7]) *",
    "2 tea": r"^\d{1,3} +",
    "tea x2": rf"( +[xX]| *[*\xd7]) ?{_AMOUNT}$",
    "tea=2": rf" *[=:] ?{_AMOUNT}$",
    "tea (2)": rf" *[(\[]([xX\xd7] ?|(?i:qty|quantity)[:.]? ?)?{_AMOUNT}[xX]?[)\]]$",
}
QUANTITIES: dict[Quantities, str] = {**STYLES, "mixed": "|".join(STYLES.values())}
WHOLE_NUMBER = r"\d+\.0"


def item_names(values: Texts, options: ReadOptions) -> Texts:
    if options.quantities in QUANTITIES:
        values = without_quantity(values, options.quantities)
    return without_point_zero(values) if options.whole_numbers else values


def without_quantity(values: Texts, style: Quantities) -> Texts:
    names = values.without(QUANTITIES[style])
    (emptied,) = (~names.filled()).nonzero()
    return names.put(emptied, values.take(emptied))


def quantities_in(values: Texts, style: Quantities) -> Floats:
    """A bare name counts as 1, and a blank as 0."""
    names = without_quantity(values, style)
    rests = (text.removesuffix(name).removeprefix(name) for text, name in zip(values, names, strict=True))
    found = (re.search(_AMOUNT, rest) for rest in rests)
    return np.array([float(each[0].replace(",", ".")) if each else 1.0 for each in found]) * values.filled()


def without_point_zero(values: Texts) -> Texts:
    (whole,) = values.matches(WHOLE_NUMBER).nonzero()
    return values.put(whole, values.take(whole).without(r"\.0$"))
