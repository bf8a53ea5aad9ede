"""What the owner is told in words: why a job failed, and what to know before releasing its output."""

from collections.abc import Iterator, Sequence

from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.errors import ExposingColumn, NotHidden
from ruleveil.preparation.job import PreparedJob
from ruleveil.schemas.marks import RuleByItems
from ruleveil.schemas.report import Report
from ruleveil.verification.verdict import Verdict

_NAMED = 3


def cautions(job: PreparedJob, verdict: Verdict, *, counted: bool) -> Iterator[str]:
    spec = job.spec
    if not verdict.rules:
        yield "No rule matches the spec's marks at these thresholds, so nothing was hidden."
    if job.history:
        yield (
            f"{job.history.frozen.sum():,} of {job.data.n:,} transactions were released before "
            "and are sent the same again. The rules hidden then stay hidden."
        )
    if not counted:
        yield "There are too many rules at these thresholds to count the lost and ghost ones."
    marks = (mark for mark in spec.sensitive if isinstance(mark, RuleByItems))
    named = {SensitiveRule.of(mark.antecedent, mark.consequent) for mark in marks}
    if absent := sorted(rule for rule in named if not job.was_visible(rule)):
        yield f"Not visible in the original at the spec's own thresholds: {_some(absent)}."
    if reversible := [judged.rule for judged in verdict.rules if judged.reverse_visible]:
        yield f"The reverse can still be mined of {_some(reversible)}. Mark with both_ways to hide it too."
    if spec.views and job.selection.patterns:
        yield "The views hide the rules listed here. Others that match a pattern may still show in a view."
    if accepted := [name for name in verdict.exposing_columns if name in spec.accept_exposure]:
        yield f"As the spec accepts, a sensitive rule can be mined through {', '.join(accepted)}."


def already_shown(verdict: Verdict) -> list[str]:
    views = [view.view for view in verdict.rules[0].views] if verdict.rules else []
    shown = {
        view: [judged.rule for judged in verdict.rules if judged.shown_before_in == view] for view in views
    }
    return [
        f"The earlier release already shows {_some(rules)} ({view})."
        for view, rules in shown.items()
        if rules
    ]


def refusal(
    verdict: Verdict, report: Report, accepted: Sequence[str], hider_notes: Sequence[str]
) -> NotHidden:
    """The error for a file that did not pass."""
    if visible := [judged for judged in verdict.rules if not judged.hidden]:
        where = next(view for view in visible[0].views if view.required and view.verdict == "visible")
        place = "" if where is visible[0].views[0] else f" ({where.view})"
        headline = f"Could not hide {_some([judged.rule for judged in visible])}{place}."
        return NotHidden(" ".join([headline, *[*already_shown(verdict), *hider_notes][:_NAMED]]), report)
    columns = [name for name in verdict.exposing_columns if name not in accepted]
    views = dict.fromkeys(
        view.view
        for judged in verdict.rules
        for view in judged.views
        if view.verdict == "visible" and set(view.columns) & set(columns)
    )
    return ExposingColumn(
        f"A sensitive rule can be mined through {', '.join(map(repr, columns))} ({'; '.join(views)}). "
        "Declare that view in views, leave the column out of keep_columns, or list it in accept_exposure.",
        report,
    )


def _some(rules: Sequence[object]) -> str:
    more = f" and {len(rules) - _NAMED:,} more" if len(rules) > _NAMED else ""
    return "; ".join(f"'{rule}'" for rule in rules[:_NAMED]) + more
