"""The item that a cell names, without the quantity or the `.0` that may be written with it."""

from ruleveil.formats.texts import Texts
from ruleveil.schemas.read_options import Quantities, ReadOptions

_AMOUNT = r"-?\d+([.,]\d+)?"
QUANTITIES: dict[Quantities, str] = {
    "2 x tea": rf"^{_AMOUNT} ?([xX*] |\x{{d7}}) *",
    "2 tea": r"^\d{1,3} +",
    "tea x2": rf"( +[xX*]| *\x{{d7}}) ?{_AMOUNT}$",
    "tea=2": rf" *[=:] ?{_AMOUNT}$",
    "tea (2)": rf" *\([xX]?{_AMOUNT}\)$",
}
WHOLE_NUMBER = r"\d+\.0"


def item_names(values: Texts, options: ReadOptions) -> Texts:
    if options.quantities in QUANTITIES:
        values = without_quantity(values, options.quantities)
    return without_point_zero(values) if options.whole_numbers else values


def without_quantity(values: Texts, style: Quantities) -> Texts:
    names = values.without(QUANTITIES[style])
    (emptied,) = (~names.filled()).nonzero()
    return names.put(emptied, values.take(emptied))


def without_point_zero(values: Texts) -> Texts:
    (whole,) = values.matches(WHOLE_NUMBER).nonzero()
    return values.put(whole, values.take(whole).without(r"\.0$"))
