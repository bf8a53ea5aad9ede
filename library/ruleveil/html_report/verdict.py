"""The page's headline: whether the file may be sent, what an analyst still finds, and what was lost."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from ruleveil.html_report.figures import has_thresholds
from ruleveil.html_report.links import forced_below_chance
from ruleveil.html_report.wording import listed, percent, plural
from ruleveil.schemas.links import LinkResult
from ruleveil.schemas.report import Report, Sides
from ruleveil.schemas.reservations import (
    largest_loss,
    reservations,
    share_of_transactions_lost,
    totals_are_exact,
)

_PLAIN_VIEW = "as mined"


class Headline(NamedTuple):
    tone: Literal["good", "warn", "bad"]
    title: str
    detail: str


class Secrets(NamedTuple):
    rules: int
    products: int

    def __str__(self) -> str:
        return listed(plural(count, f"secret {kind}") for kind, count in self._kinds if count)

    def out_of(self, whole: "Secrets") -> str:
        pairs = zip(self._kinds, whole, strict=True)
        return listed(f"{n:,} of {plural(total, f'secret {kind}')}" for (kind, n), total in pairs if n)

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
    found = reservations(report)
    if "nothing_hidden" in found:
        where = " at these thresholds" if has_thresholds(report) else ""
        return Headline("warn", "Nothing was hidden", f"Nothing matches what was marked{where}.")
    unlinks = report.secrecy == "unlinked"
    title = secrets.are("hidden from an analyst" if unlinks else "hidden from your thresholds")
    if exposing := report.audit.exposing_columns:
        title += f", except through {_columns(exposing)}"
    title, detail = _unlinked(report, title) if unlinks else _under_thresholds(report, title)
    if exposing:
        detail = f"As you accepted, a recipient who regroups or filters the rows can still find one. {detail}"
    if "transactions_lost" in found:
        title += f", and {percent(share_of_transactions_lost(report))} of the transactions are gone"
    elif found[:1] == ["sales_lost"]:
        title += ", at a cost in sales"
    elif found == ["data_invented"]:
        title += ", by inventing sales"
    return Headline("warn" if found else "good", title, " ".join([detail, *_costs(report)]))


def _count(report: Report, rules: list[Sides], links: list[LinkResult]) -> Secrets:
    """The secrets that these rules and links are about. Once unlinked, a rule and its reverse are one."""
    if report.secrecy == "thresholds":
        return Secrets(len(rules), 0)
    itemsets, chosen = set(map(_items, rules)), set(map(id, links))
    measured = [link for link in report.audit.links if link.kind == "rule"]
    counted = sum(id(link) in chosen or _items(link) in itemsets for link in measured)
    unmeasured = itemsets - set(map(_items, measured))
    return Secrets(counted + len(unmeasured), sum(link.kind == "product" for link in links))


def _items(secret: Sides | LinkResult) -> frozenset[str]:
    return frozenset([*secret.antecedent, *secret.consequent])


def _still_found(report: Report) -> str | None:
    """Under `thresholds`, what is still linked. A pattern about a product gives that a link of its own."""
    links = [link for link in report.audit.links if link.linked]
    itemsets = {_items(link) for link in links}
    rules, total = sum(_items(rule) in itemsets for rule in report.sensitive), len(report.sensitive)
    if rules:
        return "it" if total == 1 else "them all" if rules == total else f"{rules:,} of them"
    return "what goes with the marked products" if links else None


def _refusal(report: Report, secrets: Secrets) -> Headline:
    accepted = report.spec["accept_exposure"]
    assert isinstance(accepted, list)
    columns = [name for name in report.audit.exposing_columns if name not in accepted]
    linked = [
        link
        for link in report.audit.links
        if link.linked and (not columns or any(view.startswith(_PLAIN_VIEW) for view in link.linked_in))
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
        f"Do not share: {failed.out_of(secrets) if any(failed) else 'a secret'} could not be hidden",
        "The edits were not enough, so no file was released. The figures below describe the attempt.",
    )


def _unlinked(report: Report, title: str) -> tuple[str, str]:
    links, detail = report.audit.links, "The finished file was read back and counted again."
    if not report.audit.exposing_columns:
        detail = "Asked what goes with what, the copy ties no secret together more than chance would."
    if any(link.stand_ins and not link.linked for link in links):
        detail += " Related products still give hints: see the stand-ins below."
    if low := len(forced_below_chance(report)):
        detail += " Items that almost never meet can draw attention too."
        return f"{title}, but {low:,} now stand{'s' * (low == 1)} out as too rare", detail
    if any(link.linked_in and not link.linked for link in links):
        return f"{title}, but only in the new rows", f"{detail} What was sent stays shown."
    return title, detail


def _under_thresholds(report: Report, title: str) -> tuple[str, str]:
    mined = "As you mined it, the copy shows no secret rule at your thresholds."
    advice = "To hide from an analyst, choose the secrecy “unlinked”."
    if not report.headline:
        unmeasured = "This report does not measure what an analyst finds who asks what goes with a product."
        return f"{title}, but an analyst may find more", f"{mined} {unmeasured} {advice}"
    if found := _still_found(report):
        sorting = "But whoever asks what goes with a product, and sorts the answer, needs no thresholds."
        return f"{title}, but an analyst can still find {found}", f"{mined} {sorting} {advice}"
    if forced_below_chance(report):
        return f"{title}, but an analyst can see that some items meet too seldom", mined
    return title, f"{mined} An analyst cannot tell any from chance there either."


def _costs(report: Report) -> Iterator[str]:
    if loss := largest_loss(report):
        name = report.descriptions.get(loss.item, loss.item)
        yield f"The copy understates sales: {name} loses {percent(loss.share)} of its {loss.measure}."
    if report.counts.added:
        yield f"It holds {plural(report.counts.added, 'item')} that nobody bought."
    if totals_are_exact(report):
        yield "Every product's total sales are exact."


def _columns(names: list[str]) -> str:
    return f"the column{'s' * (len(names) > 1)} {listed(names)}"
