"""What the owner is told in words: why a job failed, and what to know before releasing its output."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import get_args

from ruleveil.catalogue import DEFAULT_HIDER
from ruleveil.core.conditions import HidingCondition, NoStandIn, RuleCondition, UnlinkedProduct
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.errors import ExposingColumn, NotHidden
from ruleveil.hiding.driver import Driver
from ruleveil.hiding.limits import blamed_limits
from ruleveil.preparation.job import PreparedJob
from ruleveil.reporting.wording import some_of
from ruleveil.schemas.marks import RuleByItems
from ruleveil.schemas.report import Obstacle, Report
from ruleveil.verification.verdict import Breach, Verdict
from ruleveil.views.requirements import Scope

_NAMED = 3


def cautions(job: PreparedJob, verdict: Verdict, *, counted: bool) -> Iterator[str]:
    spec = job.spec
    if not (verdict.rules or (spec.unlinks and (job.secrets.rules or job.secrets.products))):
        yield "No rule matches the spec's marks at these thresholds, so nothing was hidden."
    if job.unconfirmed:
        yield f"The policy names {some_of(job.unconfirmed)}, which this file lacks. Check the spelling."
    if job.uncatalogued:
        lacking = some_of(job.uncatalogued)
        yield f"What the catalogue lacks is treated as secret until it is listed: {lacking}."
    yield from job.dataset.summary.notes
    if not counted:
        yield "There are too many rules at these thresholds to count the lost and ghost ones."
    if spec.has_thresholds:
        yield from _about_thresholds(job, verdict)


def about_columns(job: PreparedJob, verdict: Verdict) -> Iterator[str]:
    columns = job.columns
    for name, fault in verdict.faults.items():
        if name in verdict.accepted:
            yield f"{name!r} {fault}. It goes out because the spec accepts that."
    viewed = [name for name in verdict.exposing_columns if name not in verdict.faults]
    if accepted := [name for name in viewed if name in verdict.accepted]:
        yield f"As the spec accepts, a secret can be found through {', '.join(accepted)}."
    sent = job.history.ledger.sent.columns if job.history else {}
    if job.history and (
        new := [name for name in columns.released if name not in sent and name in columns.kept.names]
    ):
        yield f"Earlier releases did not have {some_of(new)}."
    if gone := [name for name in sent if name not in job.rows.columns]:
        yield f"Earlier releases had {some_of(gone)}, which this one lacks."


def _about_thresholds(job: PreparedJob, verdict: Verdict) -> Iterator[str]:
    marks = (mark for mark in job.spec.sensitive if isinstance(mark, RuleByItems))
    named = {SensitiveRule.of(mark.antecedent, mark.consequent) for mark in marks}
    if absent := sorted(rule for rule in named if not job.was_visible(rule)):
        yield f"Not visible in the original at the spec's own thresholds: {some_of(absent)}."
    if not job.spec.unlinks and (reversible := [each.rule for each in verdict.rules if each.reverse_visible]):
        yield f"The reverse can still be mined of {some_of(reversible)}. Mark with both_ways to hide it too."


def already_shown(verdict: Verdict) -> list[str]:
    by_view = defaultdict(list)
    for breach in verdict.breaches:
        if breach.shown_before:
            by_view[str(breach.requirement.view)].append(_subject(breach.condition))
    return [
        f"The earlier release already shows {some_of(secrets)} ({view})." for view, secrets in by_view.items()
    ]


def obstacles(
    job: PreparedJob, driver: Driver, verdict: Verdict, hider_notes: Sequence[str]
) -> list[Obstacle]:
    if not (breaches := verdict.stopping):
        return []
    views = [breach.requirement.view for breach in breaches]
    found = dict.fromkeys(map(str, blamed_limits(hider_notes)), True)
    is_history = "based_on" in found or any(breach.shown_before for breach in breaches)
    found |= {
        "based_on": is_history,
        "recipient": is_history and job.background.is_assumed,
        "totals_by": any(_lack_of_room(job, breaches)),
        "views": any(view.declared and not view.is_plain for view in views),
        "hider": driver.hider.id != DEFAULT_HIDER,
        "options": driver.hider.id == DEFAULT_HIDER and "remove" not in driver.edit_kinds,
        "stand_ins": bool(_rules_left_uncut(job, breaches)),
    }
    return [name for name in get_args(Obstacle) if found.get(name)]


def refusal(job: PreparedJob, verdict: Verdict, report: Report, hider_notes: Sequence[str]) -> NotHidden:
    """The error for a file that did not pass."""
    breaches = verdict.stopping
    if verdict.stopping_faults and not any(breach.requirement.view.declared for breach in breaches):
        return ExposingColumn(_unvouched(job, verdict.stopping_faults), report)
    reasons = [*_lack_of_room(job, breaches), *already_shown(verdict), *hider_notes][:_NAMED]
    if uncut := _rules_left_uncut(job, breaches):
        reasons.append(
            f"Stand-ins point at {some_of(uncut)}, unless all the lines of one of its items may move. Allow "
            "that, or set stand_ins to `keep` and accept that a recipient can find the rule."
        )
    if job.release and job.background.is_assumed:
        reasons.append(
            f"{job.overlap.sent_before:,} of these transactions were released before, and no recipient was "
            "named. If this file is for somebody else, name them in `recipient`. If it is for the same one, "
            "give `default` there. If the earlier file was never sent, withdraw it."
        )
    if declared := [breach for breach in breaches if breach.requirement.view.declared]:
        where = declared[0].requirement
        place = "" if where.view.is_plain and where.scope == Scope() else f" ({where.name})"
        headline = f"Could not hide {some_of([_subject(breach.condition) for breach in declared])}{place}."
        return NotHidden(" ".join([headline, *reasons]), report)
    columns = [name for name in verdict.exposing_columns if name not in (*verdict.accepted, *verdict.faults)]
    views = "; ".join(dict.fromkeys(breach.requirement.name for breach in breaches))
    headline = f"A secret can still be found through {', '.join(map(repr, columns))} ({views})."
    in_paths = set(columns) <= set(job.dataset.summary.path_columns)
    remedy = "Join the files into one" if in_paths else "Leave the column out of keep_columns"
    advice = f"{remedy}, allow other edits, or list it in accept_exposure."
    return ExposingColumn(" ".join([headline, *reasons, advice]), report)


def _unvouched(job: PreparedJob, faults: Mapping[str, str]) -> str:
    sentences = [f"{name!r} {fault}." for name, fault in faults.items()]
    sent = job.history.ledger.sent.columns if job.history else {}
    if job.spec.keep_columns == "all" and (before := [name for name in faults if name in sent]):
        sentences.append(
            f"This recipient has been getting {some_of(before)}, so nothing is left out unasked."
        )
    advice = (
        "Leave the column out of keep_columns, correct its role in `columns`, or list it in accept_exposure."
    )
    return " ".join(["A column cannot be vouched for.", *sentences, advice])


def _rules_left_uncut(job: PreparedJob, breaches: Sequence[Breach]) -> list[SensitiveRule]:
    """The secret rules that needed a cut, which could not be made."""
    conditions = [breach.condition for breach in breaches]
    predicted = {each.rule for each in conditions if isinstance(each, NoStandIn)}
    undealt = {each.product for each in conditions if isinstance(each, UnlinkedProduct)}
    secrets = job.secrets
    return [
        rule for rule in secrets.rules if rule.undirected in predicted or secrets.cut_for(rule) in undealt
    ]


def _lack_of_room(job: PreparedJob, breaches: Sequence[Breach]) -> Iterator[str]:
    if not (totals_by := job.columns.totals_by):
        return
    groups, is_cramped = job.totals_groups(
        sorted({name for each in breaches for name in each.condition.items})
    )
    if is_cramped or job.spec.totals_by:
        yield (
            f"Keeping the totals by {', '.join(totals_by)} leaves too little room to move lines, in the "
            f"groups {some_of(groups)}. Give fewer or coarser columns in `totals_by`, or an empty list."
        )


def _subject(condition: HidingCondition) -> str:
    if isinstance(condition, RuleCondition | NoStandIn):
        return str(condition.rule)
    return f"what goes with {condition.items[0]}"
