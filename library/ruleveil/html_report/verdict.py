"""The page's headline: whether the file may be sent, what an analyst still finds, and what was lost."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from ruleveil.core.names import enumerated
from ruleveil.html_report.figures import has_thresholds
from ruleveil.html_report.links import forced_below_chance
from ruleveil.html_report.wording import percent, plural
from ruleveil.schemas.links import LinkResult
from ruleveil.schemas.report import Report, Reservation, Sides
from ruleveil.schemas.reservations import (
    Tone,
    judge_release,
    largest_loss,
    share_of_transactions_lost,
    totals_are_exact,
)

_PLAIN_VIEW = "as mined"


class Headline(NamedTuple):
    tone: Tone
    title: str
    detail: str


OUTDATED = Headline(
    "bad",
    "This copy can no longer be sent",
    "It passed its checks when it was made, and the figures below describe it as it was then.",
)


class Secrets(NamedTuple):
    rules: int
    products: int

    def __str__(self) -> str:
        return enumerated(plural(count, f"secret {kind}") for kind, count in self._kinds if count)

    def out_of(self, whole: "Secrets") -> str:
        pairs = zip(self._kinds, whole, strict=True)
        shares = [f"{n:,} of {plural(total, f'secret {kind}')}" for (kind, n), total in pairs if n]
        return enumerated(shares) if shares else ""

    def are(self, state: str) -> str:
        if sum(self) == 1:
            return f"The secret {'rule' if self.rules else 'product'} is {state}"
        return f"{'The' if all(self) or sum(self) == 2 else 'All'} {self} are {state}"

    @property
    def _kinds(self) -> list[tuple[str, int]]:
        return [("rule", self.rules), ("product", self.products)]


def verdict(report: Report) -> Headline:
    secrets = _count(report, list(report.sensitive), report.audit.links)
    if not report.verified:
        return _refusal(report, secrets)
    if report.provenance and report.provenance.outdated:
        return OUTDATED
    judgement = judge_release(report)
    found = judgement.reservations
    if "nothing_hidden" in found:
        where = " at these thresholds" if has_thresholds(report) else ""
        return Headline("warn", "Nothing was hidden", f"Nothing matches what was marked{where}.")
    title = secrets.are("hidden from an analyst" if judgement.unlinks else "hidden from your thresholds")
    if exposing := report.audit.exposing_columns:
        title += f", except through {_columns(exposing)}"
    if judgement.unlinks:
        title, detail = _unlinked(report, found, secrets, title)
    else:
        title, detail = _under_thresholds(report, found, title)
    if exposing:
        detail = f"As you accepted, a recipient who studies the rows may still find one. {detail}"
    if "transactions_lost" in found:
        title += f", and {percent(share_of_transactions_lost(report))} of the transactions are gone"
    elif found[:1] == ["sales_lost"]:
        title += ", at a cost in sales"
    elif found == ["data_invented"]:
        title += ", by inventing sales" if report.invented else ", but some totals are too high"
    elif found == ["uncatalogued"]:
        title += f", but the catalogue lacks {plural(len(report.uncatalogued), 'product')}"
    return Headline(judgement.tone, title, " ".join([detail, *_costs(report)]))


def _count(report: Report, rules: list[Sides], links: list[LinkResult]) -> Secrets:
    """The secrets that these rules and links are about.

    Once unlinked, a rule and its reverse are one, and a rule that a pattern matches counts as the product
    or the pair that the pattern is about.
    """
    if report.secrecy == "thresholds":
        return Secrets(len(rules), 0)
    measured = {_undirected(link): link for link in report.audit.links}
    by_items = {_items(link): key for key, link in measured.items()}
    secrets = set(map(_undirected, links))
    for rule in rules:
        parts = (frozenset(part) for size in (1, 2) for part in combinations(sorted(_items(rule)), size))
        own = _undirected(rule)
        secrets.add(own if own in measured else next(filter(None, map(by_items.get, parts)), own))
    products = sum(measured[key].kind == "product" for key in secrets & measured.keys())
    return Secrets(len(secrets) - products, products)


def _items(secret: Sides | LinkResult) -> frozenset[str]:
    return frozenset([*secret.antecedent, *secret.consequent])


def _undirected(secret: Sides | LinkResult) -> frozenset[frozenset[str]]:
    return frozenset(map(frozenset, (secret.antecedent, secret.consequent)))


def _still_found(report: Report) -> str | None:
    """Under `thresholds`, what is still linked. A pattern about a product gives that a link of its own."""
    links = [link for link in report.audit.links if link.linked]
    itemsets = {_items(link) for link in links}
    rules, total = sum(_items(rule) in itemsets for rule in report.sensitive), len(report.sensitive)
    if rules:
        return "it" if total == 1 else "them all" if rules == total else f"{rules:,} of them"
    return "what goes with the marked products" if links else None


def _refusal(report: Report, secrets: Secrets) -> Headline:
    if unvouched := report.unvouched_columns:
        return Headline(
            "bad",
            f"Do not share: {_columns(unvouched)} cannot be vouched for",
            "It could show which lines were moved, or give back a treated value. No file was released.",
        )
    accepted = report.spec["accept_exposure"]
    assert isinstance(accepted, list)
    columns = [name for name in report.audit.exposing_columns if name not in accepted]
    linked = [
        link
        for link in report.audit.links
        if (link.linked or "predicted" in link.leaks)
        and (not columns or any(view.startswith(_PLAIN_VIEW) for view in link.linked_in))
    ]
    failed = _count(report, [rule for rule in report.sensitive if not rule.hidden], linked)
    if columns and not any(failed):
        return Headline(
            "bad",
            f"Do not share: {_columns(columns)} would give a secret away",
            "The secrets are hidden in the transactions as you mined them, but a recipient could regroup or "
            "filter the rows and find one again. No file was released.",
        )
    return Headline(
        "bad",
        f"Do not share: {failed.out_of(secrets) or 'a secret'} could not be hidden",
        "The edits were not enough, so no file was released. The figures below describe the attempt.",
    )


def _unlinked(report: Report, found: list[Reservation], secrets: Secrets, title: str) -> tuple[str, str]:
    links = report.audit.links
    if "shown_before" in found:
        shown = _count(report, [], [link for link in links if "shown_before" in link.leaks])
        return (
            f"Only partly hidden: rows that were sent before give away {shown.out_of(secrets) or 'a secret'}",
            "Nothing can take back what the recipient was sent. Only new rows can be unlinked.",
        )
    if "stand_ins" in found:
        predicted = _count(report, [], [link for link in links if "predicted" in link.leaks])
        return (
            f"Only partly hidden: a recipient can find {predicted.out_of(secrets)} through stand-ins",
            "A rule's items meet only by chance now, but they still share their partners. A recipient who "
            "lists such pairs finds the rule. To prevent that, hide again and let the stand-ins be cut.",
        )
    if "still_linked" in found and not report.audit.exposing_columns:
        linked = _count(report, [], [link for link in links if link.linked])
        return (
            f"Only partly hidden: the file as a whole still shows {linked.out_of(secrets)}",
            "They are unlinked within each group whose totals are exact, but those totals tie them together.",
        )
    if "shown_by_totals" in found:
        return (
            "Only partly hidden: the exact totals show what sells together",
            f"{report.totals_in_words} To prevent that, keep the totals by fewer or coarser columns.",
        )
    detail = "The finished file was read back and counted again."
    if not report.audit.exposing_columns:
        detail = "Asked what goes with what, the copy ties no secret together more than chance would."
    if any(link.stand_ins and not link.linked for link in links):
        detail += " Related products still give hints: see the stand-ins below."
    if low := len(forced_below_chance(report)):
        detail += " Items that almost never meet can draw attention too."
        return f"{title}, but {low:,} now stand{'s' * (low == 1)} out as too rare", detail
    return title, detail


def _under_thresholds(report: Report, found: list[Reservation], title: str) -> tuple[str, str]:
    mined = "As you mined it, the copy shows no secret rule at your thresholds."
    advice = "To hide from an analyst, choose the secrecy “unlinked”."
    if "links_not_measured" in found:
        unmeasured = "This report does not measure what an analyst finds who asks what goes with a product."
        return f"{title}, but an analyst may find more", f"{mined} {unmeasured} {advice}"
    if linked := _still_found(report):
        sorting = "But whoever asks what goes with a product, and sorts the answer, needs no thresholds."
        return f"{title}, but an analyst can still find {linked}", f"{mined} {sorting} {advice}"
    if "shown_before" in found:
        return f"{title}, but rows that were sent before still show a rule", mined
    if "stand_ins" in found:
        return f"{title}, but an analyst can find a rule through its stand-ins", f"{mined} {advice}"
    if forced_below_chance(report):
        return f"{title}, but an analyst can see that some items meet too seldom", mined
    return title, f"{mined} An analyst cannot tell any from chance there either."


def _costs(report: Report) -> Iterator[str]:
    if report.cuts:
        yield report.cuts_in_words
    if loss := largest_loss(report):
        name = report.descriptions.get(loss.item, loss.item)
        yield f"The copy understates sales: {name} loses {percent(loss.share)} of its {loss.measure}."
    if report.invented:
        yield f"It holds {plural(report.invented, 'item')} that nobody bought."
    elif report.sales:
        yield from report.sales.caveats
    if report.sales and totals_are_exact(report):
        yield f"Every product's totals are exact: its {report.sales.held} were recounted."
    if report.notable_figure:
        yield report.notable_figure
    if left_out := report.columns_in_words:
        yield left_out


def _columns(names: list[str]) -> str:
    return f"the column{'s' * (len(names) > 1)} {enumerated(names)}"
