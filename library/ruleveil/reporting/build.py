"""Puts the verdict and the cost into the report."""

from pathlib import Path

from ruleveil._utils.atomic_files import sha256
from ruleveil.core.progress import Stopwatch
from ruleveil.hiding.driver import Driver
from ruleveil.hiding.rounds import EditedData
from ruleveil.mining.nearby_rules import prefetch_nearby
from ruleveil.preparation.job import PreparedJob
from ruleveil.reporting.exposure import describe_exposure
from ruleveil.reporting.notes import already_shown, cautions
from ruleveil.reporting.side_effects import Cost, SideEffects, certain_rules
from ruleveil.schemas.report import Measures, Report, SensitiveResult
from ruleveil.verification.verdict import RuleVerdict, Verdict


def build_report(
    job: PreparedJob, driver: Driver, edited: EditedData, output: Path, verdict: Verdict, stopwatch: Stopwatch
) -> Report:
    with stopwatch.stage("measuring"):
        prefetch_nearby(edited.mined, edited.rules, like=job.mined)
        before = job.mined.visible
        after = certain_rules(edited.mined, edited.edits.unknown) if before else None
        effects = SideEffects.between(before, after.rules, edited.rules) if before and after else None
        cost = Cost(job.data, edited.data, edited.edits, effects)
        lost, ghosts = cost.lost_rules(), cost.ghost_rules()
    with stopwatch.stage("auditing"):
        audit = describe_exposure(job, verdict, edited.mined, after)
    results = [_result(job, judged) for judged in verdict.rules]
    surviving = sum(judged.visible for judged in verdict.rules)
    newly_hidden = sum(job.was_visible(judged.rule) and not judged.visible for judged in verdict.rules)
    changed = cost.changed_items()
    named = [*(item for rule in edited.rules for item in rule.items), *(change.item for change in changed)]
    as_run = {"seed": job.seed, "hider": driver.hider.id, "options": driver.options.model_dump(mode="json")}
    return Report(
        verified=verdict.passed,
        input_sha256=job.dataset.sha256,
        output_sha256=sha256(output) if verdict.passed else None,
        spec=job.spec.model_dump(mode="json", exclude_none=True) | as_run,
        transactions_before=job.data.n,
        transactions_after=edited.data.n,
        sensitive=results,
        counts=cost.counts(surviving),
        metrics=cost.metrics(edited.rules, surviving, newly_hidden, job.spec.thresholds),
        lost_rules=lost,
        ghost_rules=ghosts,
        changed_items=changed,
        descriptions=job.selection.descriptions(job.dataset, named),
        audit=audit,
        columns_left_out=[name for name in job.dataset.summary.other_columns if name not in job.kept_columns],
        notes=[*edited.notes, *already_shown(verdict), *cautions(job, verdict, counted=effects is not None)],
        hider_details=edited.details,
        timings=stopwatch.seconds,
    )


def _result(job: PreparedJob, judged: RuleVerdict) -> SensitiveResult:
    rule = judged.rule
    return SensitiveResult(
        antecedent=list(rule.antecedent),
        consequent=list(rule.consequent),
        before=Measures.of(rule.counts(job.data)),
        after=Measures.of(judged.counts),
        margin=float(job.margin(rule)),
        visible_before=job.was_visible(rule),
        hidden=judged.hidden,
    )
