"""The sentences of a data note."""

from collections.abc import Collection, Sequence

from ruleveil.core.column_values import FILE, split_period
from ruleveil.core.names import enumerated
from ruleveil.schemas.columns import Role
from ruleveil.schemas.data_note import Change, ExactTotals

_CHANGES: dict[Change, str] = {
    "moved": "Some lines may have been moved between orders: such a line is a real sale on the wrong order.",
    "removed": "Some lines or orders may have been removed or blanked.",
    "added": "Some lines or orders may have been added, which nobody bought.",
}
_ACROSS_FILES = "A line may also have been moved to or from an order that is not in this file."
_CHOSEN = "The file has only the orders that hold one of the products chosen for you."


def summary(changes: Sequence[Change], *, has_chosen_orders: bool) -> str:
    sentences = ["This file went through a process that keeps some buying patterns confidential."]
    sentences += [_CHANGES[change] for change in changes]
    if has_chosen_orders:
        sentences.append(_CHOSEN)
    if "moved" in changes and ("removed" in changes or has_chosen_orders):
        sentences.append(_ACROSS_FILES)
    return " ".join(sentences)


def exact(totals: ExactTotals | None, blanked: Sequence[str]) -> list[str]:
    if totals is None:
        return []
    sums = f", and its total of {enumerated(totals.columns)}" if totals.columns else ""
    product = "product" if totals.products == "all" else "chosen product"
    where = "the whole file" if totals.orders == "all" else "the orders that no earlier file had"
    sentences = [f"In {where}: each {product}'s number of lines{sums}."]
    if totals.by:
        sentences.append(
            f"The same within each group of lines that share {enumerated(map(_group, totals.by))}."
        )
    if partial := [name for name in blanked if name in totals.columns]:
        sentences.append(
            f"That holds of {enumerated(partial)} only for the products that are not blank there."
        )
    return sentences


def approximate(totals: ExactTotals | None, roles: Collection[Role]) -> list[str]:
    sentences = []
    if totals is None:
        sentences.append("Each product's sales, in the whole file and in any part of it.")
    else:
        sentences.append(
            "A product's sales in any grouping that the exact totals do not add up to. "
            "For some products these can be far off."
        )
    if totals and totals.orders == "new":
        sentences.append(
            "A product's sales in the orders that come again. "
            "For a few of their lines, a correction may take effect only in a later file."
        )
    if "customer" in roles:
        sentences.append("A product's number of buyers, how often they buy it, and its repeat rate.")
    sentences.append("The size and value of the baskets that hold a product.")
    return sentences


def unreliable(changes: Sequence[Change], *, has_chosen_orders: bool) -> list[str]:
    sentences = [
        "What is bought together: association rules, affinities and recommendations.",
        "Who buys from two ranges, and so a range's sole buyers and retention, and a category's penetration.",
        "Any single order or customer. Do not use this file to bill, contact or judge anyone.",
    ]
    if has_chosen_orders:
        sentences.append(
            "The sales of any other product than the chosen ones. The file has only a part of them."
        )
    if "removed" in changes:
        sentences.append("Reconciling totals with another source, or settling accounts by them.")
    return sentences


def _group(name: str) -> str:
    """An entry of `totals_by`, such as "the month of Date"."""
    column, period = split_period(name, ())
    if period == "week":
        return f"the week (Monday to Sunday) of {column}"
    if period:
        return f"the {period} of {column}"
    return "their file" if name == FILE else f"their value of {name}"
