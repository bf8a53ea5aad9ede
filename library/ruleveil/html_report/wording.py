"""The verdict and its numbers, for a reader who does not mine data."""

from decimal import ROUND_HALF_UP, Context
from typing import Literal, NamedTuple

from ruleveil.schemas.report import Report

_FIELDS_IN_WORDS = {
    "`max_edits`": "the limit on edits",
    "`protect`": "the list of items never to edit",
    "`max_item_loss`": "the limit on each item's loss",
    "`min_transactions`": "minimum size",
    "Mark with both_ways": "Mark the reverse (both_ways)",
}


class Headline(NamedTuple):
    tone: Literal["good", "warn", "bad"]
    title: str
    detail: str


def percent(share: float) -> str:
    """Three digits, rounded as the console rounds them, and never up to the whole."""
    digits = Context(prec=3, rounding=ROUND_HALF_UP).create_decimal(str(share))
    text = f"{digits.scaleb(2).normalize():f}"
    return "99.9+%" if text == "100" and share < 1 else f"{text}%"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def in_words(note: str) -> str:
    """Notes name the spec's fields, which this reader may never have seen."""
    for field, words in _FIELDS_IN_WORDS.items():
        note = note.replace(field, words)
    return note


def verdict(report: Report) -> Headline:
    total = len(report.sensitive)
    exposing = report.audit.exposing_columns
    if visible := sum(not rule.hidden for rule in report.sensitive):
        return Headline(
            "bad",
            f"Do not share: {visible:,} of {plural(total, 'secret rule')} could not be hidden",
            "The edits were not enough, so no file was released. The figures below describe the attempt.",
        )
    if not report.verified:
        accepted = report.spec["accept_exposure"]
        assert isinstance(accepted, list)
        return Headline(
            "bad",
            f"Do not share: {_columns([name for name in exposing if name not in accepted])} "
            "would give a secret rule away",
            "The rules are hidden in the transactions as you mined them, but a recipient could regroup or "
            "filter the rows and find one again. No file was released.",
        )
    if not total:
        return Headline("warn", "Nothing was hidden", "No rule matches what was marked at these thresholds.")
    hidden = "The secret rule is hidden" if total == 1 else f"All {total:,} secret rules are hidden"
    checked = "The finished file was read back, and each rule was counted again by separate code."
    if exposing:
        accepted_risk = "As you accepted, a recipient who regroups or filters the rows can still find one."
        return Headline(
            "warn", f"{hidden}, except through {_columns(exposing)}", f"{checked} {accepted_risk}"
        )
    return Headline("good", hidden, f"{checked} None can be mined at your thresholds.")


def _columns(names: list[str]) -> str:
    *first, last = names
    return f"the columns {', '.join(first)} and {last}" if first else f"the column {last}"
