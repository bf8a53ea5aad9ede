"""The verdicts of `sanitize` and `audit`, in about one screen."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ruleveil.schemas.report import Audit, Report, Return, RuleAudit
from ruleveil.schemas.reservations import Judgement, Tone, judge_audit, judge_release
from ruleveil_cli.costs import describe_cost
from ruleveil_cli.links import SHOWN, describe_links
from ruleveil_cli.naming import Names, some_of
from ruleveil_cli.summaries import say_how_many_more
from ruleveil_cli.terminal import percent, plural, say, table

if TYPE_CHECKING:
    from ruleveil.client import Job

_NAMED_VIEWS = 3
_STYLES: dict[Tone, str] = {"good": "bold green", "warn": "bold yellow", "bad": "bold red"}


def describe_report(report: Report) -> None:
    names, audit = Names(report.descriptions), report.audit
    _describe_headline(report)
    describe_links(audit.links, names)
    if report.secrecy == "thresholds" or not all(rule.hidden for rule in report.sensitive):
        _describe_hidden_rules(report, names)
    describe_cost(report, names)
    _describe_nearest_return(audit)
    if held := [column for column in report.columns if column.released and report.verified]:
        described = (f"{each.name} ({each.sent_as})" if each.sent_as else each.name for each in held)
        say(f"The copy has the columns {', '.join(described)}.")
        if report.singled_out or any(column.sent_as for column in held):
            say(report.anonymity)
    explained = {column.name for column in report.columns if column.reason}
    if unasked := [name for name in report.columns_left_out if name not in explained]:
        say(f"Columns left out: {', '.join(unasked)}. Release them with --keep-column or --keep-all-columns.")
    for note in report.notes if report.verified else ():
        say(f"Note: {note}", "yellow")


def describe_job(job: "Job") -> None:
    """For a key that may not read the report. The job's own headline names no item."""
    result = job.result or {}
    if "headline" in result:
        found = result.get("reservations", ["links_not_measured"])  # Older jobs recorded none.
        say(result["headline"], _STYLES[Judgement(True, result["secrecy"] == "unlinked", found).tone])
        _describe_reservations(found)


def describe_audit(audit: Audit, *, unlinks: bool, has_thresholds: bool) -> None:
    judgement = judge_audit(audit, unlinks=unlinks)
    opening = judgement.opening if audit.passed else "Not safe to share."
    say(f"{opening} {audit.headline}".rstrip(), _STYLES[judgement.tone])
    describe_links(audit.links, Names())
    if has_thresholds and audit.rules:
        _describe_audited_rules(audit)
    showing = (view.view for rule in audit.rules for view in rule.views[1:] if view.verdict == "visible")
    if views := list(dict.fromkeys(showing)):
        say(f"Views that show a rule: {some_of(views, _NAMED_VIEWS, '; ')}.", "yellow")
    if audit.exposing_columns:
        say(f"Columns that expose a secret: {', '.join(audit.exposing_columns)}.", "yellow")
    say("Not checked:")
    for limit in audit.not_checked:
        say(f"  - {limit}")


def _describe_headline(report: Report) -> None:
    """The reports of version 0.1.0 have no headline, and measured no links."""
    judgement = judge_release(report)
    style = _STYLES[judgement.tone]
    if not report.verified:
        say(report.headline or "Not safe to share, so no file was written.", style)
        return
    say(report.headline or f"{judgement.opening} An analyst may still find what goes with what.", style)
    _describe_reservations(judgement.reservations)
    if not judgement.unlinks:
        say("To hide from an analyst too, use --secrecy unlinked with the default hider.")


def _describe_reservations(found: Sequence[str]) -> None:
    if found:
        say(f"Reservations: {', '.join(found)}.", "yellow")


def _describe_hidden_rules(report: Report, names: Names) -> None:
    failures_first = sorted(
        zip(report.sensitive, report.audit.rules, strict=True), key=lambda pair: pair[0].hidden
    )
    rows = [
        [
            names.rule(result.antecedent, result.consequent),
            f"{result.before.count:,} > {result.after.count:,}",
            f"{percent(result.before.confidence)} > {percent(result.after.confidence)}",
            _verdict(rule),
        ]
        for result, rule in failures_first[:SHOWN]
    ]
    if rows:
        verdict = "Thresholds" if report.secrecy == "thresholds" else "Verdict"
        table(["Rule", "Count", "Confidence", verdict], rows, padded=False)
        say_how_many_more(len(report.sensitive), SHOWN)
        say()


def _describe_audited_rules(audit: Audit) -> None:
    rows = (
        [
            rule,
            _verdict(rule),
            f"{rule.measures.count:,}",
            percent(rule.measures.confidence),
            f"{rule.measures.lift:.2f}",
            f"-{percent(rule.returns.lowered_by)}" if rule.returns else "never",
        ]
        for rule in sorted(audit.rules, key=lambda rule: rule.hidden)[:SHOWN]
    )
    table(
        ["Rule", "Verdict", "Count", "Confidence", "Lift", "Returns at"], rows, text_columns=2, padded=False
    )
    say_how_many_more(len(audit.rules), SHOWN)
    say()
    _describe_nearest_return(audit)
    if relatives := sum(rule.reverse_visible + (rule.more_specific_rules or 0) for rule in audit.rules):
        say(f"Still visible: {plural(relatives, 'reversed or more specific rule')}; --json lists them.")


def _verdict(rule: RuleAudit) -> str:
    plain, *others = rule.views
    if plain.verdict == "visible":
        return "visible" if rule.visible else "within the margin"
    if plain.verdict == "linked":
        return "linked"
    showing = [view.view for view in others if view.verdict in ("visible", "linked")]
    if showing:
        return f"shows in {plural(len(showing), 'view')}"
    return "hidden" if rule.hidden else "has stand-ins"


def _describe_nearest_return(audit: Audit) -> None:
    returns: list[Return] = [rule.returns for rule in audit.rules if rule.returns]
    first = min(returns, key=lambda found: found.lowered_by, default=None)
    if first and first.lowered_by:
        at_least = "" if first.other_rules_exact else "at least "
        among = "" if first.other_rules is None else f", among {at_least}{plural(first.other_rules, 'other')}"
        say(f"The first hidden rule returns if both thresholds fall by {percent(first.lowered_by)}{among}.")
