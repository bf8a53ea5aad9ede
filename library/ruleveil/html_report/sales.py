"""What the copy gets wrong about each product's sales."""

from typing import NamedTuple

from ruleveil.schemas.report import Report


class Loss(NamedTuple):
    share: float
    item: str
    measure: str


def largest_loss(report: Report) -> Loss | None:
    """In transactions, or in money if that is worse. Older reports know only the transactions."""
    losses = [
        Loss(item.share_removed, item.item, "transactions")
        for item in report.changed_items
        if item.after < item.before
    ]
    for product in report.sales.products if report.sales else []:
        # Returns can cancel a product's sales, and a share of what is left would mean nothing.
        if (money := product.money) and 0 < money.removed <= money.total:
            losses.append(Loss(money.removed / money.total, product.item, "revenue"))
    return max(losses, default=None)


def totals_are_exact(report: Report) -> bool:
    counts, sales = report.counts, report.sales
    return sales is not None and not (sales.lines.removed or counts.removed or counts.added)
