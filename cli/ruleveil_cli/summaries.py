"""Results in plain words."""

from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path

from ruleveil._utils.atomic_files import write_privately
from ruleveil.core.sensitive_rule import spell
from ruleveil.operations.registry import MinedRules
from ruleveil.schemas.read_options import Summary
from ruleveil.schemas.report import Audit, Report, Return, RuleAudit, Sides
from ruleveil.schemas.rule import Rule
from ruleveil_cli.terminal import percent, plural, say, table

LISTED = 25
_NAMED_ITEMS = 5


def describe_file(summary: Summary) -> None:
    counts = f"{plural(summary.transactions, 'transaction')} of {plural(summary.items, 'distinct item')}"
    reading = summary.reading
    roles = [f"keyed by {' and '.join(reading.transaction)}"] if reading.transaction else []
    roles += [f"items from {reading.item}"] if reading.item else []
    say(f"Read {counts} ({', '.join([f'{summary.layout} layout', *roles])}).")


def save_rules(rules: MinedRules, output: Path | None, top: int = LISTED) -> list[Rule]:
    """Write all the rules to `output`, if there is one, and return the first `top` for printing."""
    if output:
        rules.write_csv(output)
    return list(islice(rules, top))


def describe_rules(total: int, first: Sequence[Rule], output: Path | None) -> None:
    say(f"{plural(total, 'rule')}{f', written to {output}' if output else ''}.", "bold")
    rows = (
        [
            spell(rule.antecedent, rule.consequent),
            f"{rule.count:,}",
            percent(rule.confidence),
            f"{rule.lift:.2f}",
        ]
        for rule in first
    )
    if first:
        table(["Most confident rules", "Count", "Confidence", "Lift"], rows)


def describe_report(report: Report) -> None:
    if report.verified:
        say(
            f"Hidden: {plural(len(report.sensitive), 'sensitive rule')}, recounted on the written file.",
            "bold green",
        )
    else:
        say("Not safe to share, so no file was written.", "bold red")
    rows = [
        [
            described(result, report.descriptions),
            f"{result.before.count:,} > {result.after.count:,}",
            f"{percent(result.before.confidence)} > {percent(result.after.confidence)}",
            _verdict(rule),
        ]
        for result, rule in zip(report.sensitive[:LISTED], report.audit.rules, strict=False)
    ]
    if rows:
        table(["Rule", "Count", "Confidence", "Verdict"], rows)
    say_how_many_more(len(report.sensitive))
    _describe_cost(report)
    _describe_nearest_return(report.audit)
    if report.columns_left_out:
        say(f"Columns left out: {', '.join(report.columns_left_out)}. --keep-column releases one.")
    for note in report.notes if report.verified else ():
        say(f"Note: {note}", "yellow")


def save_report(report: Report, path: Path) -> None:
    """As a page or as JSON, by the file's ending. Only the user can read it."""
    if path.suffix.lower() not in (".html", ".htm"):
        report.save(path)
        return
    from ruleveil.html_report import render

    write_privately(path, render(report))


def describe_audit(audit: Audit) -> None:
    if audit.passed:
        say(f"Hidden: {plural(len(audit.rules), 'sensitive rule')}, margin included.", "bold green")
    else:
        say("Not safe to share.", "bold red")
    rows = (
        [
            rule,
            _verdict(rule),
            f"{rule.measures.count:,}",
            percent(rule.measures.confidence),
            f"{rule.measures.lift:.2f}",
            f"-{percent(rule.returns.lowered_by)}" if rule.returns else "never",
        ]
        for rule in audit.rules[:LISTED]
    )
    table(["Rule", "Verdict", "Count", "Confidence", "Lift", "Returns at"], rows, text_columns=2)
    say_how_many_more(len(audit.rules))
    _describe_nearest_return(audit)
    showing = (view.view for rule in audit.rules for view in rule.views[1:] if view.verdict == "visible")
    if views := list(dict.fromkeys(showing)):
        say(f"Views that show a rule: {'; '.join(views)}.", "yellow")
    if audit.exposing_columns:
        say(f"Columns that expose a rule: {', '.join(audit.exposing_columns)}.", "yellow")
    if relatives := sum(rule.reverse_visible + (rule.more_specific_rules or 0) for rule in audit.rules):
        say(f"Still visible: {plural(relatives, 'reversed or more specific rule')}; --json lists them.")
    say("Not checked:")
    for limit in audit.not_checked:
        say(f"  - {limit}")


def described(rule: Sides, descriptions: Mapping[str, str]) -> str:
    left, right = (
        [_named(item, descriptions) for item in side] for side in (rule.antecedent, rule.consequent)
    )
    return spell(left, right)


def _named(item: str, descriptions: Mapping[str, str]) -> str:
    return f"{descriptions[item]} [{item}]" if item in descriptions else item


def say_how_many_more(total: int) -> None:
    if total > LISTED:
        say(f"{total - LISTED:,} more are not shown; the JSON has them all.")


def _verdict(rule: RuleAudit) -> str:
    plain, *others = rule.views
    if plain.verdict == "visible":
        return "visible" if rule.visible else "within the margin"
    showing = [view.view for view in others if view.verdict == "visible"]
    return f"shows in {plural(len(showing), 'view')}" if showing else "hidden"


def _describe_cost(report: Report) -> None:
    counts = report.counts
    added = f" and {counts.added:,} added" if counts.added else ""
    unchanged = f"{report.metrics.accuracy:.1%} of transactions are unchanged"
    say(f"Edits: {plural(counts.removed, 'item')} removed{added}; {unchanged}.")
    if counts.damage is not None:
        lost = f"{counts.lost:,} lost ({counts.unavoidable:,} unavoidably)"
        say(f"Other rules: of {counts.rules:,} mined before, {lost}; {counts.ghost:,} new.")
    if losers := [item for item in report.changed_items if item.share_removed][:_NAMED_ITEMS]:
        shares = (
            f"{_named(item.item, report.descriptions)} ({percent(item.share_removed)})" for item in losers
        )
        say(f"Lost most: {', '.join(shares)}.")


def _describe_nearest_return(audit: Audit) -> None:
    returns: list[Return] = [rule.returns for rule in audit.rules if rule.returns]
    first = min(returns, key=lambda found: found.lowered_by, default=None)
    if first and first.lowered_by:
        at_least = "" if first.other_rules_exact else "at least "
        among = "" if first.other_rules is None else f", among {at_least}{plural(first.other_rules, 'other')}"
        say(f"The first hidden rule returns if both thresholds fall by {percent(first.lowered_by)}{among}.")
