"""What the owner must weigh before sending a verified release. With none, its verdict is green."""

from typing import Literal, NamedTuple

from ruleveil.schemas.report import Report

Reservation = Literal[
    "nothing_hidden",
    "exposure_accepted",
    "still_linked",
    "links_not_measured",
    "below_chance",
    "shown_before",
    "transactions_lost",
    "sales_lost",
    "data_invented",
]

_NOTABLE_LOSS = 0.05


class Loss(NamedTuple):
    share: float
    item: str
    measure: str


def reservations(report: Report) -> list[Reservation]:
    """Leaks come before costs."""
    links, loss, unlinks = report.audit.links, largest_loss(report), report.secrecy == "unlinked"
    standings = {link.standing for link in links}
    found: dict[Reservation, object] = {
        "nothing_hidden": not (report.sensitive or (unlinks and links)),
        "exposure_accepted": report.audit.exposing_columns,
        "still_linked": "linked" in standings,
        "links_not_measured": not report.headline,
        "below_chance": "below_chance" in standings,
        "shown_before": unlinks and "shown_before" in standings,
        "transactions_lost": share_of_transactions_lost(report) >= _NOTABLE_LOSS,
        "sales_lost": loss and loss.share >= _NOTABLE_LOSS,
        "data_invented": report.counts.added,
    }
    return [name for name, applies in found.items() if applies]


def share_of_transactions_lost(report: Report) -> float:
    return max(0, 1 - report.transactions_after / report.transactions_before)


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
