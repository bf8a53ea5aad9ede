"""The one judgement of a release, from which every headline and colour derives."""

from typing import Literal, NamedTuple

from ruleveil.schemas.report import Audit, Report, Reservation

Tone = Literal["good", "warn", "bad"]

_FINDABLE: frozenset[Reservation] = frozenset(
    {"exposure_accepted", "still_linked", "shown_before", "stand_ins", "shown_by_totals"}
)
_NOTABLE_LOSS = 0.05


class Judgement(NamedTuple):
    """Of a file, together with all that its recipient was sent before."""

    passed: bool
    unlinks: bool
    reservations: list[Reservation]
    """What the owner must weigh before sending it. Leaks come before costs."""

    @property
    def tone(self) -> Tone:
        """Green only with no reservation."""
        if not self.passed:
            return "bad"
        return "warn" if self.reservations else "good"

    @property
    def opening(self) -> str:
        """The first sentence of a headline, for a file that passed. It names no item."""
        if not self.unlinks:
            return "Hidden from the thresholds only."
        return "Unlinked." if _FINDABLE.isdisjoint(self.reservations) else "Only partly hidden."


def judge_release(report: Report) -> Judgement:
    return Judgement(report.verified, report.secrecy == "unlinked", reservations(report))


def judge_audit(audit: Audit, *, unlinks: bool) -> Judgement:
    return Judgement(audit.passed, unlinks, _applying(_leaks(audit)))


def reservations(report: Report) -> list[Reservation]:
    loss = largest_loss(report)
    found: dict[Reservation, object] = {
        "nothing_hidden": not (report.sensitive or (report.secrecy == "unlinked" and report.audit.links)),
        **_leaks(report.audit),
        "shown_by_totals": report.shown_by_totals,
        "transactions_lost": share_of_transactions_lost(report) >= _NOTABLE_LOSS,
        "sales_lost": loss and loss.share >= _NOTABLE_LOSS,
        "data_invented": report.counts.added,
        "uncatalogued": report.uncatalogued,
    }
    return _applying(found)


def _leaks(audit: Audit) -> dict[Reservation, object]:
    leaks = {leak for link in audit.links for leak in link.leaks}
    return {
        "exposure_accepted": audit.exposing_columns,
        "still_linked": any(link.linked for link in audit.links),
        "links_not_measured": not audit.headline,
        "shown_before": audit.shown_before or "shown_before" in leaks,
        "stand_ins": "predicted" in leaks,
        "below_chance": "below_chance" in leaks,
    }


def _applying(found: dict[Reservation, object]) -> list[Reservation]:
    return [name for name, applies in found.items() if applies]


class Loss(NamedTuple):
    share: float
    item: str
    measure: str


def share_of_transactions_lost(report: Report) -> float:
    """Those that the owner chose not to send are not lost."""
    left_out = report.sales.transactions_left_out if report.sales else 0
    return max(0, 1 - (report.transactions_after + left_out) / report.transactions_before)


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
    """Whether every product has the same totals in this file as in the original."""
    counts = report.counts
    sales = report.sales
    if sales is None or sales.exact not in (None, "all"):
        return False
    return not (sales.lines.removed or counts.removed or counts.added)
