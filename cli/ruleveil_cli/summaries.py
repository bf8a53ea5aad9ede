"""Files and mined rules in plain words, and the saved report."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from ruleveil._utils.atomic_files import write_privately
from ruleveil.core.sensitive_rule import spell
from ruleveil.operations.registry import MinedRules
from ruleveil.schemas.read_options import Summary
from ruleveil.schemas.report import Report
from ruleveil.schemas.rule import Rule
from ruleveil_cli.terminal import percent, plural, say, table

LISTED = 25


def describe_file(summary: Summary) -> None:
    counts = f"{plural(summary.transactions, 'transaction')} of {plural(summary.items, 'distinct item')}"
    reading = summary.reading
    roles = [f"keyed by {' and '.join(reading.transaction)}"] if reading.transaction else []
    roles += [f"items from {reading.item}"] if reading.item else []
    say(f"Read {counts} ({', '.join([f'{summary.layout} layout', *roles])}).")
    for note in summary.notes:
        say(note, "yellow")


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


def save_report(report: Report, path: Path) -> None:
    """As a page or as JSON, by the file's ending. Only the user can read it."""
    if path.suffix.lower() not in (".html", ".htm"):
        report.save(path)
        return
    from ruleveil.html_report import render

    write_privately(path, render(report))


def say_how_many_more(total: int, shown: int = LISTED) -> None:
    if total > shown:
        say(f"{total - shown:,} more are not shown; the JSON has them all.")
